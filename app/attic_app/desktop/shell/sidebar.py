"""The left pane: the project, the views, and the kinds and tags in use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QListWidgetItem, QSizePolicy

from attic.actions.browsing.api import Figures, View
from attic.actions.user import INBOX
from attic.text.naming import with_parents
from attic_app.desktop.pages.library.listing import title_of
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens, mix
from attic_app.desktop.widgets.basics import header, icon_button, plain_tip
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.item_views import Cell, RowDelegate
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import Stretch, column, row
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_MOST_TAGS = 30
MORE_TAGS = View("more-tags")


class Item(NamedTuple):
    """With no `view`, a heading."""

    text: str
    view: View | None = None
    icon: str = ""
    number: int = 0
    tone: str = "neutral"


class Sidebar(QFrame):
    chosen = Signal(object)
    entered = Signal()
    escaped = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.items: list[Item] = []
        self.view: View | None = None
        self.project = ProjectButton(theme)
        self.list = _Items(self, theme)
        self.settings = icon_button(theme, "settings", "Settings")
        self.help = icon_button(theme, "keyboard", "Keyboard shortcuts")
        top = header(self.project)
        if layout := top.layout():
            layout.setContentsMargins(8, 0, 8, 0)
        self.branch = BranchButton(theme)
        foot = row(
            self.settings, self.help, Stretch(self.branch), margins=(12, 4, 12, 8), spacing=4
        )
        self.setLayout(column(top, 8, self.list, foot, spacing=0))
        self.setMinimumWidth(168)
        self.fill_window(False)

    def fill_window(self, alone: bool) -> None:
        self.setMaximumWidth(16_777_215 if alone else 360)

    def show_items(self, views: Sequence[Item], figures: Figures) -> None:
        items = list(views)
        kinds = [(View("kind", kind), number) for kind, number in figures.kinds]
        # Decisions and the inbox have views above, and a lone kind is all the notes.
        kinds = [pair for pair in kinds if pair[0].value != "decision"] if kinds[1:] else []
        in_use = [pair for pair in figures.tags if pair[0] != INBOX]
        items += [Item("Kinds")] * bool(kinds)
        items += [Item(title_of(view), view, KIND_ICONS[view.value], n) for view, n in kinds]
        tags = [
            pair
            for place, pair in enumerate(in_use)
            if place < _MOST_TAGS or View("tag", pair[0]) == self.view
        ]
        places = {tag: place for place, (tag, _) in enumerate(figures.tags)}
        tags.sort(key=lambda pair: [places[each] for each in with_parents((pair[0],))])
        items += [Item("Tags")] * bool(tags)
        items += [Item(tag, View("tag", tag), "tag", number) for tag, number in tags]
        if len(tags) < len(in_use):
            items.append(Item("All tags…", MORE_TAGS, "more", len(in_use)))
        if items != self.items:
            self.list.fill(items)
        self.list.mark(next((n for n, item in enumerate(items) if item.view == self.view), -1))


class ProjectButton(PaintedButton):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.title, self._icon = "", "attic"
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(36)

    def show_project(self, title: str, icon: str) -> None:
        self.title, self._icon = title, icon
        self.setAccessibleName(f"Project: {title}")
        self.update()

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        hover = mix(tokens.sidebar, tokens.text, 0.05) if self.underMouse() else ""
        brush.fill(painter, area, hover, self.ring())
        tile = QRectF(5, area.center().y() - 11, 22, 22)
        brush.fill(painter, tile, tokens.accent)
        brush.icon(painter, tile.adjusted(3, 0, 0, 0), self._icon, tokens.on_accent)
        area = area.adjusted(34, 0, -24, 0)
        end = brush.text(painter, area, self.title, brush.strong, tokens.text)
        brush.icon(painter, starting_at(area, end + 4), "chevron-down", tokens.muted, 14)


class BranchButton(PaintedButton):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.name, self.is_blocked = "", False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(28)
        self.setEnabled(False)

    def show_branch(self, name: str, is_blocked: bool) -> None:
        if (name, is_blocked) != (self.name, self.is_blocked):
            self.name, self.is_blocked = name, is_blocked
            blocked = "\nThe index files would block a switch of branch." * is_blocked
            self.setToolTip(plain_tip(name + blocked))
            self.setAccessibleName(name and f"Branch: {name}{blocked}")
            self.setEnabled(bool(name))
            self.update()

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        if self.name:
            area = starting_at(area, max(0, area.right() - brush.small.width(self.name) - 32))
            hover = mix(tokens.sidebar, tokens.text, 0.05) if self.underMouse() else ""
            brush.fill(painter, area, hover, self.ring())
            icon, tone = ("warning", "warning") if self.is_blocked else ("branch", "neutral")
            brush.badge(painter, area.adjusted(7, 0, -6, 0), self.name, tone, icon)


class _Items(QListWidget):
    def __init__(self, sidebar: Sidebar, theme: Theme) -> None:
        super().__init__()
        self._sidebar, self._brush = sidebar, Brush(theme)
        self.setAccessibleName("Views")
        RowDelegate(self, self._paint_row, self._row_height)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._enter)
        theme.changed.connect(self.scheduleDelayedItemsLayout)

    def fill(self, items: list[Item]) -> None:
        position = self.verticalScrollBar().value()
        self.clear()  # which may measure the old rows, so their items stay until it is done
        self._sidebar.items = items
        for item in items:
            line = QListWidgetItem(f"{item.text}, {item.number}" if item.number else item.text)
            if not item.view:
                line.setFlags(Qt.ItemFlag.NoItemFlags)
            self.addItem(line)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def mark(self, place: int) -> None:
        self.setAutoScroll(False)
        self.setCurrentRow(place)
        self.setAutoScroll(True)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentRow()
        if event.key() in (*ENTER, Qt.Key.Key_Space, Qt.Key.Key_Right):
            self._enter(self.currentIndex())
            return
        if event.key() == Qt.Key.Key_Escape:
            self._sidebar.escaped.emit()
        super().keyPressEvent(event)
        view = self._sidebar.items[self.currentRow()].view if self.currentRow() != before else None
        if view and view != MORE_TAGS:
            self._sidebar.chosen.emit(view)

    def _enter(self, index: QModelIndex) -> None:
        if index.isValid() and (view := self._sidebar.items[index.row()].view):
            self._sidebar.entered.emit()
            self._sidebar.chosen.emit(view)

    def _row_height(self, row: int) -> int:
        is_heading = self._sidebar.items[row].view is None
        return self._brush.body.height + (24 if is_heading else 14)

    def _paint_row(self, painter: QPainter, cell: Cell) -> None:
        brush, tokens = self._brush, self._brush.theme.tokens
        item, whole = self._sidebar.items[cell.row], cell.area.adjusted(8, 1, -8, -1)
        area = whole.adjusted(8, 0, -8, 0)
        if not item.view:
            brush.text(
                painter, area.adjusted(0, 14, 0, 0), item.text, brush.small_strong, tokens.muted
            )
            return
        current = item.view == self._sidebar.view
        shade = mix(tokens.sidebar, tokens.text, 0.075 if current else 0.04)
        ring = tokens.accent if cell.focused else ""
        brush.fill(painter, whole, shade if current or cell.hovered else "", ring)
        end = brush.icon(painter, area, item.icon, tokens.accent if current else tokens.muted)
        area = starting_at(area, end + 10)
        if item.number:
            face = brush.small if item.tone == "neutral" else brush.small_strong
            left = brush.text_at_right(
                painter, area, f"{item.number:,}", face, tokens.tone(item.tone)
            )
            area = ending_at(area, left - 8)
        brush.text(painter, area, item.text, brush.strong if current else brush.body, tokens.text)
