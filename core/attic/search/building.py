"""Turns notes into the bytes of one segment."""

from __future__ import annotations

import re
import sys
from array import array
from collections import Counter, defaultdict, deque
from functools import lru_cache, partial
from itertools import chain, compress

from attic.freshness.anchor import stored_anchors
from attic.search.analysis import COMMON, cut
from attic.search.lexicon import Lexicon, lexicon_line, prefix_term, write_lexicon
from attic.search.postings import BODY, FIELDS, HEAD, pack, prefix_fields
from attic.search.segment import (
    END_OF_HEAD,
    END_OF_TEXT,
    LEXICON,
    NOTES,
    ORIGINS,
    RESERVED,
    SEQUENCES,
    WORD_FORMS,
    seal,
)
from attic.search.word_forms import WordFormsBuilder
from attic.store.note import Note
from attic.text.naming import legacy_slug, make_hook

# These bound the memory of a build. Smaller segments make it, and each new word, slower.
_MOST_NOTES = 2_500
_MOST_PARTS = 1_000_000
_MOST_TERMS = 30_000
# The common words have the first codes, in this order.
_FIRST_CODES = [*RESERVED, *sorted(COMMON)]
_COMMON_PAIR = re.compile(f"(?=([{chr(len(RESERVED))}-{chr(len(_FIRST_CODES) - 1)}]{{2}}))")
# No term spans these, and the shorter runs between them repeat far more often.
_SEPARATORS = str.maketrans(dict.fromkeys('`"()[]{},;', " "))
_AROUND_WORDS = "':!?*~<>="


def head_texts(note: Note) -> list[str]:
    """What says what a note is about. A slug or summary that repeats other text is left out."""
    title, slug = note.title, note.slug
    texts = [title, *note.aliases, *note.tags, *note.files]
    if note.text("anchors"):
        texts += dict.fromkeys(anchor.citation.symbol for anchor in stored_anchors(note))
    openings = make_hook(note.body[:400]), make_hook(title)
    new = [
        h for h in note.stated_hooks if not any(o.startswith(h.removesuffix("…")) for o in openings)
    ]
    if new and (summary := note.given_hook) in new:  # slow to tell, so asked last
        texts.append(summary)
    if slug.rstrip("-0123456789") not in legacy_slug(title):
        texts.append(slug)
    return texts


def body_texts(note: Note) -> list[str]:
    return [note.body, *note.searched_values]


class _Chunks(dict[str, tuple[str, ...]]):
    """The terms of each run of text between spaces. Runs repeat, so each is cut once."""

    def __init__(self) -> None:
        self.sequence: dict[str, str] = {}
        self.lines: set[str] = set()
        self.codes = {name: chr(code) for code, name in enumerate(_FIRST_CODES)}

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        bare = chunk.rstrip(".").strip(_AROUND_WORDS)
        if bare != chunk and bare[:1].isalnum() and bare[-1].isalnum():
            self[chunk], self.sequence[chunk] = self[bare], self.sequence[bare]
            return self[bare]
        parts, wholes, codes = [], [], self.codes
        for compound in cut(chunk):
            for _, _, word, term in compound.parts:
                parts.append(term)
                self.lines.add(lexicon_line(word, term))
                if term not in codes:
                    codes[term] = chr(min(len(codes), sys.maxunicode))
            for word, term, own in compound.names:
                wholes.append(term)
                self.lines.add(lexicon_line(word, term, [part.term for part in own]))
            if compound.written:
                wholes.append(compound.written)
        self.sequence[chunk] = "".join(map(codes.__getitem__, parts))
        terms = self[chunk] = tuple(map(sys.intern, parts + wholes))
        return terms


