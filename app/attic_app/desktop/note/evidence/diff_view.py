"""A scrolling, highlighted diff of any two texts."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from attic_app.desktop.note.evidence.code_view import CodeView
from attic_app.desktop.note.evidence.rows import Row
from attic_app.desktop.runtime.theme.theme import Theme


class DiffView(QScrollArea):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.code = CodeView(theme)
        self.setAccessibleName("Difference")
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self.code)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.code.set_rows(rows)
        self.verticalScrollBar().setValue(0)
