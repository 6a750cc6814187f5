"""Applies one finding's fix, as one ordinary write that `undo` takes back."""

from __future__ import annotations

from collections.abc import Callable

from attic.actions.archive import archive
from attic.actions.capture.inbox import merge_note
from attic.actions.capture.places import INBOX
from attic.actions.cite import cite
from attic.actions.edit import retag, set_pinned
from attic.actions.verify import verify_many
from attic.errors import NotFound, StaleEdit
from attic.insights.report import Fix
from attic.insights.splitting import split
from attic.store.layout import Store
from attic.store.reading import read_note
from attic.store.transaction import Change


def _merge(store: Store, fix: Fix, keys: list[str]) -> list[Change]:
    assert fix.kept
    return merge_note(store, keys[0], store.project, fix.kept.key)[0][1]


def _narrow(store: Store, fix: Fix, keys: list[str]) -> list[Change]:
    return [cite(store, keys[0], add=fix.add, remove=fix.remove, base=store.code_root)]


_WRITES: dict[str, Callable[[Store, Fix, list[str]], list[Change]]] = {
    "archive": lambda store, _, keys: archive(store, keys),
    "flag": lambda store, _, keys: verify_many(store, dict.fromkeys(keys), stale=True),
    "unpin": lambda store, _, keys: set_pinned(store, keys, False),
    "merge": _merge,
    "split": lambda store, _, keys: split(store, keys[0]),
    "narrow": _narrow,
    "file": lambda store, _, keys: retag(store, keys, remove=[INBOX]),
}


def apply_fix(store: Store, fix: Fix) -> list[Change]:
    """Raises StaleEdit, and writes nothing, if a note is no longer as the finding saw it."""
    for each in fix.subjects:
        try:
            version = read_note(store, each.key, {}).version
        except NotFound:
            version = None
        if version != each.version:
            raise StaleEdit(
                f"{each.slug} has changed since this finding was made, so nothing was done. "
                "Look at the findings again."
            )
    return _WRITES[fix.action](store, fix, [each.key for each in fix.notes])