class SegmentBuilder:
    def __init__(self) -> None:
        self._chunks = _Chunks()
        self._keys: list[str] = []
        self._archived: list[int] = []
        self._origins: list[tuple[str, str]] = []
        self._terms: dict[str, deque[tuple[str, ...]]] = {field: deque() for field in FIELDS}
        self._lengths: dict[str, list[int]] = {field: [] for field in FIELDS}
        self._sequences: list[bytes] = []
        self._parts = 0
        self._forms = WordFormsBuilder()

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def is_full(self) -> bool:
        many_terms = len(self._chunks.codes) >= _MOST_TERMS
        return many_terms or len(self) >= _MOST_NOTES or self._parts >= _MOST_PARTS

    def add(self, note: Note, summary: str) -> None:
        """`summary` is that of its entry in the catalog."""
        head = self._add_field(HEAD, head_texts(note))
        body = self._add_field(BODY, body_texts(note))
        self._sequences.append((head + END_OF_HEAD + body).encode(errors="surrogatepass"))
        self._parts += len(head) + len(body)
        self._forms.add(len(self), (note.title, *note.aliases, *note.tags, *body_texts(note)))
        if note.archived or note.superseded:
            self._archived.append(len(self))
        self._keys.append(note.key)
        self._origins.append((note.version, summary))

    def finish(self) -> list[bytes]:
        """Uses the builder up: what it holds is let go as it is written, to keep the peak low."""
        terms, lexicon = "\n".join(self._chunks.codes), write_lexicon(self._chunks.lines)
        notes = (self._keys, self._archived, self._lengths, self.is_full)
        del self._chunks
        extras = {
            NOTES: seal(notes),
            ORIGINS: seal(tuple(zip(*self._origins, strict=True))),
            LEXICON: seal(lexicon),
            WORD_FORMS: seal(self._forms.finish()),
            SEQUENCES: seal((terms, self._sequences)),
        }
        del self._origins, self._sequences
        fields = {field: _inverted(own) for field, own in self._terms.items()}
        _add_prefixes(fields, Lexicon(lexicon), len(self))
        return pack(fields, extras)

    def _add_field(self, field: str, texts: list[str]) -> str:
        """Returns its sequence."""
        pieces = [text.translate(_SEPARATORS).split() for text in texts if text]
        terms = tuple(chain.from_iterable(map(self._chunks.__getitem__, chain(*pieces))))
        sequences = ["".join(map(self._chunks.sequence.__getitem__, piece)) for piece in pieces]
        sequence = END_OF_TEXT.join(sequences)
        self._terms[field].append((*terms, *map(_pair_term, _COMMON_PAIR.findall(sequence))))
        self._lengths[field].append(sum(map(len, sequences)))
        return sequence


def _inverted(notes: deque[tuple[str, ...]]) -> dict[str, array[int]]:
    """Each term's postings, as `pack` takes them. Empties `notes`."""
    inverted: dict[str, array[int]] = defaultdict(partial(array, "I"))
    for number in range(len(notes)):
        for term, count in Counter(notes.popleft()).items():
            postings = inverted[term]
            postings.append(number)
            postings.append(count)
    return inverted


def _add_prefixes(fields: dict[str, dict[str, array[int]]], lexicon: Lexicon, notes: int) -> None:
    for prefix in lexicon.ready_prefixes():
        terms = lexicon.completing(prefix)
        for inverted in map(fields.__getitem__, prefix_fields(prefix)):
            if lists := [inverted[term] for term in terms if term in inverted]:
                inverted[prefix_term(prefix)] = _summed(lists, notes)


def _summed(lists: list[array[int]], notes: int) -> array[int]:
    """The postings of several terms as those of one."""
    if len(lists) == 1:
        return lists[0]
    counts, flat = [0] * notes, chain.from_iterable(lists)
    for number, count in zip(flat, flat, strict=True):
        counts[number] += count
    return array("I", list(chain.from_iterable(compress(enumerate(counts), counts))))


@lru_cache(maxsize=1 << 12)
def _pair_term(codes: str) -> str:
    return " ".join(_FIRST_CODES[ord(code)] for code in codes)
