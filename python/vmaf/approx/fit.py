"""Fits vmaf_approx to the unclipped scores that vmaf_v0.6.1 gives to generated clips."""

import argparse
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

import vmaf
from vmaf._cli import exit_status
from vmaf._training import DEFAULT_NAMES
from vmaf.approx import TEACHER
from vmaf.approx.clips import Array, generate_pair

TRAINING_SCENES = 1000
VALIDATION_SCENES = 250
N_CENTRES = 160
# The validation clip chooses among these.
GAMMAS = (0.025, 0.05, 0.1, 0.2)
RIDGES = (1e-8, 1e-7, 1e-6, 1e-5)

CREDIT = (
    f"An approximation of Netflix's {TEACHER}, its teacher (https://github.com/Netflix/vmaf). "
    "The training data is model-labelled: generated clips, scored by the teacher. "
    "Made by `python3 -m vmaf.approx.fit`; see doc/models.md."
)


def labelled_frames(rng: np.random.Generator, n_scenes: int) -> vmaf.Result:
    reference, distorted = generate_pair(rng, n_scenes)
    return vmaf.score(reference, distorted, model=f"{TEACHER}:disable_clip")


def errors(model: vmaf.TrainedModel, frames: vmaf.Result) -> Array:
    return np.abs(model.predict(frames) - frames["vmaf"])


def fit(training: vmaf.Result, validation: vmaf.Result) -> vmaf.TrainedModel:
    regressors = (
        vmaf.RbfRidge(gamma=gamma, ridge=ridge, centres=N_CENTRES)
        for gamma, ridge in product(GAMMAS, RIDGES)
    )
    models = (
        vmaf.train(training, training["vmaf"], names=DEFAULT_NAMES, folds=0, regressor=regressor)
        for regressor in regressors
    )
    return min(models, key=lambda model: float(np.mean(errors(model, validation) ** 2)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m vmaf.approx.fit", description=__doc__)
    parser.add_argument("output", type=Path, help="the model file to write")
    parser.add_argument("--seed", type=int, default=1, help="decides the clips (default: 1)")
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    try:
        validation = labelled_frames(rng, VALIDATION_SCENES)
        training = labelled_frames(rng, TRAINING_SCENES)
        model = fit(training, validation)
        replace(model, clip=(0, 100)).save(options.output, about=CREDIT)
    except (vmaf.VmafError, OSError) as error:
        print(error, file=sys.stderr)
        return 1

    for name, frames in (("training", training), ("validation", validation)):
        median, high, worst = np.quantile(errors(model, frames), [0.5, 0.99, 1])
        print(
            f"{name}: {len(frames.frames)} frames; error: median {median:.4f}, "
            f"99th percentile {high:.4f}, largest {worst:.4f}"
        )
    return 0


if __name__ == "__main__":
    sys.exit(exit_status(main))
