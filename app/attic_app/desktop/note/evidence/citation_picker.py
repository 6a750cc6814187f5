"""The editor's field for what a note cites: removable citations, and completion for new ones."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from attic import Attic
from attic.errors import AtticError
from attic.freshness.citation import Citation, parse_citation
from attic.text.plain import printable
from attic_app.desktop.note.evidence.completing import CitationField
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    column,
    frame,
    icon_button,
    label,
    plain_tip,
    restyle,
    row,
)
from attic_app.desktop.widgets.flow import Flow

if TYPE_CHECKING:
    from attic.actions.evidence import Completer


class CitationPicker(QWidget):
    """Citations are spelled from the store's `code_root`."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._store: Attic | None = None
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

    def set_store(self, store: Attic) -> None:
        self._store, self._completer = store, None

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
        if not self._store or not text or (cited and cited.start):
            self._services.background.cancel((self, "complete"))
            self.field.offer(())
            return
        self._completer = self._completer or self._store.evidence.completer()
        work = partial(self._completer.complete, text)
        background = self._services.background
        background.read(work, self.field.offer, self._failed, channel=(self, "complete"))

    def _check(self, text: str) -> None:
        if not self._store:
            return
        background = self._services.background
        background.cancel((self, "complete"))
        work = partial(self._store.evidence.check_citation, text.strip())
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
        first = "Cite a file, path:10-42 or path::symbol"
        self.field.setPlaceholderText("Cite more…" if self._chips else first)
