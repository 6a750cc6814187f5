"""Reads a store's notes into entries, opening only the files that changed."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from attic.actions.browsing import saved
from attic.catalog.entry import Entry, by_date, summarise
from attic.errors import NotFound, StorageError
from attic.stamps import Stamp, is_settled
from attic.store.derived import catch_up
from attic.store.index_files import listed_hooks, read_decisions
from attic.store.layout import ITEMS, Store
from attic.store.note import slug_of
from attic.store.reading import read_note, scan

_ENTRIES = "catalog"
_STAMPS = "catalog-stamps"


@dataclass(frozen=True, slots=True)
class Survey:
    """How the files differ from what the caller knew."""

    changed: tuple[Entry, ...] = ()
    removed: tuple[str, ...] = ()
    unreadable: tuple[str, ...] | None = None
    """Keys. None, here and for `decisions`, if that was not looked at."""
    decisions: tuple[str, ...] | None = None
    exists: bool = True


def saved_entries(store: Store) -> list[Entry] | None:
    """What the last `survey` found, without a look at the store."""
    rows = saved.load(store, _ENTRIES)
    new = tuple.__new__  # the first rows wait for this, and Entry's own constructor is slower
    return None if rows is None else [new(Entry, row) for row in rows]


def survey(store: Store, known: Mapping[str, str]) -> Survey:
    """Look at the whole store. `known` holds the `fingerprint` of each key the caller has."""
    catch_up(store)
    started = time.time_ns()
    stamps, hooks = scan(store), listed_hooks(store)
    cached = {entry.key: entry for entry in saved_entries(store) or ()}
    proofs: dict[str, str] = saved.load(store, _STAMPS) or {}
    entries, unreadable, new_proofs = {}, [], {}
    for key, stamp in stamps.items():
        hook = hooks.get(slug_of(key), "") if key.startswith(ITEMS) else ""
        entry = cached.get(key)
        if not entry or proofs.get(key) != _proof(stamp, hook, entry):
            try:
                entry = summarise(store, read_note(store, key, hooks), stamp[1])
            except NotFound:
                continue
            except StorageError:
                unreadable.append(key)
                continue
        entries[key] = entry
        if is_settled(stamp, started):
            new_proofs[key] = _proof(stamp, hook, entry)
    if entries != cached:
        # In the order of the list, which then has next to nothing to sort.
        newest_first = sorted(entries.values(), key=by_date, reverse=True)
        saved.save(store, _ENTRIES, [tuple(entry) for entry in newest_first])
    if new_proofs != proofs:
        saved.save(store, _STAMPS, new_proofs)
    changed = (entry for key, entry in entries.items() if known.get(key) != fingerprint(entry))
    removed = known.keys() - entries.keys()
    decisions = _decisions(store)
    return Survey(tuple(changed), tuple(removed), tuple(unreadable), decisions, store.exists())


def survey_keys(store: Store, keys: Iterable[str]) -> Survey:
    """Look at a few notes. One that cannot be read is left for the next whole survey."""
    store.check()
    changed, removed = [], []
    for key in keys:
        try:
            modified = os.lstat(store.root / key).st_mtime_ns
            changed.append(summarise(store, read_note(store, key), modified))
        except (FileNotFoundError, NotFound):
            removed.append(key)
        except (OSError, StorageError):
            continue
    return Survey(tuple(changed), tuple(removed))


def fingerprints(entries: Iterable[Entry]) -> dict[str, str]:
    return {entry.key: fingerprint(entry) for entry in entries}


def fingerprint(entry: Entry) -> str:
    """The hook can change in the index while the note's file stays as it is."""
    return f"{entry.version} {_checksum(entry.hook)}"


def _proof(stamp: Stamp, listed_hook: str, entry: Entry) -> str:
    """Stays the same for as long as this entry is what reading the note would give."""
    return f"{hash(stamp)} {_checksum(listed_hook)} {fingerprint(entry)}"


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _decisions(store: Store) -> tuple[str, ...]:
    try:
        return tuple(read_decisions(store))
    except StorageError:
        return ()
