"""What a link leads to, which decides its words and its look in every view."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from attic import Attic
from attic.actions.browsing.api import badge_of
from attic_app.desktop.runtime.services import Services


class Target(NamedTuple):
    style: str = "link"
    """link, retired or missing."""
    title: str = ""
    tip: str = ""


def target_of(services: Services, attic: Attic | None, slug: str) -> Target:
    """A link is not called dead while its project's notes are unknown."""
    snapshot = services.notes_of(attic) if attic else None
    if not snapshot or not snapshot.loaded:
        return Target()
    if not (entry := snapshot.find(slug)):
        return Target("missing", tip="No note has this name")
    style = "retired" if entry.archived or entry.successor else "link"
    return Target(style, entry.title, f"{badge_of(entry).label} · {entry.title}")


def open_attachment(services: Services, attic: Attic, name: str) -> None:
    """It may be a stranger's, so only a PDF is handed to the system, which could run it."""

    def show(found: tuple[Path, bytes]) -> None:
        path, start = found
        if path.suffix == ".pdf" and start.startswith(b"%PDF-"):
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))
        elif b"\0" not in start:
            services.open_in_editor(path)
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))

    services.background.read(partial(attic.organising.find_attachment, name), show)
