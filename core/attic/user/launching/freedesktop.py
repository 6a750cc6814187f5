"""Linux and the BSDs: desktop entries, an icon, and one line of `mimeapps.list`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from attic.errors import InvalidInput
from attic.files import read_text
from attic.user.launching.desktop import APP_ID, RESOURCES, remove_files, write_files

ENTRY = f"{APP_ID}.desktop"
_SCHEME = "x-scheme-handler/attic"
_DEFAULTS = "[Default Applications]"


class FreeDesktop:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        data, config = _home("XDG_DATA_HOME", ".local/share"), _home("XDG_CONFIG_HOME", ".config")
        self._entry = data / "applications" / ENTRY
        self._icon = data / "icons/hicolor/scalable/apps" / f"{APP_ID}.svg"
        self._autostart = config / "autostart" / ENTRY
        self._handlers = (config / "mimeapps.list").resolve()

    def is_installed(self) -> bool:
        shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
        packaged = (Path(folder, "applications", ENTRY) for folder in shared if folder)
        return any(os.path.exists(entry) for entry in (self._entry, *packaged))

    def install(self) -> list[str]:
        files = {
            self._entry: self._filled("launcher.desktop"),
            self._icon: (RESOURCES / "icons" / "app.svg").read_bytes(),
            self._handlers: _with_handler(read_text(self._handlers)).encode(),
        }
        if self.starts_at_login():  # the program may have moved since
            files[self._autostart] = self._filled("autostart.desktop")
        return write_files(files)

    def remove(self) -> list[str]:
        removed = remove_files(self._entry, self._icon, self._autostart)
        old = read_text(self._handlers)
        if (new := _without_handler(old)) == old:
            return removed
        if new.strip() == _DEFAULTS:
            new = ""
        return removed + write_files({self._handlers: new.encode()})

    def starts_at_login(self) -> bool:
        """A desktop's own settings switch an entry off by adding a line to it."""
        text = read_text(self._autostart.resolve())
        off = re.search(r"(?m)^(?:Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)", text)
        return bool(text) and not off

    def set_start_at_login(self, wanted: bool) -> list[str]:
        if wanted:
            return write_files({self._autostart: self._filled("autostart.desktop")})
        return remove_files(self._autostart)

    def _filled(self, name: str) -> bytes:
        template = Template((RESOURCES / "desktop" / name).read_text(encoding="utf-8"))
        return template.substitute(
            id=APP_ID, command=" ".join(map(_quoted, self._command))
        ).encode()


def _home(variable: str, fallback: str) -> Path:
    named = os.environ.get(variable, "")
    return Path(named) if os.path.isabs(named) else Path.home() / fallback


def _quoted(argument: str) -> str:
    """An Exec line is unescaped twice: as a string, and then as a command."""
    if not argument.isprintable():
        raise InvalidInput(f"A launcher cannot name {argument!r}. Install Attic somewhere else.")
    if not re.fullmatch(r"[\w/.+-]+", argument):
        argument = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'
    return argument.replace("\\", "\\\\").replace("%", "%%")


def _with_handler(text: str) -> str:
    """Ours goes first, and any other handler stays behind it for when ours is removed."""
    lines = _without_handler(text).splitlines()
    if _DEFAULTS not in map(str.strip, lines):
        lines.append(_DEFAULTS)
    start = [line.strip() for line in lines].index(_DEFAULTS) + 1
    for index in range(start, len(lines)):
        key, _, others = lines[index].partition("=")
        if key.startswith("["):
            break
        if key.strip() == _SCHEME:
            lines[index] = f"{key}={ENTRY};{others}"
            return "\n".join(lines) + "\n"
    lines.insert(start, f"{_SCHEME}={ENTRY}")
    return "\n".join(lines) + "\n"


def _without_handler(text: str) -> str:
    kept = []
    for line in text.splitlines(keepends=True):
        if line.partition("=")[0].strip() == _SCHEME and ENTRY in line:
            line = re.sub(rf"{re.escape(ENTRY)};?", "", line)
            if not line.partition("=")[2].strip():
                continue
        kept.append(line)
    return "".join(kept)
