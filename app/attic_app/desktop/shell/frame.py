"""The parts of the main window that its commands work on. `MainWindow` puts them together."""

from __future__ import annotations

from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMainWindow

from attic import __version__
from attic.actions.browsing.api import ALL, Entry, View
from attic_app.desktop.model.checkouts import Checkouts
from attic_app.desktop.model.navigation import Navigator, Place
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.pages.importing.offers import ImportOffers
from attic_app.desktop.pages.inbox.inbox import Inbox
from attic_app.desktop.pages.library.notes_page import NotesPage
from attic_app.desktop.pages.page import Context, Page, SettingsSection
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.shell.errors import Errors
from attic_app.desktop.shell.keyboard import Keyboard
from attic_app.desktop.shell.projects import Projects
from attic_app.desktop.shell.sidebar import Sidebar
from attic_app.desktop.widgets.layouts import Splitter
from attic_app.desktop.widgets.picker import Picker


class Frame(QMainWindow):
    capture_requested: ClassVar[Signal] = Signal()
    palette_requested: ClassVar[Signal] = Signal()
    help_requested: ClassVar[Signal] = Signal()
    sidebar_toggled: ClassVar[Signal] = Signal()
    window_requested: ClassVar[Signal] = Signal()

    context: Context
    projects: Projects
    import_offers: ImportOffers
    sidebar: Sidebar
    splitter: Splitter
    notes: NotesPage
    errors: Errors
    keyboard: Keyboard

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.workspace, self.navigator = services, Workspace(services), Navigator()
        self.checkouts = Checkouts(services, self.workspace)
        self.inbox = Inbox(self, services, self.workspace)
        self.picker = Picker(self, services.theme)
        self.more_settings: list[SettingsSection] = []
        self.sidebar_hidden = False
        """By the user's choice. A narrow window hides it anyway."""
        self.page: Page | None = None
        self.pages: dict[str, Page] = {}

    @property
    def targets(self) -> list[Entry]:
        """The notes that a command applies to."""
        return self.notes.targets if self.page is self.notes else []

    def focus_search(self) -> None:
        if self.page is not self.notes:
            self.navigator.show_view(ALL)
        self.notes.show_list()
        self.notes.search.setFocus()
        self.notes.search.selectAll()

    def search_for(self, text: str) -> None:
        self.navigator.go(Place(ALL, text))
        self.show()
        self.activateWindow()

    def show_code(self, path: str) -> None:
        self.navigator.go(Place(View("code", path)))
        self.show()
        self.activateWindow()

    def show_settings(self, section: str = "") -> None:
        from attic_app.desktop.pages.agents.settings_section import agent_sections
        from attic_app.desktop.shell.settings_dialog import SettingsDialog

        more = [*self.more_settings, *agent_sections(self.workspace.attics)]
        dialog = SettingsDialog(self, self.services, more)
        dialog.choose(section)
        dialog.open()

    def show_about(self) -> None:
        self.services.toast(
            f"Attic {__version__}: notes that tell you when their code has changed."
        )

    def quit(self) -> None:
        self.close()
        QApplication.exit()
