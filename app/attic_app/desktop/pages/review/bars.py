"""The strips around the Review view: above, how far along it is; below, the answers and keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from attic.actions.browsing.api import NOTE, SNOOZED
from attic.text.plain import counted
from attic_app.desktop.pages.review.cursor import Cursor
from attic_app.desktop.pages.review.keys import ANSWERS, KEYS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import BadgeWidget
from attic_app.desktop.widgets.basics import ElidedLabel, header, icon_button, label
from attic_app.desktop.widgets.buttons import KeyButton
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row

_ROOMY = 940
_HINTS = (("JK", "notes"), ("[]", "changes"), ("O", "open in editor"))


class ReviewHeader(QWidget):
    def __init__(
        self,
        theme: Theme,
        run: Callable[[str], object],
        recheck: QWidget,
    ) -> None:
        super().__init__()
        self.toggle = icon_button(
            theme, "list", "Show or hide the queue (Q)", partial(run, "queue")
        )
        self.place = ElidedLabel(role="muted")
        self.badge = BadgeWidget(theme)
        self.title = ElidedLabel(role="muted", cut=Qt.TextElideMode.ElideMiddle)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.group = KeyButton(theme, "", "G", partial(run, "group"), "flat")
        self.snoozed = KeyButton(theme, "", "Z", partial(run, "snoozed"), "flat")
        self.fix_all = KeyButton(theme, "Apply all fixes", "P", partial(run, "fix_all"), "flat")
        theme.set_icon(self.fix_all, "check", "accent")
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
        strip = header(
            *title,
            10,
            Stretch(self.title),
            self.fix_all,
            self.group,
            recheck,
            self.snoozed,
            4,
            *self._moves.values(),
        )
        self.setLayout(column(strip))
        self.setMinimumWidth(1)  # so that what it holds never widens the window

    def show_place(self, cursor: Cursor, can: Callable[[str], bool]) -> None:
        line, group, roomy = cursor.line, cursor.group, self.width() >= _ROOMY
        place = f"{cursor.place:,} of {cursor.count(line.section):,}" if line else ""
        self.place.setText(" · ".join(filter(None, (line and line.section, place))))
        self.badge.setVisible(bool(line and line.kind == NOTE and (roomy or not group)))
        if line:
            self.badge.set(line.cases[0].label, line.cases[0].tone)
        self.title.setText(line.cases[0].title if line and line.kind == NOTE and roomy else "")
        self.group.setVisible(group is not None)
        if group:
            together = counted(len(group.cases), "note") + (" together" if roomy else "")
            self.group.setText("One by one" if group is line else together)
        self.fix_all.setVisible(can("fix_all"))
        self.fix_all.setText("Apply all fixes" if roomy else "All fixes")
        self.snoozed.setVisible(can("snoozed"))
        self.snoozed.setText(f"{cursor.count(SNOOZED):,}" + (" snoozed" if roomy else ""))
        self.toggle.setEnabled(bool(cursor.lines))
        for name, button in self._moves.items():
            button.setEnabled(can(name))


class KeyBar(QFrame):
    def __init__(self, theme: Theme, run: Callable[[str], object]) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self.buttons = {
            key.name: KeyButton(
                theme, key.label, key.key, partial(run, key.name), "" if place else "primary"
            )
            for place, key in enumerate(ANSWERS)
        }
        hints = row(spacing=4)
        for keys, meaning in _HINTS:
            for part in (*(label(key, "key") for key in keys), label(meaning, "small")):
                hints.addWidget(part, alignment=Qt.AlignmentFlag.AlignVCenter)
            hints.addSpacing(12)
        hints.addStretch()
        self._hints = holder(hints)
        self._hints.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        answers = row(*self.buttons.values())
        self.setMinimumWidth(1)
        self.setLayout(row(Stretch(self._hints, 100), None, answers, margins=(16, 10, 12, 10)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A button that has no room gives way. Its key still works."""
        room = self.width() - 28
        for name in sorted(self.buttons, key=lambda name: (name == "archive", name == "record")):
            made = self.buttons[name]
            room -= made.sizeHint().width() + 8
            made.setVisible(room >= 0)
        self._hints.setVisible(room > self._hints.sizeHint().width() + 12)
