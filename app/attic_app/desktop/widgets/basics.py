"""Labels, buttons and frames, in the looks that the style sheet knows."""

from __future__ import annotations

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QGraphicsDropShadowEffect,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QWidget,
)

from attic_app.desktop.runtime.theme.theme import HEADER_HEIGHT, Theme
from attic_app.desktop.widgets.layouts import Part, row


def restyle(widget: QWidget, **properties: str) -> None:
    """Change `role` or `tone` on a widget that may already be showing."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def plain_tip(text: str) -> str:
    """For `setToolTip`, which would otherwise read a note's words as HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text. Roles: muted, small, section, strong, heading, title, mono, key."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


class ElidedLabel(QLabel):
    """One line of plain text that gives way with an ellipsis, and never widens its pane."""

    def __init__(
        self, text: str = "", role: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__()
        self._cut = cut
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), self._cut, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.AlignmentFlag.AlignVCenter, shown)


def button(text: str, clicked: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    """Roles: primary, flat, link, quiet, chip, segment. `Theme.set_icon` adds an icon."""
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    # The ring then shows only for those who came by keyboard.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def icon_button(
    theme: Theme, icon: str, name: str, clicked: Callable[[], object] | None = None
) -> QToolButton:
    """`name` is its tooltip, and what a screen reader says."""
    made = QToolButton()
    theme.set_icon(made, icon)
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def frame(role: str, layout: QLayout | None = None, tone: str = "") -> QFrame:
    """Roles: card (with a tone: good, warning, danger, accent, neutral), popup, footer."""
    made = QFrame()
    made.setProperty("role", role)
    made.setProperty("tone", tone)
    if layout is not None:
        made.setLayout(layout)
    return made


def segments(*choices: QPushButton) -> QFrame:
    """Buttons of the role `segment`, of which one is down."""
    made = frame("card", row(*choices, margins=2, spacing=0), "neutral")
    group = QButtonGroup(made)
    for choice in choices:
        choice.setCheckable(True)
        group.addButton(choice)
    return made


def header(*parts: Part) -> QFrame:
    """The strip at the top of a pane."""
    made = frame("header", row(*parts, margins=(12, 0, 12, 0), spacing=4))
    made.setFixedHeight(HEADER_HEIGHT)
    return made


def add_shadow(widget: QWidget) -> None:
    """For what floats above the window's content."""
    shadow = QGraphicsDropShadowEffect(widget, blurRadius=24, color=QColor(0, 0, 0, 50))
    shadow.setOffset(0, 4)
    widget.setGraphicsEffect(shadow)


def rule() -> QFrame:
    made = frame("rule")
    made.setFixedHeight(1)
    return made
