"""What cited code means beyond its text: its normal form, white space, scopes and definition."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, product, takewhile
from typing import NamedTuple

from attic.freshness.anchor import Hashes, Meaning
from attic.freshness.code import syntax
from attic.freshness.code.definitions import related_to
from attic.freshness.code.grammar import Token
from attic.freshness.code.lexing import CODE, COMMENT, language_of, mask_of
from attic.freshness.code.normal_form import Form, form_of, letters
from attic.freshness.code.outline import outline
from attic.freshness.code.preprocessing import without_preprocessor
from attic.freshness.code.scopes import CONDITION, QUOTED, Chain, Labels, Scope, directives, labels
from attic.freshness.code.source import Source, Span, Spans, short_hash
from attic.freshness.code.spacing import spacing_of
from attic.freshness.code.tree_scopes import tree_scopes

UNREADABLE = "x"
"""In a chain, in place of the scopes that a syntax error hides."""
LARGEST_RECORDED = 100_000
"""A larger file that is cited whole is not parsed for its anchor, which would slow every stash."""
_FILLED = re.compile(rb"\S")
_MOST_EDGE_COMMENTS = 40
_MOST_HASHED = 64 << 20


class Place(NamedTuple):
    span: Span
    scopes: Labels
    rest: bytes
    """The code that follows it on its last line."""


def meaning_of(source: Source, spans: Spans, symbol: str = "") -> Meaning:
    form = _form(source, spans)
    code = _joined(form.code)
    return context_of(source, spans, symbol)._replace(
        form=short_hash(code, 10) if code else "",
        comments=_hash(each.text for each in form.comments),
        size=len(code) if not symbol else 0,
    )


def context_of(source: Source, spans: Spans, symbol: str = "") -> Meaning:
    """Without the normal form, which text that is the same has no need of."""
    related = [each.form for each in related_to(source, symbol)] if symbol else []
    # Each further definition of the name may stand under conditions of its own.
    related += [".".join(labels(_conditions(source, span))).encode() for span in spans[1:]]
    return Meaning(
        spacing=_hash(b"%b\0" % gap for span in spans for gap in spacing_of(source, span)),
        related=_hash(related),
        scopes=labels(scopes_of(source, spans[0])),
    )


def bearing_on(source: Source, span: Span, symbol: str) -> Spans:
    """Those lines, the headings of their scopes, and whatever else defines the symbol."""
    headings = [(each.line, each.line) for each in scopes_of(source, span) if each.line]
    return (span, *headings, *(each.span for each in related_to(source, symbol)))


def meaning_of_span(source: Source, span: Span, symbol_around: str) -> Meaning:
    meaning = meaning_of(source, (span,))
    if meaning.form:
        region = source.names.get(symbol_around) or source.everything
        chains = [place.scopes for place in places_of_form(source, meaning, region)]
    else:
        rows, height = source.rows_in(span), span[1] - span[0]
        copies = source.runs_of(source.compact_rows[rows.start : rows.stop])
        chains = [labels(scopes_of(source, (start, start + height))) for start, _ in copies]
    return meaning._replace(twins=chains.count(meaning.scopes))


def meaning_of_file(source: Source) -> Meaning | None:
    """Lets a clone that lacks the file's old text still tell reformatting from a change."""
    if source.binary or len(source.text) > LARGEST_RECORDED:
        return None
    return _of_everything(source)


def holds_file(source: Source, wanted: Hashes, meaning: Meaning | None) -> bool:
    same_lines = source.hashes.of_text == wanted.of_text
    if not meaning or source.binary or not (same_lines or meaning.form):
        return same_lines
    now = _of_everything(source)
    return now.spacing == meaning.spacing if same_lines else now.content == meaning.content


@lru_cache(maxsize=4)
def is_same_file(one: Source, other: Source) -> bool:
    if one.compact == other.compact and one.same_text(one.everything, other, other.everything):
        return spacing_of(one, one.everything[0]) == spacing_of(other, other.everything[0])
    if not one.grammar or not other.grammar or letters(one.compact) != letters(other.compact):
        return False
    ours, theirs = _of_everything(one), _of_everything(other)
    return bool(ours.form) and ours.content == theirs.content


@lru_cache(maxsize=4)
def _of_everything(source: Source) -> Meaning:
    form = _form(source, source.everything)
    return Meaning(
        short_hash(_joined(form.code), 10) if form.code else "",
        _hash(each.text for each in form.comments),
        spacing=_hash(b"%b\0" % each for each in spacing_of(source, source.everything[0])),
    )


@lru_cache(maxsize=16)
def _form(source: Source, spans: Spans) -> Form:
    """Empty with no grammar, and where indentation matters and could not be read."""
    grammar = source.grammar
    if not grammar or (grammar.indented and _is_out_of_line(source, spans)):
        return Form([], [])
    forms = [form_of(grammar, source.text, *span) for span in spans]
    return Form([t for f in forms for t in f.code], [t for f in forms for t in f.comments])


def _is_out_of_line(source: Source, spans: Spans) -> bool:
    assert source.grammar
    return any(syntax.is_out_of_line(source.grammar, source.text, *span) for span in spans)


def _joined(tokens: Iterable[Token]) -> bytes:
    return b"".join(b"%b\0" % token.text for token in tokens)


