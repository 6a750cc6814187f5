"""The earlier versions of a note, how each differs, and restoring one."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from attic import Attic, Note
from attic.actions.editing.api import readable
from attic.actions.history import KeptVersion
from attic.text.ages import day_and_time
from attic.text.plain import printable
from attic_app.desktop.note.evidence.code_view import DiffView
from attic_app.desktop.note.evidence.rows import Row, text_rows
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import ElidedLabel, button, frame, header, icon_button, label
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import column, holder, row, stack

MOST_VERSIONS = 500
_DID = {
    "stash": "Written",
    "edit": "Edited",
    "verify": "Verified",
    "flag": "Flagged",
    "pin": "Pinned",
    "unpin": "Unpinned",
    "archive": "Archived",
    "prune": "Archived",
    "restore": "Taken from the archive",
    "recover": "Restored",
    "tag": "Tagged",
    "undo": "Undone",
    "redact": "Redacted",
    "found": "From outside Attic",
}
_CHANGES, _FROM_NOW, _TEXT = range(3)


class HistoryView(QWidget):
    closed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, theme = services, services.theme
        self._attic: Attic | None = None
        self._note: Note | None = None
        self._kept: list[KeptVersion] = []
        self._title = ElidedLabel(role="muted")
        self.restore_button = button("Restore", self._restore, "primary")
        close = icon_button(theme, "close", "Close history", self.closed.emit)
        name = label("History", "strong")
        top = header(close, 2, name, 4, self._title, None, self.restore_button)

        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Versions")
        self.list.setProperty("role", "versions")
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentItemChanged.connect(self._compare)
        self._ways = QButtonGroup(self)
        for way, words in enumerate(("What changed", "Compared with now", "Full text")):
            self._ways.addButton(chip := button(words, role="chip"), way)
            chip.setCheckable(True)
            chip.setChecked(way == _CHANGES)
        self._ways.idClicked.connect(self._compare)
        self.diff = DiffView(theme)
        self.text = BodyView(services)
        self._shown = stack(self.diff, self.text)
        ways = frame("footer", row(*self._ways.buttons(), None, margins=(12, 8, 12, 8), spacing=4))
        self._versions = holder(column(self.list, ways, self._shown, spacing=0))
        self.empty = EmptyState(theme)
        why = "Each time Attic writes this note, the text before and after is kept here."
        self.empty.set(
            "history", "No earlier versions", why, ("Back to the note", self.closed.emit)
        )
        self.setLayout(column(top, self._versions, self.empty, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def show_note(self, attic: Attic, note: Note) -> None:
        shown = self._note and self._attic and (self._attic.project, self._note.slug)
        if shown != (attic.project, note.slug):
            self._kept = []
            self.list.clear()
            self.diff.show_rows([])
            self.empty.hide()
            self._versions.show()
        self._attic, self._note = attic, note
        self._title.setText(note.title[:300])
        self.restore_button.setEnabled(False)
        work = partial(attic.history.versions, note.key)
        self._services.background.read(work, self._list, channel=(self, "versions"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _list(self, kept: list[KeptVersion]) -> None:
        assert self._note
        now, had_focus = self._note, self.hasFocus()
        self.empty.setVisible(all(each.note.version == now.version for each in kept))
        self._versions.setVisible(self.empty.isHidden())
        if all(each.note.version != now.version for each in kept):
            kept = [KeptVersion(now, b"", 0, "", "found", ""), *kept]
        self._kept = []
        self.list.clear()
        self._kept = kept[:MOST_VERSIONS]
        for each in self._kept:
            did = _DID.get(each.action, each.action.capitalize())
            current = "current" if each.note.version == now.version else ""
            what = printable(" · ".join(filter(None, (did, each.via, current))))[:120]
            QTreeWidgetItem(self.list, [_when(each), what])
        self.list.setFixedHeight(min(len(self._kept), 5) * self.list.sizeHintForRow(0) + 18)
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        if had_focus and self.empty.isHidden():
            self.list.setFocus()

    def _chosen(self) -> int | None:
        place = self.list.currentIndex().row()
        return place if 0 <= place < len(self._kept) else None

    def _compare(self) -> None:
        if (place := self._chosen()) is None or not self._note:
            return
        chosen, way = self._kept[place].note, self._ways.checkedId()
        self.restore_button.setEnabled(chosen.version != self._note.version)
        self._shown.setCurrentWidget(self.text if way == _TEXT else self.diff)
        if way == _TEXT:
            self.text.show_markdown(chosen.body, self._attic)
            return
        earlier = self._kept[place + 1].note if place + 1 < len(self._kept) else None
        work = partial(_difference, self._note if way == _FROM_NOW else earlier, chosen)
        self._services.background.read(work, self.diff.show_rows, channel=(self, "difference"))

    def _restore(self) -> None:
        if (place := self._chosen()) is None or not (self._attic and self._note):
            return
        work = partial(
            self._attic.history.restore_version, self._note.key, self._kept[place].note.version
        )
        self._services.write(self._attic, work, "Version restored", lambda _: self.closed.emit())


def _difference(old: Note | None, new: Note) -> list[Row]:
    return text_rows(readable(old), readable(new), "note.md")


def _when(kept: KeptVersion) -> str:
    if not kept.time:
        return "Now"
    words = day_and_time(kept.time)
    return f"Until {words.replace('Today', 'today')}" if kept.action == "found" else words
