"""Find in the note, as it is read or written."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QTextEdit

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import icon_button, label, restyle
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import row
from attic_app.desktop.widgets.text_views import (
    Span,
    cursor_over,
    qt_spans,
    reveal,
)

MOST_MATCHES = 2000


class FindBar(QFrame):
    """Its owner paints `matches` and `current` whenever it says `changed`."""

    changed = Signal()

    def __init__(
        self, theme: Theme, view: QTextEdit, is_cut_short: Callable[[], bool] = lambda: False
    ) -> None:
        """`is_cut_short` says whether the view holds only the start of the note."""
        super().__init__()
        self.matches: list[Span] = []
        self.current: Span | None = None
        self._view, self._is_cut_short = view, is_cut_short
        self.field = QLineEdit(placeholderText="Find in note", maxLength=200)
        self.field.setAccessibleName("Find in note")
        self.field.setProperty("role", "bare")
        self.field.textChanged.connect(self._typed)
        self.count = label(role="small")
        self.setProperty("role", "header")
        buttons = (
            icon_button(theme, "chevron-up", "Previous match", lambda: self.step(-1)),
            icon_button(theme, "chevron-down", "Next match", lambda: self.step(1)),
            icon_button(theme, "close", "Close find", self.finish),
        )
        parts = (Glyph(theme, "search"), 4, self.field, self.count, 4, *buttons)
        self.setLayout(row(*parts, margins=(20, 4, 12, 4), spacing=2))
        self.hide()

    def begin(self) -> None:
        self.show()
        selected = self._view.textCursor().selectedText()
        if selected.isprintable() and selected.strip():
            self.field.setText(selected)
        self.field.setFocus()
        self.field.selectAll()
        self._typed()

    def finish(self) -> None:
        if self.current and not self._view.isReadOnly():
            self._view.setTextCursor(cursor_over(self._view.document(), *self.current))
        self._view.setFocus()
        self.hide()
        self.refresh()

    def refresh(self) -> None:
        """After the text changed. Does not scroll."""
        wanted = "" if self.isHidden() else self.field.text()
        text = self._view.toPlainText() if wanted else ""
        pattern = "[\u2060\u2066\u2069]?".join(map(re.escape, wanted))  # the typesetter adds these
        found = re.finditer(pattern, text, re.IGNORECASE) if wanted else iter(())
        self.matches = qt_spans(text, (match.span() for match in islice(found, MOST_MATCHES)))
        top = self._view.cursorForPosition(self._view.viewport().rect().topLeft()).position()
        self._choose(bisect_left(self.matches, (self.current[0] if self.current else top, 0)))

    def step(self, direction: int) -> None:
        if self.isHidden():
            self.begin()
        elif self.current:
            self._choose(self.matches.index(self.current) + direction)
            reveal(self._view, self.current[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif event.key() in ENTER:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _typed(self) -> None:
        self.refresh()
        if self.current:
            reveal(self._view, self.current[0])

    def _choose(self, place: int) -> None:
        total = len(self.matches)
        self.current = self.matches[place % total] if total else None
        more = "+" if total == MOST_MATCHES else ""
        words = f"{place % total + 1:,} of {total:,}{more}" if total else "No match"
        words += " in the part shown" if self._is_cut_short() else ""
        self.count.setText(words if self.field.text() else "")
        restyle(self.count, tone="" if total else "danger")
        self.changed.emit()
