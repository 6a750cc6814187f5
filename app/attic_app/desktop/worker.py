"""A child process that runs pickled calls, so CPU-bound work never holds the window's GIL.

ProcessPoolExecutor can neither report progress nor end a call that is under way, and it keeps a
second helper process alive. Both ends of the pipe are here; neither imports Qt.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attic.errors import AtticError

_LOWER_PRIORITY = 10


class WorkerStopped(AtticError):
    """The worker process ended before it answered."""


class Worker:
    """One thread makes the calls; any thread may `close`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._closed = False

    def call(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        progress: Callable[..., object] | None,
    ) -> Any:
        request = pickle.dumps((function, arguments, progress is not None))
        process = self._started()
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(request)
            process.stdin.flush()
            while (answer := pickle.load(process.stdout))[0] == "progress":
                if progress:
                    progress(*answer[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            self.rest()
            raise WorkerStopped("A background process ended unexpectedly. Try again.") from None
        if answer[0] == "failed":
            raise answer[1]
        return answer[1]

    def rest(self) -> None:
        """Give the process's memory back. The next call starts another."""
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass  # closes the pipes and waits

    def close(self) -> None:
        """End a call that is under way, and refuse more."""
        with self._starting:
            self._closed = True
            if process := self._process:
                process.kill()

    def _started(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise WorkerStopped("The window is closing.")
            if self._process and self._process.poll() is not None:
                self.rest()
            if not self._process:
                # -P: the working folder may be a stranger's repository, with modules of its own.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            return self._process


def _serve() -> None:
    # Git inherits the standard streams, so the conversation moves off them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    if sys.platform != "win32":
        os.nice(_LOWER_PRIORITY)

    def send(kind: str, value: object) -> None:
        answers.write(pickle.dumps((kind, value)))
        answers.flush()

    def progress(*values: object) -> None:
        send("progress", values)

    while requests.peek(1):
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
