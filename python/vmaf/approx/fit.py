"""Fits vmaf_approx to the unclipped scores that vmaf_v0.6.1 gives to generated clips."""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from vmaf.approx.clips import Array, write_pair
from vmaf.approx.scoring import TEACHER, ScoringError, score

FEATURES = ("adm2", "motion2", "vif_scale0", "vif_scale1", "vif_scale2", "vif_scale3")
TRAINING_SCENES = 1000
VALIDATION_SCENES = 250
N_CENTRES = 160
# The validation clip chooses among these.
GAMMAS = (0.025, 0.05, 0.1, 0.2)
RIDGES = (1e-8, 1e-7, 1e-6, 1e-5)
SCORE_SLOPE = 0.01

CREDIT = (
    f"An approximation of Netflix's {TEACHER}, its teacher (https://github.com/Netflix/vmaf). "
    "The training data is model-labelled: generated clips, scored by the teacher. "
    "Made by `python3 -m vmaf.approx.fit`; see doc/models.md."
)


@dataclass(frozen=True)
class Samples:
    features: Array  # a row per frame
    scores: Array


@dataclass(frozen=True)
class Basis:
    """Gaussians around `centres`, in the space of features * slopes + intercepts."""

    slopes: Array
    intercepts: Array
    centres: Array

    def design(self, features: Array, gamma: float) -> Array:
        """A column per centre, then one of ones."""
        points = features * self.slopes + self.intercepts
        distances = ((points[:, None] - self.centres) ** 2).sum(axis=2)
        return np.column_stack([np.exp(-gamma * distances), np.ones(len(points))])


@dataclass(frozen=True)
class Model:
    basis: Basis
    gamma: float
    weights: Array  # one per column of the design

    def errors(self, samples: Samples) -> Array:
        scores = self.basis.design(samples.features, self.gamma) @ self.weights / SCORE_SLOPE
        return np.asarray(np.abs(scores - samples.scores))


def labelled_samples(program: Path, rng: np.random.Generator, n_scenes: int) -> Samples:
    with tempfile.TemporaryDirectory() as folder:
        pair = Path(folder, "reference.y4m"), Path(folder, "distorted.y4m")
        write_pair(rng, n_scenes, *pair)
        frames = score(program, *pair, [f"version={TEACHER}:disable_clip"])
    return Samples(
        np.array([[frame[f"integer_{name}"] for name in FEATURES] for frame in frames]),
        np.array([frame["vmaf"] for frame in frames]),
    )


def choose_basis(features: Array) -> Basis:
    """Scales the bulk of each feature to 0..1. Each centre is the sample farthest from the rest."""
    low, high = np.quantile(features, [0.05, 0.95], axis=0)
    slopes = np.round(1 / (high - low), 6)
    intercepts = np.round(-low * slopes, 6)
    points = np.round(features * slopes + intercepts, 6)

    centres = [np.round(points.mean(axis=0), 6)]
    nearest = np.full(len(points), np.inf)
    while len(centres) < N_CENTRES:
        nearest = np.minimum(nearest, ((points - centres[-1]) ** 2).sum(axis=1))
        centres.append(points[nearest.argmax()])
    return Basis(slopes, intercepts, np.array(centres))


def solve(basis: Basis, samples: Samples, gamma: float, ridge: float) -> Model:
    """Ridge regression as one least-squares problem; the normal equations are too ill-posed."""
    design = basis.design(samples.features, gamma)
    penalty = ridge * np.eye(design.shape[1])
    targets = np.concatenate([samples.scores * SCORE_SLOPE, np.zeros(len(penalty))])
    weights = np.linalg.lstsq(np.vstack([design, penalty]), targets, rcond=None)[0]
    return Model(basis, gamma, np.asarray(weights, dtype=np.float64))


def fit(training: Samples, validation: Samples) -> Model:
    basis = choose_basis(training.features)
    models = (solve(basis, training, *setting) for setting in product(GAMMAS, RIDGES))
    return min(models, key=lambda model: float(np.mean(model.errors(validation) ** 2)))


def libsvm_text(model: Model) -> str:
    *coefficients, constant = map(float, model.weights)
    lines = ["svm_type nu_svr", "kernel_type rbf", f"gamma {model.gamma}", "nr_class 2"]
    lines += [f"total_sv {len(coefficients)}", f"rho {-constant}", "SV"]
    for coefficient, centre in zip(coefficients, model.basis.centres, strict=True):
        pairs = (f"{index}:{value:.6f}" for index, value in enumerate(centre, start=1))
        lines.append(f"{coefficient} {' '.join(pairs)}")
    return "\n".join(lines) + "\n"


def model_file(model: Model) -> str:
    model_dict = {
        "model_type": "LIBSVMNUSVR",
        "feature_names": [f"VMAF_integer_feature_{name}_score" for name in FEATURES],
        "norm_type": "linear_rescale",
        "slopes": [SCORE_SLOPE, *map(float, model.basis.slopes)],
        "intercepts": [0, *map(float, model.basis.intercepts)],
        "score_clip": [0, 100],
        "model": libsvm_text(model),
    }
    return json.dumps({"about": CREDIT, "model_dict": model_dict}, indent=2) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m vmaf.approx.fit", description=__doc__)
    parser.add_argument("output", type=Path, help="the model file to write")
    parser.add_argument("--vmaf", type=Path, default="build/tools/vmaf", help="the command to run")
    parser.add_argument("--seed", type=int, default=1, help="decides the clips (default: 1)")
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    try:
        validation = labelled_samples(options.vmaf, rng, VALIDATION_SCENES)
        training = labelled_samples(options.vmaf, rng, TRAINING_SCENES)
        model = fit(training, validation)
        options.output.write_text(model_file(model))
    except (ScoringError, OSError) as error:
        print(error, file=sys.stderr)
        return 1

    for name, samples in (("training", training), ("validation", validation)):
        median, high, worst = np.quantile(model.errors(samples), [0.5, 0.99, 1])
        print(
            f"{name}: {len(samples.scores)} frames; error: median {median:.4f}, "
            f"99th percentile {high:.4f}, largest {worst:.4f}"
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
