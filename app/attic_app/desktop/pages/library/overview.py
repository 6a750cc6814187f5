"""How the notes stand, at a glance. Everything on it leads somewhere."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

from attic.actions.browsing.api import (
    ALL,
    DOCUMENTS,
    Badge,
    Entry,
    View,
    badge_of,
    has_note,
    listed,
    newest_first,
    timeline,
    within,
)
from attic.text.ages import note_age
from attic.text.plain import counted
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT, name_of
from attic_app.desktop.pages.insights import InsightsPanel
from attic_app.desktop.pages.library.listing import title_of
from attic_app.desktop.pages.page import Context, Page, scrolling
from attic_app.desktop.runtime.theme.icons import KIND_ICONS, badge_icon
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens
from attic_app.desktop.widgets.basics import ElidedLabel, button, frame, header, label, plain_tip
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import Stretch, column, row
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_RING_SIZE, _RING_WIDTH, _GAP_DEGREES = 116, 12, 2.5
_LINES = 5
_TWO_COLUMNS = 560
_DECISIONS = View("decisions")


class CardRow(NamedTuple):
    text: str
    icon: str
    run: Callable[[], object]
    trailing: str = ""
    tone: str = "neutral"
    detail: str = ""
    share: float = 0.0
    """Of the longest bar, for a line that is part of a bar chart."""


class CardButton(PaintedButton):
    def __init__(self, theme: Theme, line: CardRow) -> None:
        super().__init__(theme)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._run)
        self.set(line)

    def set(self, line: CardRow) -> None:
        self.line = line
        self.setAccessibleName(", ".join(filter(None, (line.text, line.detail, line.trailing))))
        self.setToolTip(plain_tip(f"{line.text}\n{line.detail}") if line.detail else "")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        second = self.brush.small.height + 2 if self.line.detail else 0
        return QSize(160, self.brush.body.height + 14 + second)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        line = self.line
        brush.fill(painter, area, tokens.inset if self.underMouse() else "", self.ring())
        area = QRectF(8, 7, area.width() - 16, brush.body.height)
        end = brush.icon(painter, area, line.icon, tokens.tone(line.tone))
        area = starting_at(area, end + 8)
        below = area.translated(0, area.height() + 2)
        brush.text(painter, below, line.detail, brush.small, tokens.muted)
        left = brush.text_at_right(painter, area, line.trailing, brush.small, tokens.muted)
        brush.text(painter, ending_at(area, left - 12), line.text, brush.body, tokens.text)
        if line.share:
            start = area.left() + brush.body.width("Decisions") + 16
            room = area.right() - brush.small.width("10,000") - 4 - start
            bar = QRectF(start, area.center().y() - 4, max(room * line.share, 4), 8)
            brush.fill(painter, bar, tokens.fill("accent"), radius=3)

    def _run(self) -> None:
        self.line.run()


class CardRows(QWidget):
    """Its buttons are reused, so a refresh does not take the focus away."""

    def __init__(self, theme: Theme, when_empty: str) -> None:
        super().__init__()
        self._theme = theme
        self.buttons: list[CardButton] = []
        self._empty = label(when_empty, "muted", wrap=True)
        self._empty.setContentsMargins(8, 4, 8, 8)
        self._column = column(self._empty, spacing=0)
        self.setLayout(self._column)

    def set(self, lines: Sequence[CardRow]) -> None:
        while len(self.buttons) > len(lines):
            spare = self.buttons.pop()
            spare.hide()
            spare.deleteLater()
        for place, line in enumerate(lines):
            if place < len(self.buttons):
                self.buttons[place].set(line)
            else:
                self.buttons.append(CardButton(self._theme, line))
                self._column.addWidget(self.buttons[-1])
        self._empty.setVisible(not lines)


class Ring(QWidget):
    """Each line's `share` is its part of the whole. The legend beside it serves the keyboard."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._parts: Sequence[CardRow] = ()
        self._figure = self._caption = ""
        self.setFixedSize(_RING_SIZE, _RING_SIZE)
        self.setMouseTracking(True)

    def set(self, parts: Sequence[CardRow], figure: str, caption: str) -> None:
        self._parts, self._figure, self._caption = parts, figure, caption
        self.setAccessibleName(f"{figure} {caption}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, half = self._theme, _RING_WIDTH / 2 + 1
        circle = QRectF(self.rect()).adjusted(half, half, -half, -half)
        arcs = [(theme.tokens.fill(part.tone), part.share * 360) for part in self._parts]
        gap, start = _GAP_DEGREES if len(arcs) > 1 else 0, 90.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, sweep in arcs or [(theme.tokens.border, 360)]:
                painter.setPen(QPen(QColor(colour), _RING_WIDTH, c=Qt.PenCapStyle.FlatCap))
                painter.drawArc(circle, round(start * 16), -round(max(sweep - gap, 1) * 16))
                start -= sweep
            for text, font, colour, down in (
                (self._figure, theme.font("title", bold=True), theme.tokens.text, -8),
                (self._caption, theme.font("small"), theme.tokens.muted, 15),
            ):
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(circle.translated(0, down), Qt.AlignmentFlag.AlignCenter, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        part = self._part_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if part else Qt.CursorShape.ArrowCursor)
        self.setToolTip(f"{part.text}: {part.trailing}" if part else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            part := self._part_at(event.position())
        ):
            part.run()

    def _part_at(self, point: QPointF) -> CardRow | None:
        x, y = point.x() - _RING_SIZE / 2, point.y() - _RING_SIZE / 2
        if not _RING_SIZE / 2 - 2 * _RING_WIDTH <= math.hypot(x, y) <= _RING_SIZE / 2:
            return None
        turned = math.atan2(x, -y) / math.tau % 1
        for part in self._parts:
            if (turned := turned - part.share) < 0:
                return part
        return None


class OverviewPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        theme = context.services.theme
        self._title, self.summary = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.ring = Ring(theme)
        self.badges = CardRows(theme, "Nothing has been judged yet.")
        self.kinds = CardRows(theme, "No notes here.")
        self.attention = CardRows(theme, "Nothing is waiting for review.")
        self.recent = CardRows(theme, "No notes here.")
        self.decisions = CardRows(theme, "No decisions yet.")
        freshness = row(8, self.ring, 8, column(None, self.badges, None))
        charts = self._card("Freshness", freshness), self._card("Kinds", column(self.kinds, None))
        attention = self._card("Needs attention", column(self.attention), "Review", View("review"))
        latest = (
            self._card("Recent notes", column(self.recent, None), "All notes", ALL),
            self._card("Latest decisions", column(self.decisions, None), "Timeline", _DECISIONS),
        )
        self._pairs = [row(Stretch(a, 4), Stretch(b, 3), spacing=16) for a, b in (charts, latest)]
        self.documents = CardRows(theme, "")
        self._documents = self._card("Project docs", column(self.documents), "All docs", DOCUMENTS)
        self.insights = InsightsPanel(context)
        below = (self._pairs[1], self._documents, self.insights)
        cards = column(self._pairs[0], attention, *below, spacing=16)
        heading = column(self._title, self.summary, spacing=4)
        content = column(heading, cards, None, margins=(28, 24, 28, 28), spacing=20)
        new = button("New note", context.actions["new"].trigger)
        theme.set_icon(new, "plus")
        top = header(8, label("Overview", "strong"), None, new)
        self.setLayout(column(top, scrolling(content, 1040), spacing=0))
        context.checkouts.changed.connect(self._checkout_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        for pair in self._pairs:
            pair.setDirection(
                ways.LeftToRight if self.width() >= _TWO_COLUMNS else ways.TopToBottom
            )

    def refresh(self) -> None:
        workspace = self.context.workspace
        snapshots, figures = workspace.snapshots, workspace.figures
        self._title.setText(workspace.title)
        needs = f"{figures.attention:,} need{'s' if figures.attention == 1 else ''} attention"
        facts = (counted(figures.live, "note"), needs, f"{figures.archived:,} archived")
        checkouts = self.context.checkouts
        where = checkouts.where_notes_are() if checkouts.elsewhere else ""
        self.summary.setText(where or " · ".join(facts))
        self._show_charts()
        self.insights.refresh()
        live = within(ALL, newest_first(snapshots), snapshots)
        urgent = listed(View("review"), "urgency", snapshots)
        self.attention.set([self._line(entry, ALL) for entry in urgent[:_LINES]])
        self.recent.set([self._line(entry, ALL) for entry in live[:_LINES]])
        decided = timeline(snapshots)[:3]
        self.decisions.set([self._decided(entry) for entry in decided])

    def _checkout_changed(self) -> None:
        if self.isVisible() and not self.context.workspace.figures.live:
            self.refresh()

    def _show_charts(self) -> None:
        figures, show = self.context.workspace.figures, self.context.navigator.show_view
        judged = sum(number for _, number in figures.badges)
        legend = [self._badge_row(View("badge"), *each) for each in figures.badges]
        shares = (number / judged for _, number in figures.badges)
        parts = [line._replace(share=share) for line, share in zip(legend, shares, strict=True)]
        current = sum(number for badge, number in figures.badges if badge.tone == "good")
        # Rounded down, so that 100% means every one.
        self.ring.set(parts, f"{current * 100 // judged}%" if judged else "–", "current")
        self.badges.set(legend)
        self._documents.setVisible(bool(figures.documents))
        self.documents.set([self._badge_row(DOCUMENTS, *each) for each in figures.document_badges])
        most = max((number for _, number in figures.kinds), default=1)
        kinds = [(View("kind", kind), number) for kind, number in figures.kinds]
        self.kinds.set(
            [
                CardRow(
                    title_of(kind),
                    KIND_ICONS[kind.value],
                    partial(show, kind),
                    f"{n:,}",
                    share=n / most,
                )
                for kind, n in kinds
            ]
        )

    def _badge_row(self, view: View, badge: Badge, number: int) -> CardRow:
        show = partial(self.context.navigator.show_view, view._replace(value=badge.label))
        icon = badge_icon(badge.label, badge.tone)
        return CardRow(badge.label, icon, show, f"{number:,}", badge.tone)

    def _line(self, entry: Entry, view: View) -> CardRow:
        every = self.context.workspace.choice == EVERY_PROJECT
        trailing = " · ".join(
            filter(None, (name_of(entry.project) * every, note_age(entry.date, entry.modified)))
        )
        view = DOCUMENTS if entry.is_document else view
        go = partial(self.context.navigator.go, Place(view, note=entry.address))
        if not has_note(entry):
            return CardRow(entry.title, KIND_ICONS[entry.kind], go, trailing)
        word, tone, _ = badge_of(entry)
        return CardRow(
            entry.title, badge_icon(word, tone), go, f"{word} · {trailing}".strip(" ·"), tone
        )

    def _decided(self, entry: Entry) -> CardRow:
        why = f"because {entry.why}" if entry.why else entry.hook
        return self._line(entry, _DECISIONS)._replace(detail=why)

    def _card(self, title: str, body: QLayout, link: str = "", view: View = ALL) -> QFrame:
        top = row(8, label(title, "strong"), None, spacing=0)
        top.addStrut(24)
        if link:
            top.addWidget(button(link, partial(self.context.navigator.show_view, view), "link"))
        return frame("card", column(top, Stretch(body), margins=(10, 12, 10, 10), spacing=4))
