"""Keeps the text index of one store in step with its catalog."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from attic.catalog.catalog import Catalog
from attic.catalog.entry import Entry
from attic.catalog.view import START, Changes, View
from attic.errors import StoreBusy
from attic.progress import Progress
from attic.search import snapshot as snapshots
from attic.search.segment import DamagedIndex
from attic.search.snapshot import LOCK, MANIFEST, Layer, Snapshot, new_layer
from attic.stamps import Stamp, file_stamp
from attic.store.layout import Store
from attic.store.note import slug_of
from attic.user.private import make_private_folder

_T = TypeVar("_T")

_SECONDS_PER_NOTE = 0.002
_SHORT_WAIT = 0.05
_TIERS = (4, 16, 64, 256, 1024, 4096)
_TIERS_AFTER_A_SAVE = _TIERS[:2]
_LAYERS_PER_TIER = 3


class TextIndex:
    """Any thread may read it and ask its catalog. One at a time may update it."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.store = store
        self.snapshot = Snapshot()
        self.warnings: tuple[str, ...] = ()
        self.limited_to: Collection[str] | None = None
        """The keys to index, if not all."""
        self._folder = folder
        self._manifest_stamp: Stamp | None = None
        self._catalog, self._asking = Catalog(store), threading.Lock()
        self._entries: dict[str, Entry] = {}

    def ask(
        self,
        question: Callable[[View], _T],
        only: Collection[str] | None,
        *,
        verdicts: bool = True,
        patience: float = _SHORT_WAIT,
    ) -> _T:
        """Waits only briefly: judging a few hits in a copy beats waiting for a full review."""
        with self._asking:
            return self._catalog.ask(question, patience=patience, only=only, verdicts=verdicts)

    def entries(self, keys: Collection[str]) -> list[Entry]:
        """Without verdicts. Each is fetched when first wanted, since a command shows only a few."""
        known = self._entries
        for is_synced in (False, True):
            if missing := [key for key in keys if key not in known]:
                self._fetch(known, missing, only=missing if is_synced else ())
        return [known.get(key) or self._removed(key) for key in keys]

    def _fetch(self, known: dict[str, Entry], keys: list[str], only: Collection[str]) -> None:
        for entry in self.ask(lambda view: view.entries(keys), only, verdicts=False):
            known.setdefault(entry.key, entry)

    def _removed(self, key: str) -> Entry:
        """Stands in until the next update."""
        slug = slug_of(key)
        return Entry(str(self.store.project), key, slug, slug, slug)

    def reopen(self) -> bool:
        """Take up what another process has saved. Returns whether there was anything."""
        stamp = file_stamp(self._folder / MANIFEST)
        if stamp == self._manifest_stamp:
            return False
        self._manifest_stamp = stamp
        if (loaded := snapshots.load(self._folder, self.snapshot)) is None:
            return False
        self._take(loaded)
        return True

    def discard(self) -> None:
        """Forget everything, and what the cache now holds, so that the next update builds anew."""
        self._manifest_stamp = file_stamp(self._folder / MANIFEST)
        self.snapshot, self.warnings = Snapshot(), ()

    def update(
        self,
        saved: Collection[str] | None = None,
        *,
        most: int | None = None,
        progress: Progress | None = None,
    ) -> bool:
        """Does nothing, and returns False, if over `most` notes need reading.

        With the keys of notes just `saved`, the catalog looks at no other file.
        """
        try:
            return self._update(saved, most, progress)
        except DamagedIndex:
            self.discard()
            return self._update(None, most, progress)

    def _update(
        self, saved: Collection[str] | None, most: int | None, progress: Progress | None
    ) -> bool:
        self.reopen()
        update = self._plan(saved)
        if most is not None and len(update.wanted) > most:
            return False
        if update.is_needed:
            # Waiting for another writer is worth as long as doing its work again would take.
            with self._lock(len(update.wanted) * _SECONDS_PER_NOTE) as locked:
                if self.reopen():
                    update = self._plan(saved)
                self._take(update.run(self._folder if locked else None, progress))
                if locked and self.snapshot.is_saved:
                    with suppress(OSError):
                        snapshots.save(self._folder, self.snapshot)
                        self._manifest_stamp = file_stamp(self._folder / MANIFEST)
        self._entries.update(update.entries)
        return True

    def _take(self, new: Snapshot) -> None:
        """Forgets the entries of the notes that it has indexed anew."""
        same = {layer.segment for layer in self.snapshot.layers}
        layers = new.layers if self._entries else ()  # a command has none yet
        fresh = {key for one in layers if one.segment not in same for key in one.segment.keys}
        self.snapshot, self._entries = new, self._entries.copy()
        for key in fresh:
            self._entries.pop(key, None)

    def _plan(self, saved: Collection[str] | None) -> _Update:
        files = (layer.saved for layer in self.snapshot.layers if layer.saved)
        # A damaged index is built anew, while the old one goes on serving from its open files.
        is_intact = all(snapshots.is_intact(self._folder, file) for file in files)
        old, limit = self.snapshot if is_intact else Snapshot(), self.limited_to

        def plan(view: View) -> _Update:
            if limit is None:
                changes = view.changes(old.cursor)
            else:
                entries = tuple(view.entries(limit))
                changes = Changes(entries, frozenset(entry.key for entry in entries), START)
            if saved is None:
                self.warnings = tuple(each.message for each in view.unreadable)
            return _Update(view, old, changes, after_a_save=saved is not None)

        update = self.ask(plan, limit if saved is None else saved, verdicts=False, patience=1.0)
        # A new catalog has yet to see the other notes.
        return self._plan(None) if saved is not None and update.is_new_catalog else update

    @contextmanager
    def _lock(self, seconds: float) -> Iterator[bool]:
        """Whether we may write. If not, the update stays in memory: slower next time, but right."""
        from attic.store.locking import os_lock

        with ExitStack() as stack:
            try:
                make_private_folder(self._folder)
                stack.enter_context(os_lock(self._folder / LOCK, seconds))
                locked = True
            except (OSError, StoreBusy):
                locked = False
            yield locked


