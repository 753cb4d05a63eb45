"""What the package raises and warns with."""

import importlib
from types import ModuleType


class VmafError(Exception):
    """A failure whose message names the file, value or option at fault.

    `errno` is the library's code for it, or None if the library was not involved.
    """

    def __init__(self, message: str, errno: int | None = None) -> None:
        super().__init__(message)
        self.errno = errno


class VmafWarning(UserWarning):
    """A reason to doubt a score, such as clips of unequal length."""


VmafError.__module__ = VmafWarning.__module__ = "vmaf"


def optional(module: str, extra: str) -> ModuleType:
    """Imports what one of the package's extras brings."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error}: install it, or this package with its extra [{extra}]", name=error.name
        ) from None


def printable(text: object) -> str:
    """Users' text, in a form that can neither break a line nor drive a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))
