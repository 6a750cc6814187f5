"""The section of Settings about capture and notifications."""

from __future__ import annotations

import sys

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QKeySequenceEdit, QLineEdit, QWidget

from attic.errors import InvalidInput
from attic_app.desktop.pages.page import setting
from attic_app.desktop.system.instance.presence import Presence
from attic_app.desktop.system.shortcuts.chord import read_chord
from attic_app.desktop.widgets.basics import button, icon_button, label, restyle, rule
from attic_app.desktop.widgets.inputs import DropDown
from attic_app.desktop.widgets.layouts import Stretch, column, row

_WHEN_CLOSED = {"auto": "Stay in the tray", "keep": "Keep running", "quit": "Quit"}
# On macOS Qt calls the Command key Ctrl, and the Control key Meta.
_QT_NAMES = {"Ctrl": "Meta", "Super": "Ctrl"} if sys.platform == "darwin" else {"Super": "Meta"}


class CaptureSection(QWidget):
    def __init__(self, presence: Presence) -> None:
        super().__init__()
        self._presence, self._services = presence, presence.services
        services = self._services
        self.keys = QKeySequenceEdit(_for_qt(services.preferences.capture_shortcut))
        self.keys.setMaximumSequenceLength(1)
        self.keys.setAccessibleName("Quick capture shortcut")
        self.keys.setFixedWidth(round(17 * services.theme.base_size))
        self.status = label(role="small", wrap=True)
        self.notify, self.at_login = QCheckBox(), QCheckBox()
        self.install = button("", lambda: presence.set_installed(not presence.is_installed))
        self.when_closed, chosen = DropDown(_WHEN_CLOSED), services.preferences.when_closed
        self.when_closed.choose(chosen if chosen in _WHEN_CLOSED else "auto")
        self.notify.setChecked(services.preferences.notifications)
        off = icon_button(services.theme, "close", "No shortcut", lambda: self._choose(""))
        words = column(label("Quick capture"), self.status, spacing=2)
        shortcut = row(Stretch(words), 8, self.keys, off, margins=(16, 12, 12, 12), spacing=4)
        lines = (
            setting("Notifications", "When a commit makes a note stale.", self.notify),
            setting(
                "Closing the window",
                "Capture and notifications need Attic running.",
                self.when_closed,
            ),
            setting("Start at login", "With no window.", self.at_login),
            setting("Launcher", "An entry in your menu, and attic: links.", self.install),
        )
        self.setLayout(column(shortcut, *(p for line in lines for p in (rule(), line)), spacing=0))
        self._connect()
        self._show_state()
        presence.look()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Or pressing the present shortcut here would open the popup.
        if event.type() == QEvent.Type.FocusIn:
            self._presence.release()
        elif event.type() == QEvent.Type.FocusOut:
            self._presence.bind()
        return False

    def _connect(self) -> None:
        presence, choose = self._presence, self._services.set_preferences
        self.keys.installEventFilter(self)
        self.keys.editingFinished.connect(self._recorded)
        if field := self.keys.findChild(QLineEdit):
            field.setPlaceholderText("Press the keys")
        self.notify.toggled.connect(lambda wanted: choose(notifications=wanted))
        self.at_login.clicked.connect(
            lambda: presence.set_start_at_login(self.at_login.isChecked())
        )
        self.when_closed.currentIndexChanged.connect(
            lambda: choose(when_closed=self.when_closed.currentData())
        )
        presence.changed.connect(self._show_state)
        presence.shortcut.changed.connect(self._show_state)

    def _recorded(self) -> None:
        ours = {theirs: name for name, theirs in _QT_NAMES.items()}
        parts = self.keys.keySequence().toString().split("+")
        try:
            self._choose(str(read_chord("+".join(ours.get(part, part) for part in parts))))
        except InvalidInput as error:
            self.keys.setKeySequence(_for_qt(self._services.preferences.capture_shortcut))
            if any(parts):
                self._say(str(error), "danger")

    def _choose(self, keys: str) -> None:
        self.keys.blockSignals(True)
        self.keys.setKeySequence(_for_qt(keys))
        self._services.set_preferences(capture_shortcut=keys)
        self.keys.clearFocus()
        self.keys.blockSignals(False)
        self._show_state()

    def _show_state(self) -> None:
        presence, shortcut = self._presence, self._presence.shortcut
        self.at_login.setChecked(presence.starts_at_login)
        self.install.setText("Remove" if presence.is_installed else "Add")
        if shortcut.problem:
            self._say(shortcut.problem, "danger")
        elif shortcut.keys:
            self._say(f"{shortcut.keys} opens it over any program.")
        else:
            self._say("No shortcut. The File menu and the tray open it too.")

    def _say(self, text: str, tone: str = "") -> None:
        self.status.setText(text)
        restyle(self.status, tone=tone)


def _for_qt(keys: str) -> QKeySequence:
    try:
        chord = read_chord(keys)
    except InvalidInput:
        return QKeySequence()
    return QKeySequence("+".join([*(_QT_NAMES.get(m, m) for m in chord.modifiers), chord.name]))
