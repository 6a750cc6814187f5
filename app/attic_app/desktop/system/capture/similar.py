"""Notes that already say much the same, offered as places to add the capture to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QWidget

from attic.actions.browsing.api import shown
from attic.text.ages import age
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import mix
from attic_app.desktop.system.capture.panel import paint_caps
from attic_app.desktop.widgets.basics import column, label, row, rule
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

if TYPE_CHECKING:
    from attic.actions.search import Hit

_ROWS = 3


class SimilarRow(QAbstractButton):
    def __init__(self, theme: Theme, keys: str) -> None:
        super().__init__()
        self.hit: Hit | None = None
        self.is_chosen = False
        self._brush, self._keys = Brush(theme), keys
        # Not `setShortcut`, which clicks only after an animation.
        QShortcut(QKeySequence(keys), self).activated.connect(self.click)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(0, self._brush.body.height + 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (hit := self.hit):
            return
        brush, tokens, area = self._brush, self._brush.theme.tokens, QRectF(self.rect())
        fill = mix(tokens.surface, tokens.text, 0.05) if self.underMouse() else ""
        icon, colour = KIND_ICONS.get(hit.kind, "note"), tokens.muted
        if self.is_chosen:
            fill, icon, colour = mix(tokens.surface, tokens.accent, 0.13), "check", tokens.accent
        with QPainter(self) as painter:
            brush.fill(painter, area, fill, tokens.accent if self.hasFocus() else "", 8)
            area = area.adjusted(13, 0, -8, 0)
            area = starting_at(area, brush.icon(painter, area, icon, colour) + 17)
            area = ending_at(area, paint_caps(painter, brush, area, self._keys) - 12)
            facts = " · ".join(filter(None, (hit.kind, age(hit.date))))
            left = brush.text_at_right(painter, area, facts, brush.small, tokens.muted)
            tone = tokens.tone(hit.verdict.tone if hit.verdict else "neutral")
            left = brush.text_at_right(
                painter, ending_at(area, left - 10), hit.label, brush.small, tone
            )
            brush.text(
                painter, ending_at(area, left - 16), shown(hit.title), brush.body, tokens.text
            )


class SimilarNotes(QWidget):
    toggled = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.rows = [SimilarRow(theme, f"Ctrl+{number}") for number in range(1, _ROWS + 1)]
        for each in self.rows:
            each.clicked.connect(partial(self._toggle, each))
        heading = row(label("Add to a similar note instead", "section"), margins=(13, 4, 0, 4))
        self.setLayout(column(rule(), column(heading, *self.rows, margins=8, spacing=0), spacing=0))
        self.hide()

    def show_hits(self, hits: Sequence[Hit], chosen: Hit | None) -> None:
        """The chosen one stays in sight, however the text changes."""
        if chosen and all(hit.key != chosen.key for hit in hits):
            hits = [chosen, *hits]
        for place, each in enumerate(self.rows):
            hit = each.hit = hits[place] if place < len(hits) else None
            each.is_chosen = bool(hit and chosen and hit.key == chosen.key)
            each.setAccessibleName(f"Add to {hit.title}, {hit.label}" if hit else "")
            each.setVisible(hit is not None)
            each.update()
        self.setVisible(bool(hits))

    def _toggle(self, clicked: SimilarRow, checked: bool = False) -> None:
        self.toggled.emit(None if clicked.is_chosen else clicked.hit)
