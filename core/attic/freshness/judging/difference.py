"""How one version of a file differs from another, for the notes that rest on parts of it."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache

from attic.freshness.citation import word_of
from attic.freshness.code.amounts import first_stated, numbers_in
from attic.freshness.code.grammar import EXTENSION, FUNCTION, MODULE, TYPE
from attic.freshness.code.languages import may_define
from attic.freshness.code.source import Source, Span
from attic.freshness.code.syntax import Symbol
from attic.text.diff import align

_WORD = re.compile(rb"[A-Za-z_$][\w$]*")
_USE = re.compile(rb"\b(?!Self\b)([A-Z]\w*)(?:\.|::)(\w+)|([A-Za-z_$][\w$]*)")
_REMARK = re.compile(rb'(?ms)^[ \t]*(?:"""|/\*).*?(?:"""|\*/)|^[ \t]*(?:# |//)[^\n]*')
_QUOTED = r"`([^`\n]{2,80})`|\"([^\"\n]{2,80})\"|“([^”\n]{2,80})”"
_IMPORT = re.compile(rb"\s*(?:import|from|use|using)\b|.*\brequire\(")
_ORIGIN = re.compile(rb"from\s+(\S+)|require\((.*)\)|use\s+([\w:]+)::")
_SETS_A_FIELD = re.compile(rb"\b(?:self|this|cls)(?:\.|->)(\w+)\s*(?::[^=\n]+)?[-+|]?=(?!=)")
_ALTERS = re.compile(rb"(?:del\s+)?([A-Za-z_$][\w$]*)\s*[\[.]")
_KEYWORDS = frozenset(b"import from as use using const type self".split())


class Difference:
    def __init__(self, old: Source, new: Source) -> None:
        self._new = new
        self.touched: set[int] = set()
        """The lines of the new version that were added or altered, or that follow a removal."""
        self._edits: list[tuple[list[bytes], list[bytes], range]] = []
        for block in align(old.lines, new.lines):
            removed, added = [old.lines[i] for i in block.old], [new.lines[j] for j in block.new]
            lines = range(block.new.start + 1, block.new.stop + 1)
            if not block.same:
                self.touched.update(lines or (lines.start - 1, lines.start))
            if not block.same and _bare(removed, new) != _bare(added, new):
                self._edits.append((removed, added, lines))
        self.removed = b"\n".join(line for removed, _, _ in self._edits for line in removed)
        self.added = b"\n".join(line for _, added, _ in self._edits for line in added)

    def lost_value(self, note: str) -> str:
        """A number or quoted text of the note that an edit took out; empty if there is none."""
        if self._lost_numbers and (number := first_stated(note, self._lost_numbers)):
            return number
        quoted = sorted({"".join(groups).strip("'\"") for groups in re.findall(_QUOTED, note)})
        for literal in (f"{mark}{words}{mark}" for words in quoted for mark in "\"'"):
            data = literal.encode(errors="replace")
            if self.removed.count(data) > self.added.count(data):
                return literal
        return ""

    @cached_property
    def _lost_numbers(self) -> Counter[float]:
        return numbers_in(self.removed) - numbers_in(self.added)

    def changed_dependency(self, spans: list[Span]) -> str:
        """A name that those lines use, at any remove, whose definition in the file changed."""
        uses = _outline(self._new).uses
        words = {word for start, end in spans for line in uses[start - 1 : end] for word in line}
        return min((self._affected[word] for word in words & self._affected.keys()), default="")

    @cached_property
    def _affected(self) -> dict[bytes, str]:
        """Each word that leads to a changed definition, with that definition's name."""
        outline = _outline(self._new)
        found = {word: word.decode() for edit in self._edits for word in self._redefined(*edit)}
        for _, _, lines in self._edits:
            # A removal belongs to a symbol if the lines on both sides do, or it was indented.
            for symbol in filter(None, map(outline.owners.get, lines or [lines.start - 1])):
                if lines or symbol.end >= lines.start or _is_indented(self._new):
                    found |= dict.fromkeys(_words_for(symbol), symbol.name)
        waiting = sorted(found)
        for word in waiting:
            for user in sorted(outline.users.get(word, set()) - found.keys()):
                found[user] = found[word]
                waiting.append(user)
        return found

    def _redefined(self, removed: list[bytes], added: list[bytes], lines: range) -> set[bytes]:
        """The names that one edit takes away, imports from elsewhere, or assigns to."""
        new, kept = self._new, set(_WORD.findall(b" ".join(added)))
        names = set(_SETS_A_FIELD.findall(b"\n".join(removed + added)))
        names |= {found[1] for found in map(_ALTERS.match, removed + added) if found}
        for line in removed:
            words = set(_WORD.findall(line))
            if _IMPORT.match(line):
                origin = _ORIGIN.search(line)
                moved = origin and not kept.issuperset(_WORD.findall(b"".join(origin.groups(b""))))
                names |= (words if moved else words - kept) - _KEYWORDS
            elif len(line) - len(line.lstrip()) <= 4 and not _is_in_a_function(new, lines):
                names |= {
                    word for word in _defined_by(line) - kept if may_define(new.path, line, word)
                }
        return names


@lru_cache(maxsize=2)
def difference(old: Source, new: Source) -> Difference:
    return Difference(old, new)


def unformatted(code: bytes) -> bytes:
    """Without what a formatter alters."""
    return code.translate(None, b" \t\"',;")


def _bare(lines: list[bytes], source: Source) -> tuple[bytes, int]:
    """The unformatted lines, and their indentation where that is syntax."""
    first = next((line for line in lines if line.strip()), b"")
    margin = len(first) - len(first.lstrip()) if _is_indented(source) else 0
    return unformatted(b"".join(lines)), margin


def _is_indented(source: Source) -> bool:
    return source.grammar is not None and source.grammar.indented


def _defined_by(line: bytes) -> set[bytes]:
    """The last word before a bracket, colon or equals sign, where a definition has its name."""
    heading = re.split(rb"[(={:<]", re.sub(rb"^\s*func \(.*?\)", b"", line))[0]
    words = _WORD.findall(heading)
    return set(words[1:2] if b"define" in words[:1] else words[-1:])


def _is_in_a_function(source: Source, lines: range) -> bool:
    owners = _outline(source).owners
    above, below = owners.get(lines.start - 1), owners.get(lines.stop)
    return above is not None and above == below and above.kind == FUNCTION


def _words_for(symbol: Symbol) -> list[bytes]:
    parts = [word_of(part).encode() for part in symbol.name.split(".")]
    return [parts[-1], b".".join(parts[-2:]), symbol.name.rpartition(".")[2].encode()]


class _Outline:
    def __init__(self, source: Source) -> None:
        # Plain words in comments and docstrings would match any name.
        code = _REMARK.sub(lambda remark: b"\n" * remark[0].count(b"\n"), source.text)
        self.uses = [_uses(line) for line in code.split(b"\n")]
        self.owners: dict[int, Symbol] = {}
        """For each line, the outermost function or value that holds it, else the innermost type."""
        for symbol in source.symbols:
            around = self.owners.get(symbol.start)
            if symbol.kind != MODULE and (
                not around or around.kind in (TYPE, EXTENSION) or around.end < symbol.end
            ):
                self.owners |= dict.fromkeys(range(symbol.start, symbol.end + 1), symbol)
        used: dict[Symbol, set[bytes]] = {}
        for line, symbol in self.owners.items():
            used.setdefault(symbol, set()).update(*self.uses[line - 1 : line])
        self.users: dict[bytes, set[bytes]] = {}
        for symbol, words in used.items():
            for word in words:
                self.users.setdefault(word, set()).update(_words_for(symbol))


def _uses(line: bytes) -> list[bytes]:
    """`Pool::new` uses `Pool` and `Pool.new`, and not every `new`."""
    return [
        word
        for owner, member, plain in _USE.findall(line)
        for word in ((plain,) if plain else (owner, b"%b.%b" % (owner, member)))
    ]


_outline = lru_cache(maxsize=2)(_Outline)
