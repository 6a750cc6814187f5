"""How Attic is part of this desktop: the shortcut, the launcher, and starting at login."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from attic import Attic
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.system.shortcuts.global_shortcut import GlobalShortcut, choose_backend


class Presence(QObject):
    changed = Signal()
    """`is_installed` or `starts_at_login` was read again."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.is_installed = self.starts_at_login = False
        self._desktop = Attic.user(services.settings).desktop()
        self.shortcut = GlobalShortcut(choose_backend(self._desktop))
        self._wanted: str | None = None

    def start(self) -> None:
        self.services.preferences_changed.connect(self.bind)
        self.bind()
        self.look()

    def look(self) -> None:
        """`attic desktop install` and the desktop's own settings change these too."""
        self._after(lambda: None)

    def set_installed(self, wanted: bool) -> None:
        self._after(self._desktop.install if wanted else self._desktop.remove)

    def set_start_at_login(self, wanted: bool) -> None:
        self._after(partial(self._desktop.set_start_at_login, wanted))

    def release(self) -> None:
        """Until the next `bind`."""
        self._wanted = None
        self.shortcut.close()

    def bind(self) -> None:
        """Only if it is not bound already, since a desktop may ask the user each time."""
        if self._wanted != (wanted := self.services.preferences.capture_shortcut):
            self._wanted = wanted
            self.shortcut.use(wanted)

    def _after(self, change: Callable[[], object]) -> None:
        desktop, write = self._desktop, self.services.background.write
        write(change)
        write(lambda: (desktop.is_installed(), desktop.starts_at_login()), self._take)

    def _take(self, state: tuple[bool, bool]) -> None:
        was_installed = self.is_installed
        self.is_installed, self.starts_at_login = state
        if self.is_installed and not was_installed and self.shortcut.awaits_install:
            self.release()
            self.bind()
        self.changed.emit()
