"""A child process that runs pickled calls, so CPU-bound work never holds the window's GIL.

ProcessPoolExecutor can neither report progress nor end a call that is under way, and it keeps a
second helper process alive. Both ends of the pipe are here; neither imports Qt.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from attic.errors import AtticError

_T = TypeVar("_T")


class WorkerStopped(AtticError):
    """The worker process ended before it answered."""


class Worker:
    """Each call has a process to itself, since Python hands little memory back until it ends.

    Any thread may call, or `close`. Calls take turns, to save memory.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._turn = threading.Lock()
        self._closed = False

    def call(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        progress: Callable[..., object] | None,
        limit: float | None = None,
    ) -> Any:
        """The process is ended if it says nothing, not even `progress`, for `limit` seconds."""
        request = pickle.dumps((function, arguments, progress is not None))
        try:
            with self._turn, self._running() as process:
                assert process.stdin
                process.stdin.write(request)
                process.stdin.flush()
                kind, payload = _answer(process, limit)
                while kind == "progress":
                    if progress:
                        progress(*pickle.loads(payload))
                    kind, payload = _answer(process, limit)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerStopped("A background process ended unexpectedly. Try again.") from None
        value = pickle.loads(payload)  # only now that the process has made room for it
        if kind == "failed":
            raise value
        return value

    def close(self) -> None:
        """End a call that is under way, and refuse more."""
        with self._starting:
            self._closed = True
            if process := self._process:
                process.kill()

    @contextmanager
    def _running(self) -> Iterator[subprocess.Popen[bytes]]:
        from attic import Attic, Settings  # here, since the child may have no use for them

        with self._starting:
            if self._closed:
                raise WorkerStopped("The window is closing.")
            process = Attic.user(Settings()).start_module(
                __name__, in_background=True, stdout=subprocess.PIPE
            )
            self._process = process
        try:
            yield process
        finally:
            process.kill()
            with suppress(OSError), process:
                pass  # closes the pipes and waits


def _answer(process: subprocess.Popen[bytes], limit: float | None) -> Any:
    assert process.stdout
    timer = threading.Timer(limit or 0, process.kill)
    if limit:
        timer.start()
    try:
        return pickle.load(process.stdout)
    finally:
        timer.cancel()


def gather(calls: Iterable[Callable[[], Iterable[_T]]]) -> list[_T]:
    """Several calls as one job, with their answers in one list."""
    return [each for call in calls for each in call()]


def _serve() -> None:
    # Git inherits the standard streams, so the conversation moves off them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)

    def send(kind: str, value: object) -> None:
        pickle.dump((kind, pickle.dumps(value)), answers)
        answers.flush()

    def progress(*values: object) -> None:
        send("progress", values)

    try:
        function, arguments, reports = pickle.load(requests)
        send("done", function(*arguments, **({"progress": progress} if reports else {})))
    except AtticError as error:
        send("failed", error)
    except Exception:
        send("failed", RuntimeError(f"In the worker process:\n{traceback.format_exc()}"))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _serve()
