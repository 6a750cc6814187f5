"""A before and after of some lines."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

from attic.freshness.code.source import Source, Span, Spans, within
from attic.store.credentials.scanning import redact_file
from attic.text.diff import CONTEXT, align, hunks

MOST_LINES = 4000
_SHOWN: WeakKeyDictionary[Source, tuple[str, ...]] = WeakKeyDictionary()


class DiffLine(NamedTuple):
    sign: str
    """A space, `-` or `+`."""
    old_number: int | None
    new_number: int | None
    text: str


class Hunk(NamedTuple):
    old_start: int
    new_start: int
    lines: tuple[DiffLine, ...]

    @property
    def heading(self) -> str:
        old, new = (sum(line.sign != other for line in self.lines) for other in "+-")
        return f"@@ -{self.old_start - (not old)},{old} +{self.new_start - (not new)},{new} @@"


class FileDiff(NamedTuple):
    path: str
    old_path: str
    hunks: tuple[Hunk, ...] = ()
    binary: bool = False
    truncated: bool = False
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """The whole of each file, which colouring needs."""

    def near(self, was: Spans, now: Spans) -> FileDiff:
        """With only the hunks that show some of those lines, if any do."""

        def shows(line: DiffLine) -> bool:
            sides = ((line.old_number, was), (line.new_number, now))
            return any(number and within((number, number), spans) for number, spans in sides)

        hunks = tuple(hunk for hunk in self.hunks if any(map(shows, hunk.lines)))
        return self._replace(hunks=hunks or self.hunks)

    def unified(self) -> str:
        rows = [f"--- a/{self.old_path}", f"+++ b/{self.path}"]
        for hunk in self.hunks:
            rows += [hunk.heading, *(line.sign + line.text for line in hunk.lines)]
        rows += ["The content is not text, and differs."] if self.binary else []
        rows += [f"Cut short after {MOST_LINES:,} lines."] if self.truncated else []
        return "\n".join(rows)

    @property
    def first_changed_line(self) -> int | None:
        """In the file as it is now. For a removal, the line that follows it."""
        for hunk in self.hunks[:1]:
            before = next(place for place, line in enumerate(hunk.lines) if line.sign != " ")
            return min(hunk.new_start + before, len(self.after)) or None
        return None


def text_lines(source: Source | None) -> tuple[str, ...]:
    """The one way by which code comes to be shown or sent, so credentials end here.

    The whole file is scanned, because a few lines out of a private key look like nothing.
    """
    if not source or not source.lines:
        return ()
    if source not in _SHOWN:
        text = b"\n".join(source.lines).decode(errors="replace")
        _SHOWN[source] = tuple(redact_file(source.path, text).split("\n"))
    return _SHOWN[source]


def diff_of(
    old: Source | None, new: Source | None, was: Span | None = None, now: Span | None = None
) -> FileDiff:
    """Of whole files, or with spans of just those lines. At least one side is there."""
    either = new or old
    assert either
    diff = FileDiff(either.path, (old or either).path)
    if (old and old.binary) or (new and new.binary):
        return diff._replace(binary=True)
    before, after = text_lines(old), text_lines(new)
    was, now = was or (1, len(before)), now or (1, len(after))
    texts = [
        source.lines[span[0] - 1 : span[1]] if source else []
        for source, span in ((old, was), (new, now))
    ]
    keys = [[line.rstrip() for line in text] for text in texts]
    # Space at the end of a line is noise, unless nothing else differs.
    keys = texts if keys[0] == keys[1] else keys
    found, room = [], MOST_LINES
    for blocks in hunks(align(*keys)):
        lines = []
        for block in blocks:
            olds, news = (
                [was[0] + i for i in block.old[:room]],
                [now[0] + j for j in block.new[:room]],
            )
            if block.same:
                lines += [
                    DiffLine(" ", i, j, after[j - 1]) for i, j in zip(olds, news, strict=True)
                ]
            else:
                lines += [DiffLine("-", i, None, before[i - 1]) for i in olds]
                lines += [DiffLine("+", None, j, after[j - 1]) for j in news]
        starts = was[0] + blocks[0].old.start, now[0] + blocks[0].new.start
        found.append(Hunk(*starts, tuple(lines[:room])))
        if (room := room - len(lines)) <= CONTEXT:
            break
    return diff._replace(hunks=tuple(found), truncated=room <= CONTEXT, before=before, after=after)
