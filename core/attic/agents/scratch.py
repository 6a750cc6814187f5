"""The small disposable files that let a hook answer without importing the library.

`typing`, `pathlib`, `dataclasses`, `hashlib` and `platformdirs` each cost about as much as
starting Python, so no module that a warm hook runs imports them. A test holds them to it.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from contextlib import suppress

from attic import __version__
from attic.user.private import make_private_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEAD = f"attic hooks 2 {__version__} {sys.hexversion:x}\n".encode()


def hooks_folder() -> str:
    """Ours alone, so it need only agree with itself. Empty if there is nowhere to write."""
    if sys.platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
        named = os.environ.get("XDG_CACHE_HOME", "")
        caches = named if os.path.isabs(named) else usual
    places = [os.path.join(os.path.expanduser(caches), "attic-desktop", "hooks")]
    if sys.platform != "win32":
        places.append(os.path.join(os.environ.get("TMPDIR") or "/tmp", f"attic-{os.getuid()}"))
    return next(filter(_is_usable, places), "")


def _is_usable(folder: str) -> bool:
    try:
        make_private_folder(folder)
        status = os.lstat(folder)
    except OSError:
        return False
    private = sys.platform == "win32" or (
        status.st_uid == os.getuid() and not status.st_mode & 0o022
    )
    return private and os.access(folder, os.W_OK)


def name_for(text: str) -> str:
    """A safe file name for any text."""
    data = text.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def load(path: str) -> Any:
    """None for a file that is absent, damaged, or from another release or another Python."""
    with suppress(OSError, ValueError, EOFError, TypeError), open(path, "rb") as file:
        head, body = file.read(len(_HEAD) + 4), file.read()
        if head == _head_for(body):
            return marshal.loads(body)
    return None


def save(path: str, value: Any) -> None:
    """A cache that cannot be written only makes the next hook slower.

    In place: a reader that meets it half written finds the checksum wrong, and does without.
    """
    body = marshal.dumps(value)
    with suppress(OSError):
        make_private_folder(os.path.dirname(path))
        with open(path, "wb") as file:
            file.write(_head_for(body) + body)


def _head_for(body: bytes) -> bytes:
    return _HEAD + zlib.crc32(body).to_bytes(4)