class _Update:
    """Planned within the catalog's transaction, and run outside it."""

    def __init__(self, view: View, old: Snapshot, changes: Changes, *, after_a_save: bool) -> None:
        self._old, self._cursor = old, changes.cursor
        self.entries = {entry.key: entry for entry in changes.entries}
        self.wanted = {
            entry.key: origin
            for entry in changes.entries
            if (origin := (entry.version, entry.hook)) != old.origin(entry.key)
        }
        """The notes to read, each with the version and summary that the catalog has for it."""
        self._gone = set() if changes.keys is None else old.keys - changes.keys
        if self.wanted or self._gone:
            for key in self._to_merge(after_a_save) - self._gone - self.wanted.keys():
                self.wanted[key] = old.origin(key) or ("", "")
        self._notes = view.notes(sorted(self.wanted))
        self.is_needed = bool(self.wanted or self._gone or changes.cursor != old.cursor)
        self.is_new_catalog = changes.cursor[0] != old.cursor[0]

    def run(self, folder: Path | None, progress: Progress | None) -> Snapshot:
        """New segments are saved in the folder, or with None held in memory."""
        added, unmatched = self._build(folder, progress) if self.wanted else ([], 0)
        # If a note has moved on meanwhile, the next update compares them all.
        cursor = START if unmatched else self._cursor
        return Snapshot((*self._without(self._gone | self.wanted.keys()), *added), cursor)

    def _build(self, folder: Path | None, progress: Progress | None) -> tuple[list[Layer], int]:
        from attic.search.building import SegmentBuilder

        added, builder, unmatched = [], SegmentBuilder(), len(self.wanted)
        for done, note in enumerate(self._notes):
            if progress and done % 100 == 0:
                progress(done, len(self.wanted))
            version, summary = self.wanted[note.key]
            unmatched -= note.version == version
            builder.add(note, summary)
            if builder.is_full:
                added.append(new_layer(builder.finish(), folder))
                builder = SegmentBuilder()
        if len(builder):
            added.append(new_layer(builder.finish(), folder))
        if progress:
            progress(len(self.wanted), len(self.wanted))
        return added, unmatched

    def _to_merge(self, after_a_save: bool) -> set[str]:
        """Segments of like size are merged once there are several, so that a query opens few."""
        layers = list(zip(self._old.layers, self._old.numbers, strict=True))
        growing = [(layer.live, keys) for layer, keys in layers if not layer.segment.is_full]
        merged, smallest = [], 0
        for largest in _TIERS_AFTER_A_SAVE if after_a_save else _TIERS:
            tier = [keys for live, keys in growing if smallest <= live < largest]
            if len(tier) > _LAYERS_PER_TIER:
                merged += tier
            smallest = largest
        if not after_a_save:
            merged += [keys for layer, keys in layers if len(layer.dead) > layer.live]
        return {key for keys in merged for key in keys}

    def _without(self, keys: set[str]) -> Iterator[Layer]:
        for layer, numbers in zip(self._old.layers, self._old.numbers, strict=True):
            dead = layer.dead.union(numbers[key] for key in keys if key in numbers)
            if len(dead) < len(layer.segment.keys):
                yield layer._replace(dead=dead)
