"""A field for plain text that gives back exactly what it was given, and can mark parts of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QTextEdit

from attic.text.diff import edits
from attic_app.desktop.note.reader.column import Column
from attic_app.desktop.note.reader.typography import Typography
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.text_views import (
    Span,
    cursor_over,
    extra_selection,
    qt_spans,
)

# Qt lays a paragraph out whole at each key press.
_MOST_CHARACTERS, _MOST_LINES, _LONGEST_LINE = 500_000, 10_000, 20_000
_MARGIN = 8


def fits(text: str) -> bool:
    """Whether typing in this text would stay quick."""
    if len(text) > _MOST_CHARACTERS or text.count("\n") > _MOST_LINES:
        return False
    return max(map(len, text.split("\n"))) <= _LONGEST_LINE


class TextField(QTextEdit):
    """It knows nothing of markdown. A subclass calls `restyle` and `set_text` once it is ready."""

    edited = Signal()
    """The words changed. `textChanged` also fires when only their colours do."""

    def __init__(self, services: Services, *, centred: bool) -> None:
        """`centred` is frameless, in a column as wide as the reader's."""
        super().__init__()
        self.services = services
        self.zoom = 0
        self.look = Typography(services.theme)
        self._column = Column(self) if centred else None
        self._marks: dict[str, list[QTextEdit.ExtraSelection]] = {}
        self._text = ""
        self._raw = ""
        """The document's own spelling of it, by which a change of words is noticed."""
        self._gutter = 0
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setCursorWidth(2)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if centred:
            self.setProperty("role", "bare")
        self.textChanged.connect(self._text_changed)
        services.theme.changed.connect(self.restyle)

    def text(self) -> str:
        """`toPlainText` would turn no-break spaces into plain ones."""
        return self._text

    def set_text(self, text: str) -> None:
        """Starts afresh: no undo, and the cursor at the top."""
        with QSignalBlocker(self):
            self.setUndoRedoEnabled(False)
            self.clear()
            self._space_lines()
            QTextCursor(self.document()).insertText(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.setUndoRedoEnabled(True)
        self._text, self._raw = text, self.document().toRawText()

    def replace_text(self, text: str) -> None:
        """As one step of undo, and with the cursor left where it is."""
        changes = edits(old := self.text(), text)
        spans = qt_spans(old, ((start, end) for start, end, _ in changes))
        whole = QTextCursor(self.document())
        whole.beginEditBlock()
        for span, (_, _, new) in reversed(list(zip(spans, changes, strict=True))):
            self.cursor_over(*span).insertText(new)
        whole.endEditBlock()

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        return cursor_over(self.document(), start, end)

    def set_marks(self, name: str, spans: Iterable[tuple[Span, QTextCharFormat]]) -> None:
        """They take the place of the marks that were last set under that name."""
        marks = [extra_selection(self.cursor_over(*span), letters) for span, letters in spans]
        if marks or self._marks.get(name):
            self._marks[name] = marks
            self.setExtraSelections([mark for each in self._marks.values() for mark in each])

    def set_gutter(self, width: int) -> None:
        """Keep that much free to the right of the text."""
        self._gutter = width
        if self._column:
            self._column.set(self.look.column, overhang=_MARGIN, gutter=width)
        else:
            self.setViewportMargins(0, 0, width, 0)

    def restyle(self) -> None:
        self.look = Typography(self.services.theme, self.zoom)
        self.setFont(self.look.font("text"))
        self.setTabStopDistance(self.look.tab_width)
        self.set_gutter(self._gutter)

    def selection(self) -> Span:
        """As offsets in `text()`. Qt's own count an emoji as two."""
        ends = self.textCursor().selectionStart(), self.textCursor().selectionEnd()
        start, end = (len(self.cursor_over(0, at).selectedText()) for at in ends)
        return start, end

    def createMimeDataFromSelection(self) -> QMimeData:
        """Plain text only: with Qt's HTML beside it, a paste would be converted."""
        data = QMimeData()
        data.setText(self.textCursor().selectedText().replace("\u2029", "\n"))
        return data

    def _as_one_step(self, change: Callable[[QTextCursor], object]) -> object:
        cursor = self.textCursor()
        cursor.beginEditBlock()
        outcome = change(cursor)
        cursor.endEditBlock()
        self.setTextCursor(cursor)
        self._keep_room_below()
        return outcome

    def _keep_room_below(self) -> None:
        if (lacking := self.cursorRect().bottom() + 24 - self.viewport().height()) > 0:
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + lacking)

    def _text_changed(self) -> None:
        if (raw := self.document().toRawText()) != self._raw:
            self._raw, self._text = raw, raw.replace("\u2029", "\n")
            self.edited.emit()

    def _space_lines(self) -> None:
        shape, everything = QTextBlockFormat(), QTextCursor(self.document())
        shape.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(shape)
        if self._column:
            page = self.document().rootFrame().frameFormat()
            page.setMargin(_MARGIN)
            page.setTopMargin(16)
            page.setBottomMargin(24)
            self.document().rootFrame().setFrameFormat(page)
            self.document().markContentsDirty(0, 1)  # an empty page is not laid out again
