"""Configuring and compiling a build folder, whoever made it."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from devtools.project import ROOT, DevError, capture, cores, locked, quietly, say

STAMP = "meson-private/dev-stamp.json"
PROGRESS = re.compile(r"^\[\d+/\d+\] .*\n", re.MULTILINE)


def introspect(folder: Path, topic: str) -> Any:
    """Meson's description of the folder's `tests`, `targets` or `buildoptions`."""
    return json.loads((folder / "meson-info" / f"intro-{topic}.json").read_text())


def source_of(folder: Path) -> Path | None:
    """The source root of a folder that is configured, and has not been moved or copied since."""
    try:
        paths = json.loads((folder / "meson-info/meson-info.json").read_text())["directories"]
    except (OSError, ValueError):
        return None
    source, build = Path(paths["source"]).resolve(), Path(paths["build"]).resolve()
    usable = build == folder.resolve() and (folder / "build.ninja").exists()
    return source if usable and source in (ROOT, ROOT / "core") else None


def spell(value: object) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def current_options(folder: Path) -> dict[str, str]:
    """The folder's options as they are written after -D; none if it is not configured."""
    rows = introspect(folder, "buildoptions") if source_of(folder) else []
    return {row["name"]: spell(row["value"]) for row in rows}


def discovered_files() -> list[str]:
    """The files that the build picks up by name. Ninja does not notice a new one."""
    paths = [*ROOT.glob("core/**/meson.build"), *ROOT.glob("core/test/**/test_*.c")]
    return sorted(str(path.relative_to(ROOT)) for path in paths)


def configure(
    folder: Path,
    options: Mapping[str, str],
    found: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    cross_file: Path | None = None,
) -> None:
    """Sets `options` and leaves the folder's others as they are.

    `found` names what Meson looks for only while it configures, such as models and optional
    libraries: a change in it configures again. `env` and `cross_file` count only for a new folder.
    """
    state = json.dumps([*found, *discovered_files()])
    with locked(folder.name):
        source, stamp = source_of(folder), folder / STAMP
        unchanged = source and stamp.exists() and stamp.read_text() == state
        if unchanged and options.items() <= current_options(folder).items():
            return
        say(f"configuring {folder.name}/")
        if not source:
            shutil.rmtree(folder / "meson-private", ignore_errors=True)
        flags = [f"-D{name}={value}" for name, value in options.items()]
        mode = ["--reconfigure"] if source else []
        mode += [f"--cross-file={cross_file}"] if cross_file and not source else []
        quietly(["meson", "setup", *mode, *flags, folder, source or ROOT], env=env)
        stamp.write_text(state)


def compile_targets(folder: Path, targets: Sequence[str]) -> None:
    """Brings Ninja targets up to date, in silence when they already are."""
    command = ["ninja", "-C", str(folder), f"-j{cores()}", *targets]
    with locked(folder.name):
        if "no work to do" not in quietly([*command, "-n"]):
            say(f"building in {folder.name}/")
            done = capture(command)
            if done.returncode:
                raise DevError(f"the build failed:\n{PROGRESS.sub('', done.stdout).rstrip()}")
