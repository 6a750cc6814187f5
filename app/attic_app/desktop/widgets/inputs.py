"""Fields that leave the mouse wheel to the page, so that scrolling past one changes nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QDoubleSpinBox


class DropDown(QComboBox):
    def __init__(self, options: Mapping[Any, str]) -> None:
        """`options` gives the words for each value."""
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for value, words in options.items():
            self.addItem(words, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberField(QDoubleSpinBox):
    def __init__(self, prefix: str, suffix: str, decimals: int, maximum: int) -> None:
        super().__init__(prefix=prefix, suffix=suffix, decimals=decimals, maximum=maximum)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
