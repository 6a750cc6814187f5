"""Small versioned JSON files in the user's own folders."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from attic.errors import StorageError
from attic.files import read_text, write_atomic
from attic.user.private import make_private_folder


def read_json(path: Path) -> Any:
    """None for a file that is absent or damaged."""
    try:
        return json.loads(read_text(path))
    except (StorageError, ValueError, RecursionError):
        return None


def write_json(path: Path, value: object, *, durable: bool = True, mode: int | None = None) -> None:
    """Raises OSError."""
    make_private_folder(path.parent)
    text = json.dumps(value, separators=(",", ":"))
    write_atomic(path, text.encode(), durable=durable, mode=mode)


def read_state(path: Path, version: int) -> dict[str, Any]:
    """Empty for a file that is absent, damaged or has another `format`."""
    stored = read_json(path)
    return stored if isinstance(stored, dict) and stored.get("format") == version else {}


def read_table(path: Path, version: int) -> dict[str, Any]:
    entries = read_state(path, version).get("entries")
    return entries if isinstance(entries, dict) else {}


def write_table(
    path: Path, version: int, entries: dict[str, Any], *, durable: bool = False
) -> None:
    """Raises OSError."""
    write_json(path, {"format": version, "entries": entries}, durable=durable)
