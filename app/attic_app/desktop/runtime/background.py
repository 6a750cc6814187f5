"""Work off the UI thread. Every `done`, `failed` and `progress` is called back on it."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from attic_app.desktop.runtime.worker import Worker

T = TypeVar("T")
Failed = Callable[[Exception], object]

_READERS = 3


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    failed: Failed | None
    channel: Hashable | None = None
    dropped: bool = False
    error: Exception | None = None


class _Lane:
    """Threads that take jobs in order."""

    def __init__(self, run: Callable[[_Job], None], size: int = 1) -> None:
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._run = run
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(size)]
        for thread in self._threads:
            thread.start()

    def put(self, job: _Job) -> None:
        self._jobs.put(job)

    def finish(self, timeout: float | None) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join(timeout)

    def _serve(self) -> None:
        while job := self._jobs.get():
            self._run(job)
            del job  # or it would keep its widgets and its answer until the next one


class Background(QObject):
    """A `channel` names a question. Asking it again drops the answer to the earlier asking.

    A failure with no `failed` goes to `report`. A callback that is a method of a widget is
    skipped once that widget is gone.
    """

    _arrived = Signal(object)

    def __init__(self, report: Failed) -> None:
        super().__init__()
        self.started = 0
        """How many jobs have been asked for."""
        self._report = report
        self._open: set[_Job] = set()
        self._latest: dict[Hashable, _Job] = {}
        self._unanswered_writes: dict[_Job, None] = {}
        self._closed = False
        self._worker, self._second_worker = Worker(), Worker()
        self._writes = _Lane(self._run)
        self._reads = _Lane(self._run, _READERS)
        self._computes = _Lane(self._run)
        self._inferences = _Lane(self._run)
        self._surveys = _Lane(self._run)
        self._arrived.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._open

    def write(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Writes run one at a time, in the order asked, and finish even if the window closes."""
        job = _Job(work, done, failed)
        self._unanswered_writes[job] = None
        self._start(self._writes, job)

    def read(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        channel: Hashable | None = None,
        after_ms: int = 0,
    ) -> None:
        """For work that mostly waits, on git or the disk."""
        self._start(self._reads, _Job(work, done, failed, channel), after_ms)

    def infer(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        channel: Hashable | None = None,
    ) -> None:
        """For work that may run the search model. One runs at a time, and no read waits for it."""
        self._start(self._inferences, _Job(work, done, failed, channel))

    def survey(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        channel: Hashable | None = None,
    ) -> None:
        """For work that goes through a whole repository. One runs at a time, as with `infer`."""
        self._start(self._surveys, _Job(work, done, failed, channel))

    def compute(
        self,
        function: Callable[..., T],
        *arguments: object,
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        progress: Callable[..., object] | None = None,
        channel: Hashable | None = None,
    ) -> None:
        """For CPU-bound work, in the worker process. What goes in and out must pickle.

        With `progress`, the function is given a keyword argument of that name to call.
        """

        def relay(*values: object) -> None:
            self.post(lambda: job.dropped or (progress and progress(*values)))

        work = partial(self._worker.call, function, arguments, relay if progress else None)
        job = _Job(work, done, failed, channel)
        self._start(self._computes, job)

    def in_worker(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """As `compute`, for another thread, which waits for the answer."""
        return cast("T", self._worker.call(function, arguments, None))

    def in_second_worker(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """For long work that nothing in the first worker should have to wait for."""
        return cast("T", self._second_worker.call(function, arguments, None))

    def cancel(self, channel: Hashable) -> None:
        if job := self._latest.pop(channel, None):
            job.dropped = True

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: make this call on the UI thread."""
        if not self._closed:
            self._arrived.emit(call)

    def close(self) -> None:
        """Finish the writes, `report` any that failed with nobody told, and drop all other work."""
        if self._closed:
            return
        self._closed = True
        self._writes.finish(None)
        for job in self._open:
            job.dropped = True
        self._open.clear()
        self._latest.clear()
        self._worker.close()
        self._second_worker.close()
        self._computes.finish(2)
        self._reads.finish(2)
        self._inferences.finish(2)
        self._surveys.finish(2)
        for job in list(self._unanswered_writes):
            if job.error:
                self._report(job.error)
        self._unanswered_writes.clear()

    def _start(self, lane: _Lane, job: _Job, after_ms: int = 0) -> None:
        if self._closed:
            return
        if job.channel is not None:
            self.cancel(job.channel)
            self._latest[job.channel] = job
        self._open.add(job)
        self.started += 1
        if after_ms:
            QTimer.singleShot(after_ms, self, partial(lane.put, job))
        else:
            lane.put(job)

    def _run(self, job: _Job) -> None:
        try:
            answer = None if job.dropped else job.work()
        except Exception as error:
            job.error = error
            self.post(partial(self._finish, job, job.failed or self._report, error))
        else:
            self.post(partial(self._finish, job, job.done, answer))

    def _finish(self, job: _Job, callback: Callable[[Any], object] | None, value: object) -> None:
        self._open.discard(job)
        self._unanswered_writes.pop(job, None)
        if job.dropped:
            return
        self._latest.pop(job.channel, None)
        if callback and isValid(getattr(callback, "__self__", self)):
            callback(value)

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()
