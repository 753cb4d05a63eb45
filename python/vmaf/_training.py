"""Fitting a model to subjective scores."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vmaf._errors import VmafError, optional
from vmaf._feature_names import model_feature
from vmaf._files import PathName, write_text
from vmaf._regression import Array, GaussianSum, NuSvr, RbfRidge
from vmaf._result import Result
from vmaf._scorer import Scorer
from vmaf._trace import Stage

# Those of vmaf_v0.6.1.
DEFAULT_NAMES = ("integer_adm2", "integer_motion2", *(f"integer_vif_scale{i}" for i in range(4)))
FITTING = Stage("fit", "training")

# Results, whose means are taken; or what maps names to columns, as a DataFrame does.
Features = Sequence[Result] | Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Validation:
    """How well each sample is predicted by a fit that has not seen it."""

    plcc: float
    srocc: float
    rmse: float
    predictions: Array

    def __str__(self) -> str:
        return f"PLCC {self.plcc:.4f}, SROCC {self.srocc:.4f}, RMSE {self.rmse:.4f}"


@dataclass(frozen=True)
class TrainedModel:
    """What `vmaf.train` returns."""

    names: tuple[str, ...]
    clip: tuple[float, float] | None
    validation: Validation | None
    # Element 0 scales the score, and element i feature i, as in the file.
    _slopes: Array
    _intercepts: Array
    _regression: GaussianSum

    def _predict(self, table: Array) -> Array:
        scaled = self._regression(table * self._slopes[1:] + self._intercepts[1:])
        scores = np.asarray((scaled - self._intercepts[0]) / self._slopes[0])
        return scores.clip(*self.clip) if self.clip else scores

    def predict(self, features: Features) -> Array:
        """A score for each sample."""
        return self._predict(feature_table(features, self.names))

    def save(self, path: PathName, about: str | None = None) -> None:
        """Writes a model file that this library and libvmaf both load. `about` is a note in it."""
        raw_names, options = zip(*map(model_feature, self.names), strict=True)
        members = {
            "model_type": "LIBSVMNUSVR",
            "feature_names": raw_names,
            "feature_opts_dicts": options if any(options) else None,
            "norm_type": "linear_rescale",
            "slopes": self._slopes.tolist(),
            "intercepts": self._intercepts.tolist(),
            "score_clip": self.clip,
            "model": self._regression.libsvm_text(),
        }
        content = {"about": about} if about else {}
        model_dict = {key: value for key, value in members.items() if value is not None}
        write_text(path, json.dumps({**content, "model_dict": model_dict}, indent=2) + "\n")


def column_of(values: Any, name: str) -> Array:
    try:
        column = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise VmafError(f"{name} must be numbers: {error}") from None
    if column.ndim != 1:
        raise VmafError(f"{name} must have one number for each sample, not shape {column.shape}")
    if not (finite := np.isfinite(column)).all():
        raise VmafError(f"{name}: sample {finite.argmin()} is {column[finite.argmin()]}")
    return column


def feature_table(features: Features, names: Sequence[str]) -> Array:
    """A row for each sample."""
    try:
        if isinstance(features, Sequence):
            features = {name: [result.pool(name) for result in features] for name in names}
        columns = [column_of(features[name], name) for name in names]
    except KeyError as error:
        raise VmafError(f"a feature is missing: {error.args[0]}") from None
    if len(set(map(len, columns))) != 1:
        raise VmafError("there must be at least one feature, and all must have the same length")
    return np.column_stack(columns)


def fit(
    names: tuple[str, ...], table: Array, scores: Array, regressor: NuSvr | RbfRidge
) -> TrainedModel:
    with FITTING:
        low, high = np.quantile(np.column_stack([scores, table]), regressor._span, axis=0)
        slopes = 1 / np.where(high > low, high - low, 1)
        intercepts = -low * slopes
        points, targets = table * slopes[1:] + intercepts[1:], scores * slopes[0] + intercepts[0]
        return TrainedModel(names, None, None, slopes, intercepts, regressor._fit(points, targets))


def held_out(count: int, folds: int, groups: ArrayLike | None, seed: int) -> list[Any]:
    """A mask of the samples for each fold. A group is never split."""
    labels = np.arange(count) if groups is None else np.asarray(groups)
    if labels.shape != (count,):
        raise VmafError(f"there are {count} samples, but groups has shape {labels.shape}")
    distinct, group_of = np.unique(labels, return_inverse=True)
    if not 2 <= folds <= len(distinct):
        unit = "samples" if groups is None else "groups"
        raise VmafError(f"folds must be 0, or from 2 to the number of {unit}, {len(distinct)}")
    fold_of = np.random.default_rng(seed).permutation(len(distinct))[group_of] % folds
    return [fold_of == fold for fold in range(folds)]


def validation_of(predictions: Array, scores: Array) -> Validation:
    statistics = optional("scipy.stats", "train")
    return Validation(
        plcc=float(statistics.pearsonr(predictions, scores)[0]),
        srocc=float(statistics.spearmanr(predictions, scores)[0]),
        rmse=float(np.sqrt(np.mean((predictions - scores) ** 2))),
        predictions=predictions,
    )


def check_usable(model: TrainedModel) -> None:
    """Has the library find an extractor for every feature."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trained.json")
        model.save(path)
        try:
            Scorer(model=path, backend="cpu").close()
        except VmafError as error:
            cause = str(error).rpartition(f"{path}: ")[2]
            raise VmafError(f"the model could not be used: {cause}", error.errno) from None


def train(
    features: Features,
    scores: ArrayLike,
    *,
    names: Sequence[str] | None = None,
    groups: ArrayLike | None = None,
    folds: int = 5,
    seed: int = 0,
    clip: tuple[float, float] | None = None,
    regressor: NuSvr | RbfRidge | None = None,
) -> TrainedModel:
    """Fits a nu-SVR, or another `regressor`, and cross-validates it over `folds`, unless that is 0.

    `names` are the features to use, as logs name them: by default those of vmaf_v0.6.1 from
    results, and every column of a table. `groups` gives each sample's source clip, so that no fold
    is tested on content that it was fitted to. `clip` is the range that scores are held to.
    """
    if names is None:
        names = DEFAULT_NAMES if isinstance(features, Result | Sequence) else list(features)
    names, regressor = tuple(names), regressor or NuSvr()
    table, targets = feature_table(features, names), column_of(scores, "scores")
    if len(table) != len(targets):
        raise VmafError(f"there are {len(table)} samples, but {len(targets)} scores")
    if len(set(targets)) < 2:
        raise VmafError("the scores must have at least two different values")
    masks = held_out(len(targets), folds, groups, seed) if folds else []

    model = replace(fit(names, table, targets, regressor), clip=clip)
    check_usable(model)
    predictions = np.empty(len(targets))
    for mask in masks:
        fold = replace(fit(names, table[~mask], targets[~mask], regressor), clip=clip)
        predictions[mask] = fold._predict(table[mask])
    return replace(model, validation=validation_of(predictions, targets)) if masks else model
