"""Replace what the find bar has found."""

from __future__ import annotations

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from attic.text.plain import counted
from attic_app.desktop.note.editor.text_field import TextField, fits
from attic_app.desktop.note.reader.find_bar import FindBar
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import row
from attic_app.desktop.widgets.text_views import (
    reveal,
)


class ReplaceBar(QFrame):
    """It stands under the find bar, and closes with it."""

    def __init__(self, find_bar: FindBar, body: TextField) -> None:
        super().__init__()
        self._find_bar, self._body = find_bar, body
        self.field = QLineEdit(placeholderText="Replace with", maxLength=2000)
        self.field.setAccessibleName("Replace with")
        self.field.setProperty("role", "bare")
        self.setProperty("role", "header")
        self.one = button("Replace", self.replace, "flat")
        self.every = button("Replace all", self.replace_all, "flat")
        self.one.setToolTip("Enter")
        self.every.setToolTip("Ctrl+Enter")
        parts = (Glyph(body.services.theme, "edit"), 4, self.field, self.one, self.every)
        self.setLayout(row(*parts, margins=(20, 4, 12, 4), spacing=2))
        find_bar.changed.connect(self._follow)
        self.hide()

    def begin(self) -> None:
        self._find_bar.begin()
        self.show()

    def replace(self) -> None:
        found = self._find_bar
        found.refresh()  # the text may have been typed in since
        if not found.current:
            return
        cursor = self._body.cursor_over(*found.current)
        cursor.insertText(self.field.text())
        found.current = cursor.position(), cursor.position()  # the new words may match too
        found.refresh()
        if found.current:
            reveal(self._body, found.current[0])

    def replace_all(self) -> None:
        """As one step of undo."""
        wanted, new = self._find_bar.field.text(), self.field.text()
        pattern = re.compile(re.escape(wanted), re.IGNORECASE)
        text, number = pattern.subn(lambda _: new, self._body.text()) if wanted else ("", 0)
        if number and not fits(text):
            self._body.services.toast("That would be too much text for the editor.", "warning")
        elif number:
            self._body.replace_text(text)
            self._find_bar.finish()
            self._body.services.toast(f"Replaced {counted(number, 'place')}", "good")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.replace_all()
        else:
            self.replace()

    def _follow(self) -> None:
        if self._find_bar.isHidden():
            self.hide()
        for each in (self.one, self.every):
            each.setEnabled(bool(self._find_bar.matches))
