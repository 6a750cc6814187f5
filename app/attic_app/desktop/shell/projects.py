"""Opening, switching and removing projects, and saying why one cannot be shown."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from attic import Attic
from attic.actions.browsing.api import FOLDER
from attic.errors import AtticError
from attic_app.desktop.model.workspace import EVERY_PROJECT, name_of
from attic_app.desktop.pages.page import Context, ask_folder
from attic_app.desktop.widgets.empty_state import EmptyState


class Projects(QObject):
    def __init__(self, window: QWidget, context: Context) -> None:
        super().__init__(window)
        self._window, self._services, self._workspace = window, context.services, context.workspace
        self._actions = context.actions
        self._building_demo = False

    def open(self, folder: Path) -> None:
        """Any folder or file inside the project will do."""
        inside = folder.parent if os.path.isfile(folder) else folder
        try:
            self._workspace.add(inside)
        except AtticError as error:
            self._services.report(error)
        else:
            find = Attic(self._workspace.choice, self._services.settings).browsing.left_behind
            self._services.background.read(find, self._unlist, lambda _: None)

    def _unlist(self, folders: list[str]) -> None:
        for folder in set(folders) & set(self._workspace.known):
            self._workspace.remove(folder)

    def ask(self, instead_of: str = "") -> None:
        """With `instead_of`, the chosen folder takes that one's place in the list."""

        def chosen(folder: Path) -> None:
            self.open(folder)
            if instead_of and self._workspace.choice != instead_of:
                self._workspace.remove(instead_of)

        ask_folder(self._window, "Open a project", str(Path.home()), chosen)

    def remove(self, folder: str = "") -> None:
        folder = folder or self._workspace.choice
        self._workspace.remove(folder)
        undo = ("Undo", partial(self.open, Path(folder))) if os.path.isdir(folder) else None
        said = f"Removed {name_of(folder)} from the list. No file was touched."
        self._services.toast(said, action=undo)

    def try_demo(self) -> None:
        def done(outcome: Path | Exception) -> None:
            self._building_demo = False
            self.open(outcome) if isinstance(outcome, Path) else self._services.report(outcome)

        if not self._building_demo:
            self._building_demo = True
            self._services.background.write(self._services.user.demo, done, done)

    def show_menu(self, below: QWidget) -> None:
        workspace, actions = self._workspace, self._actions
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = [name_of(folder) for folder in workspace.known]
        offered = {
            folder: name
            + (f" in {name_of(os.path.dirname(folder))}" if names.count(name) > 1 else "")
            + ("" if os.path.isdir(folder) else " (missing)")
            for folder, name in zip(workspace.known, names, strict=True)
        }
        if len(offered) > 1:
            offered[EVERY_PROJECT] = "All projects"
        for choice, name in offered.items():
            action = menu.addAction(name.replace("&", "&&"), partial(workspace.choose, choice))
            if choice == workspace.choice:
                self._services.theme.set_icon(action, "check", "accent")
        menu.addSeparator()
        menu.addActions([actions["open"], actions["remove"]])
        menu.popup(below.mapToGlobal(QPoint(0, below.height() + 4)))

    def explain(self, notice: EmptyState) -> bool:
        """If no project in view can be shown, says why in `notice` and returns True."""
        workspace = self._workspace
        problems = [project.snapshot.problem for project in workspace.projects.values()]
        if not problems and workspace.choice == EVERY_PROJECT:
            detail = "None of the folders in the list can be reached."
            notice.set("folder", "No project is here", detail, ("Open a project", self.ask))
        elif not problems:
            detail = (
                f"{workspace.choice} is no longer there. If it is on a drive that is not "
                "connected, it will come back by itself. The project menu removes it from the list."
            )
            find = ("Find it…", partial(self.ask, workspace.choice))
            notice.set("folder", f"{workspace.title} has vanished", detail, find, "warning")
        elif all(problems):
            again = ("Try again", workspace.refresh)
            notice.set("alert", "These notes cannot be read", problems[0], again, "danger")
        return all(problems)


def dropped_paths(data: QMimeData) -> list[Path]:
    """Folders, and files inside a store. Any other file was probably not meant as a project."""
    paths = (Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
    return [path for path in paths if os.path.isdir(path) or FOLDER in path.parts]
