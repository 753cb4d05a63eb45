"""Local worker processes, of which one can die without harm to the others' work."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from vmaf._errors import VmafError

ATTEMPTS = 3  # after which the task is taken to be what kills its worker
T = TypeVar("T")


def serve(connection: Connection) -> None:
    """Runs tasks until the parent closes the connection, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reply: tuple[Any, Exception | None]
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            try:
                reply = function(*arguments), None
            except Exception as error:
                reply = None, error
            connection.send(reply)


class Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()


class Processes:
    """ProcessPoolExecutor fails every task when one process dies; this runs that task again."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, "vmaf batch")
        self._workers: dict[int, Worker] = {}  # by the thread that drives it
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> "Future[T]":
        return self._threads.submit(self._run, function, arguments)

    def _worker(self) -> Worker:
        with self._lock:
            if self._closed:
                raise VmafError("the batch was stopped")
            worker = self._workers.get(threading.get_ident())
            if not worker or worker.connection.closed:
                worker = self._workers[threading.get_ident()] = Worker()
            return worker

    def _run(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        result: T
        for _ in range(ATTEMPTS):
            worker = self._worker()
            try:
                worker.connection.send((function, arguments))
                result, error = worker.connection.recv()
            except (EOFError, OSError):
                with self._lock:
                    worker.stop()
                    worker.connection.close()
                continue
            if error:
                raise error
            return result
        status = worker.process.exitcode
        raise VmafError(f"its worker died {ATTEMPTS} times, the last with status {status}")

    def close(self) -> None:
        """Abandons unfinished tasks."""
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.stop()
        self._threads.shutdown(cancel_futures=True)
