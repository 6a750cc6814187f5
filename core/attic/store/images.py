"""Which images a note may show: pictures inside its project, and nothing from the network."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import unquote

from attic.errors import StorageError
from attic.files import MEGABYTE, read_bytes
from attic.store.attachments import LINK_START, PICTURES, path_of
from attic.store.layout import ITEMS, Store

IMAGE_LIMIT = 20 * MEGABYTE


def image_path(store: Store, source: str) -> Path | None:
    """`source` starts at the note's folder, the project or the repository; `/` is the last."""
    name = unquote(source).replace("\\", "/")
    # A scheme, a drive, or a network share that merely looking at would contact.
    if re.match(r"[a-zA-Z][\w+.-]*:|//", name) or not name.lower().endswith(PICTURES):
        return None
    if name.startswith(LINK_START) and (attached := path_of(store, name.removeprefix(LINK_START))):
        return attached
    starts = (store.root / ITEMS, store.project, store.code_root)
    for start in starts[2:] if name.startswith("/") else starts:
        try:
            path = (start / name.lstrip("/")).resolve()
            if path.is_relative_to(store.code_root.resolve()) and path.is_file():
                return path
        except (OSError, ValueError, RuntimeError):
            continue
    return None


def image_bytes(store: Store, source: str) -> bytes | None:
    path = image_path(store, source)
    try:
        return read_bytes(path, IMAGE_LIMIT) if path else None
    except StorageError:
        return None
