"""Which cited spans and symbols an edit left alone, without git.

Finding out takes the parser. So the text of each part that proved intact is remembered, with the
line on either side, and while the file still holds that text once the parser stays unloaded.
"""

from __future__ import annotations

import os
from contextlib import suppress

from attic.agents import scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from attic.agents.site import Site

_LARGEST_FILE = 2 * 1024 * 1024
_EDGE = b"\0"  # stands for the line before the first, and after the last


def intact(site: Site, path: str, anchors: set[str]) -> set[str]:
    """Those of the written anchors whose text is in the file as it was cited."""
    file, data = os.path.join(site.code_root, path), b""
    with suppress(OSError):
        if os.path.isfile(file) and not os.path.islink(file):
            with open(file, "rb") as opened:
                data = opened.read(_LARGEST_FILE + 1).replace(b"\r\n", b"\n")
    if not data or len(data) > _LARGEST_FILE:
        return set()
    memory = os.path.join(site.cache_dir, "hooks.intact", scratch.name_for(path))
    known, framed = scratch.load(memory) or {}, _framed(data)
    same = {each: known[each] for each in anchors & known.keys() if framed.count(known[each]) == 1}
    if len(same) < len(anchors) and (found := _follow(path, data, anchors - same.keys())):
        same |= found
        scratch.save(memory, same)
    return set(same)


def _framed(text: bytes) -> bytes:
    return b"\n".join((b"", _EDGE, text.rstrip(b"\n"), _EDGE, b""))


def _follow(path: str, data: bytes, anchors: set[str]) -> dict[str, bytes]:
    from attic.freshness.anchor import read_anchors
    from attic.freshness.anchors.locating import Fate, follow
    from attic.freshness.code.source import Source

    source, found = Source(path, data, ""), {}
    lines = _framed(source.text).split(b"\n")[1:]  # numbered as the file's own are
    for written in anchors:
        outcome = follow(read_anchors(written).anchors[0], None, source)
        if outcome.fate is Fate.SAME and outcome.spans:
            above, below = outcome.spans[0][0] - 1, outcome.spans[-1][1] + 1
            while not lines[above].strip():
                above -= 1
            while below < len(lines) and not lines[below].strip():
                below += 1
            found[written] = b"\n".join((b"", *lines[above : below + 1], b""))
    return found
