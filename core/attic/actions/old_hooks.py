"""Tells, from earlier versions, a hook that an earlier release made from a body now gone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from attic.freshness.code.workspace import Workspace
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.outdated_hooks import earlier_in_history, made_from_earlier_text
from attic.store.reading import parse_note


def with_old_hooks(store: Store, notes: Sequence[Note], *, every_commit: bool = False) -> set[str]:
    """Their keys. Git is asked for HEAD's version of each, or for all."""
    doubted = [note for note in notes if note.may_have_old_hook and not note.conflicted]
    versions = chain(earlier_in_history(store, doubted), _in_git(store, doubted, every_commit))
    return made_from_earlier_text(doubted, versions)


def _in_git(store: Store, notes: Sequence[Note], every_commit: bool) -> Iterator[Note]:
    with Workspace(store) as workspace, workspace.past.asking():
        past, keys = workspace.past, {f"{workspace.notes}/{note.key}": note.key for note in notes}
        names = [(f"HEAD:{path}", path) for path in keys]
        if every_commit and past.head:
            for _, changes in past.history.log("HEAD", paths=[workspace.notes]):
                names += [(each.new, each.path) for each in changes if each.path in keys]
        for name, path in names:
            if (source := past.blob(name, path)) and source.data:
                with suppress(ValueError):
                    yield parse_note(keys[path], source.data)
