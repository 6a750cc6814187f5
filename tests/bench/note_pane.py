"""The note pane alone: note to note, memory, and the longest stall that a hostile note causes.

    python -m tests.bench.note_pane REPOSITORY...

The baseline is a stock QTextBrowser given the same text through `setMarkdown`.
"""

import gc
import os
import sys
import time
from pathlib import Path

import psutil

import attic_app.desktop.runtime.whole_qt  # noqa: F401 - before PySide is imported
from tests.bench import measure
from tests.bench.corpus import real_notes, write_store

NOTES = 1000
SIZE = 4_500_000
HOSTILE = {
    "prose": "Some **words** of `filler`, and [[a-link]].\n\n",
    "one line": "x",
    "brackets": "[a](",
    "nested quotes": "> ",
    "tasks": "- [ ] a\n",
    "table": "| a | b | c |\n|---|---|---|\n" + "| 1 | 2 | 3 |\n" * 500,
    "code": "```python\n" + "x = f(1, 'a') # b\n" * 500,
    "blank lines": "a" + "\n" * 5000,
    "emoji and CJK": "缓存 😀 ",
}


class Bench:
    def __init__(self, folder, repositories):
        from PySide6.QtWidgets import QApplication, QTextBrowser

        from attic import Attic, Settings
        from attic_app.desktop.model.workspace import Workspace
        from attic_app.desktop.note.pane import NotePane
        from attic_app.desktop.runtime.services import Services

        self.application = QApplication([])
        (project := folder / "project").mkdir()
        write_store(project, real_notes(repositories, NOTES))
        self.attic = Attic(project)
        self.services = Services(Settings())
        self.pane, self.stock = NotePane(self.services, Workspace(self.services)), QTextBrowser()
        for widget in (self.pane, self.stock):
            widget.resize(720, 800)
            widget.show()

    def turn(self, until):
        """Run the event loop; the longest time for which it could not have taken a key."""
        longest = 0
        while True:
            longest = max(longest, measure.seconds(self._one_turn))
            if until():
                return max(longest, measure.seconds(self._one_turn))

    def _one_turn(self):
        from PySide6.QtCore import QEvent

        self.application.processEvents()
        self.application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.0005)

    def open(self, note, verdict=None):
        page = self.pane.reader.page
        self.pane.show_note(self.attic, note, verdict)
        self.turn(lambda: not page.waiting)

    def open_in_stock(self, text):
        self.stock.setMarkdown(text)
        self.application.processEvents()

    def note_to_note(self):
        notes = self.attic.notes().notes
        pairs = list(zip(notes, self.attic.judge(notes), strict=True))
        memory = []
        for _ in range(2):
            times = [measure.seconds(lambda pair=pair: self.open(*pair)) for pair in pairs]
            gc.collect()
            memory.append(psutil.Process().memory_info().rss / 2**20)
        stock = [measure.seconds(lambda n=note: self.open_in_stock(n.body)) for note in notes[:200]]
        for name, share in (("median", 0.5), ("p95", 0.95)):
            ours, theirs = (measure.percentile(each, share) * 1000 for each in (times, stock))
            baseline = f"stock {theirs:.1f} ms ({ours / theirs:.1f}×)"
            measure.report(f"Note to note, {name}", f"{ours:.1f} ms", baseline, "50 ms", ours <= 50)
        growth = memory[1] - memory[0]
        name, before = f"Growth over a second {len(notes):,} notes", f"from {memory[0]:.0f} MB"
        measure.report(name, f"{growth:+.1f} MB", before, "under 2 MB", growth < 2)

    def hostile(self):
        from attic.store.reading import parse_note

        for name, unit in HOSTILE.items():
            data = (unit.encode() * (SIZE // len(unit.encode()))).decode()
            note = parse_note(f"items/{name}.md", f"---\ntitle: {name}\n---\n{data}".encode())
            call = measure.seconds(lambda note=note: self.pane.show_note(self.attic, note))
            stall = max(call, self.turn(lambda: self.services.background.idle)) * 1000
            stock = measure.seconds(lambda data=data: self.open_in_stock(data[:20_000])) * 1000
            baseline = f"stock, first 20 kB: {stock:.0f} ms"
            name = f"Longest stall, 4.5 MB of {name}"
            measure.report(name, f"{stall:.0f} ms", baseline, "50 ms", stall <= 50)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with measure.scratch() as folder:
        bench = Bench(folder, [Path(name) for name in sys.argv[1:]])
        bench.note_to_note()
        bench.hostile()
        bench.services.close()


if __name__ == "__main__":
    main()
