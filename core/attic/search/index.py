"""Keeps the index of one store in step with its files, whoever wrote them."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from attic.errors import NotFound, StorageError, StoreBusy
from attic.search import snapshot as snapshots
from attic.search.snapshot import LOCK, MANIFEST, Layer, Snapshot, file_stamp
from attic.store.index_files import listed_hooks
from attic.store.layout import INDEX, ITEMS, Store
from attic.store.note import Note, slug_of
from attic.store.reading import Stamp, is_settled, read_note

Progress = Callable[[int, int], None]
Stamps = Mapping[str, Stamp]

_FEW_NOTES = 32
_MOST_SMALL_LAYERS = 8
_SMALL_LAYER = 2_000
_SECONDS_A_NOTE = 0.002


class Index:
    """`snapshot` may be read from any thread; the methods are for one thread at a time."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.store = store
        self.snapshot = Snapshot()
        self.unreadable: dict[str, str] = {}
        self._folder = folder
        self._manifest_stamp: Stamp | None = None
        self._unsaved: set[str] = set()

    def reopen(self) -> bool:
        """Take up what another process has saved. Returns whether there was anything."""
        stamp = file_stamp(self._folder / MANIFEST)
        if stamp == self._manifest_stamp:
            return False
        self._manifest_stamp = stamp
        loaded = snapshots.load(self._folder, self.snapshot)
        self.snapshot = loaded or self.snapshot
        return loaded is not None

    def discard(self) -> None:
        """Forget everything, and what the cache now holds, so that the next update builds anew."""
        self._manifest_stamp = file_stamp(self._folder / MANIFEST)
        self.snapshot = Snapshot()

    def update(
        self, stamps: Stamps, *, most: int | None = None, progress: Progress | None = None
    ) -> bool:
        """Follow a scan. Does nothing, and returns False, if over `most` notes need reading."""
        self.reopen()
        update = _Update(self, stamps)
        if most is not None and len(update.wanted) > most:
            return False
        if update.is_needed:
            # Waiting for another writer is worth as long as doing its work again would take.
            with self._lock(len(update.wanted) * _SECONDS_A_NOTE) as locked:
                if self.reopen():
                    update = _Update(self, stamps)
                self._apply(update, locked, progress)
        self.unreadable = update.unreadable
        return True

    def update_notes(self, keys: Iterable[str]) -> None:
        """Follow these notes alone, without a scan."""
        only = set(keys)
        with self._lock(0) as locked:
            if self.reopen():
                only |= self._unsaved
            stamps = {key: stamp for key in only if (stamp := file_stamp(self.store.root / key))}
            self._apply(_Update(self, stamps, only), locked, None)

    def _apply(self, update: _Update, locked: bool, progress: Progress | None) -> None:
        self.snapshot = update.run(self._folder if locked else None, progress)
        if update.changed(self.snapshot):
            self._unsaved |= update.wanted | update.gone
            if locked and self.snapshot.is_saved:
                with suppress(OSError):
                    snapshots.save(self._folder, self.snapshot)
                    self._manifest_stamp = file_stamp(self._folder / MANIFEST)
                    self._unsaved = set()

    def is_intact(self, layer: Layer) -> bool:
        return not layer.saved or snapshots.is_intact(self._folder, layer.saved)

    @contextmanager
    def _lock(self, seconds: float) -> Iterator[bool]:
        """Whether we may write. If not, the update stays in memory: slower next time, but right."""
        from attic.store.locking import os_lock

        with ExitStack() as stack:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(os_lock(self._folder / LOCK, seconds))
                locked = True
            except (OSError, StoreBusy):
                locked = False
            yield locked


