import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.svm import NuSVR
from support import APPROX, make_clips

import vmaf
from vmaf import _native
from vmaf._feature_names import LOGGED
from vmaf.approx import fit

RNG = np.random.default_rng(1)
TABLE = {"psnr_y": RNG.uniform(20, 50, 60), "integer_motion2": RNG.uniform(0, 20, 60)}
SCORES = 2 * TABLE["psnr_y"] + TABLE["integer_motion2"] / 2 - 20 + RNG.normal(0, 2, 60)


def test_the_fit_is_scikit_learns_nu_svr():
    def scaled(values):
        return (values - values.min(axis=0)) / np.ptp(values, axis=0)

    points = scaled(np.column_stack(list(TABLE.values())))
    direct = NuSVR(gamma=0.5, C=2, nu=0.4).fit(points, scaled(SCORES)).predict(points)
    regressor = vmaf.NuSvr(gamma=0.5, c=2, nu=0.4)
    model = vmaf.train(pd.DataFrame(TABLE), SCORES, regressor=regressor, folds=0)
    assert model.predict(TABLE) == pytest.approx(direct * np.ptp(SCORES) + SCORES.min(), abs=0.1)
    assert model.validation is None


def test_validation_predicts_each_group_from_the_others():
    groups = np.repeat(["a", "b", "c"], 20)
    validation = vmaf.train(TABLE, SCORES, groups=groups, folds=3).validation
    others = vmaf.train({name: values[20:] for name, values in TABLE.items()}, SCORES[20:], folds=0)
    assert validation.predictions[:20] == pytest.approx(others.predict(TABLE)[:20])
    ranks = map(stats.rankdata, (validation.predictions, SCORES))
    assert validation.plcc == pytest.approx(np.corrcoef(validation.predictions, SCORES)[0, 1])
    assert validation.srocc == pytest.approx(np.corrcoef(*ranks)[0, 1])
    assert validation.rmse == pytest.approx(
        np.linalg.norm(validation.predictions - SCORES) / 60**0.5
    )
    assert validation.plcc > 0.98 and validation.rmse < 3


@pytest.mark.parametrize("regressor", [vmaf.NuSvr(), vmaf.RbfRidge(centres=4, ridge=1e-3)])
def test_the_library_scores_with_a_trained_model(clips, regressor):
    features = ["psnr", "adm=adm_enhn_gain_limit=1.25:adm_skip_scale0=true"]
    # Less noise than this only makes up for the copy's lower brightness, and raises its PSNR.
    ladder = [make_clips(noise=noise)[1] for noise in (24, 32, 40, 48, 56, 64)]
    results = vmaf.score(clips[0], ladder, features=features, **APPROX)
    for names in (None, ["psnr_y", "integer_adm2_egl_1.25_ssz"]):
        options = {"names": names, "clip": (1.5, 5), "folds": 2, "regressor": regressor}
        model = vmaf.train(results, [5, 4.5, 4, 3, 2, 1], **options)
        model.save("mine.json")
        scored = vmaf.score(clips[0], ladder[3], model="mine.json", backend="cpu")
        assert scored["vmaf"] == pytest.approx(model.predict(scored), abs=1e-9)
        assert 1.5 < scored.pool() < 5
        assert np.all(np.diff(model.predict(results)) < 0)


def test_every_column_that_a_model_can_read_is_found_by_its_logged_name():
    extractors = sorted({extractor for _, extractor, _ in LOGGED})
    result = vmaf.score(*make_clips(320, 240, 3), features=extractors, no_prediction=True)
    table = {name: [0, 1] for name in result}
    vmaf.train(table, [0, 1], folds=0).save("all.json")
    assert list(vmaf.score(*make_clips(320, 240, 3), model="all.json")).count("vmaf") == 1
    assert len(table) > 25 and all(map(_native.options, extractors))


@pytest.mark.parametrize(
    ("features", "scores", "options", "cause"),
    [
        (TABLE, SCORES[1:], {}, "60 samples, but 59 scores"),
        (TABLE, np.where(np.arange(60) == 7, np.nan, SCORES), {}, "scores: sample 7 is nan"),
        (TABLE, np.ones(60), {}, "two different values"),
        (TABLE | {"clip": 60 * ["a"]}, SCORES, {}, "clip must be numbers"),
        (TABLE, SCORES, {"names": ["cambi"]}, "missing: cambi"),
        (TABLE, SCORES, {"groups": 60 * [1]}, "number of groups, 1"),
        ({"bitrate": SCORES}, SCORES, {}, 'could not be used: .*"bitrate"'),
        ({"integer_adm2_x_1": SCORES}, SCORES, {}, "adm has no such output or option"),
    ],
)
def test_bad_training_data_is_refused(features, scores, options, cause):
    with pytest.raises(vmaf.VmafError, match=cause):
        vmaf.train(features, scores, **options)


def test_the_stand_ins_script_learns_its_teacher(monkeypatch, capsys):
    """With the stand-in as the teacher, since a build need not have Netflix's."""
    settings = {"TEACHER": "vmaf_approx", "TRAINING_SCENES": 40, "VALIDATION_SCENES": 5}
    for name, value in (settings | {"GAMMAS": [0.05], "RIDGES": [1e-7]}).items():
        monkeypatch.setattr(fit, name, value)
    monkeypatch.setattr("sys.argv", ["fit", "student.json"])
    assert fit.main() == 0
    assert "training: 240 frames" in capsys.readouterr().out
    assert "model-labelled" in json.loads(Path("student.json").read_text())["about"]
    result = vmaf.score(*make_clips(), model=["vmaf_approx", "student.json"])
    assert result["student"] == pytest.approx(result["vmaf"], abs=0.1)
