"""A list of writes beside the one in hand, with a key for each thing to do about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from attic import Attic, Note
from attic.actions.editing.api import readable
from attic.actions.evidence import Item
from attic.agents.api import Write, WriteDetail
from attic.errors import NotFound
from attic.text.ages import local_time, when
from attic.text.plain import counted, printable
from attic_app.desktop.note.evidence.code_view import DiffView
from attic_app.desktop.note.evidence.rows import GAP, SAME, Row, diff_rows, text_rows
from attic_app.desktop.pages.triage import TriageView
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import BadgeWidget, Glyph
from attic_app.desktop.widgets.basics import ElidedLabel, frame, label, restyle, rule
from attic_app.desktop.widgets.item_views import Cell, RowDelegate
from attic_app.desktop.widgets.layouts import Stretch, column, row
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_PADDING, _LINE_GAP, _INSET = 10, 4, 8
_ICONS = {
    "stash": "plus",
    "verify": "check-circle",
    "flag": "flag",
    "archive": "archive",
    "prune": "archive",
    "restore": "restore",
    "recover": "history",
    "pin": "pin",
    "unpin": "pin",
    "tag": "tag",
    "cite": "code",
    "undo": "undo",
    "redact": "shield",
}
_CLEARS = "Applying this clears or lowers the note's alarm."
_LONGEST_REASON = 600
_MOST_LINES_KEPT = 200
_Looked = tuple[Write, WriteDetail, list[Row], Item | None]
"""The last is its note as that is now."""


def facts(write: Write) -> str:
    states = ("approved" * write.from_draft, "undone" * write.undone)
    return " · ".join(filter(None, (write.what, write.who, *states, write.place)))


class WriteList(QListWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.writes: list[Write] = []
        self.setAccessibleName(name)
        self._brush = Brush(theme)
        RowDelegate(self, self._paint_row, self._row_height)
        self.setUniformItemSizes(True)
        self.setViewportMargins(0, _INSET, 0, 0)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        theme.changed.connect(self.doItemsLayout)

    @property
    def current(self) -> Write | None:
        place = self.currentRow()
        return self.writes[place] if 0 <= place < len(self.writes) else None

    def show_writes(self, writes: list[Write]) -> None:
        """The selected write stays selected or, once it has gone, the one that takes its place."""
        ids, place = [write.id for write in writes], max(self.currentRow(), 0)
        if self.current and self.current.id in ids:
            place = ids.index(self.current.id)
        scrolled = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self.writes = writes
        for write in writes:
            QListWidgetItem(f"{write.title}, {facts(write)}, {when(write.time)}", self)
        self.doItemsLayout()
        self.setAutoScroll(False)
        self.setCurrentRow(min(place, len(writes) - 1))
        self.setAutoScroll(True)
        self.verticalScrollBar().setValue(scrolled)
        self.blockSignals(False)

    def step(self, by: int) -> None:
        self.setCurrentRow(max(0, min(self.currentRow() + by, self.count() - 1)))

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def _row_height(self, row: int) -> int:
        return self._brush.strong.height + self._brush.small.height + _LINE_GAP + 2 * _PADDING + 2

    def _paint_row(self, painter: QPainter, cell: Cell) -> None:
        brush, tokens, write = self._brush, self._brush.theme.tokens, self.writes[cell.row]
        card = cell.area.adjusted(_INSET, 1, -_INSET, -1)
        cell.highlight(painter, brush, card)
        top = QRectF(
            card.left() + 12, card.top() + _PADDING, card.width() - 24, brush.strong.height
        )
        left = brush.icon(painter, top, _ICONS.get(write.action, "edit"), tokens.muted) + 10
        top = starting_at(top, left)
        right = brush.text_at_right(painter, top, when(write.time), brush.small, tokens.muted)
        colour = tokens.muted if write.undone else tokens.text
        brush.text(painter, ending_at(top, right - 8), write.title, brush.strong, colour)
        below = QRectF(left, top.bottom() + _LINE_GAP, top.width(), brush.small.height)
        brush.text(painter, below, facts(write), brush.small, tokens.muted)


def rows_of(detail: WriteDetail) -> list[Row]:
    """For a thread: texts may be long."""
    rows: list[Row] = []
    if detail.code:  # first, since it is what the person is asked to vouch for
        rows += [*diff_rows(detail.code), Row(GAP, "And in the note")]
    for old, new in detail.notes:
        if len(detail.notes) > 1:
            rows.append(Row(GAP, printable(new.handle)))
        rows += _note_rows(old, new)
    if detail.more:
        rows.append(Row(GAP, f"And {counted(detail.more, 'more note')}"))
    return rows


def _note_rows(old: Note | None, new: Note) -> list[Row]:
    before, after, moves = readable(old), readable(new), []
    if old and old.in_archive != new.in_archive:
        moves = [Row(GAP, "Into the archive" if new.in_archive else "Out of the archive")]
    if before != after:
        return moves + text_rows(before, after, "note.md")
    lines = enumerate(printable(after).splitlines()[:_MOST_LINES_KEPT], 1)
    kept = [Row(SAME, line[:1000], number, number) for number, line in lines]
    return (moves or [Row(GAP, "The words stay as they are")]) + kept


class WritePane(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.title, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self.reason, self.notice = label(wrap=True), label(wrap=True)
        self.badge, self.diff = BadgeWidget(theme), DiffView(theme)
        self._glyph = Glyph(theme, "warning")
        inside = row(self._glyph, Stretch(self.notice), margins=(12, 8, 12, 8))
        self._card = frame("card", inside, "warning")
        for words in (self.reason, self.notice):
            words.setMinimumWidth(1)  # or one long word would widen the window
        names = column(row(Stretch(self.title), self.badge), self.facts, spacing=4)
        top = column(names, self.reason, self._card, margins=(20, 16, 20, 16), spacing=12)
        self.setLayout(column(top, rule(), Stretch(self.diff), spacing=0))

    def show_write(self, write: Write, detail: WriteDetail, rows: list[Row], *, anew: bool) -> None:
        moment = local_time(write.time)
        self.title.setText(write.title)
        self.facts.setText(f"{facts(write)} · {moment}")
        cut = "…" if len(write.reason) > _LONGEST_REASON else ""
        self.reason.setText(f"“{write.reason[:_LONGEST_REASON]}{cut}”")
        self.reason.setVisible(bool(write.reason))
        tone = "danger" if detail.obstacle else "warning"
        obstacle = detail.obstacle and f"{printable(detail.obstacle)} It can only be rejected."
        self.notice.setText(obstacle or _CLEARS * detail.clears_alarm)
        self._glyph.set("alert" if obstacle else "warning", tone)
        restyle(self._card, tone=tone)
        self._card.setVisible(bool(self.notice.text()))
        if anew:
            self.diff.show_rows(rows)


class WritesView(TriageView):
    """`find` and `describe` run on a thread."""

    note_requested = Signal(object, str)

    def __init__(
        self,
        services: Services,
        name: str,
        find: Callable[[Sequence[Path]], list[Write]],
        describe: Callable[[Attic, Write], WriteDetail],
    ) -> None:
        writes, pane = WriteList(services.theme, name), WritePane(services.theme)
        super().__init__(services.theme, writes, pane, writes.step)
        self.list, self.pane = writes, pane
        self.services, self._find, self._describe = services, find, describe
        self._attics: list[Attic] = []
        self._shown: tuple[Write, WriteDetail] | None = None
        self._live_key: str | None = None
        self.setCurrentIndex(self.addWidget(QWidget()))  # blank until the writes are read
        self.bind("Space", partial(self._scroll, 1))
        self.bind("Shift+Space", partial(self._scroll, -1))
        self.list.currentRowChanged.connect(self._look)
        self.list.activated.connect(self._open)

    def set_attics(self, attics: Sequence[Attic]) -> None:
        if any(attic not in attics for attic in self._attics):
            self.list.show_writes([])
            self.veil.cover(at_once=True)
        self._attics = list(attics)
        self.refresh()

    def attic_for(self, write: Write) -> Attic:
        """It may be another worktree, which is not open."""
        here = (attic for attic in self._attics if attic.project == write.project)
        return next(here, None) or Attic(write.project, self.services.settings)

    def refresh(self) -> None:
        work = partial(self._find, [attic.project for attic in self._attics])
        self.services.background.read(work, self._found, channel=(self, "list"))

    @property
    def in_hand(self) -> tuple[Write, WriteDetail] | None:
        """The selected write, once it is on the screen: nothing is decided unseen."""
        current = self.list.current
        return self._shown if current and self._shown and self._shown[0].id == current.id else None

    def offer(self, text: str, key: str, act: Callable[[Write], object], role: str = "") -> None:
        def run() -> None:
            if self.in_hand and self.veil.seen and self.buttons[key].isEnabled():
                act(self.in_hand[0])

        self.add_button(text, key, run, role)

    def offer_open(self) -> None:
        self.offer("Open note", "O", self._open)

    def allows(self, key: str, write: Write, detail: WriteDetail) -> bool:
        return key != "O" or self._live_key is not None

    def show_writes(self, writes: list[Write]) -> None:
        focus = self.window().focusWidget()
        had_focus = focus is self or (focus is not None and self.isAncestorOf(focus))
        self.list.show_writes(writes)
        if self.currentWidget() is not (wanted := self.work if writes else self.empty):
            self.setCurrentWidget(wanted)
            self.setFocusProxy(wanted)
            if had_focus:
                wanted.setFocus()
        self._look()

    def _found(self, writes: list[Write]) -> None:
        if (current := self.list.current) and current.id not in {write.id for write in writes}:
            self.veil.allow_a_glance()
        self.show_writes(writes)

    def _scroll(self, pages: int) -> None:
        bar = self.pane.diff.verticalScrollBar()
        bar.setValue(bar.value() + pages * bar.pageStep() * 9 // 10)

    def _look(self) -> None:
        background, describe = self.services.background, self._describe
        if not (write := self.list.current):
            background.cancel((self, "detail"))
            self._shown = None
            return

        if not self.in_hand:
            self.veil.cover()

        def work() -> _Looked:
            attic = self.attic_for(write)
            detail = describe(attic, write)
            key = attic.find_key(write.key.partition("/")[2]) if write.key else None
            return (
                write,
                detail,
                rows_of(detail),
                next(iter(attic.with_verdicts([key] if key else [])), None),
            )

        background.read(work, self._show, self._failed, channel=(self, "detail"))

    def _show(self, found: _Looked) -> None:
        write, detail, rows, now = found
        anew = not self._shown or (self._shown[0].id, self._shown[1]) != (write.id, detail)
        is_open = any(attic.project == write.project for attic in self._attics)
        self._shown, self._live_key = (write, detail), now.note.key if now and is_open else None
        self.pane.badge.setVisible(now is not None)
        if now:
            self.pane.badge.set(now.verdict.label, now.verdict.tone)
        self.pane.show_write(write, detail, rows, anew=anew)
        self.veil.lift()
        for name, button in self.buttons.items():
            button.setEnabled(self.allows(name, write, detail))

    def _failed(self, error: Exception) -> None:
        if isinstance(error, NotFound):  # decided elsewhere in the meantime
            self.show_writes([each for each in self.list.writes if each is not self.list.current])
        else:
            self.services.report(error)

    def _open(self, _: object) -> None:
        if self.in_hand and self._live_key:
            self.note_requested.emit(self.attic_for(self.in_hand[0]), self._live_key)
