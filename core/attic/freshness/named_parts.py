"""For a note that cites a whole file: the parts of it that its text names, and their fate."""

from __future__ import annotations

import re

from attic.freshness.citation import Citation
from attic.freshness.locating import Fate, follow, take_anchor
from attic.freshness.mentions import Mentions, ends_with
from attic.freshness.source import Source, Spans, within


def named_parts(mentions: Mentions, source: Source, *, only_file: bool) -> list[Citation]:
    """`only_file` lets "line 12" mean this file."""
    parts = [
        Citation(source.path, symbol=symbol)
        for name in _names(mentions, source)
        for symbol in symbols_meant(source, name)
    ]
    covered = tuple(span for part in parts for span in source.names[part.symbol])
    lines = _named_lines(mentions, source, only_file)
    parts += [each for each in lines if not within((each.start, each.end), covered)]
    return list(dict.fromkeys(parts))


def symbols_meant(source: Source, name: str) -> list[str]:
    """`pool.open` may be the method of an instance, or a function after its module's name."""
    last = name.rpartition(".")[2]
    if last.encode() not in source.text:
        return []
    return source.names_ending(name) or source.names_ending(last)


def _names(mentions: Mentions, source: Source) -> list[str]:
    here = [each for each in mentions.paths if ends_with(source.path, each.path)]
    files = {each.path for each in here}
    names = [name for name in mentions.names if name not in files]
    return names + [each.symbol for each in here if each.symbol]


def _named_lines(mentions: Mentions, source: Source, only_file: bool) -> list[Citation]:
    spans = [(p.start, p.end) for p in mentions.paths if p.start and ends_with(source.path, p.path)]
    spans += mentions.lines if only_file else ()
    return [Citation(source.path, *span) for span in spans if source.rows_in(span)]


def touched_part(mentions: Mentions, old: Source, new: Source, only_file: bool) -> str | None:
    """The first named part that changed: empty if none did, None if the note names no part."""
    if old.binary or new.binary:
        return None
    named = False
    for name in _names(mentions, old) if old.grammar else ():
        symbols = symbols_meant(new, name)
        if not all(_is_intact(old, new, symbol) for symbol in symbols):
            return name
        # A name that the file only used, or no longer defines, is touched if its lines are.
        word = name.rpartition(".")[2].encode()
        if _lines_with(old, word) != _lines_with(new, word) and (
            not symbols or _lost_a_definition(old, new, name)
        ):
            return name
        named = named or bool(symbols)
    for lines in _named_lines(mentions, old, only_file):
        if follow(take_anchor(old, lines, ""), old, new).fate is not Fate.SAME:
            return str(lines)
        named = True
    return "" if named else None


def _lost_a_definition(old: Source, new: Source, name: str) -> bool:
    return not all(
        symbol in new.names and old.same_text(old.names[symbol], new, new.names[symbol])
        for symbol in symbols_meant(old, name)
    )


def _lines_with(source: Source, word: bytes) -> list[bytes]:
    text, found, at = source.text, [], source.text.find(word)
    while at >= 0:
        end = text.find(b"\n", at) % (len(text) + 1)
        line = text[text.rfind(b"\n", 0, at) + 1 : end]
        if word in re.findall(rb"[\w$\x80-\xff]+", line):
            found.append(b"".join(line.split()))
        at = text.find(word, end)
    return found


def _is_intact(old: Source, new: Source, symbol: str) -> bool:
    spans = new.names[symbol]
    # Parsing each earlier version would cost more than all the rest of a review.
    if all(_with_neighbours(new, (span,)) in old.text for span in spans):
        return True
    if any(new.ink_of((span,)) not in old.ink for span in spans):
        return False
    return symbol in old.names and old.same_text(old.names[symbol], new, spans)


def _with_neighbours(source: Source, spans: Spans) -> bytes:
    """The lines with one more on each side. At an edge of the file, what no text holds."""
    rows = source.rows_in(spans[0])
    if not rows.start or rows.stop >= len(source.rows):
        return b"\0"
    lines = source.lines[source.rows[rows.start - 1] - 1 : source.rows[rows.stop]]
    return b"\n%b\n" % b"\n".join(lines)
