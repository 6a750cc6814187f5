"""The main window: puts the sidebar and the pages together, and shows the navigator's place."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from attic.actions.browsing.api import View
from attic_app.desktop.model.checkouts import UNCOMMITTED
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT
from attic_app.desktop.pages.importing.offers import ImportOffers
from attic_app.desktop.pages.library.notes_page import NotesPage
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.runtime.services import Services, Toast
from attic_app.desktop.runtime.theme.theme import qt_application
from attic_app.desktop.shell import choices
from attic_app.desktop.shell import conditions as when
from attic_app.desktop.shell.actions import Actions
from attic_app.desktop.shell.errors import Errors
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.shell.help_dialog import HelpDialog
from attic_app.desktop.shell.keyboard import Keyboard
from attic_app.desktop.shell.narrow import NARROWEST, Panes
from attic_app.desktop.shell.projects import Projects, dropped_paths
from attic_app.desktop.shell.sidebar import MORE_TAGS, Item, Sidebar
from attic_app.desktop.shell.views import DESTINATIONS, OCCASIONAL
from attic_app.desktop.shell.welcome import Welcome
from attic_app.desktop.shell.window_state import WindowState
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Splitter, Stretch, column, holder, stack
from attic_app.desktop.widgets.messages import ToastBar

if TYPE_CHECKING:
    from attic_app.desktop.shell.note_window import NoteWindow

_LOOK_AGAIN_SECONDS = 60


class MainWindow(Frame):
    """Closing only hides it and keeps what was typed; `shut_down` ends its work."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.welcome: Welcome | None = None
        self.note_windows: list[NoteWindow] = []
        self._looked_at = time.monotonic()
        self.toast = ToastBar(self, services.theme)
        self.commands = Actions(self)
        self.context = Context(
            services,
            self.workspace,
            self.checkouts,
            self.navigator,
            self.picker,
            self.commands.by_id,
            self.show_settings,
        )
        self.projects = Projects(self, self.context)
        self.sidebar = Sidebar(services.theme)
        self.notes = NotesPage(self.context, self.commands.menus["Note"])
        self.notice = EmptyState(services.theme)
        self._pages = stack(self.notes, self.notice)
        self.splitter = Splitter(self.sidebar, self._pages, 0.21)
        self.panes = Panes(self, self._pages)
        self._frame = holder(column(self.panes, Stretch(self.splitter), spacing=0))
        self._central = stack(self._frame)
        self._pages.setMinimumWidth(NARROWEST)
        self.setMinimumWidth(NARROWEST)
        self.setCentralWidget(self._central)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.errors = Errors(self, services, self.notes.detail.flush)
        self.state = WindowState(self)
        self.keyboard = Keyboard(self, services, self.notes.detail, partial(when.editing, self))
        self._connect()
        self.import_offers = ImportOffers(self, self.context, lambda: self.notes.detail.is_editing)
        self.import_offers.changed.connect(self.show_counts)

    def start(self) -> None:
        """Show the project that was open last, unless another already is."""
        if not self.workspace.choice:
            self.workspace.choose(self.state.last_project())
        if not self.workspace.choice:
            self._switched()

    def show_view(self, view: View) -> None:
        if view == MORE_TAGS:
            choices.go_to_tag(self)
        elif not self.panes.narrow:
            self.navigator.show_view(view)
        elif not self.panes.in_sidebar:  # where the arrow keys only move
            self.navigator.go(Place(view))  # with no note, so that the list shows

    def focus_search(self) -> None:
        self.panes.leave_sidebar()
        super().focus_search()

    def show_counts(self) -> None:
        due = [
            to for to in OCCASIONAL if to.count(self) or to.name == self.navigator.place.view.name
        ]
        listed = [
            to for top in DESTINATIONS for to in (top, *due) if top.name in (to.name, to.after)
        ]
        views = [
            Item(to.title, View(to.name), to.icon, to.count(self), to.tone)
            for to in (*listed, *(to for to in due if not to.after))
        ]
        view, checkout = self.navigator.place.view, self.checkouts.current
        self.sidebar.view = (View("code") if view.name == "code" else view) if self.page else None
        self.sidebar.branch.show_branch(self.checkouts.branch, bool(checkout and checkout.blocked))
        self.sidebar.show_items(views, self.workspace.figures)
        self.sidebar.list.viewport().update()

    def update_actions(self) -> None:
        self.commands.update()

    def open_note_window(self) -> None:
        from attic_app.desktop.shell.note_window import NoteWindow

        entry = self.targets[0]
        if not (window := next((each for each in self.note_windows if each.isHidden()), None)):
            self.note_windows.append(window := NoteWindow(self))
        window.show_note(self.workspace.projects[entry.project].attic, entry.key)
        window.show()
        window.activateWindow()

    def shut_down(self) -> None:
        for window in self.note_windows:
            window.close()
        self.notes.detail.flush()
        self.state.save()
        self.workspace.close()
        self.services.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.notes.detail.flush()
        self.state.save()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.panes.fit()

    def changeEvent(self, event: QEvent) -> None:
        # Sibling worktrees and network mounts raise no events, so coming back is a time to look.
        returned = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if returned and time.monotonic() - self._looked_at > _LOOK_AGAIN_SECONDS:
            self._looked_at = time.monotonic()
            self.workspace.refresh()
        super().changeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.navigator.back()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.navigator.forward()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Never a move: the source would then delete the folder.
        if dropped_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for path in dropped_paths(event.mimeData()):
            self.projects.open(path)

    def _connect(self) -> None:
        services, actions, sidebar = self.services, self.context.actions, self.sidebar
        services.toasted.connect(self._present)
        self.sidebar_toggled.connect(self.panes.toggle_sidebar)
        self.window_requested.connect(self.open_note_window)
        services.theme.changed.connect(self.update)
        self.workspace.switched.connect(self._switched)
        self.workspace.changed.connect(self._changed)
        self.checkouts.changed.connect(self.show_counts)
        services.code_requested.connect(self.show_code)
        sidebar.branch.clicked.connect(partial(self.navigator.show_view, UNCOMMITTED))
        self.inbox.changed.connect(self.show_counts)
        self.navigator.arrived.connect(self._arrive)
        self.help_requested.connect(lambda: HelpDialog(self).open())
        self.palette_requested.connect(lambda: choices.palette(self, self.commands.choices()))
        sidebar.chosen.connect(self.show_view)
        sidebar.entered.connect(self._pages.setFocus)
        sidebar.project.clicked.connect(self._show_projects)
        sidebar.settings.clicked.connect(actions["settings"].trigger)
        sidebar.help.clicked.connect(actions["help"].trigger)
        qt_application().focusChanged.connect(self.update_actions)
        for signal in (self.navigator.moved, self.notes.state_changed, services.undo_changed):
            signal.connect(self.update_actions)
        services.preferences_changed.connect(self.update_actions)

    def _present(self, toast: Toast) -> None:
        active = (window.toast for window in self.note_windows if window.isActiveWindow())
        next(active, self.toast).present(toast)

    def _show_projects(self) -> None:
        self.commands.draw_icons("File")
        self.projects.show_menu(below=self.sidebar.project)

    def _switched(self) -> None:
        workspace = self.workspace
        self.setWindowTitle(f"{workspace.title} — Attic" if workspace.choice else "Attic")
        self.sidebar.project.show_project(
            workspace.title, "stack" if workspace.choice == EVERY_PROJECT else "attic"
        )
        self.navigator.start(self.state.last_place(workspace.choice))

    def _arrive(self) -> None:
        self.panes.leave_sidebar()
        place, stays = self.navigator.place, self.sidebar.list.hasFocus()
        shown: QWidget = self._frame if self.workspace.choice else self._made_welcome()
        self._central.setCurrentWidget(shown)
        cannot = not self.workspace.choice or self.projects.explain(self.notice)
        self.page = None if cannot else self._page_for(place.view)
        self._pages.setCurrentWidget(self.page or self.notice)
        if self.page:
            self.page.enter(place)
            if not stays and not self.picker.isVisible():
                self.page.take_focus()
        elif not stays:
            (self.notice if shown is self._frame else shown).setFocus()
        self.show_counts()

    def _changed(self) -> None:
        cannot = not self.workspace.choice or self.projects.explain(self.notice)
        if cannot != (self.page is None):
            self._arrive()
        elif self.page:
            self.page.refresh()
        self.show_counts()
        self.update_actions()

    def _page_for(self, view: View) -> Page:
        make = next((to.page for to in DESTINATIONS + OCCASIONAL if to.name == view.name), None)
        if make and view.name not in self.pages:
            self.pages[view.name] = make(self)
            self.pages[view.name].state_changed.connect(self.update_actions)
            self._pages.addWidget(self.pages[view.name])
        return self.pages.get(view.name, self.notes)

    def _made_welcome(self) -> Welcome:
        if not self.welcome:
            self.welcome = Welcome(self.services.theme, self.context.actions)
            self._central.addWidget(self.welcome)
        return self.welcome
