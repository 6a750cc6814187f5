"""Decides what each word of a query stands for: itself, filler, the start of a word, or a typo."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from attic.search.analysis import (
    AS_WRITTEN,
    UNSPACED_FILLER,
    VAGUE,
    Compound,
    compounds,
    cut,
    fold,
    is_filler,
    terms_of,
)
from attic.search.corpus import Corpus
from attic.search.matching import (
    Matches,
    Terms,
    either,
    find,
    find_forms,
    find_phrase,
    find_scattered,
    find_unfinished,
    whole_terms,
)
from attic.search.query import Query, Words
from attic.search.spelling import correct, is_swap

_MOST_KEYWORDS = 3
_MOST_CLAUSES = 64
_MOST_CORRECTED = 4
_MOST_QUALIFIERS = 8
_LINE_NUMBER = re.compile(r"(?::\d{1,9}(?:-\d{1,9})?){1,2}$")
_QUALIFIER = re.compile(r"(?:[/\\.]|::|->)(?=[^\W\d])")
_PLAIN_HYPHENS = re.compile(r"[A-Za-z][a-z]*(?:-[a-z]+)+")

Replacement = tuple[int, int, str]
"""A start and an end in the query's text, and what was searched for in its place."""


class Clause(NamedTuple):
    """One word, phrase or `OR` group of a query, with the notes that it finds."""

    found: Matches
    required: bool = False
    vague: bool = False
    """It adds to the score of a note that something else found."""
    terms: Terms = ()
    """As it was typed. Empty for a guess, and for a script without spaces."""


class QueryPlan(NamedTuple):
    clauses: tuple[Clause, ...]
    neighbours: tuple[Terms, ...] = ()
    """Each pair of telling words with the filler between them."""
    correction: str | None = None
    only_filler: bool = False
    is_question: bool = False
    """It has filler, which keywords do not."""
    name: Terms = ()
    """If the query is one name, its terms as a whole."""

    @property
    def telling(self) -> list[Clause]:
        return [clause for clause in self.clauses if not clause.vague]


class _Piece(NamedTuple):
    """One compound of a query, and where it was typed."""

    compound: Compound
    chunk: str
    start: int
    """Of the chunk, in the query's text."""

    @property
    def is_filler(self) -> bool:
        parts = self.compound.parts
        plain = len(parts) == 1 and not self.compound.written
        return not parts or (plain and is_filler(parts[0].word) and not self.is_starred)

    @property
    def word(self) -> str:
        """Folded. Empty unless it is one plain word."""
        parts = self.compound.parts
        is_plain = len(parts) == 1 and not (self.compound.written or self.compound.unspaced)
        return parts[0].word if is_plain else ""

    @property
    def is_starred(self) -> bool:
        return self.chunk[self.compound.end :] == "*"


class _Guess(NamedTuple):
    """For a word that no note has: a completion, a correction, or the end of a path."""

    found: Matches
    replacements: tuple[Replacement, ...] = ()
    is_safe: bool = False
    """Likely to be right even where no other word bears it out."""


def plan(corpus: Corpus, query: Query) -> QueryPlan:
    return _Planner(corpus, query).plan()


def find_exactly(corpus: Corpus, words: Words) -> Matches:
    """With no guessing, as for an alternative or an exclusion."""
    cut_up = [piece.compound for piece in _pieces(words)]
    if len(cut_up) == 1 and not words.quoted:
        return find(corpus, cut_up[0])
    found = find_phrase(corpus, cut_up)
    if len(cut_up) == 1 and cut_up[0].written:  # `"--force"` asks for the dashes too
        written = corpus.term(cut_up[0].written).as_scores()
        return Matches(written or found.scores, found.marks)
    return found


def with_flags(corpus: Corpus, query: Query) -> Query:
    """`rm -rf` is text where a note says just that: it would leave out the very note it means."""
    wanted, unwanted = list(query.wanted), []
    for words in query.unwanted:
        flag = Words(f"-{words.text}", words.start - 1)
        before = query.text[: flag.start].split()[-1:]
        if not words.quoted and before and _is_command(corpus, before[0], flag.text):
            wanted.append((flag,))
        else:
            unwanted.append(words)
    wanted.sort(key=lambda group: group[0].start)
    return query._replace(wanted=tuple(wanted), unwanted=tuple(unwanted))


def _is_command(corpus: Corpus, word: str, flag: str) -> bool:
    written = corpus.term(AS_WRITTEN + fold(flag)).as_scores().keys()
    return bool(written and written & find_phrase(corpus, cut(word) + cut(flag)).scores.keys())


