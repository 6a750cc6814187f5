"""Ways to tell the user: a passing toast, a banner above the window, a notice in a pane."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QMainWindow,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QWidget,
)

from attic.text.plain import printable
from attic_app.desktop.runtime.services import Toast
from attic_app.desktop.runtime.theme.icons import TONE_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import add_shadow, button, frame, icon_button, label
from attic_app.desktop.widgets.layouts import Stretch, clear, column, holder, row

_WIDEST, _LONGEST, _ABOVE_KEY_BARS = 520, 600, 64
_SHORTEST_MS, _MS_PER_LETTER, _MS_TO_ACT = 2500, 50, 4000
_ONE_ROW, _AROUND_THE_WORDS = 600, 110
Choice = tuple[str, Callable[[], object]]
"""A button's label, and what it does."""


class ToastBar(QFrame):
    """At the foot of the window. A newer toast takes the place of the last."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setProperty("role", "popup")
        self._toast = Toast("")
        self._glyph = Glyph(theme, "info")
        self.words = label(wrap=True)
        self.action = button("", self._act, "link")
        dismiss = icon_button(theme, "close", "Dismiss", self.hide)
        self.setLayout(row(self._glyph, self.words, self.action, dismiss, margins=(14, 8, 8, 8)))
        add_shadow(self)
        self._expiry = Soon(self, self._expire)
        parent.installEventFilter(self)
        self.hide()

    def present(self, toast: Toast) -> None:
        self._toast, text = toast, printable(toast.text[:_LONGEST])
        self._glyph.set("info" if toast.tone == "neutral" else TONE_ICONS[toast.tone], toast.tone)
        self.words.setText(text)
        self.words.ensurePolished()
        self.action.setText(toast.action[0] if toast.action else "")
        self.action.setVisible(toast.action is not None)
        beside = _AROUND_THE_WORDS + (self.action.sizeHint().width() if toast.action else 0)
        widest = max(min(_WIDEST, self.window().width() - beside), _AROUND_THE_WORDS)
        self.words.setFixedWidth(min(widest, self.words.fontMetrics().horizontalAdvance(text) + 4))
        self.words.setMinimumHeight(0)
        self.words.setFixedHeight(self.words.heightForWidth(self.words.width()))
        self.show()
        self.raise_()
        self._place()
        lingers = toast.action is not None or toast.tone == "danger"
        self._expiry.start(_SHORTEST_MS + _MS_PER_LETTER * len(text) + _MS_TO_ACT * lingers)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        window, layout = self.parentWidget(), self.layout()
        assert window
        assert layout
        layout.activate()
        self.resize(self.sizeHint())
        self.move(
            (window.width() - self.width()) // 2, window.height() - self.height() - _ABOVE_KEY_BARS
        )

    def _expire(self) -> None:
        if self.underMouse() or self.action.hasFocus():
            self._expiry.start(_SHORTEST_MS)
        else:
            self.hide()

    def _act(self) -> None:
        self.hide()
        if self._toast.action:
            self._toast.action[1]()


class Message(NamedTuple):
    text: str
    icon: str
    tone: str
    answers: tuple[Choice, ...]


class Banner(QToolBar):
    """Stays until it is answered. It shows the message that has waited longest."""

    def __init__(self, window: QMainWindow, theme: Theme) -> None:
        super().__init__()
        self.messages: dict[str, Message] = {}
        self.buttons: list[QPushButton] = []
        self._glyph, self.words = Glyph(theme, "info"), label(wrap=True)
        self._answers = row(spacing=4)
        parts = (self._glyph, Stretch(self.words), self._answers)
        line = holder(row(*parts, margins=(14, 4, 8, 4), spacing=10))
        line.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(line)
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


class Notice(QWidget):
    """One sentence and what can be done about it. Hidden until it has something to say."""

    def __init__(self, theme: Theme, icon: str, tone: str) -> None:
        super().__init__()
        self.words = label(wrap=True)
        self.words.setMinimumWidth(120)
        self._choices = row(spacing=2)
        self._labels: list[str] = []
        self._actions: list[Callable[[], object]] = []
        sentence = row(Glyph(theme, icon, tone), Stretch(self.words))
        self._box = column(Stretch(sentence), self._choices, margins=(12, 6, 8, 6), spacing=2)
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
