"""Small versioned JSON files in the user's own folders."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from attic.files import write_atomic
from attic.user.private import make_private_folder


def read_table(path: Path, version: int) -> dict[str, Any]:
    """Empty for a file that is absent, damaged or of another version."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == version and isinstance(entries := stored["entries"], dict):
            return entries
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        pass
    return {}


def write_table(
    path: Path, version: int, entries: dict[str, Any], *, durable: bool = False
) -> None:
    """Raises OSError."""
    make_private_folder(path.parent)
    text = json.dumps({"format": version, "entries": entries}, separators=(",", ":"))
    write_atomic(path, text.encode(), durable=durable)
