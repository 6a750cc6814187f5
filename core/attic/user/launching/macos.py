"""macOS: a small application bundle that starts the real program, and a launch agent."""

from __future__ import annotations

import platform
import plistlib
import shlex
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attic import __version__
from attic.errors import StorageError, storage_errors
from attic.user.launching.desktop import APP_ID, icon_png, remove_files, write_files

_SCRIPT = "attic-launcher"


class MacDesktop:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._bundle = Path.home() / "Applications/Attic.app"
        self._info = self._bundle / "Contents/Info.plist"
        self._script = self._bundle / "Contents/MacOS" / _SCRIPT
        self._icon = self._bundle / "Contents/Resources/Attic.icns"
        self._agent = Path.home() / "Library/LaunchAgents" / f"{APP_ID}.plist"

    def is_installed(self) -> bool:
        return self._script.exists()

    def install(self) -> list[str]:
        if self._info.exists() and not self.is_installed():
            raise StorageError(f"{self._bundle} is another program. Move it away, and try again.")
        info = {
            "CFBundleIdentifier": APP_ID,
            "CFBundleName": "Attic",
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": __version__,
            "CFBundleExecutable": _SCRIPT,
            "CFBundleIconFile": self._icon.name,
            "CFBundleURLTypes": [{"CFBundleURLName": APP_ID, "CFBundleURLSchemes": ["attic"]}],
            # A script has no architecture, so macOS would ask for Rosetta and run it as Intel code.
            # Our compiled dependencies were installed for the one that we run as now.
            "LSArchitecturePriority": [platform.machine()],
            "NSHighResolutionCapable": True,
        }
        script = f'#!/bin/sh\nexec {shlex.join(self._command)} "$@"\n'
        files = {
            self._script: script.encode(),
            self._icon: _icns(),
            self._info: plistlib.dumps(info),
        }
        written = write_files(files)
        with storage_errors(f"write {self._script}"):
            self._script.chmod(0o755)
            self._bundle.touch()  # Launch Services goes by this date to read Info.plist again
        return written + (self.set_start_at_login(True) if self.starts_at_login() else [])

    def remove(self) -> list[str]:
        removed = remove_files(self._agent)
        if self.is_installed():
            removed += remove_files(self._info, self._icon, self._script)
            for folder in (self._icon.parent, self._script.parent, self._info.parent, self._bundle):
                with suppress(OSError):
                    folder.rmdir()
        return removed

    def starts_at_login(self) -> bool:
        return self._agent.exists()

    def set_start_at_login(self, wanted: bool) -> list[str]:
        if not wanted:
            return remove_files(self._agent)
        agent = {
            "Label": APP_ID,
            "ProgramArguments": [*self._command, "--background"],
            "RunAtLoad": True,
            "ProcessType": "Interactive",
            "LimitLoadToSessionType": "Aqua",
        }
        return write_files({self._agent: plistlib.dumps(agent)})


def _icns() -> bytes:
    image = icon_png()
    return struct.pack(">4sI4sI", b"icns", len(image) + 16, b"ic08", len(image) + 8) + image
