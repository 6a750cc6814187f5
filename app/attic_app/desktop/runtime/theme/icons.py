"""The line icons: SVG files drawn in `currentColor`, rendered in whichever colour is asked."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import attic_resources
from attic.freshness.verdict import FLAGGED, OUTDATED, RECORD, UNDECIDED, WORDING

RESOURCES = Path(attic_resources.__file__).parent
ICON_SIZE = 16
TONE_ICONS = {
    "good": "check-circle",
    "warning": "warning",
    "danger": "alert",
    "neutral": "circle-dashed",
}
_CAUSE_ICONS = {
    OUTDATED: "outdated",
    FLAGGED: "flag",
    RECORD: "history",
    UNDECIDED: "help",
}
_BADGE_ICONS = {WORDING[cause].label: name for cause, name in _CAUSE_ICONS.items()}
KIND_ICONS = {
    "finding": "finding",
    "decision": "decision",
    "plan": "plan",
    "output": "terminal",
    "note": "note",
}


def badge_icon(label: str, tone: str) -> str:
    return _BADGE_ICONS.get(label) or TONE_ICONS.get(tone, "info")


@cache
def _source(name: str) -> bytes:
    return (RESOURCES / "icons" / f"{name}.svg").read_bytes()


@lru_cache(maxsize=1024)
def pixmap(name: str, colour: str, size: int = ICON_SIZE, ratio: float = 1.0) -> QPixmap:
    """`size` is in logical pixels, and `ratio` is the screen's device pixel ratio."""
    image = QPixmap(round(size * ratio), round(size * ratio))
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(_source(name).replace(b"currentColor", colour.encode())).render(painter)
    image.setDevicePixelRatio(ratio)
    return image


def icon(name: str, colour: str, disabled: str, ratios: set[float]) -> QIcon:
    drawn = QIcon()
    for ratio in ratios:
        # Given for Selected too, or Qt tints the icon with the highlight colour.
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            drawn.addPixmap(pixmap(name, colour, ICON_SIZE, ratio), mode)
        drawn.addPixmap(pixmap(name, disabled, ICON_SIZE, ratio), QIcon.Mode.Disabled)
    return drawn


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "app.svg"))
