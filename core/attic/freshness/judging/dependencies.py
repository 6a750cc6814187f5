"""What a note rests on without naming it: the values it states, and what its code uses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from attic.freshness.code.languages import FUNCTION, MODULE, TYPE
from attic.freshness.code.source import Source, Span, within
from attic.text.diff import align

_WORD = re.compile(rb"[A-Za-z_$][\w$]*")
_NUMBER = r"(?<![\w.:/#-])\d[\d_]*(?:,\d{3})*(?:\.\d+)?(?![\d/:-]|\.\d)"
_QUOTED = r"`([^`\n]{2,80})`|\"([^\"\n]{2,80})\"|“([^”\n]{2,80})”"
_SPELLED = "two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SPELLED.split(), 2)}
_IMPORT = re.compile(rb"\s*(?:import|from|use|using|#\s*include|.*\brequire\()")
_SETS_A_FIELD = re.compile(rb"\b(?:self|this|cls)(?:\.|->)(\w+)\s*(?::[^=]+)?[-+|]?=(?!=)")


class _Edit(NamedTuple):
    removed: list[int]
    added: list[int]
    """Line numbers, each in its own version."""
    at: int
    """The line of the new version that it begins at."""


@lru_cache(maxsize=4)
def _edits(old: Source, new: Source) -> list[_Edit]:
    """Those that change a word or an operator, or how far a line is indented."""
    before, after = ([each.lines[row - 1].rstrip() for row in each.rows] for each in (old, new))
    edits = []
    for block in align(before, after):
        removed, added = [before[i] for i in block.old], [after[j] for j in block.new]
        shifted = new.grammar and new.grammar.indented and _bare(removed[:1]) == _bare(added[:1])
        if not block.same and (
            _bare(removed) != _bare(added) or (shifted and _margins(removed) != _margins(added))
        ):
            at = new.rows[min(block.new.start, len(after) - 1)] if after else 0
            edits.append(
                _Edit([old.rows[i] for i in block.old], [new.rows[j] for j in block.new], at)
            )
    return edits


def _bare(lines: Iterable[bytes]) -> bytes:
    return b"".join(lines).translate(None, b" \t\"',;")


def _margins(lines: list[bytes]) -> list[int]:
    return [len(line) - len(line.lstrip()) for line in lines[:1]]


def _text(source: Source, lines: Iterable[int]) -> bytes:
    return b"\n".join(source.lines[line - 1] for line in lines)


def lost_value(note: str, old: Source, new: Source) -> str:
    """A number or quoted text of the note that an edit took out; empty if there is none."""
    numbers = re.findall(_NUMBER, note)
    numbers += [_NUMBER_WORDS[w] for w in re.findall(r"[a-z]+", note.lower()) if w in _NUMBER_WORDS]
    quoted = {"".join(groups).strip("'\"") for groups in re.findall(_QUOTED, note)}
    edits = _edits(old, new)
    removed = _text(old, (line for edit in edits for line in edit.removed)).decode(errors="replace")
    added = _text(new, (line for edit in edits for line in edit.added)).decode(errors="replace")
    lost = _numbers(removed) - _numbers(added)
    for number in numbers:
        value = float(re.sub("[_,]", "", number))
        # Seconds in a note are often milliseconds in code, and minutes seconds.
        if any(value * scale in lost for scale in (1, 60, 1000)):
            return str(number)
    literals = [f"{mark}{words}{mark}" for words in sorted(quoted) for mark in "\"'"]
    return next((each for each in literals if removed.count(each) > added.count(each)), "")


def _numbers(code: str) -> Counter[float]:
    found = re.findall(r"(?<![\w.])\d[\d_]{0,30}(?:\.\d{1,30})?", code)
    return Counter(float(each.replace("_", "")) for each in found)


def changed_dependency(old: Source, new: Source, named: list[Span]) -> str:
    """A name that those lines use, at any remove, whose definition in the file changed."""
    words, spans = _reach(new, named)
    for edit in _edits(old, new):
        inside = [s for s in spans if s[0] < edit.at <= s[1] or _any_within(edit.added, s)]
        if used := [spans[span] for span in inside if spans[span]]:
            return used[0]
        if name := _redefined(old, new, edit, words):
            return name
    return ""


def _any_within(lines: list[int], span: Span) -> bool:
    return any(span[0] <= line <= span[1] for line in lines)


def _reach(source: Source, named: list[Span]) -> tuple[set[bytes], dict[Span, str]]:
    """The words that those lines lead to, and the definitions on the way, by their lines."""
    by_word: dict[bytes, list[tuple[Span, str]]] = {}
    for symbol in source.symbols:
        span = (symbol.start, symbol.end)
        # A method that names its own class does not use all of it.
        if symbol.kind != MODULE and not any(within(each, (span,)) for each in named):
            word = symbol.name.rpartition(".")[2].encode()
            by_word.setdefault(word, []).append((span, symbol.name))
    words: set[bytes] = set()
    spans, waiting = dict.fromkeys(named, ""), list(named)
    while waiting:
        start, end = waiting.pop()
        found = set(_WORD.findall(_code(source, start, end))) - words
        words |= found
        for span, name in (each for word in sorted(found) for each in by_word.get(word, ())):
            if span not in spans:
                spans[span] = name
                waiting.append(span)
    return words, spans


def _code(source: Source, start: int, end: int) -> bytes:
    """Without most comments and docstrings, whose plain words would match any name."""
    text = source.text[source.offsets[start - 1] : source.offsets[min(end, len(source.lines))]]
    return re.sub(rb'(?ms)^\s*(?:"""|/\*).*?(?:"""|\*/)|^\s*(?:# |//)[^\n]*', b"", text)


def _redefined(old: Source, new: Source, edit: _Edit, words: set[bytes]) -> str:
    """A used name that the edit removes, imports from elsewhere, or assigns to."""
    before, after = _text(old, edit.removed), _text(new, edit.added)
    names = set(_SETS_A_FIELD.findall(before + b"\n" + after))
    for source, lines in ((old, edit.removed), (new, edit.added)):
        for symbol in source.symbols if lines else ():
            if _any_within(lines, (symbol.start, symbol.end)) and symbol.kind not in (TYPE, MODULE):
                names.add(symbol.name.rpartition(".")[2].encode())
        names |= _outside_functions(
            source, lines, set(_WORD.findall(after)) if source is old else None
        )
    gone = {name for name in old.names if name not in new.names} if edit.removed else set()
    names |= {name.rpartition(".")[2].encode() for name in gone}
    return min(names & words, default=b"").decode()


def _outside_functions(source: Source, lines: list[int], kept: set[bytes] | None) -> set[bytes]:
    """The names that those lines import or alter. An import that only gains names loses none."""
    functions = tuple((each.start, each.end) for each in source.symbols if each.kind == FUNCTION)
    names: set[bytes] = set()
    for line in lines:
        text = source.lines[line - 1]
        if within((line, line), functions):
            continue
        if _IMPORT.match(text):
            found = set(_WORD.findall(text))
            moved = kept is not None and set(_WORD.findall(_origin(text))) - kept
            names |= (found if moved else found - kept) - _KEYWORDS if kept is not None else set()
        elif altered := re.match(rb"\s*(?:del\s+)?([A-Za-z_$][\w$]*)\s*[\[.]", text):
            names.add(altered[1])
    return names


_KEYWORDS = {b"import", b"from", b"as", b"use", b"const", b"type", b"self"}


def _origin(statement: bytes) -> bytes:
    """The module that an import takes its names from."""
    found = re.search(rb"from\s+(\S+)|require\((.*)\)|use\s+([\w:]+)::", statement)
    return b"".join(found.groups(b"")) if found else b""
