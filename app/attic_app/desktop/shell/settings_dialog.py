"""Settings. Each takes effect as it is changed; a row in SECTIONS adds a section."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QListWidget, QStackedWidget, QWidget

from attic.actions.user import THEMES
from attic.errors import AtticError
from attic_app.desktop.pages.browser import BrowserSection
from attic_app.desktop.pages.page import SettingsSection, scrolling, setting
from attic_app.desktop.pages.recheck import recheck_section
from attic_app.desktop.pages.search_settings import SearchSection
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, frame, label, restyle, rule, segments
from attic_app.desktop.widgets.inputs import DropDown
from attic_app.desktop.widgets.layouts import Stretch, column, row

_FONT_SIZES = (8, 9, 10, 11, 12, 13, 14, 16, 18)
_EDITOR_HINT = "Opens cited code. {file} and {line} are filled in. Leave it empty to find one."
_SIZE, _WIDEST_SECTION = QSize(800, 540), 960


def _appearance(services: Services) -> QLayout:
    choices = {name: button(name.capitalize(), role="segment") for name in THEMES}
    themes, size = segments(*choices.values()), services.preferences.font_size
    for name, choice in choices.items():
        choice.setChecked(name == services.preferences.theme)
        choice.toggled.connect(partial(_choose_theme, services, name))
    sizes = DropDown({n: f"{n} pt" if n else "System" for n in sorted({0, size, *_FONT_SIZES})})
    sizes.choose(size)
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
    field.setPlaceholderText(services.user.default_editor() or "code --goto {file}:{line}")

    def check() -> None:
        try:
            services.user.editor_arguments(field.text(), Path("file"), 1)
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


SECTIONS: list[SettingsSection] = [
    ("Appearance", _appearance),
    ("Code", _editor),
    ("Search", lambda services: column(SearchSection(services))),
]
_LAST_SECTIONS: list[SettingsSection] = [
    ("Re-checks", recheck_section),
    ("Browser", lambda services: column(BrowserSection(services))),
]


class SettingsDialog(QDialog):
    """A list of sections beside the chosen one, which is made when it is first shown."""

    def __init__(
        self, parent: QWidget, services: Services, more: Sequence[SettingsSection] = ()
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Attic Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._services = services
        self._makers = dict((*SECTIONS, *more, *_LAST_SECTIONS))
        self._made: dict[str, QWidget] = {}
        self._pages, self.sections = QStackedWidget(), QListWidget()
        self.sections.setAccessibleName("Sections")
        self.sections.setProperty("role", "sections")
        self.sections.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sections.addItems(list(self._makers))
        self.sections.currentTextChanged.connect(self._show)
        heading = row(label("Settings", "heading"), margins=(10, 0, 0, 0))
        side = frame("sidebar", column(heading, self.sections, margins=(8, 20, 8, 8), spacing=12))
        self._done = button("Done", self.accept, "primary")
        foot = frame("footer", row(None, self._done, margins=(24, 12, 24, 12)))
        self.setLayout(row(side, Stretch(column(self._pages, foot, spacing=0)), spacing=0))
        services.theme.changed.connect(self._fit)
        self._fit()
        self.sections.setCurrentRow(0)
        self.sections.setFocus()

    def choose(self, title: str) -> None:
        if title in self._makers:
            self.sections.setCurrentRow(list(self._makers).index(title))

    def done(self, result: int) -> None:
        self.setFocus()  # so that the field being typed in keeps its text
        super().done(result)

    def _show(self, title: str) -> None:
        if title not in self._made:
            card = frame("card", self._makers[title](self._services))
            content = column(label(title, "heading"), card, None, margins=(24, 20, 24, 20))
            content.setSpacing(12)
            self._made[title] = scrolling(content, _WIDEST_SECTION)
            self._pages.addWidget(self._made[title])
            # A new widget joins the end of the Tab order, and Done belongs after it.
            fields = self._made[title].findChildren(QWidget)
            last = self.previousInFocusChain()
            while last and last in fields and last.focusPolicy() == Qt.FocusPolicy.NoFocus:
                last = last.previousInFocusChain()
            self.setTabOrder(last or self, self._done)
        self._pages.setCurrentWidget(self._made[title])

    def _fit(self) -> None:
        theme, parent = self._services.theme, self.parentWidget()
        assert parent
        metrics = QFontMetrics(theme.font())
        self.sections.setFixedWidth(max(map(metrics.horizontalAdvance, self._makers)) + 32)
        self.ensurePolished()
        self.sections.doItemsLayout()  # the rows were measured before they had their padding
        wanted = _SIZE * max(1, theme.base_size / 10)
        self.resize(wanted.boundedTo(parent.size() - QSize(24, 24)))
