"""Rewrites INDEX.md and DECISIONS.md under Attic 1.6's locks."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress

from attic.files import INDEX_LIMIT, not_text, read_bytes, write_atomic
from attic.store.index_files import lines_for, parse_index_line
from attic.store.layout import DECISIONS, DECISIONS_HEADING, INDEX, INDEX_HEADING, Store
from attic.store.locking import StoreLock
from attic.text import plain

HEADINGS = {INDEX: INDEX_HEADING, DECISIONS: DECISIONS_HEADING}
# Past this many changes, parsing every line once beats searching for each.
_FEW = 20


def rewrite(store: Store, lock: StoreLock, name: str, change: Callable[[str], str]) -> None:
    """`change` sees and returns `\\n` line ends. The file keeps its own, and becomes UTF-8."""
    path = store.root / name
    with lock.legacy(name):
        data = read_bytes(path, INDEX_LIMIT) or b""
        try:
            source = plain.decode(data)[0].removeprefix(plain.BOM)
        except ValueError as error:
            raise not_text(path, error) from None
        old = plain.unix_lines(source) if source.strip() else f"{HEADINGS[name]}\n\n"
        new = change(old if old.endswith("\n") else old + "\n")
        if (end := plain.line_end(source)) != "\n":
            new = new.replace("\n", end)
        if (encoded := new.encode()) != data:
            write_atomic(path, encoded)
        else:
            with suppress(OSError):
                os.utime(path)  # its time says that it is as new as the notes


def with_lines(index: str, lines: Mapping[str, str | None], *, last: bool) -> str:
    """Set the line of each slug, or with None drop it. `last` moves changed lines to the end."""
    waiting = {slug: line for slug, line in lines.items() if line}
    pieces, position = [], 0
    for start, end, slug in _places(index, lines):
        pieces.append(index[position:start])
        position = end
        if not last and slug in waiting:
            pieces.append(waiting.pop(slug) + "\n")
    kept = "".join(pieces) + index[position:]
    return with_appended(kept, *waiting.values())


def with_appended(listing: str, *lines: str) -> str:
    if not lines:
        return listing
    kept = listing.rstrip("\n")
    gap = "\n" if kept[kept.rfind("\n") + 1 :].lstrip().startswith(("-", "*", "+")) else "\n\n"
    return kept + gap + "\n".join(lines) + "\n"


def _places(index: str, slugs: Mapping[str, object]) -> list[tuple[int, int, str]]:
    if len(slugs) <= _FEW:
        return sorted(
            (start, end, slug) for slug in slugs for start, end, _ in lines_for(index, slug)
        )
    places, start = [], 0
    for line in plain.split_lines(index):
        if (entry := parse_index_line(line)) and entry.slug in slugs:
            places.append((start, start + len(line), entry.slug))
        start += len(line)
    return places
