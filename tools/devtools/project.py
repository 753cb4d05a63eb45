"""Where things are, and how the commands report and run programs."""

import fcntl
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from vmaf._files import replacing as replacing

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CACHE = ROOT / ".cache"

Command = Sequence[str | Path]


class DevError(Exception):
    """A failure whose message tells the user all there is to know."""


def say(message: str) -> None:
    """Reports on stderr: stdout belongs to results."""
    print(f"dev: {message}", file=sys.stderr, flush=True)


def cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def capture(
    command: Command,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a program away from our stdin, with `env` added, and merges its stderr into stdout."""
    return subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
    )


def quietly(command: Command, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """Returns a program's output, which the user sees only if the program fails."""
    done = capture(command, cwd, env)
    if done.returncode:
        line = shlex.join(map(str, command))
        raise DevError(f"`{line}` failed with status {done.returncode}:\n{done.stdout.rstrip()}")
    return done.stdout


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Makes commands that were started together take turns at the work called `name`."""
    CACHE.mkdir(exist_ok=True)
    with (CACHE / f"{name}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
