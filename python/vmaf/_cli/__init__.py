"""`python -m vmaf`. A subcommand is a module with `declare(parser)` and `run(arguments)`."""

import argparse
import importlib
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from vmaf._errors import VmafError, printable

COMMANDS = {
    "batch": "score a list of jobs, here or on a Dask cluster",
    "compare": "the BD-rate between two encoders' summaries",
    "models": "list or download the official models",
}


def say(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def dispatch(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m vmaf", epilog="To score one pair, use the command `vmaf`."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = importlib.import_module(f"vmaf._cli.{name}")
            module.declare(command)
    arguments = parser.parse_args(words)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        return int(module.run(arguments))


def flush_or_drop(stream: TextIO | None) -> None:
    """Python would try a failed write again at exit, where the error cannot be caught."""
    if not stream:
        return
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def exit_status(command: Callable[[], int]) -> int:
    """Runs the body of an entry point, so that no expected failure ends in a traceback."""
    try:
        try:
            return command()
        finally:
            flush_or_drop(sys.stdout)
    except BrokenPipeError:  # the reader has left
        return 128 + signal.SIGPIPE
    except (VmafError, OSError, ModuleNotFoundError) as error:
        with suppress(OSError):
            say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        with suppress(OSError):
            flush_or_drop(sys.stderr)


def main(words: list[str]) -> int:
    return exit_status(lambda: dispatch(words))
