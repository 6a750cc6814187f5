"""When a command applies."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attic_app.desktop.shell.window import MainWindow

Test = Callable[["MainWindow"], object]


def has_project(window: MainWindow) -> bool:
    return window.page is not None


def one_project(window: MainWindow) -> bool:
    return window.workspace.choice in window.workspace.known


def listing(window: MainWindow) -> bool:
    return window.page is window.notes


def some(window: MainWindow) -> bool:
    return bool(window.targets)


def one(window: MainWindow) -> bool:
    return len(window.targets) == 1


def movable(window: MainWindow) -> bool:
    return some(window) and not editing(window)


def verifiable(window: MainWindow) -> bool:
    pane = window.notes.detail.pane
    in_reader = pane is not None and pane.currentWidget() is pane.reader
    return one(window) and not window.targets[0].archived and in_reader


def all_pinned(window: MainWindow) -> bool:
    return some(window) and all(entry.pinned for entry in window.targets)


def all_archived(window: MainWindow) -> bool:
    return some(window) and all(entry.archived for entry in window.targets)


def in_pane(window: MainWindow) -> bool:
    detail = window.notes.detail
    return listing(window) and detail.pane is not None and detail.currentWidget() is detail.pane


def editing(window: MainWindow) -> bool:
    return in_pane(window) and window.notes.detail.is_editing


def reading(window: MainWindow) -> bool:
    return listing(window) and len(window.notes.selection) == 1
