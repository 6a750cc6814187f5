"""For a note that cites a whole file: the parts of it that its text names, and their fate."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import Fate, take_anchor
from attic.freshness.anchors.mentions import Mentions, ends_with, mentions_in
from attic.freshness.citation import Citation, word_of
from attic.freshness.code.definitions import has_related
from attic.freshness.code.languages import may_define
from attic.freshness.code.meaning import context_of, meaning_of, scopes_of
from attic.freshness.code.normal_form import letters
from attic.freshness.code.source import Source, Span, within
from attic.freshness.findings.code_files import is_code
from attic.freshness.judging.difference import difference, unformatted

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
    if word_of(name).encode() not in source.text:
        return []
    return source.names_ending(name) or source.names_ending(last)


def _names(mentions: Mentions, source: Source) -> list[str]:
    here = [each for each in mentions.paths if ends_with(source.path, each.path)]
    files = {each.path for each in here}
    names = [name for name in mentions.names if name not in files]
    # `Pool::...` trails off, and means `Pool`.
    return names + [symbol for each in here if (symbol := each.symbol.rstrip("."))]


def _named_lines(mentions: Mentions, source: Source, only_file: bool) -> list[Citation]:
    spans = [(p.start, p.end) for p in mentions.paths if p.start and ends_with(source.path, p.path)]
    spans += mentions.lines if only_file else ()
    spans += [span for block in mentions.blocks for span in islice(source.places_of(block), 20)]
    return [Citation(source.path, *span) for span in spans if source.rows_in(span)]


def touched_part(
    text: str, mentions: Mentions, old: Source, new: Source, only_file: bool
) -> str | None:
    """What changed of all that the note rests on: empty if nothing, None if it names no part."""
    if old.binary or new.binary:
        return None
    named: list[Span] = []
    for name in _names(mentions, old) if old.grammar else ():
        symbols = symbols_meant(new, name)
        lost = _lost_a_use_or_definition(old, new, name, defined=bool(symbols))
        if lost or not all(_is_intact(old, new, symbol) for symbol in symbols):
            return f"{name}, which the note names"
        named += [span for symbol in symbols for span in new.names[symbol]]
    for lines in _named_lines(mentions, old, only_file):
        found = follow(take_anchor(old, lines, ""), old, new)
        if found.fate is not Fate.SAME:
            return f"{lines}, which the note names"
        named += found.spans
    if not named:
        return None
    if value := difference(old, new).lost_value(text):
        return f"the value {value}, which the note states"
    used = difference(old, new).changed_dependency(named)
    return f"{used}, which the code that the note names uses" if used else ""


def touched_statement(text: str, old: Source, new: Source) -> str:
    """For a file of which the note names no part: a name or value of the note that it lost."""
    if old.binary or new.binary or not is_code(new.path):
        return ""
    for name in _names(mentions_in(text), old):
        if _lost_a_use_or_definition(old, new, name, defined=False):
            return f"{name}, which the note names"
    value = difference(old, new).lost_value(text)
    return value and f"the value {value}, which the note states"


def _lost_a_use_or_definition(old: Source, new: Source, name: str, *, defined: bool) -> bool:
    """A name that the file only uses is touched if any line that holds it is."""
    word = name.rpartition(".")[2].rstrip("?!").lstrip("#").encode()
    before, after = _lines_with(old, word), _lines_with(new, word)
    if before == after:
        return False
    if not defined:
        return [*map(unformatted, before)] != [*map(unformatted, after)]
    if not any(may_define(old.path, line, word) for line in Counter(before) - Counter(after)):
        return False
    return not all(symbol in new.names for symbol in symbols_meant(old, name))


def _lines_with(source: Source, word: bytes) -> list[bytes]:
    """Those that have it as a whole word."""
    text, found, at = source.text, [], source.text.find(word)
    while word and at >= 0:
        end = at + len(word)
        if not (text[at - 1 : at] + text[end : end + 1]).translate(None, _NOT_IN_NAMES):
            end = text.find(b"\n", at) % (len(text) + 1)
            found.append(text[text.rfind(b"\n", 0, at) + 1 : end])
        at = text.find(word, end)
    return found


@lru_cache(maxsize=64)
def _is_intact(old: Source, new: Source, symbol: str) -> bool:
    spans, edits = new.names[symbol], difference(old, new)
    # Parsing each earlier version would cost more than all the rest of a review.
    if any(new.compact_of((span,)) not in old.compact for span in spans):
        words = set(re.findall(rb"\b[A-Za-z_]{3,}\b", new.text_of(spans)))
        if not all(word in old.compact for word in words):
            return False
    lines = [line for start, end in spans for line in range(start, end + 1)]
    if min(edits.touched, default=lines[0]) < lines[0]:
        lines += [scope.line for span in spans for scope in scopes_of(new, span)]
    word = symbol.rpartition(".")[2].encode()
    is_redefined = has_related(new, symbol) and word in edits.removed + edits.added
    if edits.touched.isdisjoint(lines) and not is_redefined and b"#endif" not in edits.removed:
        return True
    was = old.names.get(symbol)
    if not was or letters(old.compact_of(was)) != letters(new.compact_of(spans)):
        return False
    if context_of(old, was, symbol).context != context_of(new, spans, symbol).context:
        return False
    if old.same_text(was, new, spans):
        return True
    before, after = meaning_of(old, was), meaning_of(new, spans)
    return bool(before.form) and before.content == after.content
