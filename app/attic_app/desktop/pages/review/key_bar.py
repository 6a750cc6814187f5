"""The answers to a note under review, each with its key in sight."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from attic_app.desktop.pages.review.keys import ANSWERS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import label, row
from attic_app.desktop.widgets.key_button import KeyButton

_HINTS = (("JK", "notes"), ("[]", "changes"), ("O", "open in editor"))


class KeyBar(QFrame):
    def __init__(self, theme: Theme, run: Callable[[str], object]) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self.buttons = {
            key.name: KeyButton(theme, key.label, key.key, partial(run, key.name), role)
            for key, role in zip(ANSWERS, ("primary", "", "", "", ""), strict=True)
        }
        self._hints, hints = QWidget(), row(spacing=4)
        for keys, meaning in _HINTS:
            for part in (*(label(key, "key") for key in keys), label(meaning, "small")):
                hints.addWidget(part, alignment=Qt.AlignmentFlag.AlignVCenter)
            hints.addSpacing(12)
        hints.addStretch()
        self._hints.setLayout(hints)
        self._hints.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._answers = row(*self.buttons.values())
        line = row(self._hints, None, self._answers, margins=(16, 10, 12, 10))
        line.setStretch(0, 100)
        self.setLayout(line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wanted = self._hints.sizeHint().width() + self._answers.sizeHint().width()
        self._hints.setVisible(self.width() > wanted + 48)
