"""The outdated lines of some notes: what is wrong with each, the proof, and the fix."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from attic import Note
from attic.actions.evidence import Finding, Item, blame_of, by_fault
from attic.text.plain import counted, one_line, printable
from attic_app.desktop.note.evidence.code_view import CodeView
from attic_app.desktop.note.evidence.commit_list import CommitList
from attic_app.desktop.note.evidence.rows import fix_rows, proof_rows
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import ElidedLabel, button, label, restyle, rule
from attic_app.desktop.widgets.buttons import KeyButton
from attic_app.desktop.widgets.layouts import Stretch, clear, column, row

_A_PAGE, _LINES_NAMED = 10, 3


class Fault(NamedTuple):
    """One thing that is wrong with a note, on however many of its lines."""

    note: Note
    alike: Sequence[Finding]

    @property
    def finding(self) -> Finding:
        return self.alike[0]

    @property
    def place(self) -> str:
        lines = [f"{line}" for line in dict.fromkeys(each.line for each in self.alike)]
        more = f" and {len(lines) - _LINES_NAMED:,} more" if lines[_LINES_NAMED:] else ""
        return f"Line{'s' * bool(lines[1:])} {', '.join(lines[:_LINES_NAMED])}{more}"


def faults_in(judged: Sequence[Item]) -> list[Fault]:
    return [Fault(note, alike) for note, verdict in judged for alike in by_fault(verdict.findings)]


class FindingCard(QFrame):
    def __init__(self, theme: Theme, fault: Fault, *, named: bool) -> None:
        super().__init__()
        self.fault, note, finding = fault, fault.note, fault.finding
        self.lines = cycle(fault.alike)
        """Each click on `place` shows the next of them."""
        self.place = button(fault.place, role="quiet")
        self.place.setToolTip("Show it in the note")
        words = "Fix" if finding.is_certain else "Accept"
        words += f" all {count:,}" if (count := len(fault.alike)) > 1 else ""
        self.fix, self.keyed_fix = button(words), KeyButton(theme, words, "F", self._click)
        doubt = "Likely fix" if finding.fix and not finding.is_certain else ""
        about = ElidedLabel(one_line(printable(note.title)) if named else doubt, "small")
        top = row(self.place, Stretch(about), self.fix, self.keyed_fix, margins=(6, 6, 8, 0))
        # A long path must be able to wrap, or it would widen the pane.
        self.message = label(printable(finding.message).replace("/", "/\u200b"), wrap=True)
        self.message.setContentsMargins(12, 2, 12, 8)
        self.message.setMinimumWidth(1)
        self.code, commit = CodeView(theme), CommitList(theme)
        self.code.set_rows(fix_rows(note, finding) + proof_rows(finding))
        commit.set("", blame_of(finding))
        parts = (rule(), self.code) if self.code.rows else ()
        self.setLayout(
            column(top, self.message, *parts, rule(), row(commit, margins=(12, 5, 6, 5)), spacing=0)
        )
        self.set_current(False)

    def set_current(self, current: bool) -> None:
        has_fix = self.fault.finding.fix is not None
        self.fix.setVisible(has_fix and not current)
        self.keyed_fix.setVisible(has_fix and current)
        restyle(self, tone="danger" if current else "")

    def _click(self) -> None:
        self.fix.click()


class FindingList(QWidget):
    """With `keyed`, each is a card of its own, and one of them is the one that a key would fix."""

    chosen = Signal(object)
    """A finding. Choosing a fault again gives its next line."""
    fix_requested = Signal(object)

    def __init__(self, theme: Theme, *, keyed: bool = False) -> None:
        super().__init__()
        self.faults: Sequence[Fault] = ()
        self.cards: list[FindingCard] = []
        self.current: FindingCard | None = None
        self._theme, self._keyed, self._named = theme, keyed, False
        self._fixable = True
        self._column = column(spacing=10 if keyed else 0)
        self.more = button("", lambda: self._add(_A_PAGE), "quiet")
        self.setLayout(column(self._column, row(self.more, None, margins=(6, 0, 0, 0)), spacing=4))

    def set(self, faults: Sequence[Fault], *, listed: int = 0) -> None:
        clear(self._column)
        self.faults, self.cards, self.current = faults, [], None
        self._named = len({each.note.key for each in faults}) > 1
        self._add(listed + (len(faults) == listed + 1))
        self.setVisible(bool(faults))

    def choose(self, place: int, *, quietly: bool = False) -> bool:
        """False if there is no such finding."""
        if not 0 <= place < len(self.faults):
            return False
        self._add(max(place + 1 - len(self.cards), 0))
        if self._keyed:
            if self.current:
                self.current.set_current(False)
            self.current = self.cards[place]
            self.current.set_current(True)
        if not quietly:
            self.chosen.emit(next(self.cards[place].lines))
        return True

    def set_fixable(self, fixable: bool) -> None:
        """Not while the text is being edited, since a fix is for the text as it was judged."""
        self._fixable = fixable
        for card in self.cards:
            card.fix.setEnabled(fixable)
            card.keyed_fix.setEnabled(fixable)

    def step(self, by: int) -> bool:
        return self.current is not None and self.choose(self.cards.index(self.current) + by)

    def _add(self, count: int) -> None:
        for fault in self.faults[len(self.cards) :][:count]:
            card = FindingCard(self._theme, fault, named=self._named)
            card.place.clicked.connect(partial(self._clicked, len(self.cards)))
            card.fix.clicked.connect(partial(self._ask_for_fix, fault))
            if self._keyed:
                restyle(card, role="evidence")
            else:
                self._column.addWidget(rule())
            self._column.addWidget(card)
            card.show()
            self.cards.append(card)
        self.set_fixable(self._fixable)
        rest = len(self.faults) - len(self.cards)
        self.more.setText(counted(rest, "more finding"))
        self.more.setVisible(bool(rest))

    def _clicked(self, place: int, checked: bool = False) -> None:
        self.choose(place)

    def _ask_for_fix(self, fault: Fault, checked: bool = False) -> None:
        self.fix_requested.emit(fault)
