"""A line along the top of the window that stays until it is answered."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMainWindow, QPushButton, QSizePolicy, QToolBar, QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, clear, label, row


class Message(NamedTuple):
    text: str
    icon: str
    tone: str
    answers: tuple[tuple[str, Callable[[], object]], ...]


class Banner(QToolBar):
    """Shows the message that has waited longest."""

    def __init__(self, window: QMainWindow, theme: Theme) -> None:
        super().__init__()
        self.messages: dict[str, Message] = {}
        self.buttons: list[QPushButton] = []
        self._glyph, self.words = Glyph(theme, "info"), label(wrap=True)
        self._answers, holder = row(spacing=4), QWidget()
        line = row(self._glyph, self.words, self._answers, margins=(14, 4, 8, 4), spacing=10)
        line.setStretch(1, 1)
        holder.setLayout(line)
        holder.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(holder)
        self.setMovable(False)
        window.addToolBar(self)
        self.hide()

    def say(self, topic: str, message: Message | None) -> None:
        """None takes back what was said on that topic."""
        if message:
            self.messages[topic] = message
        else:
            self.messages.pop(topic, None)
        clear(self._answers)
        self.buttons = []
        for name, (text, icon, tone, answers) in list(self.messages.items())[:1]:
            self._glyph.set(icon, tone)
            self.words.setText(text)
            for words, act in answers:
                self.buttons.append(button(words, partial(self._answer, name, act), "link"))
                self._answers.addWidget(self.buttons[-1])
        self.setVisible(bool(self.messages))

    def _answer(self, topic: str, act: Callable[[], object]) -> None:
        self.say(topic, None)
        act()
