"""The list of keyboard shortcuts, made from the table of commands."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from attic_app.desktop.pages.page import scrolling
from attic_app.desktop.shell.actions import spelled_keys
from attic_app.desktop.shell.commands import MENUS
from attic_app.desktop.widgets.basics import ElidedLabel, label
from attic_app.desktop.widgets.layouts import column, row

_COLUMNS = 3


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Attic Keyboard Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups = {
            title: [(c.text.rstrip("…"), keys) for c in listed if c and (keys := spelled_keys(c))]
            for title, listed in MENUS.items()
        }
        columns = [column(spacing=4) for _ in range(_COLUMNS)]
        for title, lines in sorted(groups.items(), key=lambda group: -len(group[1])):
            shortest = min(columns, key=lambda each: each.count())
            shortest.addSpacing(12)
            shortest.addWidget(label(title, "section"))
            for text, keys in lines:
                caps = [label(key, "key") for key in keys]
                shortest.addLayout(row(ElidedLabel(text), None, *caps, spacing=4))
        table = row(spacing=28)
        for each in columns:
            each.addStretch(1)
            table.addLayout(each, 1)
        aside = label("Single letters work wherever you are not typing.", "muted")
        content = column(label("Keyboard shortcuts", "title"), aside, table, margins=24, spacing=4)
        area = scrolling(content, 1200)
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        area.setAccessibleName("Keyboard shortcuts")
        self.setLayout(column(area))
        self.ensurePolished()
        height = content.sizeHint().height() + 8
        self.resize(min(980, parent.width() - 24), min(height, parent.height() - 24))