def _hash(parts: Iterable[bytes]) -> str:
    data = b"".join(parts)
    return short_hash(data, 6) if data else ""


def places_of_form(source: Source, meaning: Meaning, region: Spans) -> Iterator[Place]:
    """Each run of tokens that has a span's normal form, however its lines are now broken."""
    form = _form(source, region) if meaning.form and meaning.size else Form([], [])
    code, data = form.code, _joined(form.code)
    ends = {end: n for n, end in enumerate(accumulate((len(t.text) + 1 for t in code), initial=0))}
    starts = [start for start in ends if start + meaning.size in ends]
    for start in starts[: _MOST_HASHED // max(meaning.size, 1)]:
        if short_hash(data[start : start + meaning.size], 10) == meaning.form:
            first, stop = ends[start], ends[start + meaning.size]
            if span := _with_its_comments(form, first, stop, meaning.comments):
                yield Place(span, labels(scopes_of(source, span, code[first])), _rest(code, stop))


def _rest(code: list[Token], stop: int) -> bytes:
    return _joined(takewhile(lambda token: token.line in (0, code[stop - 1].line), code[stop:]))


def _with_its_comments(form: Form, first: int, stop: int, wanted: str) -> Span | None:
    """The run's lines, if the comments in it, with some of those beside it, are the wanted ones."""
    head, tail, comments = form.code[first], form.code[stop - 1], form.comments
    start = sum(each.offset < head.offset for each in comments)
    end = sum(each.offset < tail.offset for each in comments)
    most = _MOST_EDGE_COMMENTS if wanted else 0
    above = range(start, max(start - most, 0) - 1, -1)
    for a, b in product(above, range(end, min(end + most, len(comments)) + 1)):
        if _hash(each.text for each in comments[a:b]) == wanted:
            lines = [head.line, tail.line, *(each.line for each in comments[a:b])]
            return min(lines), max(lines)
    return None


def scopes_of(source: Source, span: Span, first: Token | None = None) -> Chain:
    """With `first`, those of that token, which may stand in the middle of its line."""
    if not (rows := source.rows_in(span)):
        return ()
    line = source.rows[rows[0]]
    if not (grammar := source.grammar):
        return rough_chain(source, span)
    text = without_preprocessor(source.text) if grammar.preprocessed else source.text
    offset = first.offset if first else _first_token(source, span, _first_offset(source, line))
    # `if (a) MY_CHECK(b);` looks like an annotated declaration, and would be blanked as one.
    is_blanked = text[offset] != source.text[offset] and source.text[offset : offset + 1].isalpha()
    around = tree_scopes(grammar, source.text if is_blanked else text, offset)
    quoted = syntax.is_quoted(grammar, source.text, line)
    is_foreign = grammar.foreign and syntax.is_foreign(grammar, source.text, offset)
    return (
        *(rough_chain(source, span) if is_foreign else _directives_at(source, line)),
        *([Scope(UNREADABLE)] if around is None else around),
        *([Scope(QUOTED)] if quoted else []),
    )


def _first_token(source: Source, span: Span, offset: int) -> int:
    """Where the normal form of those lines begins; `offset`, their start, if they hold no code."""
    assert source.grammar
    at, end = offset, source.offsets[min(span[1], len(source.lines))]
    while (past := syntax.end_of_comment(source.grammar, source.text, at)) > at:
        if not (found := _FILLED.search(source.text, past, end)):
            return offset
        at = found.start()
    if source.text[at] not in b"(){};|,":
        return at
    code = _form(source, (span,)).code
    return code[0].offset if code else offset


def rough_chain(source: Source, span: Span) -> Chain:
    """With no help from a grammar."""
    lines = [source.rows[place] for place in source.rows_in(span)]
    if not lines:
        return ()
    mask = mask_of(language_of(source.path), source.text)
    marks = {mask[_first_offset(source, line)] for line in lines}
    start = source.offsets[lines[0] - 1]
    quoted = marks == {COMMENT} or (CODE not in marks and start and mask[start - 1] != CODE)
    around = (*_directives_at(source, lines[0]), *outline(source)[lines[0]])
    return (*around, Scope(QUOTED)) if quoted else around


def rough_scopes(source: Source, span: Span) -> Labels:
    return labels(rough_chain(source, span))


def is_misread(*sources: Source) -> bool:
    return any(each.grammar and syntax.has_errors(each.grammar, each.text) for each in sources)


def has_scope(source: Source, path: Labels) -> bool:
    """Whether any line lies in a chain that begins so."""
    return path in _scope_paths(source)


@lru_cache(maxsize=4)
def _scope_paths(source: Source) -> set[Labels]:
    chains = {labels(scopes_of(source, (line, line))) for line in source.rows}
    return {chain[:end] for chain in chains for end in range(1, len(chain) + 1)}


def _conditions(source: Source, span: Span) -> Chain:
    return tuple(each for each in scopes_of(source, span) if each.kind == CONDITION)


def _first_offset(source: Source, line: int) -> int:
    text = source.lines[line - 1]
    return source.offsets[line - 1] + len(text) - len(text.lstrip())


def _directives_at(source: Source, line: int) -> list[Scope]:
    grammar = source.grammar
    if grammar and not grammar.directives:
        return []
    branches = directives(source.text, is_c=grammar is not None)
    return [branch for branch, last in branches if branch.line < line <= last]
