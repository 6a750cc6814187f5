"""Underlines the credentials in a text field, and puts a Redact button beside their lines."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import (
    QColor,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPushButton

from attic.store import credentials
from attic_app.desktop.note.editor.text_field import TextField
from attic_app.desktop.note.reader.column import SCROLL_BAR
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import button
from attic_app.desktop.widgets.text_views import qt_spans

_MOST_MARKED = 50


class CredentialMarks(QObject):
    changed = Signal()

    def __init__(self, edit: TextField) -> None:
        super().__init__(edit)
        self.findings: list[credentials.Secret] = []
        self.buttons: list[QPushButton] = []
        self._edit = edit
        self._places: list[QTextCursor] = []
        self._scanning = Soon(self, self.scan, 200)
        edit.edited.connect(self.scan_soon)

    def scan_soon(self) -> None:
        self._edit.services.background.cancel(self)
        self._scanning.start()

    def scan(self) -> None:
        self._scanning.stop()
        text = self._edit.text()
        work = partial(credentials.find, text)
        self._edit.services.background.read(work, partial(self._mark, text), channel=self)

    def redact(self, line: int | None = None) -> None:
        """Those on one line, counted from 1, or all. It is one step of undo."""
        text = self._edit.text()
        found = [each for each in credentials.find(text) if line in (None, each.line)]
        self._edit.replace_text(credentials.redact(text, found))
        self._edit.setFocus()
        self.scan()

    def place_buttons(self) -> None:
        edit, view = self._edit, self._edit.viewport().geometry()
        for made, place in zip(self.buttons, self._places, strict=False):
            made.adjustSize()
            middle = edit.cursorRect(place).center().y()
            left = min(view.right() + 8, edit.width() - made.width() - SCROLL_BAR)
            made.move(left, view.top() + middle - made.height() // 2)
            made.setVisible(0 <= middle <= view.height())

    def _mark(self, text: str, findings: list[credentials.Secret]) -> None:
        if not findings and not self.findings:
            return
        self.findings, shown = findings, findings[:_MOST_MARKED]
        tokens, letters = self._edit.look.tokens, QTextCharFormat()
        letters.setBackground(QColor(tokens.tint("danger")))
        letters.setForeground(QColor(tokens.danger))
        letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        letters.setUnderlineColor(QColor(tokens.danger))
        spans = qt_spans(text, ((each.start, each.end) for each in shown))
        self._edit.set_marks("credentials", ((span, letters) for span in spans))
        lines: dict[int, tuple[credentials.Secret, QTextCursor]] = {}
        for finding, (start, _) in zip(shown, spans, strict=True):
            lines.setdefault(finding.line, (finding, self._edit.cursor_over(start, start)))
        for made in self.buttons:
            made.hide()
            made.deleteLater()
        self._places = [place for _, place in lines.values()]
        self.buttons = [self._button(finding, place) for finding, place in lines.values()]
        self._edit.set_gutter(self.buttons[0].sizeHint().width() + 8 if self.buttons else 0)
        self.place_buttons()
        self.changed.emit()

    def _button(self, finding: credentials.Secret, place: QTextCursor) -> QPushButton:
        made = button("Redact", lambda: self.redact(place.blockNumber() + 1), "redact")
        made.setParent(self._edit)
        made.setToolTip(f"Remove this {finding.kind}")
        made.setAccessibleName(f"Redact the {finding.kind} on line {finding.line}")
        return made