def _pieces(words: Words, *, split_hyphens: bool = False) -> Iterator[_Piece]:
    for chunk in re.finditer(r"\S+", words.text):
        start = words.start + chunk.start()
        for compound in compounds(chunk[0]):
            if split_hyphens and _PLAIN_HYPHENS.fullmatch(chunk[0], compound.start, compound.end):
                for part in compound.parts:
                    yield _Piece(Compound(part.start, part.end, (part,)), chunk[0], start)
            else:
                yield _Piece(compound, chunk[0], start)


class _Planner:
    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._corpus, self._query = corpus, query
        self._groups = query.wanted[:_MOST_CLAUSES]
        loose = [group[0] for group in self._groups if len(group) == 1 and not group[0].quoted]
        # In prose, `high-speed` is two words. Alone, it is more likely to be a name.
        self._pieces = [p for words in loose for p in _pieces(words, split_hyphens=len(loose) > 2)]
        self._is_english, self._foreign_filler = _language_of(corpus, loose)
        self._is_question = any(p.is_filler or p.word in self._foreign_filler for p in self._pieces)
        self._exact: list[Clause] = []
        self._guesses: list[_Guess | None] = []
        self._unknown: list[Terms] = []
        """What was typed in place of each guess."""

    def plan(self) -> QueryPlan:
        telling = [piece for piece in self._pieces if not piece.is_filler][:_MOST_CLAUSES]
        # In a sentence or a pasted error message, quotation marks are only punctuation.
        is_prose = self._is_question and len(telling) > _MOST_KEYWORDS
        for group in self._groups:
            if len(group) > 1 or group[0].quoted:
                self._add_group(group, is_prose=is_prose)
        if not telling and not self._exact:
            return self._filler_alone()
        vague = [p for p in telling if self._is_question and _is_vague(p.compound)]
        vague += [piece for piece in telling if piece.word in self._foreign_filler]
        for piece in telling:
            self._add(piece, vague=piece in vague and len(vague) < len(telling))
        trusted = [guess if guess and self._trusts(guess) else None for guess in self._guesses]
        guessed = (
            Clause(guess.found) if guess else Clause(Matches({}), terms=terms)
            for guess, terms in zip(trusted, self._unknown, strict=True)
        )
        replacements = sorted(one for guess in trusted if guess for one in guess.replacements)
        text = self._query.text
        for start, end, word in reversed(replacements):
            text = text[:start] + word + text[end:]
        clauses, correction = (*self._exact, *guessed), text if replacements else None
        name = whole_terms(telling[0].compound) if len(telling) == len(clauses) == 1 else ()
        return QueryPlan(
            clauses, self._neighbours(), correction, is_question=self._is_question, name=name
        )

    def _add_group(self, group: Sequence[Words], *, is_prose: bool) -> None:
        if any(any(_pieces(words)) for words in group):
            found = reduce(either, (find_exactly(self._corpus, words) for words in group))
            required = not is_prose and any(words.quoted for words in group)
            self._exact.append(Clause(found, required, terms=tuple(terms_of(group[0].text))))

    def _filler_alone(self) -> QueryPlan:
        """`if not` can only be meant literally."""
        cut_up = [piece.compound for piece in self._pieces]
        found = find_phrase(self._corpus, cut_up)
        if cut_up and self._is_unfinished(self._pieces[-1]):
            found = either(found, find_unfinished(self._corpus, cut_up))
        return QueryPlan((Clause(found),), only_filler=True)

    def _add(self, piece: _Piece, *, vague: bool) -> None:
        corpus, compound = self._corpus, piece.compound
        found = find(corpus, compound)
        if not (self._is_english or vague) and len(piece.word) > 1:
            found = either(found, find_forms(corpus, piece.chunk[compound.start : compound.end]))
        if compound.unspaced and not found.scores:
            self._add_unspaced(piece)
            return
        unfinished = find_unfinished(corpus, [compound]) if self._is_unfinished(piece) else None
        terms = () if compound.unspaced else tuple(part.term for part in compound.parts)
        if found.scores or (unfinished and piece.is_starred):
            found = either(found, unfinished) if unfinished else found
            self._exact.append(Clause(found, vague=vague, terms=terms))
        elif unfinished and unfinished.scores:
            self._guesses.append(_Guess(unfinished))
            self._unknown.append(terms)
        elif (scattered := self._scattered(piece)).scores:
            self._exact.append(Clause(scattered))
        elif not vague:
            self._guesses.append(self._corrected(piece) or self._shortened(piece))
            self._unknown.append(terms)

    def _scattered(self, piece: _Piece) -> Matches:
        if len(piece.compound.parts) < 2 or piece.chunk[piece.compound.start] == "-":
            return Matches({})  # a flag is nothing like its words
        return find_scattered(self._corpus, piece.compound)

    def _add_unspaced(self, piece: _Piece) -> None:
        """A sentence with no spaces: its runs between filler, or else their pairs of characters."""
        text = "".join(part.word for part in piece.compound.parts)
        runs = [run for run in re.split(UNSPACED_FILLER, text) if run]
        longest = max(map(len, runs), default=0)
        for run in runs[:_MOST_CLAUSES]:
            if (len(run) == 1 and longest > 1) or _is_hiragana(run):
                continue
            found = [self._find_text(run)]
            if not found[0].scores and len(run) > 2:
                pairs = dict.fromkeys(map("".join, pairwise(run[:_MOST_CLAUSES])))
                found = [self._find_text(pair) for pair in pairs if not _is_hiragana(pair)]
            self._exact += map(Clause, found)

    def _find_text(self, text: str) -> Matches:
        return find_phrase(self._corpus, cut(text))

    def _is_unfinished(self, piece: _Piece) -> bool:
        compound, last = piece.compound, self._groups[-1][-1]
        end = piece.start + compound.end
        if piece.is_starred:
            return bool(compound.parts)
        is_last = end == last.start + len(last.text) and not self._query.text[end:].isspace()
        return is_last and bool(compound.parts) and not compound.unspaced

    def _corrected(self, piece: _Piece) -> _Guess | None:
        if len(self._guesses) >= _MOST_CORRECTED:
            return None
        corpus, compound = self._corpus, piece.compound
        text, replacements, swaps = piece.chunk[: compound.end], [], True
        for part in reversed(compound.parts[:_MOST_CORRECTED]):
            if not corpus.term(part.term).ids and (word := correct(corpus, part.word)):
                swaps = swaps and len(word) > 5 and is_swap(part.word, word)
                typed = text[part.start : part.end]
                word = (
                    word.upper() if typed.isupper() else word.title() if typed.istitle() else word
                )
                text = text[: part.start] + word + text[part.end :]
                replacements.append((piece.start + part.start, piece.start + part.end, word))
        if not replacements:
            return None
        found = find_exactly(corpus, Words(text[compound.start :]))
        return _Guess(found, tuple(replacements), swaps) if found.scores else None

    def _shortened(self, piece: _Piece) -> _Guess | None:
        """A pasted path or name may say more than any note: `/srv/app/db.py:40`, `self.get_id`."""
        start, end = piece.compound.start, piece.compound.end
        text = _LINE_NUMBER.sub("", piece.chunk[start:end])
        rests = [text, *(text[qualifier.end() :] for qualifier in _QUALIFIER.finditer(text))]
        for rest in rests[-_MOST_QUALIFIERS:]:
            if len(rest) < end - start and len(terms_of(rest)) > 1:
                found = find_exactly(self._corpus, Words(rest))
                if found.scores:
                    root = len(piece.chunk[:start].rstrip("./\\~"))
                    return _Guess(found, ((piece.start + root, piece.start + end, rest),), True)
        return None

    def _trusts(self, guess: _Guess) -> bool:
        """A guess must not turn a question about something else into a match."""
        if self._query.typing and not guess.replacements:
            return True
        known = (clause.found.scores for clause in self._exact if not clause.vague)
        if any(not scores.keys().isdisjoint(guess.found.scores.keys()) for scores in known):
            return True
        return all(self._guesses) and (guess.is_safe or not self._is_question)

    def _neighbours(self) -> tuple[Terms, ...]:
        terms = [part.term for piece in self._pieces for part in piece.compound.parts]
        places = [place for place, term in enumerate(terms) if not is_filler(term)]
        pairs = (terms[first : second + 1] for first, second in pairwise(places[:_MOST_CLAUSES]))
        return tuple(dict.fromkeys(map(tuple, pairs)))


def _language_of(corpus: Corpus, loose: Sequence[Words]) -> tuple[bool, frozenset[str]]:
    """Whether the words can only be meant as English, and otherwise their language's filler."""
    if not corpus.languages:
        return True, frozenset()
    from attic.search.languages import detect, filler

    detected = detect(" ".join(words.text for words in loose))
    if detected.is_english and all(words.text.isascii() for words in loose):
        return True, frozenset()
    return False, frozenset().union(*map(filler, detected.languages))


def _is_vague(compound: Compound) -> bool:
    return len(compound.parts) == 1 and not compound.written and compound.parts[0].term in VAGUE


def _is_hiragana(text: str) -> bool:
    """Japanese writes its endings and particles in it."""
    return all("\u3041" <= character <= "\u309f" for character in text)
