"""A list of writes beside the one in hand, with a key for each thing to do about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from attic import Attic, Note
from attic.actions.editing.api import readable
from attic.agents.api import Write, WriteDetail
from attic.errors import NotFound
from attic.text.ages import local_time
from attic.text.plain import counted, printable
from attic_app.desktop.note.evidence.diff_view import DiffView
from attic_app.desktop.note.evidence.rows import GAP, SAME, Row, diff_rows, text_rows
from attic_app.desktop.pages.agents.write_list import WriteList, facts
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import ElidedLabel, column, frame, label, restyle, row, rule
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.key_button import KeyButton
from attic_app.desktop.widgets.splitter import Splitter
from attic_app.desktop.widgets.veil import Veil

_CLEARS = "Applying this clears or lowers the note's alarm."
_LONGEST_REASON = 600
_MOST_LINES_KEPT = 200
_LIST_WIDTH = 340
_Looked = tuple[Write, WriteDetail, list[Row], str | None]
"""The last is the key that its note has now."""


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
        self.diff = DiffView(theme)
        self._glyph = Glyph(theme, "warning")
        inside = row(self._glyph, self.notice, margins=(12, 8, 12, 8))
        inside.setStretch(1, 1)
        self._card = frame("card", inside, "warning")
        for words in (self.reason, self.notice):
            words.setMinimumWidth(1)  # or one long word would widen the window
        names = column(self.title, self.facts, spacing=4)
        top = column(names, self.reason, self._card, margins=(20, 16, 20, 16), spacing=12)
        layout = column(top, rule(), self.diff, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)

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


class WritesView(QStackedWidget):
    """`find` and `describe` run on a thread."""

    note_requested = Signal(object, str)

    def __init__(
        self,
        services: Services,
        name: str,
        find: Callable[[Sequence[Path]], list[Write]],
        describe: Callable[[Attic, Write], WriteDetail],
    ) -> None:
        super().__init__()
        self.services, self._find, self._describe = services, find, describe
        self._attics: list[Attic] = []
        self._shown: tuple[Write, WriteDetail] | None = None
        self._live_key: str | None = None
        self.list, self.pane = WriteList(services.theme, name), WritePane(services.theme)
        self._veil = Veil(self.pane, services.theme)
        self.empty = EmptyState(services.theme)
        self.buttons: dict[str, KeyButton] = {}
        self._bar = row(None, margins=(16, 10, 12, 10))
        panes = Splitter(self.list, self.pane, 0.4)
        panes.prefer(_LIST_WIDTH)
        layout = column(panes, frame("footer", self._bar), spacing=0)
        layout.setStretch(0, 1)
        self._work, loading = QWidget(), QWidget()
        self._work.setLayout(layout)
        self._work.setFocusProxy(self.list)
        for page in (loading, self._work, self.empty):
            self.addWidget(page)
        self._bind("J", partial(self.list.step, 1), repeats=True)
        self._bind("K", partial(self.list.step, -1), repeats=True)
        self._bind("Space", partial(self._scroll, 1), repeats=True)
        self._bind("Shift+Space", partial(self._scroll, -1), repeats=True)
        self.list.currentRowChanged.connect(self._look)
        self.list.activated.connect(self._open)

    def set_attics(self, attics: Sequence[Attic]) -> None:
        if any(attic not in attics for attic in self._attics):
            self.list.show_writes([])
            self._veil.cover(at_once=True)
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
            if self.in_hand and self._veil.seen and self.buttons[key].isEnabled():
                act(self.in_hand[0])

        self.buttons[key] = KeyButton(self.services.theme, text, key, run, role)
        self._bar.addWidget(self.buttons[key])
        self._bind(key, run, repeats=False)

    def offer_open(self) -> None:
        self.offer("Open note", "O", self._open)

    def allows(self, key: str, write: Write, detail: WriteDetail) -> bool:
        return key != "O" or self._live_key is not None

    def show_writes(self, writes: list[Write]) -> None:
        focus = self.window().focusWidget()
        had_focus = focus is self or (focus is not None and self.isAncestorOf(focus))
        self.list.show_writes(writes)
        if self.currentWidget() is not (wanted := self._work if writes else self.empty):
            self.setCurrentWidget(wanted)
            self.setFocusProxy(wanted)
            if had_focus:
                wanted.setFocus()
        self._look()

    def _found(self, writes: list[Write]) -> None:
        if (current := self.list.current) and current.id not in {write.id for write in writes}:
            self._veil.allow_a_glance()
        self.show_writes(writes)

    def _bind(self, key: str, act: Callable[[], object], *, repeats: bool) -> None:
        shortcut = QShortcut(QKeySequence(key), self._work, autoRepeat=repeats)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.activated.connect(act)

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
            self._veil.cover()

        def work() -> _Looked:
            attic = self.attic_for(write)
            detail = describe(attic, write)
            key = attic.find_key(write.key.partition("/")[2]) if write.key else None
            return write, detail, rows_of(detail), key

        background.read(work, self._show, self._failed, channel=(self, "detail"))

    def _show(self, found: _Looked) -> None:
        write, detail, rows, key = found
        anew = not self._shown or (self._shown[0].id, self._shown[1]) != (write.id, detail)
        is_open = any(attic.project == write.project for attic in self._attics)
        self._shown, self._live_key = (write, detail), key if is_open else None
        self.pane.show_write(write, detail, rows, anew=anew)
        self._veil.lift()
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
