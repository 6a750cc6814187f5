"""The start text of a large store whose digest is still being made.

It opens no note: it goes by INDEX.md, and by what the last digest knew of the notes that have not
been written since.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress

from attic.agents.budget import PROFILE, closing, entry, opening
from attic.text.plain import counted, plain_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any

_MOST_BYTES_READ = 64 * 1024 * 1024
_AS_WE_WRITE_IT = re.compile(r"- \[[^\]\n]*\]\(items/([^/\n]+?\.md)\) · ([a-z]+) · (.*)")


def briefing(
    level: str, root: str, names: Collection[str], written: set[str], known: dict[str, Any]
) -> str:
    """`names` are the files in items/, `written` those of them that the last digest has not seen.

    `known` is that digest's outline, or empty.
    """

    def seen(name: str) -> bool:
        return name in names and name not in written

    count = len([name for name in names if name.endswith(".md")])
    stale = [slug for slug in known.get("stale", ()) if seen(f"{slug}.md")]
    heading = f"{counted(count, 'note')}, from the index:"
    lines, room = opening(level, _text_of(f"{root}/{PROFILE}"), stale, heading)
    listed = room.take(line for name, line in known.get("pins", ()) if seen(name))
    listed += room.take(_index_entries(root, set(written)))
    listed += room.take(line for name, line in known.get("newest", ()) if seen(name))
    rest = count - len(listed)
    return "\n".join([*lines, *listed, *closing(counted(rest, "note") if rest else "")])


def _index_entries(root: str, wanted: set[str]) -> Iterator[str]:
    """The last lines first, since those are the newest."""
    text = _text_of(f"{root}/INDEX.md") if wanted else ""
    end = len(text)
    while wanted and end > 0:
        end = text.rfind("\n", 0, end)
        if (found := _AS_WE_WRITE_IT.match(text, end + 1)) and found[1] in wanted:
            yield entry(found[1].removesuffix(".md"), found[2], found[3])
            wanted.remove(found[1])


def _text_of(path: str) -> str:
    if os.path.isfile(path) and not os.path.islink(path):
        with suppress(OSError, ValueError), open(path, "rb") as file:
            return plain_text(file.read(_MOST_BYTES_READ))
    return ""
