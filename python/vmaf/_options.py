"""Keywords of the scoring calls. They are the command's flags, and its parser reads them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from vmaf._errors import VmafError
from vmaf._files import PathName


class FrameOptions(TypedDict, total=False):
    """The keywords that apply to every kind of input. None means the default."""

    model: PathName | Sequence[PathName] | Mapping[str, PathName] | None
    features: str | Sequence[str] | Mapping[str, Mapping[str, object]] | None
    aom_ctc: str | None
    nflx_ctc: str | None
    no_prediction: bool | None
    subsample: int | None
    bitdepth: int | None
    threads: int | None
    cpumask: int | None
    backend: Literal["auto", "cpu", "cuda"] | None
    device: int | None


class Options(FrameOptions, total=False):
    """Those, and the keywords that apply to files alone."""

    width: int | None
    height: int | None
    pixel_format: str | int | None
    frame_cnt: int | None
    frame_skip_ref: int | None
    frame_skip_dist: int | None
    frames: range | slice | str | None
    sample: int | None
    seed: int | None
    convert: bool | None
    scaler: str | None
    size: tuple[int, int] | str | None
    crop: tuple[int, int, int, int] | str | None
    align: bool | None
    no_film_grain: bool | None
    summary: PathName | None
    report: PathName | None


SWITCHES = {name for name, kind in Options.__annotations__.items() if kind == bool | None}
TRUTH = dict.fromkeys(["true", "yes", "y", "1", "x", "on"], True)
TRUTH |= dict.fromkeys(["false", "no", "n", "0", "off"], False)


def check_keywords(options: Iterable[str], *, files: bool) -> None:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"there is no option {name!r}; see vmaf.Options")
        if not files and name not in FrameOptions.__annotations__:
            raise TypeError(f"the option {name!r} needs every input to be a file")


def model_argument(model: PathName) -> str:
    """Adds the key that a bare name or path leaves out."""
    text = os.fspath(model)
    if isinstance(model, str):
        first = text.partition(":")[0]
        if first.startswith(("version=", "path=", "name=")) or ":version=" in text:
            return text
        return f"path={text}" if "/" in first or first.endswith(".json") else f"version={text}"
    if ":" in text:
        raise VmafError(f"the path of a model cannot hold a colon: {text}")
    return f"path={text}"


def model_arguments(models: Any) -> list[str]:
    if isinstance(models, Mapping):
        return [f"{model_argument(model)}:name={name}" for name, model in models.items()]
    if isinstance(models, str | os.PathLike):
        return [model_argument(models)]
    # The first is "vmaf", as it would be alone. The others are called after their sources.
    arguments = list(map(model_argument, models))
    for i, argument in enumerate(arguments):
        items = dict(item.partition("=")[::2] for item in argument.split(":"))
        if i and "name" not in items:
            arguments[i] += f":name={items.get('version') or Path(items.get('path', '')).stem}"
    return arguments


def feature_arguments(features: Any) -> list[str]:
    if not isinstance(features, Mapping):
        return [features] if isinstance(features, str) else list(features)
    return [
        f"{name}={':'.join(f'{k}={spell(v)}' for k, v in options.items())}" if options else name
        for name, options in features.items()
    ]


def spell(value: object) -> str:
    if isinstance(value, range | slice):
        if value.step not in (None, 1) or (value.stop is not None and value.stop <= 0):
            raise VmafError(f"frames must be consecutive and counted from the start, not {value}")
        return f"{value.start or 0}:{value.stop or ''}"
    if isinstance(value, tuple | list):  # a size, or a size and a corner
        return "+".join(["x".join(map(str, value[:2])), *map(str, value[2:])])
    if isinstance(value, bool):
        return str(value).lower()
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if value is None:
            continue
        if name == "model":
            yield from (f"--model={argument}" for argument in model_arguments(value))
        elif name == "features":
            yield from (f"--feature={argument}" for argument in feature_arguments(value))
        elif name not in SWITCHES:
            yield f"--{name}={spell(value)}"
        elif isinstance(value, str):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        elif value:
            yield f"--{name}"


def command_line(
    reference: PathName, distorted: Iterable[PathName], options: Mapping[str, Any]
) -> tuple[bytes, ...]:
    """The flags come in a fixed order, since the order of a log's columns follows theirs."""
    ordered = {name: options.get(name) for name in Options.__annotations__}
    inputs = [f"--reference={os.fspath(reference)}"]
    inputs += [f"--distorted={os.fspath(path)}" for path in distorted]
    return tuple(map(os.fsencode, [*inputs, *flags(ordered)]))


def anchored(model: str, folder: Path) -> str:
    """A model's argument, with its path starting from `folder`."""
    items = model_argument(model).split(":")
    return ":".join(f"path={folder / i[5:]}" if i.startswith("path=") else i for i in items)


def from_text(cells: Iterable[tuple[str, str]], folder: Path) -> dict[str, Any]:
    """Options from pairs of a keyword and its text. Models and features can repeat."""
    options: dict[str, Any] = {}
    for name, text in cells:
        if name == "model":
            options.setdefault(name, []).append(anchored(text, folder))
        elif name == "features":
            options.setdefault(name, []).extend(text.replace(",", " ").replace(";", " ").split())
        elif name not in SWITCHES:
            options[name] = text
        elif text.casefold() in TRUTH:
            options[name] = TRUTH[text.casefold()]
        else:
            raise VmafError(f'{name} must be yes or no, not "{text}"')
    return options
