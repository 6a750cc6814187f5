"""Which images a note may show: pictures inside its project, and nothing from the network."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from attic.errors import StorageError
from attic.files import MEGABYTE, read_bytes
from attic.git.runner import PATTERNS, Git, fields
from attic.store.attachments import path_of
from attic.store.layout import ITEMS, Store
from attic.text.naming import LINK_START, PICTURES

IMAGE_LIMIT = 20 * MEGABYTE


def image_path(store: Store, source: str) -> Path | None:
    """`source` starts at the note's folder, the project or the repository; `/` is the last."""
    name = unquote(re.sub(r"[#?][^/.]*$", "", source)).replace("\\", "/")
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


def image_named(store: Store, name: str) -> Path | None:
    """As `![[chart.png]]` means it: the path, or else the shallowest file whose path ends so."""
    if (path := image_path(store, quote(name))) or not store.repository:
        return path
    # In brackets, since git on Windows reads a backslash as a slash.
    ending = re.sub(r"[*?\[]", r"[\g<0>]", name.replace("\\", "/").strip("/"))
    options = ("-z", "--cached", "--others", "--exclude-standard")
    pattern = f":(glob,icase)**/{ending}"
    listed = fields(Git(store.repository).run("ls-files", *options, "--", pattern, env=PATTERNS))
    listed.sort(key=lambda each: each.count("/"))
    paths = (image_path(store, quote(os.fsencode(f"/{each}"))) for each in listed)
    return next(filter(None, paths), None)


def image_bytes(store: Store, source: str, *, by_name: bool = False) -> bytes | None:
    try:
        path = image_named(store, source) if by_name else image_path(store, source)
        return read_bytes(path, IMAGE_LIMIT) if path else None
    except StorageError:
        return None
