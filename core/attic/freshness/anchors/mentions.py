"""The paths, names and pasted code in a note's text. Nothing here looks at the project."""

from __future__ import annotations

import re
from posixpath import basename
from typing import NamedTuple

from attic.freshness.citation import Citation, parse_citation, symbol_name
from attic.store.note import Note
from attic.text.markdown.blocks import fenced_code, outside_fences

ALARM = "alarm"
"""The header key of a note that was reworded while a file that it cites whole had changed."""
_LONGEST_MENTION = 300
_PICTURES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif", ".heic", ".ico"),
    *(".tif", ".tiff", ".apng", ".mp4", ".mov", ".webm"),
)
_NAME = re.compile(
    r"(?:#|::|\\)?[A-Za-z_$][\w$]*+(?>(?:(?:\.|::|#|\\|->)[A-Za-z_$~][\w$]*+)*)[?!]?(?=\(.*\)$|$)"
)
_NO_PART_OF_A_NAME = re.compile(
    r"^(?:\$this\??->|(?:self|static|parent)::)|^\$(?=\w+\??->)|^@(?=\w+&?\.)"
    r"|(?<=\w)[?&](?=\.|->)|(?<=\w)<[\w ,.?<>]*>"
)
"""A receiver's sigil or the object itself, safe navigation, and type arguments."""
_TASK = re.compile(r"(?:bundle exec |bin/)?(?:rake|rails) (\w+(?::\w+)+)")
_PROSE_LINES = r"(?i)\blines?\s+(\d{1,9})(?:\s*(?:-|–|to)\s*(\d{1,9}))?"


class Mentions(NamedTuple):
    paths: tuple[Citation, ...] = ()
    """As written, so perhaps only the end of a path, or no path at all."""
    names: tuple[str, ...] = ()
    blocks: tuple[str, ...] = ()
    lines: tuple[tuple[int, int], ...] = ()
    """As in "lines 10-20", with no path attached."""


def text_of(note: Note) -> str:
    """What may narrow a citation of a whole file to some of its parts."""
    return "" if note.text(ALARM) else f"{note.text('title')}\n{note.body}"


def mentions_in(body: str) -> Mentions:
    prose, blocks = outside_fences(body), fenced_code(body)
    paths, names = [], []
    pieces = re.split(r"(?<!`)`++([^`\n]++)`++", prose) if "`" in prose else [prose]
    for code in map(str.strip, pieces[1::2]):
        if len(code) > _LONGEST_MENTION:
            continue
        cited = parse_citation(code) or Citation(code)
        if "/" in cited.path or "." in cited.path or cited.path.endswith("file"):
            paths.append(cited)
        if name := name_in(code):
            names.append(name)
    plain = " ".join(pieces[0::2])
    words = plain.replace("](", " ").split() if "/" in plain or ":" in plain or "#" in plain else ()
    for word in [word for word in words if "/" in word or ":" in word or "#" in word]:
        word = word.lstrip("([\"'*<").rstrip(".,;:!?)]\"'*>")
        if "." in word and "://" not in word and len(word) <= _LONGEST_MENTION:
            cited = parse_citation(word) or Citation(word)
            # Outside backticks, a lone "Node.js" is a word.
            paths += [cited] if "/" in cited.path or not cited.whole else []
    lines = re.findall(_PROSE_LINES, plain) if "ine " in plain or "ines " in plain else []
    return Mentions(
        tuple(dict.fromkeys(paths)),
        tuple(dict.fromkeys(names)),
        tuple(dict.fromkeys(blocks)),
        tuple((int(start), int(end or start)) for start, end in dict.fromkeys(lines)),
    )


def name_in(code: str) -> str:
    """The symbol that a span of code names or calls; empty if it is anything else."""
    if name := _NAME.match(_NO_PART_OF_A_NAME.sub("", code)):
        return symbol_name(name[0])
    return symbol_name(task[1]) if (task := _TASK.match(code)) else ""


def is_named(citation: Citation, text: str) -> bool:
    name = citation.symbol.rpartition(".")[2] or basename(citation.path)
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) is not None


def is_picture(path: str) -> bool:
    """A screenshot or a recording stays as it is whatever becomes of the code that it shows."""
    return path.lower().endswith(_PICTURES)


def ends_with(path: str, written: str) -> bool:
    written = written.removeprefix("./")
    return path == written or path.endswith(f"/{written}")
