"""What the plots share."""

from typing import Any

from vmaf._errors import optional, printable
from vmaf._files import PathName

SIZE = (8, 4.5)  # inches


def subplot(path: PathName | None) -> Any:
    """New axes. Those for a file stay out of pyplot, so they need no display and leave nothing."""
    if path is None:
        figure = optional("matplotlib.pyplot", "plot").figure(figsize=SIZE, layout="constrained")
    else:
        figure = optional("matplotlib.figure", "plot").Figure(SIZE, layout="constrained")
    axes = figure.add_subplot()
    axes.grid(alpha=0.3)
    return axes


def label(text: str) -> str:
    """Matplotlib would read text between dollar signs as a formula."""
    return printable(text).replace("$", r"\$")


def saved(axes: Any, path: PathName | None) -> Any:
    if path is not None:
        axes.figure.savefig(path, dpi=120)
    return axes
