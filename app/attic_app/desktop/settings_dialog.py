"""Settings. Each takes effect as it is changed; a row in SECTIONS adds a section."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QComboBox, QDialog, QLayout, QLineEdit, QWidget

from attic.errors import AtticError
from attic.preferences import THEMES
from attic.programs import default_editor, editor_arguments
from attic_app.desktop.browser.settings_section import BrowserSection
from attic_app.desktop.page import scrolling
from attic_app.desktop.recheck.settings_section import recheck_section
from attic_app.desktop.services import Services
from attic_app.desktop.widgets.basics import button, column, frame, label, restyle, row, rule

_FONT_SIZES = (8, 9, 10, 11, 12, 13, 14, 16, 18)
_EDITOR_HINT = "Opens cited code. {file} and {line} are filled in. Leave it empty to find one."
_WIDTH = 560


def setting(name: str, detail: str, control: QWidget) -> QLayout:
    """One line of a section: what it is on the left, the control on the right."""
    control.setAccessibleName(name)
    line = row(margins=(16, 12, 16, 12), spacing=16)
    line.addLayout(column(label(name), label(detail, "small", wrap=True), spacing=2), 1)
    line.addWidget(control, 0, Qt.AlignmentFlag.AlignVCenter)
    return line


def _appearance(services: Services) -> QLayout:
    themes = frame("card", row(margins=2, spacing=0), "neutral")
    group = QButtonGroup(themes)
    for name in THEMES:
        choice = button(name.capitalize(), role="segment")
        choice.setCheckable(True)
        choice.setChecked(name == services.preferences.theme)
        choice.toggled.connect(partial(_choose_theme, services, name))
        group.addButton(choice)
        if layout := themes.layout():
            layout.addWidget(choice)
    sizes = QComboBox()
    for size in sorted({0, services.preferences.font_size, *_FONT_SIZES}):
        sizes.addItem(f"{size} pt" if size else "System", size)
    sizes.setCurrentIndex(sizes.findData(services.preferences.font_size))
    sizes.setMinimumWidth(104)
    sizes.currentIndexChanged.connect(
        lambda: services.set_preferences(font_size=sizes.currentData())
    )
    return column(
        setting("Theme", "System follows your desktop.", themes),
        rule(),
        setting("Font size", "For the whole window. A note also zooms.", sizes),
        spacing=0,
    )


def _choose_theme(services: Services, name: str, chosen: bool) -> None:
    if chosen:
        services.set_preferences(theme=name)


def _editor(services: Services) -> QLayout:
    field, hint = QLineEdit(services.preferences.editor), label(_EDITOR_HINT, "small", wrap=True)
    field.setAccessibleName("Editor command")
    field.setPlaceholderText(default_editor() or "code --goto {file}:{line}")

    def check() -> None:
        try:
            editor_arguments(field.text(), Path("file"), 1)
            problem = ""
        except AtticError as error:
            problem = str(error).replace(" in Settings", "") if field.text().strip() else ""
        hint.setText(problem or _EDITOR_HINT)
        restyle(hint, tone="danger" if problem else "")

    def keep() -> None:
        if field.text().strip() != services.preferences.editor:
            services.set_preferences(editor=field.text().strip())
        check()

    field.editingFinished.connect(keep)
    check()
    return column(label("Editor command"), field, hint, margins=(16, 12, 16, 12))


Section = tuple[str, Callable[[Services], QLayout]]
SECTIONS: list[Section] = [
    ("Appearance", _appearance),
    ("Code", _editor),
    ("Re-checks", recheck_section),
    ("Browser", lambda services: column(BrowserSection(services))),
]


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services, more: Sequence[Section] = ()) -> None:
        super().__init__(parent)
        self.setWindowTitle("Attic Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        content = column(label("Settings", "title"), margins=24)
        for title, make in (*SECTIONS[:2], *more, *SECTIONS[2:]):
            content.addSpacing(8)
            content.addWidget(label(title, "section"))
            content.addWidget(frame("card", make(services)))
        content.addStretch(1)
        done = button("Done", self.accept, "primary")
        foot = frame("footer", row(None, done, margins=(24, 12, 24, 12)))
        self.setLayout(column(scrolling(content, 720), foot, spacing=0))
        self.ensurePolished()
        width = round(_WIDTH * max(1, services.theme.base_size / 10))
        height = content.totalHeightForWidth(width) + foot.sizeHint().height() + 8
        self.resize(width, min(height, parent.height() - 24))
        self.setFocus()

    def done(self, result: int) -> None:
        self.setFocus()  # so that the field being typed in keeps its text
        super().done(result)
