"""Opens cited code in the user's editor. The command is the user's own, never a project's."""

from __future__ import annotations

from pathlib import Path

from attic.errors import InvalidInput, NotFound
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.store.layout import Store
from attic.user import programs


def open_in_editor(store: Store, command: str, path: str, line: int = 1) -> None:
    """`command` is `Preferences.editor`; empty finds an editor."""
    programs.open_in_editor(command, _file(store, path), max(line, 1))


def _file(store: Store, path: str) -> Path:
    with Workspace(store) as workspace:
        try:
            if not workspace.tree.kind(path):
                raise NotFound(f"{path} no longer exists. Repair the citation with `attic cite`.")
        except CannotRead as error:
            raise InvalidInput(f"{path} cannot be opened: {error}.") from None
        return store.code_root / workspace.tree.resolved(path)
