"""Asks whether Attic should keep running once its window is closed."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, label
from attic_app.desktop.widgets.layouts import column, row

TITLE = "Keep Attic running?"
_WHY = (
    "With its window closed, Attic can still take quick captures and tell you when a note goes "
    "stale. This desktop has no tray, so nothing will show that it is running."
)
_HOW = "Launch it again to bring the window back. Settings changes this choice."


class ClosingQuestion(QDialog):
    """With no tray, closing the window leaves nothing in sight, so the first time it asks."""

    answered = Signal(str)
    """A value for `Preferences.when_closed`."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.quit = button("Quit", lambda: self._answer("quit"))
        self.keep = button("Keep running", lambda: self._answer("keep"), "primary")
        self.keep.setDefault(True)
        self.quit.setAutoDefault(True)
        heading = row(Glyph(theme, "app", size=28), label(TITLE, "heading"), spacing=12)
        words = (label(_WHY, wrap=True), label(_HOW, "small", wrap=True))
        answers = row(None, self.quit, self.keep)
        content = column(heading, *words, 4, answers, margins=24, spacing=12)
        self.setLayout(content)
        self.ensurePolished()
        width = round(46 * theme.base_size)
        self.setFixedSize(width, content.totalHeightForWidth(width))
        self.keep.setFocus()

    def _answer(self, choice: str) -> None:
        self.accept()
        self.answered.emit(choice)
