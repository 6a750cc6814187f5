"""Offers closer citations for a note, and takes the ones that the user picks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from attic import Attic, Change, Note
from attic.actions.evidence import Suggestion
from attic.errors import AtticError
from attic.freshness.verdict import MISSING, Verdict
from attic.text.plain import printable
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import ElidedLabel, button, label, rule
from attic_app.desktop.widgets.layouts import Stretch, clear, column, row

_AFTER_MS = 200
"""Suggesting parses the cited files, which someone passing through should not pay for."""
_MOST = 6


class NarrowingOffer(QFrame):
    """The suggestions. They stay hidden until a click on `offer`, which the owner lays out."""

    def __init__(self, services: Services, *, framed: bool = False) -> None:
        super().__init__()
        self._framed = framed
        self.setProperty("role", "card" if framed else "")
        self.offer = button("", lambda: self.setVisible(self.isHidden()), "quiet")
        self._services = services
        self._asked: tuple[Attic, Note] | None = None
        self._soon = Soon(self, self._ask, _AFTER_MS)
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def consider(self, attic: Attic, note: Note, verdict: Verdict) -> None:
        self.forget()
        loose = any(each.citation.whole or each.state == MISSING for each in verdict.evidence)
        if not (note.archived or note.is_document) and (loose or not verdict.evidence):
            self._asked = attic, note
            words = "Narrow…" if loose else "Cite…"
            self.offer.setText("Repair…" if verdict.cause == MISSING else words)
            self._soon.start()

    def forget(self) -> None:
        self._services.background.cancel(self)
        self._asked = None
        clear(self._column)
        self.offer.hide()
        self.hide()

    def _ask(self) -> None:
        if self._asked:
            work = partial(_suggest, *self._asked)
            self._services.background.read(work, self._offer, channel=self)

    def _offer(self, suggestions: Sequence[Suggestion]) -> None:
        for suggestion in suggestions[:_MOST]:
            cited = [printable(each) for each in (suggestion.add or suggestion.remove)[:_MOST]]
            if more := len((suggestion.add or suggestion.remove)[_MOST:]):
                cited.append(f"and {more} more")
            names = [ElidedLabel(name, "code", Qt.TextElideMode.ElideLeft) for name in cited]
            reason = label(printable(suggestion.reason), "small", wrap=True)
            take = button(
                "Cite this" if suggestion.add else "Remove", partial(self._take, suggestion)
            )
            take.setToolTip("Changes what is cited. It does not verify the note.")
            line = row(Stretch(column(*names, reason, spacing=2)), take, margins=(12, 8, 12, 8))
            if self._column.count() or not self._framed:
                self._column.addWidget(rule())
            self._column.addLayout(line)
        self.offer.setVisible(bool(suggestions))

    def _take(self, suggestion: Suggestion) -> None:
        if self._asked:
            attic, note = self._asked
            work = partial(_cite, attic, note.key, suggestion)
            self._services.write(attic, work, "Citations changed")


def _suggest(attic: Attic, note: Note) -> Sequence[Suggestion]:
    try:
        return attic.evidence.suggest(note)
    except AtticError:
        return ()  # nobody asked for these, so their failing is no news


def _cite(attic: Attic, key: str, suggestion: Suggestion) -> Change:
    return attic.evidence.cite(
        key, add=suggestion.add, remove=suggestion.remove, base=attic.code_root
    )
