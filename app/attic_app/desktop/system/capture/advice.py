"""Looks up, as the user types, the code that a capture cites and the notes like it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QRectF, QSize, Signal
from PySide6.QtGui import QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import QWidget

from attic import Attic
from attic.actions.browsing.api import shown
from attic.actions.capture.api import Route
from attic.actions.search import Hit
from attic.errors import AtticError
from attic.text.ages import age
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens, mix
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.system.capture.footer import paint_caps
from attic_app.desktop.widgets.basics import label, rule
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.layouts import column, row
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_PAUSE_MS = 180
_ROWS = 3


class Advice(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self.cited: tuple[str, ...] = ()
        self.similar: list[Hit] = []
        self._services, self._background = services, services.background
        self._route: Route | None = None
        self._soon = Soon(self, self._ask, _PAUSE_MS)

    def follow(self, route: Route) -> None:
        old, self._route = self._route, route
        if not route.whole or (old and old.project != route.project):
            self._drop_answers()
        if route.whole and (not old or (old.project, old.whole) != (route.project, route.whole)):
            self._soon.start()

    def clear(self) -> None:
        self._drop_answers()
        self._route = None

    def _drop_answers(self) -> None:
        self._soon.stop()
        for question in ("cited", "similar"):
            self._background.cancel((self, question))
        self.cited, self.similar = (), []

    def _ask(self) -> None:
        if not (route := self._route):
            return
        try:
            attic = Attic(route.project, self._services.settings)
        except AtticError:
            return  # saving will say so, or will make the personal attic
        # Advice can be done without, and saving meets the same cause and names it.
        failed = self._services.report_fault
        self._background.read(
            partial(Attic.captures(attic.settings).citations, route),
            self._take_cited,
            failed,
            channel=(self, "cited"),
        )
        if attic.exists():
            # In the worker, since the index may have to be built first.
            body = "" if route.body == route.title else route.body
            self._background.compute(
                attic.finder.duplicates,
                route.title,
                body,
                done=self._take_similar,
                failed=failed,
                channel=(self, "similar"),
            )

    def _take_cited(self, cited: tuple[str, ...]) -> None:
        self.cited = cited
        self.changed.emit()

    def _take_similar(self, hits: list[Hit]) -> None:
        self.similar = [hit for hit in hits if not hit.archived]
        self.changed.emit()


class SimilarRow(PaintedButton):
    def __init__(self, theme: Theme, keys: str) -> None:
        super().__init__(theme)
        self.hit: Hit | None = None
        self.is_chosen = False
        self._keys = keys
        # Not `setShortcut`, which clicks only after an animation.
        QShortcut(QKeySequence(keys), self).activated.connect(self.click)

    def sizeHint(self) -> QSize:
        return QSize(0, self.brush.body.height + 20)

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        if not (hit := self.hit):
            return
        fill = mix(tokens.surface, tokens.text, 0.05) if self.underMouse() else ""
        icon, colour = KIND_ICONS.get(hit.kind, "note"), tokens.muted
        if self.is_chosen:
            fill, icon, colour = mix(tokens.surface, tokens.accent, 0.13), "check", tokens.accent
        brush.fill(painter, area, fill, self.ring(), 8)
        area = area.adjusted(13, 0, -8, 0)
        area = starting_at(area, brush.icon(painter, area, icon, colour) + 17)
        area = ending_at(area, paint_caps(painter, brush, area, self._keys) - 12)
        facts = " · ".join(filter(None, (hit.kind, age(hit.date))))
        left = brush.text_at_right(painter, area, facts, brush.small, tokens.muted)
        tone = hit.verdict.tone if hit.verdict else "neutral"
        left = brush.badge_at_right(painter, ending_at(area, left - 10), hit.label, tone)
        brush.text(painter, ending_at(area, left - 16), shown(hit.title), brush.body, tokens.text)


class SimilarNotes(QWidget):
    """Notes that already say much the same, offered as places to add the capture to."""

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
