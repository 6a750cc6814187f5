"""Works out which notes an index must read again, and reads them."""

from __future__ import annotations

import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from attic.errors import NotFound, StorageError
from attic.files import INDEX_LIMIT, read_bytes
from attic.search.snapshot import UNSEEN, Layer, Listing, Snapshot, new_layer
from attic.stamps import Stamp, file_stamp, is_settled
from attic.store.index_files import listed_hooks, parse_index
from attic.store.layout import INDEX, ITEMS, Store
from attic.store.note import Note, slug_of
from attic.store.reading import read_note
from attic.text.plain import unix_lines

Progress = Callable[[int, int], None]
Stamps = Mapping[str, Stamp]

_FEW_NOTES = 6
_TIERS = (4, 16, 64, 256, 1024, 4096)
_TIERS_AFTER_A_SAVE = _TIERS[:2]
_LAYERS_A_TIER = 3


class Update:
    def __init__(
        self, store: Store, old: Snapshot, stamps: Stamps, *, only: Collection[str] | None = None
    ) -> None:
        """`stamps` cover every note of the store, or else those of `only` that exist."""
        self._store, self._old, self._stamps = store, old, stamps
        self._listing, self._is_partial = old.listing, only is not None
        self._hooks: Mapping[str, str] | None = None
        self._added: Mapping[str, str] = {}
        self._changed: set[str] = set()
        self._moving: set[str] = set()
        self.gone: set[str] = set()
        self.unreadable: dict[str, str] = {}
        if only is not None:
            self._changed, self.gone = set(stamps), set(only) - stamps.keys()
        else:
            self._compare_stamps()
            self._compare_hooks()
        if self._changed or self.gone:
            self._tidy()
        self.wanted = self._changed | self._moving
        """The notes to read."""
        self.is_needed = bool(self.wanted or self.gone or self._listing != old.listing)

    def run(self, folder: Path | None, progress: Progress | None) -> Snapshot:
        """New segments are saved in the folder, or with None held in memory."""
        from attic.search.building import SegmentBuilder

        stamps = dict(self._old.stamps)
        for key in self.gone | self.wanted:
            stamps.pop(key, None)
        replaced, added, builder = self.gone | self.wanted, [], SegmentBuilder()
        for note, stamp in self._read_all(progress):
            key, origin = note.key, self._old.origin(note.key)
            if stamp:
                stamps[key] = hash(stamp)
            if key not in self._moving and origin == (note.version, note.listed_hook):
                replaced.remove(key)
                continue
            if self._is_partial and note.listed_hook != (origin[1] if origin else ""):
                self._listing = UNSEEN  # this hook is from a later INDEX.md than the others
            builder.add(note)
            if builder.is_full:
                added.append(new_layer(builder.finish(), folder))
                builder = SegmentBuilder()
        if len(builder):
            added.append(new_layer(builder.finish(), folder))
        if progress:
            progress(len(self.wanted), len(self.wanted))
        return Snapshot((*self._without(replaced), *added), stamps, self._listing)

    def changed(self, new: Snapshot) -> bool:
        old = self._old
        return (new.layers, new.listing, new.stamps) != (old.layers, old.listing, old.stamps)

    def _compare_stamps(self) -> None:
        old, known = self._old, self._old.stamps.get
        self._changed = {key for key, stamp in self._stamps.items() if known(key) != hash(stamp)}
        if self._changed or len(self._stamps) != sum(layer.live for layer in old.layers):
            self.gone = {key for keys in old.numbers for key in keys if key not in self._stamps}

    def _compare_hooks(self) -> None:
        path, old = self._store.root / INDEX, self._old.listing
        stamp = file_stamp(path) or (0, 0, 0, 0)
        if stamp == old.stamp:
            return
        settled = stamp if is_settled(stamp) else None
        try:
            data = read_bytes(path, INDEX_LIMIT) or b""
        except StorageError:
            data = b""
        self._listing = Listing(settled, len(data), zlib.crc32(data))
        if (added := _lines_added(data, old)) is not None:
            self._added = {entry.slug: entry.hook for entry in parse_index(added)}
            if all(map(str.isascii, self._added)):  # else a slug may not spell its file's name
                self._changed |= self._stamps.keys() & {f"{ITEMS}/{s}.md" for s in self._added}
                return
        hooks = self._hooks = listed_hooks(self._store)
        for layer, numbers in zip(self._old.layers, self._old.numbers, strict=True):
            known = layer.segment.origins.listed_hooks
            self._changed.update(
                key
                for key, number in numbers.items()
                if known[number] != hooks.get(slug_of(key), "")
                and key.startswith(ITEMS)
                and key in self._stamps
            )

    def _tidy(self) -> None:
        """Segments of like size are joined once there are several, so that a query opens few."""
        layers = list(zip(self._old.layers, self._old.numbers, strict=True))
        growing = [(layer.live, keys) for layer, keys in layers if not layer.segment.is_full]
        joined, smallest = [], 0
        for largest in _TIERS_AFTER_A_SAVE if self._is_partial else _TIERS:
            tier = [keys for live, keys in growing if smallest <= live < largest]
            if len(tier) > _LAYERS_A_TIER:
                joined += tier
            smallest = largest
        if not self._is_partial:
            joined += [keys for layer, keys in layers if len(layer.dead) > layer.live]
        self._moving = {key for keys in joined for key in keys} - self.gone

    def _read_all(self, progress: Progress | None) -> Iterator[tuple[Note, Stamp | None]]:
        """Each note, with its stamp if that can be trusted from now on."""
        if sum(self._known_hooks(key) is None for key in self._changed) > _FEW_NOTES:
            self._hooks = listed_hooks(self._store)
        for done, key in enumerate(sorted(self.wanted)):
            if progress and done % 100 == 0:
                progress(done, len(self.wanted))
            stamp = self._stamps.get(key) or file_stamp(self._store.root / key)
            settled = stamp if stamp and is_settled(stamp, time.time_ns()) else None
            try:
                yield read_note(self._store, key, self._known_hooks(key)), settled
            except NotFound:
                continue
            except StorageError as error:
                self.unreadable[key] = str(error)

    def _known_hooks(self, key: str) -> Mapping[str, str] | None:
        """Hooks that cover this note, if that needs no further reading of INDEX.md."""
        if self._hooks is not None:
            return self._hooks
        if slug_of(key) in self._added:
            return self._added
        origin = None if self._is_partial and key in self._changed else self._old.origin(key)
        return {slug_of(key): origin[1]} if origin else None

    def _without(self, keys: set[str]) -> Iterator[Layer]:
        for layer, numbers in zip(self._old.layers, self._old.numbers, strict=True):
            dead = layer.dead.union(numbers[key] for key in keys if key in numbers)
            if len(dead) < len(layer.segment.keys):
                yield layer._replace(dead=dead)


def _lines_added(data: bytes, old: Listing) -> str | None:
    """The new end of INDEX.md, if it has only grown, as it does with each new note."""
    start, rest = data[: max(old.length, 0)], data[max(old.length, 0) :]
    if (len(start), zlib.crc32(start)) != (old.length, old.checksum):
        return None
    if rest and (not start.endswith(b"\n") or b"\0" in rest):
        return None
    try:
        return unix_lines(rest.decode())
    except UnicodeDecodeError:
        return None
