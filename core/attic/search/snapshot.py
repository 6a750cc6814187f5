"""One state of a store's index, and how it is kept in the cache.

Segment files are written once. A manifest, replaced in one step, says which of them count, so a
reader takes no lock and a writer that dies leaves only files that nothing names.
"""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from attic.catalog.view import START, Cursor
from attic.files import open_to_read, write_atomic
from attic.search.segment import DamagedIndex, Segment, seal, unseal
from attic.stamps import Stamp, file_stamp, stamp_of

FORMAT = 10
"""Raise it with any change to what is stored, the analysis included."""
MANIFEST = "manifest"
LOCK = "lock"
_WORTH_SYNCING = 1_000_000


class SavedFile(NamedTuple):
    name: str
    stamp: Stamp
    checksum: int


class Layer(NamedTuple):
    """A segment, as one snapshot sees it."""

    segment: Segment
    dead: frozenset[int]
    """The numbers of notes that have since changed or gone."""
    saved: SavedFile | None
    """None for a segment that is only in memory."""

    @property
    def live(self) -> int:
        return len(self.segment.keys) - len(self.dead)


class Snapshot:
    def __init__(self, layers: tuple[Layer, ...] = (), cursor: Cursor = START) -> None:
        self.layers = layers
        self.cursor = cursor
        """How far it has followed the catalog's changes."""

    @property
    def keys(self) -> set[str]:
        return set().union(*self.numbers)

    @cached_property
    def numbers(self) -> list[dict[str, int]]:
        """For each layer, the number of each live note by its key."""
        found = []
        for segment, dead, _ in self.layers:
            numbers = dict(zip(segment.keys, range(len(segment.keys)), strict=True))
            for number in dead:
                del numbers[segment.keys[number]]
            found.append(numbers)
        return found

    def origin(self, key: str) -> tuple[str, str] | None:
        """The version and summary with which the note was indexed."""
        for layer, numbers in zip(self.layers, self.numbers, strict=True):
            if key in numbers:
                return layer.segment.origins[numbers[key]]
        return None

    @property
    def is_saved(self) -> bool:
        return all(layer.saved for layer in self.layers)


def load(folder: Path, known: Snapshot) -> Snapshot | None:
    """What the cache holds, if it is whole. Segments that `known` has open are not read again."""
    opened = {layer.saved: layer.segment for layer in known.layers}
    for _ in range(2):  # a writer may remove a segment just after we read the manifest
        try:
            with open_to_read(folder / MANIFEST) as manifest:
                version, *content = unseal(manifest.read())
            if version != FORMAT:
                return None
            listed, cursor = content
            layers = []
            for fields, dead in listed:
                saved = SavedFile(*fields)
                if not is_intact(folder, saved):
                    raise DamagedIndex
                segment = opened.get(saved) or _open(folder / saved.name)
                layers.append(Layer(segment, dead, saved))
            return Snapshot(tuple(layers), cursor)
        except (OSError, EOFError, TypeError, ValueError, DamagedIndex):
            continue
    return None


def is_intact(folder: Path, saved: SavedFile) -> bool:
    """Whether this is the very file we wrote. A copy from elsewhere is never unpickled."""
    stamp = file_stamp(folder / saved.name)
    if stamp is None or stamp == saved.stamp:
        return stamp is not None
    try:  # a change of owner or permissions moves the change time alone
        same = (*stamp[:2], stamp[3]) == (*saved.stamp[:2], saved.stamp[3])
        return same and zlib.crc32((folder / saved.name).read_bytes()) == saved.checksum
    except OSError:
        return False


def new_layer(pieces: Sequence[bytes], folder: Path | None) -> Layer:
    """Saved in the folder if there is one and it can be written, else held in memory."""
    if folder:
        path = folder / f"{os.urandom(8).hex()}.seg"
        try:
            saved = _write(path, pieces)
            return Layer(_open(path), frozenset(), saved)
        except (OSError, DamagedIndex):
            with suppress(OSError):
                path.unlink()
    return Layer(Segment(io.BytesIO(b"".join(pieces))), frozenset(), None)


def save(folder: Path, snapshot: Snapshot) -> None:
    """For the holder of the lock. Raises OSError."""
    listed = [(tuple(layer.saved), layer.dead) for layer in snapshot.layers if layer.saved]
    write_atomic(folder / MANIFEST, seal((FORMAT, listed, snapshot.cursor)), durable=False)
    for name in set(os.listdir(folder)) - {MANIFEST, LOCK, *(saved[0] for saved, _ in listed)}:
        with suppress(OSError):  # until next time
            os.unlink(folder / name)


def _write(path: Path, pieces: Sequence[bytes]) -> SavedFile:
    """In place, since no reader looks at a segment before a manifest names it."""
    checksum = 0
    with open(path, "xb") as file:
        for piece in pieces:
            file.write(piece)
            checksum = zlib.crc32(piece, checksum)
        if file.tell() > _WORTH_SYNCING:
            file.flush()
            os.fsync(file.fileno())
    return SavedFile(path.name, stamp_of(os.lstat(path)), checksum)


def _open(path: Path) -> Segment:
    return Segment(open_to_read(path))
