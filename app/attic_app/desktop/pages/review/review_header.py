"""The strip above the Review view: how far along it is, and the ways to move."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from attic.actions.browsing.api import NOTE, SNOOZED
from attic.text.plain import counted
from attic_app.desktop.pages.review.cursor import Cursor
from attic_app.desktop.pages.review.keys import KEYS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import BadgeWidget
from attic_app.desktop.widgets.basics import ElidedLabel, column, header, icon_button, label
from attic_app.desktop.widgets.key_button import KeyButton

_ROOMY = 940


class ReviewHeader(QWidget):
    def __init__(
        self,
        theme: Theme,
        run: Callable[[str], object],
        toggle_queue: Callable[[], object],
        recheck: QWidget,
    ) -> None:
        super().__init__()
        self.toggle = icon_button(theme, "list", "Show or hide the queue", toggle_queue)
        self.place = ElidedLabel(role="muted")
        self.badge = BadgeWidget(theme)
        self.group = KeyButton(theme, "", "G", partial(run, "group"), "flat")
        self.snoozed = KeyButton(theme, "", "Z", partial(run, "snoozed"), "flat")
        theme.set_icon(self.group, "commit", "accent")
        theme.set_icon(self.snoozed, "clock")
        self.snoozed.setAccessibleName("Snoozed notes")
        self.snoozed.setToolTip("Snoozed notes")
        self._moves = {
            key.name: icon_button(
                theme, key.icon, f"{key.label} ({key.key})", partial(run, key.name)
            )
            for name in ("open_note", "previous", "next")
            for key in KEYS
            if key.name == name
        }
        title = (self.toggle, 4, label("Review", "strong"), 6, self.place, 10, self.badge)
        strip = header(*title, None, self.group, recheck, self.snoozed, 4, *self._moves.values())
        self.setLayout(column(strip))
        self.setMinimumWidth(1)  # so that what it holds never widens the window

    def show_place(self, cursor: Cursor, can: Callable[[str], bool]) -> None:
        line, group, roomy = cursor.line, cursor.group, self.width() >= _ROOMY
        place = f"{cursor.place:,} of {cursor.count(line.section):,}" if line else ""
        self.place.setText(" · ".join(filter(None, (line and line.section, place))))
        self.badge.setVisible(bool(line and line.kind == NOTE and roomy))
        if line:
            self.badge.set(line.cases[0].label, line.cases[0].tone)
        self.group.setVisible(group is not None)
        if group:
            together = counted(len(group.cases), "note") + (" together" if roomy else "")
            self.group.setText("One by one" if group is line else together)
        self.snoozed.setVisible(can("snoozed"))
        self.snoozed.setText(f"{cursor.count(SNOOZED):,}" + (" snoozed" if roomy else ""))
        self.toggle.setEnabled(bool(cursor.lines))
        for name, button in self._moves.items():
            button.setEnabled(can(name))
