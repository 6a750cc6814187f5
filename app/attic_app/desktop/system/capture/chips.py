"""What will happen to the capture, as chips. Removing one leaves its words as plain text."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from posixpath import basename
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from attic.actions.browsing.api import shown
from attic.actions.capture.api import Places, Route, citation_id, mark_id
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens, mix
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.layouts import Flow, clear
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

LEAD_LOOKS = {
    "decision": ("decision", "accent"),
    "failed": ("flag", "danger"),
    "workaround": ("warning", "warning"),
    "todo": ("check-circle", "good"),
}
_ORDER = ("lead", "project", "tag", "source")
_WIDEST_TEXT, _MOST_CHIPS = 300, 24


class Chip(NamedTuple):
    id: str
    text: str
    icon: str
    meaning: str
    tone: str = "neutral"


def chips_of(route: Route, places: Places, cited: Sequence[str]) -> list[Chip]:
    chips = {}
    for mark in sorted(route.marks, key=lambda mark: _ORDER.index(mark.kind)):
        if mark.kind == "lead":
            icon, tone = LEAD_LOOKS[mark.value]
            text = route.lead.label + (f" · because {route.why}" if route.why else "")
            chip = Chip(mark_id(mark), text, icon, text, tone)
        elif mark.kind == "project":
            name = places.names[route.project]
            chip = Chip(mark_id(mark), name, "folder", f"Goes to {route.project}")
        elif mark.kind == "tag":
            chip = Chip(mark_id(mark), mark.value, "tag", f"Tagged {mark.value}")
        else:
            host = mark.value.split("/")[2].rpartition("@")[2]
            chip = Chip(mark_id(mark), host, "link", f"The source is {mark.value}")
        chips[chip.id] = chip
    code = [Chip(citation_id(c), basename(c) or c, "code", f"Cites {c}", "good") for c in cited]
    return [*chips.values(), *code]


class ChipButton(PaintedButton):
    def __init__(self, theme: Theme, chip: Chip) -> None:
        super().__init__(theme)
        self.chip, self._text = chip, shown(chip.text)
        self.setAccessibleName(f"{chip.meaning}. Remove")
        self.setToolTip(plain_tip(f"{shown(chip.meaning)}\nClick to remove"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        face = self.brush.small
        return QSize(round(min(face.width(self._text), _WIDEST_TEXT)) + 52, face.height + 10)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self.click()
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        colour, is_plain = tokens.tone(self.chip.tone), self.chip.tone == "neutral"
        share = (0.14 if tokens.dark else 0.09) + 0.06 * self.underMouse()
        brush.fill(painter, area, mix(tokens.surface, colour, share), self.ring())
        area = area.adjusted(8, 0, -6, 0)
        end = brush.icon(painter, area, self.chip.icon, colour, 13)
        words = ending_at(starting_at(area, end + 6), area.right() - 17)
        brush.text(painter, words, self._text, brush.small, tokens.text if is_plain else colour)
        brush.icon(painter, starting_at(area, area.right() - 12), "close", tokens.muted, 11)


class ChipRow(QWidget):
    removed = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._flow = theme, Flow(6)
        self.buttons: list[ChipButton] = []
        self.setLayout(self._flow)
        self.hide()

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if (chips := list(chips[:_MOST_CHIPS])) == [each.chip for each in self.buttons]:
            return
        clear(self._flow)
        self.buttons = [ChipButton(self._theme, chip) for chip in chips]
        for made in self.buttons:
            made.clicked.connect(partial(self._remove, made.chip.id))
            self._flow.addWidget(made)
            made.show()
        self._flow.addWidget(QWidget())  # the last item takes the rest of its line
        self.setVisible(bool(chips))

    def _remove(self, id: str, checked: bool = False) -> None:
        self.removed.emit(id)
