"""Keeps the index of one store in step with its files, whoever wrote them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from attic.errors import StoreBusy
from attic.search import snapshot as snapshots
from attic.search.segment import DamagedIndex
from attic.search.snapshot import LOCK, MANIFEST, Snapshot
from attic.search.updating import Progress, Stamps, Update
from attic.stamps import Stamp, file_stamp
from attic.store.layout import Store
from attic.store.reading import stamps_of
from attic.user.private import make_private_folder

_SECONDS_A_NOTE = 0.002


class TextIndex:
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
        try:
            return self._update(stamps, most, progress)
        except DamagedIndex:
            self.discard()
            return self._update(stamps, most, progress)

    def _update(self, stamps: Stamps, most: int | None, progress: Progress | None) -> bool:
        self.reopen()
        update = self._planned(stamps)
        if most is not None and len(update.wanted) > most:
            return False
        if update.is_needed:
            # Waiting for another writer is worth as long as doing its work again would take.
            with self._lock(len(update.wanted) * _SECONDS_A_NOTE) as locked:
                if self.reopen():
                    update = self._planned(stamps)
                self._apply(update, locked, progress)
        self.unreadable = update.unreadable
        return True

    def update_notes(self, keys: Iterable[str]) -> None:
        """Follow these notes alone, without a scan."""
        only = set(keys)
        with self._lock(0) as locked:
            if self.reopen():
                only |= self._unsaved
            stamps = stamps_of(self.store, only)
            self._apply(Update(self.store, self.snapshot, stamps, only=only), locked, None)

    def _apply(self, update: Update, locked: bool, progress: Progress | None) -> None:
        self.snapshot = update.run(self._folder if locked else None, progress)
        if update.changed(self.snapshot):
            self._unsaved |= update.wanted | update.gone
            if locked and self.snapshot.is_saved:
                with suppress(OSError):
                    snapshots.save(self._folder, self.snapshot)
                    self._manifest_stamp = file_stamp(self._folder / MANIFEST)
                    self._unsaved = set()

    def _planned(self, stamps: Stamps) -> Update:
        saved = (layer.saved for layer in self.snapshot.layers if layer.saved)
        if not all(snapshots.is_intact(self._folder, file) for file in saved):
            # Planned as a new build, while the old one goes on serving from its open files.
            return Update(self.store, Snapshot(), stamps)
        return Update(self.store, self.snapshot, stamps)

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
