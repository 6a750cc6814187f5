"""The answers to a note under review, each with its key in sight."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from attic_app.desktop.review.keys import ANSWERS
from attic_app.desktop.theme.theme import Theme
from attic_app.desktop.theme.tokens import mix
from attic_app.desktop.widgets.basics import label, row
from attic_app.desktop.widgets.painting import Brush, starting_at

_HINTS = (("JK", "notes"), ("[]", "changes"), ("O", "open in editor"))


class KeyButton(QPushButton):
    def __init__(
        self, theme: Theme, text: str, key: str, clicked: Callable[[], object], role: str = ""
    ) -> None:
        super().__init__(text)
        self._brush, self._key = Brush(theme), key
        self.setProperty("role", role)
        self.setProperty("keyed", "yes")
        self.setAccessibleDescription(f"Key {key}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self._brush.small.height + 6, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        brush, tokens = self._brush, self._brush.theme.tokens
        fill, ring, colour = tokens.inset, tokens.border, tokens.muted
        if self.property("role") == "primary" and self.isEnabled():
            fill, colour = tokens.accent, tokens.on_accent
            ring = mix(tokens.accent, tokens.on_accent, 0.4)
        side = brush.small.height + 3
        cap = QRectF(self.width() - side - 6, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            brush.fill(painter, cap, fill, ring, 4)
            left = cap.center().x() - brush.small.width(self._key) / 2
            brush.text(painter, starting_at(cap, left), self._key, brush.small, colour)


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
