"""Native work that can block, run so that Ctrl-C still reaches its caller."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

POLL_SECONDS = 0.05
STOP_SECONDS = 2.0  # after which work that is stuck in a system call is left to end by itself
T = TypeVar("T")


def in_background(
    work: Callable[[], T], stop: Callable[[], None], tick: Callable[[], None] = lambda: None
) -> T:
    """Calls `tick` while it waits, and once at the end. Any exception here stops the work."""
    future: Future[T] = Future()

    def carry_out() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    try:
        threading.Thread(target=carry_out, name="vmaf job", daemon=True).start()
        while wait([future], POLL_SECONDS).not_done:
            tick()
        tick()
    except BaseException:
        stop()
        wait([future], STOP_SECONDS)
        raise
    return future.result()
