"""Python's stages as NVTX ranges, when the `nvtx` extra is installed."""

import functools
import importlib
import importlib.util
import os
from typing import Any

DOMAIN = "vmaf-python"
COLOUR = 0xFF3776AB


@functools.cache
def domain() -> Any:
    if os.environ.get("NVTX_DISABLE", "") not in ("", "0") or not importlib.util.find_spec("nvtx"):
        return None
    return importlib.import_module("nvtx").get_domain(DOMAIN)


class Stage:
    """A context manager that is made once, and entered any number of times by any thread."""

    def __init__(self, name: str, category: str) -> None:
        self._domain = domain()
        if self._domain:
            self._attributes = self._domain.get_event_attributes(name, COLOUR, category)

    def __enter__(self) -> None:
        if self._domain:
            self._domain.push_range(self._attributes)

    def __exit__(self, *_: object) -> None:
        if self._domain:
            self._domain.pop_range()
