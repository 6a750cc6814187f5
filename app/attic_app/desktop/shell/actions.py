"""Qt's actions and the menus, made from the table of commands."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from attic_app.desktop.shell import conditions as when
from attic_app.desktop.shell.commands import MENUS, Command
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.widgets.picker import Choice

# macOS moves these to the application's menu; it must not guess at others from their words.
_ROLES = {
    "settings": QAction.MenuRole.PreferencesRole,
    "quit": QAction.MenuRole.QuitRole,
    "about": QAction.MenuRole.AboutRole,
}


class Actions:
    def __init__(self, window: Frame) -> None:
        self._window = window
        self.commands = {c.id: c for listed in MENUS.values() for c in listed if c}
        self.by_id = {id: self._action(command) for id, command in self.commands.items()}
        self._keys = {id: key_sequences(command) for id, command in self.commands.items()}
        self._enabled: dict[str, bool] = {}
        self._letters: bool | None = None
        self.menus: dict[str, QMenu] = {}
        for title, listed in MENUS.items():
            menu = self.menus[title] = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(partial(self.draw_icons, title))
            if not window.menuBar().isNativeMenuBar():
                # As a mnemonic would, without the underlines that Qt then always draws.
                opening = partial(window.menuBar().setActiveAction, menu.menuAction())
                QShortcut(QKeySequence(f"Alt+{title[0]}"), window).activated.connect(opening)
            for command in listed:
                menu.addAction(self.by_id[command.id]) if command else menu.addSeparator()

    def draw_icons(self, menu: str) -> None:
        """Left until they are needed: drawing them all is a good part of the start."""
        for command in filter(None, MENUS[menu]):
            if command.icon and self.by_id[command.id].icon().isNull():
                self._window.services.theme.set_icon(self.by_id[command.id], command.icon)

    def choices(self) -> list[Choice]:
        """For the palette: the commands that apply."""
        offered = []
        for id, command in self.commands.items():
            if (action := self.by_id[id]).isEnabled() and id != "palette":
                words = action.text().partition("\t")[0]
                text = f"Go to {words}" if id.startswith("go_") and id != "go_tag" else words
                keys = "   ".join(spelled_keys(command))
                offered.append(Choice(text, command.icon or "chevron-right", action.trigger, keys))
        return offered

    def update(self) -> None:
        letters = not when.editing(self._window)  # whether keys with no modifier are commands
        for id, command in self.commands.items():
            action = self.by_id[id]
            if (enabled := bool(command.applies(self._window))) != self._enabled.get(id):
                self._enabled[id] = enabled
                action.setEnabled(enabled)
            if command.checked:
                action.setChecked(bool(command.checked(self._window)))
            if command.opposite:
                words, applies = command.opposite
                action.setText(words if applies(self._window) else command.text)
            if letters != self._letters and command.bound:
                action.setShortcuts([key for key in self._keys[id] if letters or not is_typed(key)])
        self._letters = letters

    def _action(self, command: Command) -> QAction:
        hint = "" if command.bound else "\t" + " ".join(spelled_keys(command))
        action = QAction(command.text + hint, self._window)
        action.setMenuRole(_ROLES.get(command.id, QAction.MenuRole.NoRole))
        action.setCheckable(command.checked is not None)
        action.setAutoRepeat(command.id in ("next", "previous", "zoom_in", "zoom_out", "find_next"))
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command, checked: bool = False) -> None:
        if command.applies(self._window):
            command.run(self._window)
        self.update()


def key_sequences(command: Command) -> list[QKeySequence]:
    sequences: list[QKeySequence] = []
    for key in command.keys:
        bound = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        # Backspace is Back on Windows, which is too easily pressed beside a text field.
        sequences += [
            each for each in bound if each not in sequences and each != QKeySequence("Backspace")
        ]
    return sequences


def is_typed(key: QKeySequence) -> bool:
    return len(key.toString()) == 1


def spelled_keys(command: Command) -> list[str]:
    """The platform's own spelling of the plain key, if there is one, and of the main shortcut."""
    keys = key_sequences(command)
    chosen = [*filter(is_typed, keys), *[key for key in keys if not is_typed(key)][:1]]
    return [key.toString(QKeySequence.SequenceFormat.NativeText) for key in chosen]
