"""For a note that cites a whole file: the parts of it that its text names, and their fate."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from attic.freshness.citation import Citation
from attic.freshness.grammars import may_define
from attic.freshness.locating import Fate, follow, take_anchor
from attic.freshness.mentions import Mentions, ends_with
from attic.freshness.source import Source, Span, within

_NEXT_INDENT = re.compile(rb"(?>(?:[ \t]*+\n)*)([ \t]*+)\S")
_NOT_IN_NAMES = bytes(code for code in range(128) if not (chr(code).isalnum() or chr(code) in "_$"))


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
    spans += [span for block in mentions.blocks for span in islice(source.places_of(block), 20)]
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
        if _lost_a_use_or_definition(old, new, name, defined=bool(symbols)):
            return name
        named = named or bool(symbols)
    for lines in _named_lines(mentions, old, only_file):
        if follow(take_anchor(old, lines, ""), old, new).fate is not Fate.SAME:
            return str(lines)
        named = True
    return "" if named else None


def _lost_a_use_or_definition(old: Source, new: Source, name: str, *, defined: bool) -> bool:
    """A name that the file only uses is touched if any line that holds it is."""
    word = name.rpartition(".")[2].encode()
    before, after = _lines_with(old, word), _lines_with(new, word)
    if before == after:
        return False
    if not defined:
        return [*map(_squeezed, before)] != [*map(_squeezed, after)]
    if not any(may_define(old.path, line, word) for line in Counter(before) - Counter(after)):
        return False
    return not all(
        symbol in new.names and old.same_text(old.names[symbol], new, new.names[symbol])
        for symbol in symbols_meant(old, name)
    )


def _squeezed(line: bytes) -> bytes:
    return b"".join(line.split())


def _lines_with(source: Source, word: bytes) -> list[bytes]:
    text, found, at = source.text, [], source.text.find(word)
    while at >= 0:
        end = at + len(word)
        if not (text[at - 1 : at] + text[end : end + 1]).translate(None, _NOT_IN_NAMES):
            end = text.find(b"\n", at) % (len(text) + 1)
            found.append(text[text.rfind(b"\n", 0, at) + 1 : end])
        at = text.find(word, end)
    return found


def _is_intact(old: Source, new: Source, symbol: str) -> bool:
    spans = new.names[symbol]
    # Parsing each earlier version would cost more than all the rest of a review.
    if all(_stands_alone_in(old, new, span) for span in spans):
        return True
    if any(new.ink_of((span,)) not in old.ink for span in spans):
        return False
    return symbol in old.names and old.same_text(old.names[symbol], new, spans)


def _stands_alone_in(old: Source, new: Source, span: Span) -> bool:
    """Whether the old text holds those lines, with nothing before or after that is part of them."""
    lines = new.lines[span[0] - 1 : span[1]]
    chunk = b"\n%b\n" % b"\n".join(lines)
    if (at := old.text.find(chunk)) < 0:
        return False
    above = old.text[old.text.rfind(b"\n", 0, at) + 1 : at]
    if above and [above] != new.lines[span[0] - 2 : span[0] - 1]:
        return False
    below = _NEXT_INDENT.match(old.text, at + len(chunk))
    return not below or len(below[1]) <= len(lines[0]) - len(lines[0].lstrip())
