"""When a command applies."""

from __future__ import annotations

from collections.abc import Callable

from attic_app.desktop.shell.frame import Frame

Test = Callable[[Frame], object]


def has_project(window: Frame) -> bool:
    return window.page is not None


def one_project(window: Frame) -> bool:
    return window.workspace.choice in window.workspace.known


def listing(window: Frame) -> bool:
    return window.page is window.notes


def some(window: Frame) -> bool:
    return bool(window.targets)


def one(window: Frame) -> bool:
    return len(window.targets) == 1


def movable(window: Frame) -> bool:
    return some(window) and not editing(window)


def one_movable(window: Frame) -> bool:
    return one(window) and not editing(window)


def of_one_project(window: Frame) -> bool:
    return movable(window) and len({entry.project for entry in window.targets}) == 1


def superseded(window: Frame) -> bool:
    return one(window) and window.targets[0].superseded


def has_text(window: Frame) -> bool:
    return one(window) or (editing(window) and not document(window))


def verifiable(window: Frame) -> bool:
    pane = window.notes.detail.pane
    in_reader = pane is not None and pane.currentWidget() is pane.reader
    return in_reader and (document(window) or (one(window) and not window.targets[0].archived))


def deniable(window: Frame) -> bool:
    return one(window) and verifiable(window)


def document(window: Frame) -> bool:
    return listing(window) and window.notes.document is not None


def one_file(window: Frame) -> bool:
    return one(window) or document(window)


def all_pinned(window: Frame) -> bool:
    return some(window) and all(entry.pinned for entry in window.targets)


def all_archived(window: Frame) -> bool:
    return some(window) and all(entry.archived for entry in window.targets)


def in_pane(window: Frame) -> bool:
    detail = window.notes.detail
    return listing(window) and detail.pane is not None and detail.currentWidget() is detail.pane


def editing(window: Frame) -> bool:
    return in_pane(window) and window.notes.detail.is_editing


def reading(window: Frame) -> bool:
    return listing(window) and len(window.notes.selection) == 1
