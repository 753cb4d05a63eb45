"""Ways to fit a weighted sum of Gaussians, which is what a model file holds."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from vmaf._errors import optional

Array = NDArray[np.float64]


def squared_distances(points: Array, centre: Array) -> Array:
    return np.asarray(((points - centre) ** 2).sum(axis=1))


def gaussians(points: Array, centres: Array, gamma: float) -> Array:
    """A row for each point, and a column for each centre."""
    columns = [np.exp(-gamma * squared_distances(points, centre)) for centre in centres]
    return np.array(columns).reshape(len(centres), len(points)).T


@dataclass(frozen=True)
class GaussianSum:
    centres: Array
    weights: Array
    constant: float
    gamma: float

    def __call__(self, points: Array) -> Array:
        return gaussians(points, self.centres, self.gamma) @ self.weights + self.constant

    def libsvm_text(self) -> str:
        lines = ["svm_type nu_svr", "kernel_type rbf", f"gamma {float(self.gamma)}", "nr_class 2"]
        lines += [f"total_sv {len(self.weights)}", f"rho {-self.constant}", "SV"]
        for weight, centre in zip(self.weights, self.centres, strict=True):
            pairs = (f"{index}:{float(value)}" for index, value in enumerate(centre, start=1))
            lines.append(f"{float(weight)} {' '.join(pairs)}")
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, kw_only=True)
class NuSvr:
    """scikit-learn's nu-SVR with an RBF kernel, on features and scores scaled to 0..1."""

    gamma: float = 0.04
    c: float = 4.0
    nu: float = 0.9

    # The quantiles of each feature that become 0 and 1.
    _span: ClassVar[tuple[float, float]] = (0, 1)

    def _fit(self, points: Array, targets: Array) -> GaussianSum:
        svr = optional("sklearn.svm", "train").NuSVR(gamma=self.gamma, C=self.c, nu=self.nu)
        svr.fit(points, targets)
        constant = float(svr.intercept_[0])
        return GaussianSum(svr.support_vectors_, svr.dual_coef_[0], constant, self.gamma)


@dataclass(frozen=True, kw_only=True)
class RbfRidge:
    """Ridge regression on a fixed number of Gaussians, for many samples with little noise.

    A nu-SVR keeps a share of its samples, so its model grows with them. This one does not.
    """

    gamma: float = 0.05
    ridge: float = 1e-6
    centres: int = 160

    _span: ClassVar[tuple[float, float]] = (0.05, 0.95)

    def _choose_centres(self, points: Array) -> Array:
        """The mean, and then again and again the sample that is farthest from all so far."""
        centres = [points.mean(axis=0)]
        nearest = np.full(len(points), np.inf)
        while len(centres) < min(self.centres, len(points)):
            nearest = np.minimum(nearest, squared_distances(points, centres[-1]))
            centres.append(points[nearest.argmax()])
        return np.round(centres, 6)  # for a shorter file

    def _fit(self, points: Array, targets: Array) -> GaussianSum:
        centres = self._choose_centres(points)
        design = np.column_stack([gaussians(points, centres, self.gamma), np.ones(len(points))])
        # One least-squares problem, since the normal equations are too ill-posed.
        penalty = self.ridge * np.eye(design.shape[1])
        wanted = np.concatenate([targets, np.zeros(len(penalty))])
        *weights, constant = np.linalg.lstsq(np.vstack([design, penalty]), wanted, rcond=None)[0]
        return GaussianSum(centres, np.array(weights), float(constant), self.gamma)
