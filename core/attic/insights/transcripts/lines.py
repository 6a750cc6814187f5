"""Streams a file of JSON lines whose shape nobody promises."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attic.files import MEGABYTE

Record = dict[str, Any]
LONGEST_LINE = 32 * MEGABYTE
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_MOST_TOKENS = 10**13


def records(path: Path) -> Iterator[tuple[int, Record | None]]:
    """Each line's number and object; None for a damaged or huge one. Raises OSError."""
    with open(path, "rb", buffering=MEGABYTE // 4) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
            if len(line) == LONGEST_LINE:
                while line and not line.endswith(b"\n"):
                    line = file.readline(LONGEST_LINE)
                yield number, None
            elif not line.isspace():
                yield number, parsed(line.decode(errors="replace").removeprefix("\ufeff"))


def parsed(text: str) -> Record | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def object_at(record: Record, key: str) -> Record:
    return value if isinstance(value := record.get(key), dict) else {}


def string_at(record: Record, key: str) -> str:
    return value if isinstance(value := record.get(key), str) else ""


def count_at(record: Record, key: str) -> int:
    value = record.get(key)
    if isinstance(value, str) and value[:20].isdecimal():
        value = float(value[:20])
    return int(value) if isinstance(value, int | float) and 0 < value < _MOST_TOKENS else 0


def day(record: Record) -> str:
    return found[0] if (found := _DAY.match(string_at(record, "timestamp"))) else ""


def text_of(content: object) -> str:
    """Of a string or a list of blocks. Images have no size in characters, and are left out."""
    if isinstance(content, list):
        parts = (string_at(each, "text") if isinstance(each, dict) else each for each in content)
        return "\n".join(part for part in parts if part and isinstance(part, str))
    return content if isinstance(content, str) else ""
