import queue

from attic.catalog.follower import Listener, follow


class Heard:
    """A listener that keeps every snapshot."""

    def __init__(self, project, *workers):
        self.snapshots, self._news = [], queue.SimpleQueue()
        self._listener = Listener(lambda: self._news.put(None), self._news.put, *workers)
        self.follower = follow(project.store, self._listener)

    def until(self, condition):
        while True:
            self.snapshots.append(snapshot := self.follower.snapshot)
            if condition(snapshot):
                return snapshot
            if error := self._news.get(timeout=60):
                raise error

    def causes(self, *expected):
        return self.until(lambda s: [s.entries[k].cause for k in sorted(s.entries)] == [*expected])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.follower.leave(self._listener, wait=True)
