"""Perceptual video quality: scores files and arrays, compares encoders, and trains models.

Names are imported when first used, so `vmaf.models` and `vmaf.roofline` need nothing built.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vmaf._curves import BdRate, bd_rate, convex_hull
    from vmaf._errors import VmafError, VmafWarning
    from vmaf._native import __version__, has_cuda
    from vmaf._options import Options
    from vmaf._reading import read_frames
    from vmaf._regression import NuSvr, RbfRidge
    from vmaf._result import Result
    from vmaf._scorer import FrameScores, Scorer
    from vmaf._scoring import score
    from vmaf._training import TrainedModel, Validation, train
else:
    _HOMES = {
        "_curves": ("BdRate", "bd_rate", "convex_hull"),
        "_errors": ("VmafError", "VmafWarning"),
        "_native": ("__version__", "has_cuda"),
        "_options": ("Options",),
        "_reading": ("read_frames",),
        "_regression": ("NuSvr", "RbfRidge"),
        "_result": ("Result",),
        "_scorer": ("FrameScores", "Scorer"),
        "_scoring": ("score",),
        "_training": ("TrainedModel", "Validation", "train"),
    }

    def __getattr__(name):
        if name in ("batch", "models"):
            return importlib.import_module(f"vmaf.{name}")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"vmaf.{module}"), name)
        raise AttributeError(f"module 'vmaf' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "batch", "models"]


__all__ = [
    "BdRate",
    "FrameScores",
    "NuSvr",
    "Options",
    "RbfRidge",
    "Result",
    "Scorer",
    "TrainedModel",
    "Validation",
    "VmafError",
    "VmafWarning",
    "__version__",
    "bd_rate",
    "convex_hull",
    "has_cuda",
    "read_frames",
    "score",
    "train",
]
