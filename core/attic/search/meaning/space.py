"""The vectors of all the notes that one searcher has, and how near they lie to a text."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from attic.progress import Progress
from attic.search.corpus import Corpus, Scores
from attic.search.highlighting import SNIPPET_LENGTH, without_markup
from attic.search.index import TextIndex
from attic.search.languages import is_in_english
from attic.search.meaning import encoder, model
from attic.search.meaning.encoder import DIMENSIONS, Vector, text_of
from attic.search.meaning.vectors import SCALE, Vectors
from attic.text.plain import shortened
from attic.user.settings import Settings

_FEW = 32
"""The most notes that are embedded while a question waits."""
_BATCH = 8
_LEAST_SHARE = 0.9
"""With fewer of the notes embedded, meaning would favour those that are."""
_OPENING = 1_500
"""About as many characters as a vector stands for."""
_SENTENCE = re.compile(r"\S.{40,}?(?:[.?!:;](?= )|$)|\S.*")


class Space:
    """One corpus's vectors. A note in another language has none, nor has one that is very new."""

    def __init__(self, vectors: dict[str, bytes], embed: Callable[[str], Vector]) -> None:
        self._rows = {id: row for row, id in enumerate(vectors)}
        self._matrix = np.frombuffer(b"".join(vectors.values()), np.int8).reshape(-1, DIMENSIONS)
        self._embed = embed

    def __contains__(self, id: str) -> bool:
        return id in self._rows

    def near_question(self, text: str) -> tuple[Scores, Callable[[str], str]]:
        """Each note's cosine, and what finds the nearest passage in a note's body."""
        vector = self._embed(text)
        return self._cosines(vector), partial(self._passage, vector)

    def near_text(self, title: str, body: str) -> Scores:
        text = text_of(title, body)
        return self._cosines(self._embed(text)) if is_in_english(text) else {}

    def near_note(self, id: str) -> Scores:
        if id not in self:
            return {}
        return self._cosines(self._matrix[self._rows[id]].astype(np.float32) / SCALE)

    def _cosines(self, vector: Vector) -> Scores:
        # Unlike `@`, this neither copies the matrix nor wakes a thread for every core.
        cosines = np.einsum("ij,j->i", self._matrix, vector / SCALE)
        return dict(zip(self._rows, cosines.tolist(), strict=True))

    def _passage(self, vector: Vector, body: str) -> str:
        text = without_markup(body[:_OPENING])
        if len(text) <= SNIPPET_LENGTH:
            return text
        sentences = _SENTENCE.finditer(text)
        best = max(sentences, key=lambda each: float((self._embed(each[0]) * vector).sum()))
        return "…" * (best.start() > 0) + shortened(text[best.start() :], SNIPPET_LENGTH)


class Embeddings:
    """Keeps the vectors in step with a searcher's corpus. Any thread may use it."""

    def __init__(self, settings: Settings) -> None:
        self.encoder = partial(encoder.load, model.folder(settings))
        self.unload = encoder.unload
        self._settings = settings
        self._vectors: dict[TextIndex, Vectors] = {}
        self._complete: tuple[Corpus, Space] | None = None
        self._lock = threading.RLock()

    def missing(self, corpus: Corpus) -> int:
        if self._complete and self._complete[0] is corpus:
            return 0
        with self._lock:
            return sum(len(own.missing(versions)) for own, versions in self._each(corpus))

    def catch_up_on_a_few(self, corpus: Corpus) -> bool:
        """Does nothing, and returns False, if more than a few are missing."""
        if 0 < (missing := self.missing(corpus)) <= _FEW:
            self.catch_up(corpus)
        return missing <= _FEW

    def catch_up(
        self, corpus: Corpus, seconds: float | None = None, progress: Progress | None = None
    ) -> bool:
        """Stops after `seconds`, or once the model is removed. False if any could not be saved."""
        with self._lock:
            work = [(own, of, own.missing(of)) for own, of in self._each(corpus)]
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        done, total, is_saved = 0, sum(len(keys) for _, _, keys in work), True
        for own, versions, keys in work:
            for start in range(0, len(keys), _BATCH):
                if time.monotonic() > deadline or not model.is_installed(self._settings):
                    return is_saved
                batch = {key: versions[key] for key in keys[start : start + _BATCH]}
                with self._lock:
                    is_saved &= own.embed(batch, self.encoder)
                done += len(batch)
                if progress:
                    progress(done, total)
            if keys:
                with self._lock:
                    own.keep_only(list(versions))
        return is_saved

    def space(self, corpus: Corpus) -> Space | None:
        """Of the vectors that `missing` or `catch_up` has seen. None while many are lacking."""
        if (complete := self._complete) and complete[0] is corpus:
            return complete[1]
        found: dict[str, bytes | None] = {}
        with self._lock:
            for shard in corpus.shards:
                get, segment = self._of(shard.text_index).get, shard.segment
                for id, number in shard.numbers.items():
                    found[id] = get(segment.keys[number], segment.origins[number][0])
        embedded = sum(vector is not None for vector in found.values())
        if embedded < _LEAST_SHARE * corpus.size:
            return None
        vectors = {id: each for id, each in found.items() if each and len(each) == DIMENSIONS}
        space = Space(vectors, lambda text: self.encoder().embed(text))
        if embedded == corpus.size:
            self._complete = corpus, space
        return space

    def _of(self, index: TextIndex) -> Vectors:
        return self._vectors.setdefault(index, Vectors(index))

    def _each(self, corpus: Corpus) -> Iterator[tuple[Vectors, dict[str, str]]]:
        """Each store's vectors, with the version of each of its notes by key."""
        versions: dict[TextIndex, dict[str, str]] = {}
        for shard in corpus.shards:
            keys, origins = shard.segment.keys, shard.segment.origins
            own = versions.setdefault(shard.text_index, {})
            own.update({keys[number]: origins[number][0] for number in shard.numbers.values()})
        return ((self._of(index), own) for index, own in versions.items())
