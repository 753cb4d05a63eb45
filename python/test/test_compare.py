import json
from itertools import combinations
from pathlib import Path

import bjontegaard
import numpy as np
import pytest
from support import APPROX, encode, needs_ffmpeg

import vmaf
from vmaf._cli import main

ANCHOR = [(1000, 70), (2000, 82), (4000, 90), (8000, 95)]


def random_curve(rng):
    count = rng.integers(2, 8)
    qualities = np.sort([rng.uniform(20, 50), rng.uniform(70, 99), *rng.uniform(20, 99, count - 2)])
    return 100 * np.exp(np.cumsum(rng.uniform(0.01, 1, count))), qualities


def test_bd_rate_agrees_with_the_bjontegaard_package():
    rng = np.random.default_rng(1)
    for _ in range(200):
        anchor, test = random_curve(rng), random_curve(rng)
        theirs = bjontegaard.bd_rate(
            *anchor, *test, method="pchip", require_matching_points=False, min_overlap=0
        )
        ours = vmaf.bd_rate(rng.permutation(np.transpose(anchor)), np.transpose(test))
        assert ours.percent == pytest.approx(theirs, rel=1e-10)


def test_a_constant_saving_is_reported_with_the_overlap():
    result = vmaf.bd_rate(ANCHOR, [(0.8 * rate, quality) for rate, quality in ANCHOR])
    assert float(result) == pytest.approx(-20)
    assert (result.low, result.high, result.overlap) == (70, 95, 1)
    result = vmaf.bd_rate(ANCHOR, [(1500, 80), (9000, 100)])
    assert (result.low, result.high, result.overlap) == (80, 95, 0.5)


def test_a_metric_can_be_lower_is_better():
    falling = [(rate, 100 - quality) for rate, quality in ANCHOR]
    result = vmaf.bd_rate(falling, [(r / 2, q) for r, q in falling], lower_is_better=True)
    assert (result.percent, result.low, result.high) == (pytest.approx(-50), 5, 30)
    assert vmaf.convex_hull([*falling, (3000, 25)], lower_is_better=True) == falling


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ([(100, 10), (200, 70)], "do not overlap.* 70 to 95.* 10 to 70"),
        ([(1000, 80), (2000, 79), (3000, 90)], "the test is not monotonic: bitrate 1000 gives 80"),
        ([(1000, 80), (2000, 80)], "not monotonic"),
        ([(1000, 80), (1000, 85)], "not monotonic"),
        ([(1000, 80), (1000, 80)], "at least two"),
        ([(0, 80), (2000, 90)], "positive bitrate"),
        ([(1000, float("nan")), (2000, 90)], "finite quality"),
        ([1000, 2000], "not a pair"),
    ],
)
def test_curves_that_give_no_bd_rate_are_refused(test, cause):
    with pytest.raises(vmaf.VmafError, match=cause):
        vmaf.bd_rate(ANCHOR, test)


def test_the_hull_is_what_no_mix_of_two_rungs_beats():
    def beaten(point, points):
        r, q, _ = point
        others = sorted(other for other in points if other is not point)
        return any(r0 <= r and q0 >= q for r0, q0, _ in others) or any(
            r0 < r < r1 and q0 + (q1 - q0) * (r - r0) / (r1 - r0) > q
            for (r0, q0, _), (r1, q1, _) in combinations(others, 2)
        )

    rng = np.random.default_rng(1)
    for _ in range(50):
        points = [(r, np.log(r) + rng.normal(0, 0.2), "label") for r in rng.uniform(1, 99, 12)]
        assert vmaf.convex_hull(points) == sorted(p for p in points if not beaten(p, points))


def summary(path, points, **members):
    results = [
        {"distorted": f"{rate}.mp4", "bitrate_kbps": rate, "metrics": {"vmaf": {"mean": quality}}}
        for rate, quality in points
    ]
    Path(path).write_text(json.dumps({"format": 1, "reference": "r", "results": results} | members))
    return path


def test_compare_prints_and_plots(capsys):
    test = [(rate * 0.9, quality) for rate, quality in ANCHOR] + [(3000, 60)]
    paths = summary("a.json", ANCHOR), summary("$_$.json", test, reference="other")
    assert main(["compare", *paths]) == 1
    assert "not monotonic" in capsys.readouterr().err
    assert main(["compare", *paths, "--hull", "--plot", "curves.svg"]) == 0
    assert capsys.readouterr() == (
        "BD-rate by vmaf.mean: -10.00% bitrate at qualities from 70 to 95 (100% overlap)\n",
        "warning: the references differ: r and other\n",
    )
    assert "BD-rate -10.00%" in Path("curves.svg").read_text()


def test_compare_warns_of_runs_that_were_scored_differently(capsys):
    def ladder(path, scaler, **options):
        results = [
            {
                "bitrate_kbps": rate,
                "models": [{"version": "m", "options": {"cambi.enc_width": str(rate), **options}}],
                "metrics": {f"cambi_encw_{rate}": {"mean": 100 - quality}},
            }
            for rate, quality in ANCHOR
        ]
        return summary(path, [], results=results, settings={"scaler": scaler})

    anchor = ladder("a.json", "bicubic")
    assert main(["compare", anchor, ladder("b.json", "bicubic"), "--metric=cambi"]) == 0
    assert capsys.readouterr().err == ""
    other = ladder("c.json", "area", enable_transform="true")
    assert main(["compare", anchor, other, "--metric=cambi"]) == 0
    assert capsys.readouterr().err == (
        "warning: the encodes were scored with different models: m, m:enable_transform=true\n"
        "warning: the runs differ in scaler: bicubic and area\n"
    )


@pytest.mark.parametrize(
    ("members", "flags", "cause"),
    [
        ({"format": 2}, [], "has format 2"),
        ({"partial": True}, [], "unfinished"),
        ({"results": [{}]}, [], "is not a file that"),
        ({"results": [{"bitrate_kbps": None, "metrics": {}}]}, [], "has no bitrate"),
        ({}, ["--metric=psnr_y"], "has no psnr_y, only vmaf"),
        ({}, ["--statistic=p5"], "has no p5, only mean"),
    ],
)
def test_compare_names_what_is_wrong(capsys, members, flags, cause):
    paths = summary("a.json", ANCHOR), summary("b.json", ANCHOR, **members)
    assert main(["compare", *paths, *flags]) == 1
    assert cause in capsys.readouterr().err


@needs_ffmpeg
def test_compare_reads_real_summaries(files, capsys):
    encodes = [encode(files[0], f"{q}.mp4", "-q:v", q) for q in ("4", "12", "30")]
    curves = []
    for name, ladder in {"a.json": encodes, "b.json": encodes[::2]}.items():
        results = vmaf.score(files[0], ladder, summary=name, features="psnr", **APPROX)
        curves.append([(r.info["bitrate_kbps"], r.pool("psnr_y", "p5")) for r in results])
    assert main(["compare", "a.json", "b.json", "--json", "--metric=psnr_y", "--statistic=p5"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["percent"], err) == (vmaf.bd_rate(*curves).percent, "")