class _Update:
    def __init__(self, index: Index, stamps: Stamps, only: Collection[str] | None = None) -> None:
        self.old = old = index.snapshot
        self.unreadable: dict[str, str] = {}
        self._store, self._stamps = index.store, stamps
        self._hooks: Mapping[str, str] | None = None
        self._hooks_stamp = old.hooks_stamp
        self.gone: set[str] = set()
        self._rewritten: set[str] = set()
        self.wanted: set[str] = set()
        """The notes to read."""
        if only is not None:
            self.wanted, self.gone = set(stamps), set(only) - stamps.keys()
        else:
            if stamps != old.stamps or len(stamps) != sum(layer.live for layer in old.layers):
                self.wanted = {key for key, stamp in stamps.items() if old.stamps.get(key) != stamp}
                self.gone = {key for keys in old.numbers for key in keys if key not in stamps}
            self._follow_hooks()
            for place, layer in enumerate(old.layers):
                if not index.is_intact(layer):
                    self._rewrite(place)
        if self.wanted or self.gone:
            self._tidy(thoroughly=only is None)
        self.is_needed = bool(self.wanted or self.gone or self._hooks_stamp != old.hooks_stamp)

    def _follow_hooks(self) -> None:
        stamp = file_stamp(self._store.root / INDEX) or (0, 0, 0, 0)
        if stamp == self.old.hooks_stamp:
            return
        self._hooks_stamp = stamp if is_settled(stamp) else None
        hooks = self._hooks = listed_hooks(self._store)
        for layer, numbers in zip(self.old.layers, self.old.numbers, strict=True):
            origins = layer.segment.origins
            self.wanted.update(
                key
                for key, number in numbers.items()
                if key.startswith(ITEMS)
                and origins[number][1] != hooks.get(slug_of(key), "")
                and key in self._stamps
            )

    def _tidy(self, *, thoroughly: bool) -> None:
        """Small and mostly dead segments join the new one, so a query opens few."""
        layers = self.old.layers
        small = [place for place, layer in enumerate(layers) if layer.live < _SMALL_LAYER]
        crowded = thoroughly and len(small) > _MOST_SMALL_LAYERS
        room = _FEW_NOTES
        for place, layer in reversed(list(enumerate(layers))):
            wasteful = thoroughly and len(layer.dead) > layer.live
            if layer.live <= room or wasteful or (crowded and place in small):
                room -= layer.live
                self._rewrite(place)

    def _rewrite(self, place: int) -> None:
        keys = self.old.numbers[place].keys() - self.gone
        self._rewritten |= keys
        self.wanted |= keys

    def run(self, folder: Path | None, progress: Progress | None) -> Snapshot:
        from attic.search.building import SegmentBuilder

        stamps = dict(self.old.stamps)
        replaced, added, builder = set(self.gone), [], SegmentBuilder()
        for key in self.gone:
            stamps.pop(key, None)
        if self._hooks is None and len(self.wanted) > 2:
            self._hooks = listed_hooks(self._store)
        for done, key in enumerate(sorted(self.wanted)):
            if progress and done % 100 == 0:
                progress(done, len(self.wanted))
            stamps.pop(key, None)
            stamp = self._stamps.get(key) or file_stamp(self._store.root / key)
            read_at = time.time_ns()
            if not (note := self._read(key)):
                replaced.add(key)
                continue
            if stamp and is_settled(stamp, read_at):
                stamps[key] = stamp
            if key in self._rewritten or self.old.origin(key) != (note.version, note.listed_hook):
                replaced.add(key)
                builder.add(note)
                if builder.is_full:
                    added.append(snapshots.new_layer(builder.finish(), folder))
                    builder = SegmentBuilder()
        if len(builder):
            added.append(snapshots.new_layer(builder.finish(), folder))
        if progress:
            progress(len(self.wanted), len(self.wanted))
        return Snapshot((*self._without(replaced), *added), stamps, self._hooks_stamp)

    def changed(self, new: Snapshot) -> bool:
        old = self.old
        return (new.layers, new.hooks_stamp, new.stamps) != (
            old.layers,
            old.hooks_stamp,
            old.stamps,
        )

    def _read(self, key: str) -> Note | None:
        try:
            return read_note(self._store, key, self._hooks)
        except NotFound:
            return None
        except StorageError as error:
            self.unreadable[key] = str(error)
            return None

    def _without(self, keys: set[str]) -> Iterator[Layer]:
        for layer, numbers in zip(self.old.layers, self.old.numbers, strict=True):
            dead = layer.dead.union(numbers[key] for key in keys if key in numbers)
            if len(dead) < len(layer.segment.keys):
                yield layer._replace(dead=dead)
