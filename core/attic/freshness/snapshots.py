"""Copies of cited files that git does not hold, kept in user data so that a diff can be shown."""

from __future__ import annotations

import os
import zlib
from contextlib import suppress

from attic.freshness.source import TEXT_LIMIT, Source
from attic.private import make_private_folder
from attic.store.files import MEGABYTE, write_atomic
from attic.store.layout import Store

FOLDER = "baselines-1"
MOST_BYTES = 200 * MEGABYTE
_TRIM_EVERY = 64


def keep(store: Store, source: Source) -> None:
    """Best effort: an anchor is judged without its copy, only less precisely."""
    if source.data is None or source.binary:
        return
    folder = store.data_dir / FOLDER
    with suppress(OSError):
        # An ignored file may be private, so its copy is too.
        make_private_folder(folder)
        write_atomic(folder / source.blob, zlib.compress(source.data, 1), durable=False)
        if int(source.blob, 16) % _TRIM_EVERY == 0:
            entries = [(e.stat().st_mtime, e.stat().st_size, e.path) for e in os.scandir(folder)]
            room = MOST_BYTES
            for _, size, path in sorted(entries, reverse=True):
                if (room := room - size) < 0:
                    os.unlink(path)


def kept(store: Store, blob: str) -> bytes | None:
    with suppress(OSError, zlib.error):
        packed = (store.data_dir / FOLDER / blob).read_bytes()
        return zlib.decompressobj().decompress(packed, TEXT_LIMIT)
    return None
