"""A card with one sentence and what can be done about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, clear, column, frame, label, row

Choice = tuple[str, Callable[[], object]]
_ONE_ROW = 600


class Notice(QWidget):
    """Hidden until it has something to say."""

    def __init__(self, theme: Theme, icon: str, tone: str) -> None:
        super().__init__()
        self.words = label(wrap=True)
        self.words.setMinimumWidth(120)
        self._choices = row(spacing=2)
        self._labels: list[str] = []
        self._actions: list[Callable[[], object]] = []
        sentence = row(Glyph(theme, icon, tone), self.words)
        sentence.setStretch(1, 1)
        self._box = column(sentence, self._choices, margins=(12, 6, 8, 6), spacing=2)
        self._box.setStretch(0, 1)
        self.setLayout(column(frame("card", self._box, tone), margins=(12, 8, 12, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hide()

    def say(self, text: str, choices: Sequence[Choice] = ()) -> None:
        self.words.setText(text)
        self._actions = [action for _, action in choices]
        if (labels := [name for name, _ in choices]) != self._labels:
            self._labels = labels
            clear(self._choices)
            self._choices.addSpacing(19)
            for place, name in enumerate(labels):
                self._choices.addWidget(button(name, partial(self._choose, place), "link"))
            self._choices.addStretch()
        self.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._box.setDirection(ways.LeftToRight if self.width() >= _ONE_ROW else ways.TopToBottom)

    def _choose(self, place: int) -> None:
        self._actions[place]()
