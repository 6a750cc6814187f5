"""The evidence card and the Review view, with thousands of stale notes on a real repository.

    python -m tests.bench.review_window REPOSITORY [NOTES]

Stalls are the longest time that one turn of the event loop took, beside a bare list's.
"""

import gc
import os
import re
import statistics
import sys
import time
from pathlib import Path

import attic_app.desktop.runtime.whole_qt  # noqa: F401 - before PySide is imported

# isort: split
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

from attic import Settings
from attic_app.desktop.note.evidence.evidence_panel import EvidencePanel
from attic_app.desktop.pages.review.page import ReviewView
from attic_app.desktop.runtime.services import Services
from tests.bench.measure import percentile, report, scratch, seconds
from tests.support import Project

COMMITS_BACK = 200


def stale_store(folder, repository, count):
    project = Project(folder / "clone")
    project.git("clone", "--quiet", repository, ".")
    revision = project.git("rev-list", f"-{COMMITS_BACK}", "HEAD").split()[-1]
    changed = project.git("diff", "--name-only", "--diff-filter=M", revision).splitlines()
    paths = [path for path in changed if re.fullmatch(r"[\w/]+\.(py|rs|go|[jt]s|java|c|cpp)", path)]
    for number in range(count):
        header = (
            f"title: Note {number}\nrevision: {revision}\nfiles: [{paths[number % len(paths)]}]"
        )
        project.write(f".attic/items/note-{number}.md", f"---\n{header}\n---\n\nIt holds.\n")
    return project.attic


def until(done):
    """Seconds until `done()`, and the longest turn of the event loop meanwhile."""
    start, longest = time.perf_counter(), seconds(QApplication.processEvents)
    while not done():
        time.sleep(0.002)
        longest = max(longest, seconds(QApplication.processEvents))
    return time.perf_counter() - start, longest


def spread(times):
    return f"{statistics.median(times) * 1000:.0f} ms, p95 {percentile(times, 0.95) * 1000:.0f} ms"


def bare_list(count):
    bare = QListWidget()
    bare.resize(1100, 750)
    bare.show()
    return seconds(lambda: (bare.addItems(map(str, range(count))), QApplication.processEvents()))


def card(services, store):
    notes = [store.note(f"note-{number}") for number in range(40)]
    panel, painted, filled = EvidencePanel(services), [], []
    panel.resize(640, 800)
    panel.show()
    for note, verdict in zip(notes, store.judge(notes), strict=True):
        start = time.perf_counter()
        panel.show_note(store, note, verdict)
        QApplication.processEvents()
        painted.append(time.perf_counter() - start)
        filled.append(painted[-1] + until(lambda: not panel.evidence.loading)[0])
        until(lambda: services.background.idle)
    met = percentile(painted, 0.95) < 0.05
    report("Card: note to note", spread(painted), target="50 ms", met=met)
    report("Card: until its diff is there", spread(filled))
    panel.close()


def queue(services, store, count):
    baseline = f"a bare list {bare_list(count) * 1000:.0f} ms"
    view = ReviewView(services, make_editor=None)
    view.resize(1100, 750)
    view.show()
    QApplication.processEvents()
    view.set_attics([store])
    first, stall = until(lambda: view.case.ready)
    rest, later = until(lambda: not view.backlog.busy)
    report(
        f"Review, {count:,} stale: first note, then groups", f"{first:.1f} s, {first + rest:.1f} s"
    )
    report("Review: longest stall while loading", f"{max(stall, later) * 1000:.0f} ms", baseline)
    for name, keys in (("next note", "j" * 20), ("still true", "y" * 20), ("a group", "gg" * 3)):
        waits, stalls = [], []
        for key in keys:
            pressed = seconds(lambda key=key: QTest.keyClick(view, key))
            wait, stall = until(lambda: view.case.ready)
            waits.append(pressed + wait)
            stalls.append(max(pressed, stall))
        report(f"Review: {name}, until its diff is there", spread(waits))
        met = percentile(stalls, 0.95) < 0.05
        report(f"Review: {name}, longest stall", spread(stalls), baseline, "50 ms", met)


def main():
    repository, count = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 5000
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    # As the window sets them.
    gc.set_threshold(200_000)
    gc.freeze()
    sys.setswitchinterval(0.0002)
    with scratch() as folder:
        store = stale_store(folder, repository, count)
        services = Services(Settings(via="window"))
        card(services, store)
        queue(services, store, count)
        services.close()
    application.quit()


if __name__ == "__main__":
    main()
