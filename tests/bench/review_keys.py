"""The key presses that it takes to empty Review, on a real repository's documents and an import.

    python -m tests.bench.review_keys REPOSITORY FOLDER... [--pictures FOLDER]

A fixed rule chooses each answer, so this counts the keys and not the reading.
"""

import argparse
import os
import time
from collections import Counter
from pathlib import Path

import attic_app.desktop.runtime.whole_qt  # noqa: F401 - before PySide is imported

# isort: split
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from attic import Settings
from attic.freshness.verdict import ROTTEN
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.shell.window import MainWindow
from tests.bench.measure import report, scratch
from tests.support import Project

_MOST_PRESSES = 1000


class Reviewer:
    def __init__(self, project, pictures):
        self.pictures, self.presses, self.answers = pictures, 0, Counter()
        self.window = window = MainWindow(Services(Settings(via="window")))
        window.services.toasted.connect(lambda t: t.tone == "danger" and print("Told:", t.text))
        window.services.crashed.connect(lambda error: print("Crashed:", repr(error)))
        window.resize(1280, 860)
        window.projects.open(project.path)
        window.start()
        window.show()
        window.activateWindow()
        self.view = None
        self.rest()
        self.press("Ctrl+3")
        self.view = window.page.view
        self.rest()

    def until(self, condition):
        calm = 0
        while calm < 3:
            QApplication.processEvents()
            time.sleep(0.005)
            calm = calm + 1 if condition() and not self.window.keyboard.undecided else 0

    def rest(self):
        window = self.window
        self.until(
            lambda: (
                window.services.background.idle
                and not (window.workspace.busy or (self.view and self.view.backlog.busy))
            )
        )

    def has_a_question(self):
        """Or none is left. A reader waits for the note on the screen, and for nothing else."""
        view, case = self.view, self.view.case
        if not view.line:
            return not (view.backlog.busy or view.backlog.writing)
        is_up = case.is_up and case.veil.seen and not view.is_editing and case.shown
        return (
            is_up
            and case.shown[0].verdict.cause in ROTTEN
            and not (view._is_fixing or case.is_provisional)
        )

    def press(self, *keys):
        for key in keys:
            chord, self.presses = QKeySequence(key)[0], self.presses + 1
            focus = QApplication.focusWidget() or self.window
            QTest.keyClick(focus, chord.key(), chord.keyboardModifiers())
            self.until(lambda: not self.view or not self.view.is_previewing or self.view.fixes.plan)

    def answer(self, name, *keys):
        self.answers[name] += 1
        self.photograph(f"{name}, before")
        self.press(keys[0])
        self.photograph(f"{name}, begun") if keys[1:] else None
        self.press(*keys[1:])

    def photograph(self, name):
        if self.pictures and not (self.pictures / f"{name}-dark.png").exists():
            for theme in ("dark", "light"):
                self.window.services.set_preferences(theme=theme)
                self.until(
                    lambda: not (self.view.case.page.loading or self.view.case.evidence.loading)
                )
                self.window.grab().save(str(self.pictures / f"{name}-{theme}.png"))

    @property
    def waiting(self):
        return self.window.workspace.figures.attention

    def empty_the_queue(self):
        view, answered = self.view, set()
        if view.can("fix_all"):
            self.answer("Apply all fixes", "P", "Return")
            self.rest()
            report("Left after Apply all fixes", str(self.waiting))
        while self.until(self.has_a_question) or (view.line and self.presses < _MOST_PRESSES):
            card, address = view.case.findings.current, view.line.id
            if card and card.fault.finding.fix:
                self.answer("Accept a fix", "F")
                continue
            if address in answered:
                print("Asked again:", address[1], view.case.notice.text())
                self.answer("Still true, when asked again", "Y")
            elif view.case.shown[0].verdict.cause == "changed":
                self.answer("Still true", "Y")
            elif not card or (not view.line.cases[0].is_document and view.case.findings.faults[5:]):
                self.answer("No longer true", "X", "Return")
            elif view.case.findings.faults[5:]:
                self.answer("Keep as history", "H")
            else:
                self.answer("Edit", "E", "Backspace", "Ctrl+Return")
            answered.add(address)
        self.rest()
        self.photograph("Zero")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("repository", type=Path)
    parser.add_argument("folders", nargs="*", help="to import, from the repository's top")
    parser.add_argument("--pictures", type=Path)
    asked = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with scratch() as folder:
        project = Project(folder / "clone")
        project.git("clone", "--quiet", "--shared", asked.repository.resolve(), ".")
        for each in asked.folders:
            project.json("import", each)
        reviewer = Reviewer(project, asked.pictures)
        waiting = (line.cases[0] for line in reviewer.view.queue.lines if line.waiting)
        kinds = Counter("document" if each.is_document else each.label for each in waiting)
        report("Waiting", f"{reviewer.waiting}: {dict(kinds)}")
        reviewer.empty_the_queue()
        for name, count in reviewer.answers.items():
            report(name, str(count))
        report("Key presses", f"{reviewer.presses}, leaving {reviewer.waiting}")
        reviewer.window.shut_down()
    application.quit()


if __name__ == "__main__":
    main()
