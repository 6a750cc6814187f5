"""Windows: keys under HKEY_CURRENT_USER, and a Start menu entry that opens `attic:`."""

from __future__ import annotations

import os
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attic.errors import storage_errors
from attic.user.launching.desktop import icon_png, remove_files, write_files
from attic.user.settings import Settings, data_home

SCHEME = r"Software\Classes\attic"
OPEN = rf"{SCHEME}\shell\open\command"
RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_ICON = rf"{SCHEME}\DefaultIcon"
_NAME = "Attic"


class WindowsDesktop:
    def __init__(self, command: Sequence[str], settings: Settings, winreg: Any) -> None:
        self._command = " ".join(f'"{argument}"' for argument in command)
        self._winreg = winreg
        roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
        # An internet shortcut is plain text, where a .lnk file would need COM.
        self._launcher = roaming / "Microsoft/Windows/Start Menu/Programs" / f"{_NAME}.url"
        self._icon = data_home(settings) / "attic.ico"

    def is_installed(self) -> bool:
        return self._has(OPEN, "")

    def install(self) -> list[str]:
        shortcut = f"[InternetShortcut]\r\nURL=attic:\r\nIconFile={self._icon}\r\nIconIndex=0\r\n"
        written = write_files({self._icon: _ico(), self._launcher: shortcut.encode("utf-16")})
        self._set(SCHEME, "", f"URL:{_NAME}")
        self._set(SCHEME, "URL Protocol", "")
        self._set(_ICON, "", str(self._icon))
        self._set(OPEN, "", f'{self._command} --open "%1"')
        at_login = self.set_start_at_login(True) if self.starts_at_login() else []
        return [*written, _shown(SCHEME), *at_login]

    def remove(self) -> list[str]:
        removed = [_shown(SCHEME)] if self.is_installed() else []
        # A key goes only once it has no keys below it.
        for key in (OPEN, rf"{SCHEME}\shell\open", rf"{SCHEME}\shell", _ICON, SCHEME):
            with storage_errors(f"remove {_shown(key)}"), suppress(FileNotFoundError):
                self._winreg.DeleteKey(self._winreg.HKEY_CURRENT_USER, key)
        return remove_files(self._icon, self._launcher) + removed + self.set_start_at_login(False)

    def starts_at_login(self) -> bool:
        return self._has(RUN, _NAME)

    def set_start_at_login(self, wanted: bool) -> list[str]:
        if wanted:
            self._set(RUN, _NAME, f"{self._command} --background")
        elif self.starts_at_login():
            with storage_errors(f"change {_shown(RUN)}"), self._writable(RUN) as key:
                self._winreg.DeleteValue(key, _NAME)
        else:
            return []
        return [_shown(rf"{RUN}\{_NAME}")]

    def _writable(self, path: str) -> Any:
        return self._winreg.CreateKey(self._winreg.HKEY_CURRENT_USER, path)

    def _set(self, path: str, name: str, value: str) -> None:
        with storage_errors(f"change {_shown(path)}"), self._writable(path) as key:
            self._winreg.SetValueEx(key, name, 0, self._winreg.REG_SZ, value)

    def _has(self, path: str, name: str) -> bool:
        try:
            with self._winreg.OpenKey(self._winreg.HKEY_CURRENT_USER, path) as key:
                self._winreg.QueryValueEx(key, name)
        except OSError:
            return False
        return True


def _shown(path: str) -> str:
    return rf"HKEY_CURRENT_USER\{path}"


def _ico() -> bytes:
    """One image, whose width and height of 0 stand for 256."""
    image = icon_png()
    return struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(image), 22) + image
