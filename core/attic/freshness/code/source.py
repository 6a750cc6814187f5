"""One version of one file, and the hashes that say whether its text is the same."""

from __future__ import annotations

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from attic.files import MEGABYTE
from attic.freshness.anchor import Anchor, Hashes
from attic.freshness.code import syntax
from attic.freshness.code.grammar import Grammar
from attic.freshness.code.languages import grammar_for
from attic.freshness.code.syntax import Symbol
from attic.text.plain import plain_text

TEXT_LIMIT = 8 * MEGABYTE
"""A larger file is compared by its bytes, as a binary one is."""
PARSE_LIMIT = 2 * MEGABYTE
BLOB_LENGTH = 12
LEAST_PASTED = 24
_MOST_HASHED = 32 * MEGABYTE  # in one search of a file whose lines are all alike
_WHITE = b" \t\r\n\f\v"

Span = tuple[int, int]
"""First and last line, from 1."""
Spans = tuple[Span, ...]


def short_hash(data: bytes, length: int = 12) -> str:
    return hashlib.sha256(data).hexdigest()[:length]


class Source:
    """`data` is None for a file over the limit, which is known only by its `blob` id."""

    def __init__(self, path: str, data: bytes | None, blob: str) -> None:
        self.path = path
        self.data = data
        self.blob = blob[:BLOB_LENGTH]
        self._tokens: dict[Spans, str] = {}

    @cached_property
    def binary(self) -> bool:
        return self._decoded is None

    @property
    def is_pointer(self) -> bool:
        """Git LFS commits a pointer in place of the file."""
        return self.text.startswith(b"version https://git-lfs")

    @cached_property
    def text(self) -> bytes:
        return self._decoded or b""

    @cached_property
    def _decoded(self) -> bytes | None:
        data = self.data
        if data is None:
            return None
        # Code is compared as bytes, whatever its encoding, unless its letters take several.
        if b"\0" in data:
            try:
                return plain_text(data).encode()
            except ValueError:
                return None
        data = data.removeprefix(b"\xef\xbb\xbf")
        if b"\r" in data:
            return data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n")
        return data

    @cached_property
    def lines(self) -> list[bytes]:
        return self.text.removesuffix(b"\n").split(b"\n") if self.text else []

    @cached_property
    def offsets(self) -> list[int]:
        """Where each line begins in `text`, and then where the last one ends."""
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def line_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset)

    @cached_property
    def compact(self) -> bytes:
        """The text without any white space."""
        return self.text.translate(None, _WHITE)

    @cached_property
    def _filled(self) -> tuple[list[int], list[bytes]]:
        lines = self.text.translate(None, _WHITE.replace(b"\n", b"")).split(b"\n")
        return [row for row, line in enumerate(lines, 1) if line], list(filter(None, lines))

    @property
    def rows(self) -> list[int]:
        """The numbers of the lines that are not blank."""
        return self._filled[0]

    @property
    def compact_rows(self) -> list[bytes]:
        return self._filled[1]

    @cached_property
    def distinct_lines(self) -> frozenset[bytes]:
        return frozenset(self.compact_rows)

    def rows_in(self, span: Span) -> range:
        """Places in `rows` and `compact_rows`."""
        return range(bisect_left(self.rows, span[0]), bisect_right(self.rows, span[1]))

    def text_of(self, spans: Spans) -> bytes:
        return b"\n".join(line for start, end in spans for line in self.lines[start - 1 : end])

    def compact_of(self, spans: Spans) -> bytes:
        places = map(self.rows_in, spans)
        return b"".join(b"".join(self.compact_rows[each.start : each.stop]) for each in places)

    def layout_of(self, spans: Spans) -> str:
        lines = [line.rstrip() for start, end in spans for line in self.lines[start - 1 : end]]
        return short_hash(b"\n".join(syntax.dedented(list(filter(None, lines)))), 8)

    def tokens_of(self, spans: Spans) -> str:
        """Empty where there is no grammar."""
        if spans not in self._tokens:
            parts = [self.token_list(span) for span in spans]
            tokens = [token for part in parts for token in part or ()]
            base = next((token.depth for token in tokens if token.depth is not None), 0)
            words = [
                t.text if t.depth is None else b"%d\1%b" % (t.depth - base, t.text) for t in tokens
            ]
            self._tokens[spans] = "" if None in parts else short_hash(b"\0".join(words), 8)
        return self._tokens[spans]

    def token_list(self, span: Span) -> list[syntax.Token] | None:
        return syntax.find_tokens(self.grammar, self.text, *span) if self.grammar else None

    def hashes_of(self, spans: Spans) -> Hashes:
        return Hashes(
            short_hash(self.compact_of(spans)), self.layout_of(spans), self.tokens_of(spans)
        )

    @property
    def everything(self) -> Spans:
        return ((1, len(self.lines)),)

    @cached_property
    def hashes(self) -> Hashes:
        """Of the whole file. Tokens are left out, so that citing a file needs no parser."""
        if self.binary:
            return Hashes(self.blob, "0")
        return Hashes(short_hash(self.compact), self.layout_of(self.everything))

    @property
    def seen(self) -> str:
        """For `Evidence.seen`."""
        return "".join(self.hashes)

    def same_as(self, other: Source) -> bool:
        if self.blob == other.blob:
            return True
        from attic.freshness.code.meaning import is_same_file

        return not self.binary and not other.binary and is_same_file(self, other)

    def same_text(self, spans: Spans, other: Source, theirs: Spans) -> bool:
        if self.compact_of(spans) != other.compact_of(theirs):
            return False
        if self.layout_of(spans) == other.layout_of(theirs):
            return True
        return "" != self.tokens_of(spans) == other.tokens_of(theirs)

    def holds(self, spans: Spans, wanted: Hashes) -> bool:
        if short_hash(self.compact_of(spans)) != wanted.compact:
            return False
        if self.layout_of(spans) == wanted.layout:
            return True
        return "" != wanted.tokens == self.tokens_of(spans)

    def copies(self, anchor: Anchor) -> list[Span]:
        """Every run of lines that holds the anchor's text."""
        if not anchor.hashes or not 0 < anchor.size <= len(self.compact):
            return []
        compact, ends, size, found = memoryview(self.compact), self._row_ends, anchor.size, []
        offsets = [offset for offset in ends if offset + size in ends]
        if len(offsets) * size > _MOST_HASHED:
            offsets.sort(key=lambda offset: abs(self.rows[ends[offset]] - anchor.citation.start))
            offsets = sorted(offsets[: _MOST_HASHED // size])
        for offset in offsets:
            digest = hashlib.sha256(compact[offset : offset + size]).hexdigest()
            if digest.startswith(anchor.hashes.compact):
                span = (self.rows[ends[offset]], self.rows[ends[offset + size] - 1])
                if self.holds((span,), anchor.hashes):
                    found.append(span)
        return found

    def places_of(self, pasted: str) -> Iterator[Span]:
        """Every run of lines that differs from `pasted` only in white space, unless it is short."""
        other = Source("", pasted.encode(errors="replace"), "")
        if len(other.compact) >= LEAST_PASTED and other.compact in self.compact:
            yield from self.runs_of(other.compact_rows)

    def runs_of(self, wanted: list[bytes]) -> Iterator[Span]:
        """Every place that has these compact rows, one after another."""
        for first, row in enumerate(self.compact_rows):
            if row == wanted[0] and self.compact_rows[first : first + len(wanted)] == wanted:
                yield self.rows[first], self.rows[first + len(wanted) - 1]

    @cached_property
    def _row_ends(self) -> dict[int, int]:
        """For each offset in `compact` at which a line ends, how many of `rows` lie before it."""
        offsets = accumulate(map(len, self.compact_rows), initial=0)
        return {offset: count for count, offset in enumerate(offsets)}

    def neighbours(self, span: Span) -> tuple[str, str]:
        """Hashes of the two rows above the span, and of the two below."""
        rows = self.rows_in(span)
        return self.before(rows.start), self.after(rows.stop)

    def before(self, place: int) -> str:
        return short_hash(b"".join(self.compact_rows[max(0, place - 2) : place]), 6)

    def after(self, place: int) -> str:
        return short_hash(b"".join(self.compact_rows[place : place + 2]), 6)

    @cached_property
    def grammar(self) -> Grammar | None:
        return None if self.binary or len(self.text) > PARSE_LIMIT else grammar_for(self.path)

    @cached_property
    def unparsed(self) -> Source:
        """The same file, read as if its language had no grammar."""
        source = Source(self.path, self.data, self.blob)
        source.grammar = None
        return source

    @cached_property
    def symbols(self) -> list[Symbol]:
        return syntax.find_symbols(self.grammar, self.text) if self.grammar else []

    @cached_property
    def names(self) -> dict[str, Spans]:
        """Each symbol's lines. A name that is overloaded covers all of its definitions."""
        found: dict[str, list[Span]] = {}
        for symbol in self.symbols:
            spans = found.setdefault(symbol.name, [])
            if spans and symbol.start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(symbol.end, spans[-1][1]))
            else:
                spans.append((symbol.start, symbol.end))
        return {name: tuple(spans) for name, spans in found.items()}

    @cached_property
    def kinds(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for symbol in self.symbols:
            found.setdefault(symbol.name, set()).add(symbol.kind)
        return found

    def names_ending(self, name: str) -> list[str]:
        """The symbols that `name` could mean."""
        for spellings in self._by_last_name:
            candidates = spellings.get(name.rpartition(".")[2], ())
            if meant := [s for spelled, s in candidates if f".{spelled}".endswith(f".{name}")]:
                return list(dict.fromkeys(meant))
        return []

    @cached_property
    def _by_last_name(self) -> list[dict[str, list[tuple[str, str]]]]:
        """Each symbol with its name in full, and then with the other way to write that."""
        other = self.grammar.also_written if self.grammar else None
        tables = []
        for spell in filter(None, (str, other)):
            found: dict[str, list[tuple[str, str]]] = {}
            for symbol in self.symbols:
                spelled = spell(symbol.namespace + symbol.name)
                found.setdefault(spelled.rpartition(".")[2], []).append((spelled, symbol.name))
            tables.append(found)
        return tables

    def symbol_around(self, span: Span) -> str:
        """The innermost function or type that holds all of those lines."""
        around = [
            symbol
            for symbol in reversed(self.symbols)
            if symbol.start <= span[0] and span[1] <= symbol.end and symbol.start < symbol.end
        ]
        return min(around, key=lambda each: each.end - each.start).name if around else ""


def within(span: Span, spans: Spans) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in spans)
