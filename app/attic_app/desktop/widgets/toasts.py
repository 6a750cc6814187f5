"""A line at the foot of the window that says what happened, and offers to undo it."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor
from PySide6.QtWidgets import QFrame, QGraphicsDropShadowEffect, QWidget

from attic.text.plain import printable
from attic_app.desktop.runtime.services import Toast
from attic_app.desktop.runtime.theme.icons import TONE_ICONS
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, icon_button, label, row

_WIDEST, _LONGEST, _ABOVE_KEY_BARS = 520, 600, 64
_SHORTEST_MS, _MS_PER_LETTER, _MS_TO_ACT = 2500, 50, 4000


class ToastBar(QFrame):
    """A newer toast takes the place of the last."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setProperty("role", "popup")
        self._toast = Toast("")
        self._glyph = Glyph(theme, "info")
        self.words = label(wrap=True)
        self.action = button("", self._act, "link")
        dismiss = icon_button(theme, "close", "Dismiss", self.hide)
        self.setLayout(row(self._glyph, self.words, self.action, dismiss, margins=(14, 8, 8, 8)))
        shadow = QGraphicsDropShadowEffect(self, blurRadius=24, color=QColor(0, 0, 0, 50))
        shadow.setOffset(0, 4)
        self.setGraphicsEffect(shadow)
        self._expiry = Soon(self, self._expire)
        parent.installEventFilter(self)
        self.hide()

    def present(self, toast: Toast) -> None:
        self._toast, text = toast, printable(toast.text[:_LONGEST])
        self._glyph.set("info" if toast.tone == "neutral" else TONE_ICONS[toast.tone], toast.tone)
        self.words.setText(text)
        self.words.ensurePolished()
        self.words.setFixedWidth(min(_WIDEST, self.words.fontMetrics().horizontalAdvance(text) + 4))
        self.words.setMinimumHeight(0)
        self.words.setFixedHeight(self.words.heightForWidth(self.words.width()))
        self.action.setText(toast.action[0] if toast.action else "")
        self.action.setVisible(toast.action is not None)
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
