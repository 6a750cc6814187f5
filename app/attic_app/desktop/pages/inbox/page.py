"""The Inbox: the user's own unrouted captures, and the drafts that agents left for approval."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QStackedWidget

from attic import Attic
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.pages.inbox.captures import CaptureList
from attic_app.desktop.pages.inbox.inbox import Inbox
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.widgets.basics import button, column, frame, header, label, row

if TYPE_CHECKING:
    from attic_app.desktop.pages.agents.drafts_view import DraftsView


class InboxPage(Page):
    def __init__(
        self, context: Context, inbox: Inbox, open_note: Callable[[Attic, str], object]
    ) -> None:
        super().__init__(context)
        self._inbox, self._open_note = inbox, open_note
        self.captures = CaptureList(context, inbox)
        self.drafts: DraftsView | None = None
        self._attics: list[Attic] = []
        self._stack = QStackedWidget()
        self._stack.addWidget(self.captures)
        self.tabs = (button("", role="segment"), button("", role="segment"))
        group = QButtonGroup(self)
        for tab, key in zip(self.tabs, "CD", strict=True):
            tab.setCheckable(True)
            tab.setToolTip(f"Key {key}")
            group.addButton(tab)
            QShortcut(QKeySequence(key), self).activated.connect(tab.click)
        self.tabs[0].setChecked(True)
        self.tabs[1].toggled.connect(self._switched)
        tabs = frame("card", row(*self.tabs, margins=2, spacing=0), "neutral")
        top = header(8, label("Inbox", "strong"), None, column(None, tabs, None, spacing=0))
        self.setLayout(column(top, self._stack, spacing=0))
        inbox.changed.connect(self._changed)

    def enter(self, place: Place) -> None:
        self.tabs[bool(self._inbox.drafts and not self._inbox.captures)].setChecked(True)
        self.refresh()

    def refresh(self) -> None:
        counts = {"Captures": len(self._inbox.captures), "Drafts": self._inbox.drafts}
        for tab, (name, count) in zip(self.tabs, counts.items(), strict=True):
            tab.setText(f"{name}  {count:,}" if count else name)
        self.captures.refresh()
        if self.drafts and self.tabs[1].isChecked():
            if (attics := self.context.workspace.attics) != self._attics:
                self._attics = attics
                self.drafts.set_attics(attics)
            else:
                self.drafts.refresh()

    def take_focus(self) -> None:
        if self.drafts and self.tabs[1].isChecked():
            self.drafts.setFocus()
        else:
            self.captures.take_focus()

    def _changed(self) -> None:
        if self.isVisible():
            self.refresh()

    def _switched(self, to_drafts: bool) -> None:
        if to_drafts and not self.drafts:
            from attic_app.desktop.pages.agents.drafts_view import DraftsView

            self.drafts = DraftsView(self.context.services)
            self.drafts.count_changed.connect(lambda _: self._inbox.count_drafts())
            self.drafts.note_requested.connect(self._open_note)
            self._stack.addWidget(self.drafts)
        self._stack.setCurrentIndex(to_drafts)
        self.refresh()
        self.take_focus()
