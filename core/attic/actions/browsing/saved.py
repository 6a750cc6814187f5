"""Plain values kept in the user cache. Missing, damaged or unwritable only means slower."""

from __future__ import annotations

import marshal
import sys
import zlib
from contextlib import suppress
from typing import Any

from attic import __version__
from attic.errors import StorageError
from attic.files import MEGABYTE, read_bytes, write_atomic
from attic.store.layout import Store
from attic.user.private import make_private_folder

FORMAT = 1
# marshal loads several times faster than JSON, but its format is each Python's own.
_HEAD = f"attic {FORMAT} {__version__} {sys.implementation.cache_tag}\n".encode()
_LIMIT = 1024 * MEGABYTE


def load(store: Store, name: str) -> Any:
    """None unless `save` wrote this very file."""
    try:
        data = memoryview(read_bytes(store.cache_dir / name, _LIMIT) or b"")
    except StorageError:
        return None
    content = data[len(_HEAD) + 4 :]
    return marshal.loads(content) if data[: len(_HEAD) + 4] == _sealed(content) else None


def save(store: Store, name: str, value: Any) -> None:
    content = marshal.dumps(value)
    with suppress(OSError):
        make_private_folder(store.cache_dir)
        write_atomic(store.cache_dir / name, _sealed(content) + content, durable=False)


def _sealed(content: bytes | memoryview) -> bytes:
    return _HEAD + zlib.crc32(content).to_bytes(4)
