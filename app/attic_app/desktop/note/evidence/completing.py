"""The field in which a citation is typed, and its list of paths and symbols."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from attic.text.plain import printable
from attic_app.desktop.widgets.painting import Brush, Index, ending_at, starting_at
from attic_app.desktop.widgets.theme.theme import Theme

if TYPE_CHECKING:
    from attic.actions.evidence import Completion


class CitationField(QLineEdit):
    """Enter takes the highlighted completion, or else the text. Tab goes into the completion."""

    entered = Signal(str)
    backed_out = Signal()
    """Backspace, with nothing left to delete."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.completions: Sequence[Completion] = ()
        self._model = QStringListModel(self)
        self._completer = QCompleter(self._model, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(9)
        self._completer.setWidget(self)
        self.popup = QListView()
        self.popup.setProperty("role", "popup")
        self.popup.setAccessibleName("Paths and symbols")
        self.popup.setUniformItemSizes(True)
        self._completer.setPopup(self.popup)
        self.popup.setItemDelegate(_CompletionPainter(self, theme))
        self.popup.clicked.connect(self._clicked)
        # What is highlighted belongs to the old text, and Enter must not take it.
        self.textEdited.connect(lambda: self.popup.setCurrentIndex(QModelIndex()))

    def offer(self, completions: Sequence[Completion]) -> None:
        self.completions = completions
        texts = [completion.text for completion in completions]
        self._model.setStringList(texts)
        if not texts or not self.hasFocus():
            self.popup.hide()
            return
        box = self.parentWidget() or self
        self._completer.complete(box.rect().translated(-self.pos()).adjusted(0, 0, 0, 4))
        typed = self.text().strip()
        best = texts.index(typed) if typed in texts else 0
        # A folder that is typed out is meant itself, though the list shows what it holds.
        is_folder = any(text.startswith(typed.rstrip("/") + "/") for text in texts)
        self.popup.setCurrentIndex(self.popup.model().index(-1 if is_folder else best, 0))

    def event(self, event: QEvent) -> bool:
        tab = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Tab
        if tab and event.type() == QEvent.Type.KeyPress and self.popup.isVisible():
            self._go_into(self._highlighted() or self.completions[0])
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, plain = event.key(), not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and plain:
            chosen = self._highlighted()
            self._enter(chosen.text if chosen else self.text())
        elif key == Qt.Key.Key_Escape and self.popup.isVisible():
            self.popup.hide()
        elif key == Qt.Key.Key_Backspace and not self.text():
            if not event.isAutoRepeat():
                self.backed_out.emit()
        elif key == Qt.Key.Key_Down and not self.popup.isVisible():
            self.textEdited.emit(self.text())
        else:
            super().keyPressEvent(event)

    def _highlighted(self) -> Completion | None:
        row = self.popup.currentIndex().row() if self.popup.isVisible() else -1
        return self.completions[row] if row >= 0 else None

    def _clicked(self, index: QModelIndex) -> None:
        self._enter(self.completions[index.row()].text)

    def _enter(self, text: str) -> None:
        self.popup.hide()
        if text.strip():
            self.setText(text)
            self.entered.emit(text)

    def _go_into(self, completion: Completion) -> None:
        text = completion.text
        if completion.kind == "folder":
            text = text.rstrip("/") + "/"
        elif completion.kind == "file" and text == self.text():
            text += "::"
        self.setText(text)
        self.textEdited.emit(text)


class _CompletionPainter(QStyledItemDelegate):
    def __init__(self, field: CitationField, theme: Theme) -> None:
        super().__init__(field)
        self._field, self._brush = field, Brush(theme)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._brush.body.height + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        brush, tokens = self._brush, self._brush.theme.tokens
        completion = self._field.completions[index.row()]
        if option.state & QStyle.StateFlag.State_Selected:
            brush.fill(painter, QRectF(option.rect), tokens.selection)
        area = QRectF(option.rect).adjusted(8, 0, -8, 0)
        is_path = completion.kind in ("file", "folder")
        text = printable(completion.text)
        place, _, name = text.rstrip("/").rpartition("/" if is_path else "::")
        icon = completion.kind if is_path else "code"
        area = starting_at(area, brush.icon(painter, area, icon, tokens.muted, 14) + 8)
        left = brush.text_at_right(painter, area, completion.detail, brush.small, tokens.muted)
        area = ending_at(area, left - 8)
        end = brush.text(painter, area, name, brush.body, tokens.text)
        brush.text(painter, starting_at(area, end + 8), place, brush.small, tokens.muted)
