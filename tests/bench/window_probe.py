"""The real window, started as `attic-desktop` starts it and driven from inside its event loop.

Run by tests.bench.window. It imports little, since its own start is among what is timed.
"""

import os
import signal
import sys
import time

from attic_app.desktop import application, main

PHRASES = ("request context", "config file", "error handling", "test client", "search pattern")


def now(cpu=time.process_time):
    """On a busy machine only the second of these, the processor time, means much."""
    return time.perf_counter(), cpu()


def between(start, end):
    return [after - before for before, after in zip(start, end, strict=True)]


class Probe:
    def __init__(self, window):
        self.window, self.painted, self.stalls = window, {}, []
        self.list = window.notes.list

    def note_paints(self, name, widget_class, after=lambda: None):
        paint = widget_class.paintEvent

        def timed(widget, event):
            paint(widget, event)
            self.painted[name] = self.painted.get(name, 0) + 1
            after()

        widget_class.paintEvent = timed

    def wait(self, done):
        """Turn the event loop until `done`. It returns after the frame has been flushed."""
        from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop

        deadline = time.perf_counter() + 600
        while not done():
            if time.perf_counter() > deadline:
                raise TimeoutError(f"Still waiting for {done.__qualname__}.")
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self, quiet=0.3):
        window, since = self.window, time.perf_counter()
        # Each looks at the disk every two seconds for ever, so a second may never be free of them.
        polls = (window.inbox, (window.workspace, "presence"))

        def is_quiet():
            nonlocal since
            asked = any(job.channel not in polls for job in window.services.background._open)
            if asked or window.workspace.busy or window.services.background._worker._turn.locked():
                since = time.perf_counter()
            return time.perf_counter() - since >= quiet

        self.wait(is_quiet)

    def stalls_during(self, work):
        """How long each beat of a 5 ms timer had to wait."""
        from PySide6.QtCore import Qt, QTimer

        beats = [now(time.thread_time)]
        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beats.append(now(time.thread_time)))
        timer.start()
        work()
        timer.stop()
        return [(max(0, wall - 0.005), cpu) for wall, cpu in map(between, beats, beats[1:])]

    def cold(self):
        self.wait(lambda: self.window.isVisible() and self.window.windowHandle().isExposed())
        return {"stalls": self.stalls_during(lambda: self.settle(1))}

    def use(self):
        self.settle(1)
        first, warm = self.typing(), self.typing()
        self.window.notes.search.clear()
        self.list.setFocus()
        self.list.select([0])
        self.list.picked.emit()
        self.settle()
        notes = self.reading(300)
        before = self.megabytes()
        notes += self.reading(1000)
        memory = before, self.megabytes()
        stalls = self.stalls_during(self.switching)
        memory += (self.megabytes(),)
        return {"first": first, "warm": warm, "notes": notes, "memory": memory, "stalls": stalls}

    def typing(self):
        from PySide6.QtTest import QTest

        page, times, answered = self.window.notes, [], []

        def shown():
            return answered and (not self.list.isVisible() or self.painted["list"] > answered[0])

        connection = page.listing.filled.connect(lambda: answered.append(self.painted["list"]))
        self.window.focus_search()
        for phrase in PHRASES:
            page.search.clear()
            self.settle()
            for letter in phrase:
                answered.clear()
                start = now()
                QTest.keyClicks(page.search, letter)
                self.wait(shown)
                times.append(between(start, now()))
                self.settle(0.08)  # a fast typist
        page.listing.disconnect(connection)
        return times

    def reading(self, count):
        from PySide6.QtCore import QCoreApplication
        from PySide6.QtTest import QTest

        page, times = self.window.notes.detail.pane.reader.page, []

        def shows_selection():
            has_text = not page.waiting and page.viewport().updatesEnabled()
            return has_text and page.note.key == self.window.notes.selection[0].key

        for _ in range(count):
            start = now()
            QTest.keyClicks(self.list, "j")
            self.wait(shows_selection)
            for _ in ("layout", "paint"):
                QCoreApplication.sendPostedEvents()
            times.append(between(start, now()))
            self.settle(0)
        return times

    def switching(self):
        import subprocess

        for branch in ("other", "bench"):
            git = ["git", "-C", self.window.workspace.choice, "checkout", "--quiet", branch]
            with subprocess.Popen(git) as process:
                self.wait(lambda git=process: git.poll() is not None)
            assert process.returncode == 0
            self.settle(1.5)

    def megabytes(self):
        import gc

        from tests.bench.resident_memory import held

        gc.collect()
        self.settle(1.5)
        return held(os.getpid())


def run(window, *rest, run_window=application.run):
    from PySide6.QtCore import QTimer

    from attic_app.desktop.pages.library.note_list import NoteList

    probe = Probe(window)

    def leave_once_painted():
        if probe.list.rows.entries:
            print("painted", flush=True)
            os._exit(0)

    def work():
        import json

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)  # the window's own way out cannot end a `wait`
        ticker = QTimer(window, interval=20)  # so that every wait is looked at again
        ticker.start()
        try:
            print(json.dumps(getattr(probe, sys.argv[1])()))
        finally:
            window.quit()

    if sys.argv[1] == "start":
        probe.note_paints("list", NoteList, leave_once_painted)
    else:
        probe.note_paints("list", NoteList)
        sys.excepthook = sys.__excepthook__
        QTimer.singleShot(0, work)
    return run_window(window, *rest)


if __name__ == "__main__":
    application.run = run
    sys.exit(main.main(sys.argv[2:]))
