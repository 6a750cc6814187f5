"""The editor's field for what a note cites: removable citations, and completion for new ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QCompleter, QFrame, QLineEdit, QListView, QWidget

from attic import Attic
from attic.actions.evidence import Completer, Completion
from attic.errors import AtticError
from attic.freshness.citation import Citation, parse_citation
from attic.text.plain import printable
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    frame,
    icon_button,
    label,
    plain_tip,
    restyle,
)
from attic_app.desktop.widgets.item_views import Cell, RowDelegate
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import Flow, column, row
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at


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
        self._brush = Brush(theme)
        RowDelegate(self.popup, self._paint_row, lambda _: self._brush.body.height + 12)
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
        if key in ENTER and plain:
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

    def _paint_row(self, painter: QPainter, cell: Cell) -> None:
        brush, tokens = self._brush, self._brush.theme.tokens
        completion = self.completions[cell.row]
        if cell.selected:
            brush.fill(painter, cell.area, tokens.selection)
        area = cell.area.adjusted(8, 0, -8, 0)
        is_path = completion.kind in ("file", "folder")
        text = printable(completion.text)
        place, _, name = text.rstrip("/").rpartition("/" if is_path else "::")
        icon = completion.kind if is_path else "code"
        area = starting_at(area, brush.icon(painter, area, icon, tokens.muted, 14) + 8)
        left = brush.text_at_right(painter, area, completion.detail, brush.small, tokens.muted)
        area = ending_at(area, left - 8)
        end = brush.text(painter, area, name, brush.body, tokens.text)
        brush.text(painter, starting_at(area, end + 8), place, brush.small, tokens.muted)


class CitationPicker(QWidget):
    """Citations are spelled from the store's `code_root`."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._attic: Attic | None = None
        self._completer: Completer | None = None
        self._chips: dict[str, QFrame] = {}
        self._round = 0
        """Goes up with each new set of citations, so that a late answer cannot join it."""
        self.field = CitationField(services.theme)
        self.field.setProperty("role", "bare")
        self.field.setAccessibleName("Cite a file, lines or a symbol")
        self.field.textEdited.connect(self._edited)
        self.field.entered.connect(self._check)
        self.field.backed_out.connect(self._take_back)
        self.field.installEventFilter(self)
        self.problem = label(role="small", wrap=True)
        self.problem.setProperty("tone", "danger")
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._flow = Flow()
        self._box = frame("field", column(self._flow, margins=(6, 3, 6, 3)))
        self._flow.addWidget(self.field)
        self.setLayout(column(self._box, self.problem, spacing=4))
        self.setFocusProxy(self.field)
        self.set_citations(())

    def set_attic(self, attic: Attic) -> None:
        self._attic, self._completer = attic, None

    def set_citations(self, citations: Iterable[str]) -> None:
        self._round += 1
        self._services.background.cancel((self, "complete"))
        for citation in list(self._chips):
            self._drop(citation)
        for citation in citations:
            self._add(citation)
        self.field.clear()
        self._say("")
        self._prompt()

    def citations(self) -> tuple[str, ...]:
        """With any text not yet entered: saving then accepts or refuses it, but never drops it."""
        return tuple(dict.fromkeys(filter(None, (*self._chips, self.field.text().strip()))))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            active = event.type() == QEvent.Type.FocusIn or self.field.popup.isVisible()
            restyle(self._box, active="yes" if active else "")
        return False

    def _edited(self, text: str) -> None:
        self._say("")
        self.changed.emit()
        self._complete(text.strip())

    def _complete(self, text: str) -> None:
        cited = parse_citation(text)
        if not self._attic or not text or (cited and cited.start) or "://" in text:
            self._services.background.cancel((self, "complete"))
            self.field.offer(())
            return
        self._completer = self._completer or self._attic.evidence.completer()
        work = partial(self._completer.complete, text)
        background = self._services.background
        background.read(work, self.field.offer, self._failed, channel=(self, "complete"))

    def _check(self, text: str) -> None:
        if not self._attic:
            return
        background = self._services.background
        background.cancel((self, "complete"))
        work = partial(self._attic.evidence.check_citation, text.strip())
        answer = partial(self._checked, self._round, text)
        background.read(work, answer, answer)

    def _checked(self, asked_in: int, typed: str, answer: Citation | Exception) -> None:
        if asked_in != self._round:
            return
        if isinstance(answer, Exception):
            self._failed(answer)
        else:
            self._add(str(answer))
            self.field.setText(self.field.text().removeprefix(typed))
            self._say("")
        self.changed.emit()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, AtticError):
            self._say(printable(str(error)))
        else:
            self._services.report(error)

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.field.setAccessibleDescription(problem)
        restyle(self._box, tone="danger" if problem else "")

    def _add(self, citation: str) -> None:
        if citation in self._chips:
            return
        theme, shown = self._services.theme, printable(citation)
        remove = icon_button(theme, "close", "Remove", partial(self._remove, citation))
        remove.setAccessibleName(f"Remove {shown}")
        remove.setFixedSize(18, 18)
        glyph = Glyph(theme, "code" if parse_citation(citation) else "file", size=13)
        name = ElidedLabel(shown, "code", Qt.TextElideMode.ElideLeft)
        chip = frame("chip", row(glyph, name, remove, margins=(6, 2, 2, 2), spacing=4))
        chip.setToolTip(plain_tip(shown))
        self._chips[citation] = chip
        self._flow.addWidget(chip)
        self._flow.put_last(-2)
        QWidget.setTabOrder(self.field.previousInFocusChain() or self, remove)
        QWidget.setTabOrder(remove, self.field)
        self._prompt()

    def _remove(self, citation: str) -> None:
        self.field.setFocus()
        self._drop(citation)
        self._prompt()
        self.changed.emit()

    def _take_back(self) -> None:
        """The last citation becomes text again, to be changed or deleted."""
        if self._chips:
            citation = next(reversed(self._chips))
            self.field.setText(citation)
            self.field.selectAll()
            self._remove(citation)

    def _drop(self, citation: str) -> None:
        chip = self._chips.pop(citation)
        self._flow.removeWidget(chip)
        chip.hide()
        chip.deleteLater()

    def _prompt(self) -> None:
        first = "Cite a file, path:10-42, a symbol or a permalink"
        self.field.setPlaceholderText("Cite more…" if self._chips else first)
