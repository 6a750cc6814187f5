"""What the window shows until it has a project."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QWidget

from attic_app.desktop.runtime.theme.icons import application_icon
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, frame, label
from attic_app.desktop.widgets.layouts import column, row

_POINTS = (
    (
        "note",
        "accent",
        "Plain markdown, beside the code",
        "Notes live in .attic and travel with git.",
    ),
    (
        "warning",
        "warning",
        "Know when a note goes stale",
        "See the diff of the code that it cites.",
    ),
    ("search", "good", "Find it as you type", "By a symbol, a path or a whole question."),
)


class Welcome(QWidget):
    def __init__(self, theme: Theme, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        mark = QLabel()
        mark.setPixmap(application_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        title = label("Welcome to Attic", "title")
        promise = label(
            "Notes about a codebase that tell you when the code has moved on.", "muted", wrap=True
        )
        hint = label("You can also drop a project's folder on this window.", "small")
        for centred in (mark, title, promise, hint):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        points = column(margins=20, spacing=16)
        for icon, tone, point, detail in _POINTS:
            words = column(label(point, "strong"), label(detail, "muted"), spacing=2)
            points.addLayout(row(Glyph(theme, icon, tone, 20), words, spacing=16))
        self.open = button("Open a project", actions["open"].trigger, "primary")
        self.demo = button("Try the demo", actions["demo"].trigger)
        theme.set_icon(self.open, "folder", "on_accent")
        theme.set_icon(self.demo, "play")
        offered = row(None, self.open, self.demo, None)
        card = frame("card", points)
        middle = column(None, mark, 8, title, promise, 16, card, 16, offered, 4, hint, None, 24)
        self.setLayout(row(None, middle, None, margins=16))
        promise.setMinimumWidth(promise.fontMetrics().horizontalAdvance(promise.text()) + 8)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
