"""Opening, switching and removing projects, and what shows while there is none to show."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from attic import Attic
from attic.actions.browsing.api import FOLDER
from attic.errors import AtticError
from attic_app.desktop.model.workspace import EVERY_PROJECT, name_of
from attic_app.desktop.pages.page import Context, ask_folder
from attic_app.desktop.runtime.theme.icons import application_icon
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import button, frame, label
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import column, row

_POINTS = (
    (
        "note",
        "accent",
        "Plain markdown, beside the code",
        "Notes live in .attic and travel with git.",
    ),
    (
        "warning",
        "warning",
        "Know when a note goes stale",
        "See the diff of the code that it cites.",
    ),
    ("search", "good", "Find it as you type", "By a symbol, a path or a whole question."),
)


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


class Welcome(QWidget):
    def __init__(self, theme: Theme, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        mark = QLabel()
        mark.setPixmap(application_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        title = label("Welcome to Attic", "title")
        promise = label(
            "Notes about a codebase that tell you when the code has moved on.", "muted", wrap=True
        )
        hint = label("You can also drop a project's folder on this window.", "small")
        for centred in (mark, title, promise, hint):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        points = column(margins=20, spacing=16)
        for icon, tone, point, detail in _POINTS:
            words = column(label(point, "strong"), label(detail, "muted"), spacing=2)
            points.addLayout(row(Glyph(theme, icon, tone, 20), words, spacing=16))
        self.open = button("Open a project", actions["open"].trigger, "primary")
        self.demo = button("Try the demo", actions["demo"].trigger)
        theme.set_icon(self.open, "folder", "on_accent")
        theme.set_icon(self.demo, "play")
        offered = row(None, self.open, self.demo, None)
        card = frame("card", points)
        middle = column(None, mark, 8, title, promise, 16, card, 16, offered, 4, hint, None, 24)
        self.setLayout(row(None, middle, None, margins=16))
        promise.setMinimumWidth(promise.fontMetrics().horizontalAdvance(promise.text()) + 8)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
