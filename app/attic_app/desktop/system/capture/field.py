"""The popup's text: the first line is set as a title, and `@` offers the projects."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPaintEvent, QTextCharFormat

from attic.actions.capture.api import Marker, Places
from attic_app.desktop.note.editor.highlighter import MarkdownHighlighter
from attic_app.desktop.note.editor.markdown_edit import MarkdownEdit
from attic_app.desktop.note.editor.suggestions import Suggestions
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.text_views import qt_length, qt_spans

_PROMPT, _DETAIL = (
    "What did you learn?",
    "The first line is the title. Paste code or a link below it.",
)
_MOST_OFFERED = 4
_MOST_MARKED = 100
_OPEN_NAME = re.compile(r"(?<!\S)@([\w.+/-]{0,80})$")


class _TitledHighlighter(MarkdownHighlighter):
    def highlightBlock(self, text: str) -> None:
        super().highlightBlock(text)
        if self.currentBlock().blockNumber() == 0 and self.currentBlockState() <= 0:
            self.setFormat(0, self.currentBlock().length(), self.look.letters("h2"))


class CaptureEdit(MarkdownEdit):
    def __init__(self, services: Services, places: Callable[[], Places]) -> None:
        super().__init__(services)
        self._places = places
        self._highlighter.setDocument(None)
        self._highlighter = _TitledHighlighter(self)
        self.projects = Suggestions(self, self._complete_project)
        self.cursorPositionChanged.connect(self.projects.hide)
        self.setAccessibleName("Capture")
        self.setAccessibleDescription(_DETAIL)
        self.restyle()
        self.set_text("")

    def show_marks(self, marks: Sequence[Marker]) -> None:
        letters = QTextCharFormat()
        letters.setForeground(QColor(self.look.tokens.accent))
        spans = qt_spans(self.text(), (mark[2:] for mark in marks[:_MOST_MARKED]))
        self.set_marks("route", ((span, letters) for span in spans))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.document().isEmpty():
            area, tokens = QRectF(self.viewport().rect()).adjusted(7, 4, 0, 0), self.look.tokens
            title = self.look.font("h2")
            title.setWeight(QFont.Weight.Normal)
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(tokens.muted))
                painter.setFont(title)
                painter.drawText(area, _PROMPT)
                area.translate(0, painter.fontMetrics().height() * 1.35)
                painter.setFont(self.services.theme.font())
                painter.drawText(area, _DETAIL)
        super().paintEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.text() and event.isAccepted() and (name := self._before_cursor(_OPEN_NAME)):
            places, typed = self._places(), name[1]
            # A whole name needs no completing, and Enter must then start a new line.
            names = [] if places.named(typed) else places.completions(typed)[:_MOST_OFFERED]
            area = self.cursorRect()
            under = self.viewport().mapToGlobal(area.bottomLeft())
            self.projects.offer([(each, "") for each in names], under, area.height())

    def _complete_project(self, project: str) -> None:
        if name := self._before_cursor(_OPEN_NAME):
            end = self.textCursor().position()
            cursor = self.cursor_over(end - qt_length(name[1]), end)
            cursor.insertText(f"{project} ")
            self.setTextCursor(cursor)
