"""`python -m vmaf`. A subcommand is a module with `declare(parser)` and `run(arguments)`."""

import argparse
import importlib
import os
import signal
import sys
import warnings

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


def main(words: list[str]) -> int:
    try:
        try:
            return dispatch(words)
        finally:
            print(end="", flush=True)  # at exit, a failure could not be caught
    except BrokenPipeError:
        # The reader has left. Python would try again at exit to write what is buffered.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for descriptor in (1, 2):
            os.dup2(nowhere, descriptor)
        return 128 + signal.SIGPIPE
    except (VmafError, OSError, ModuleNotFoundError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
