import json
import pickle
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import APPROX, APPROX_FLAGS, command

import vmaf

PSNR = "psnr=enable_apsnr=true"


def test_pooling_agrees_with_the_commands_summary(files, expected):
    (entry,) = json.loads(command(*files, *APPROX_FLAGS, "--summary=-"))["results"]
    for name, statistics in expected.pooled.items():
        assert statistics == {key: entry["metrics"][name][key] for key in statistics}
    assert expected.pool() == entry["metrics"]["vmaf"]["mean"]
    assert expected.pool("vmaf", "p12.5") == pytest.approx(np.percentile(expected["vmaf"], 12.5))
    assert f"9 frames of 64x48, vmaf {expected.pool():.6f}" in repr(expected)
    with pytest.raises(vmaf.VmafError, match="no statistic 'p101'"):
        expected.pool("vmaf", "p101")
    with pytest.raises(KeyError, match="integer_adm2"):
        expected["adm"]


@pytest.mark.parametrize("kind", ["xml", "json", "csv", "sub"])
def test_logs_are_the_commands(clips, files, kind):
    def without_speed(log):
        return re.sub(rb'(fps"?[=:] ?"?)[\d.]+', rb"\1", log)

    result = vmaf.score(*clips, features=PSNR, subsample=2, **APPROX)
    result.write(f"log.{kind}")
    result.write("exact", kind, precision="max")
    flags = (*APPROX_FLAGS, f"--feature={PSNR}", "--subsample=2", f"--{kind}", "-o-")
    for path, more in {f"log.{kind}": [], "exact": ["--precision=max"]}.items():
        assert without_speed(Path(path).read_bytes()) == without_speed(
            command(*files, *flags, *more)
        )


def test_a_log_that_cannot_be_written_is_an_error(expected):
    with pytest.raises(vmaf.VmafError, match=r"nowhere/log\.xml"):
        expected.write("nowhere/log.xml")


def test_a_result_survives_storage_and_pickling(files):
    result = vmaf.score(*files, features=PSNR, **APPROX)
    result["psnr_y"][:2] = np.inf, np.nan
    result.save("stored.json")
    json.loads(Path("stored.json").read_text(), parse_constant=pytest.fail)
    for copy in (vmaf.Result.load("stored.json"), pickle.loads(pickle.dumps(result))):
        assert (copy, copy.info, copy.models, copy.width) == (result, result.info, ["vmaf"], 64)
    assert result != replace(result, frames=result.frames + 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": 2}', "has format 2"), ('{"format": 1, "fra', "not a stored"), ("[]", "not a")],
)
def test_a_foreign_file_is_not_loaded(content, cause):
    Path("stored.json").write_text(content)
    with pytest.raises(vmaf.VmafError, match=cause):
        vmaf.Result.load("stored.json")


def test_the_data_frame_is_indexed_by_frame(files, expected):
    table = vmaf.score(*files, subsample=4, **APPROX).to_dataframe()
    assert (table.index.name, list(table.columns)) == ("frame", list(expected))
    assert table["vmaf"].to_dict() == {i: expected["vmaf"][i] for i in (0, 4, 8)}


def test_the_plot_shows_the_scores_and_keeps_names_as_text(files):
    result = vmaf.score(*files, model={r"_$\bad$": "vmaf_approx"}, backend="cpu")
    axes = result.plot(path="plot.png")
    assert axes.lines[0].get_ydata().tolist() == result[result.models[0]].tolist()
    assert len(axes.get_legend().get_texts()) == 1
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_extra_is_named(expected, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"extra \[pandas\]"):
        expected.to_dataframe()
