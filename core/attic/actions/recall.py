"""Find the note that answers a question, or say that none surely does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from attic.errors import InvalidInput, NotFound
from attic.freshness.anchor import citations_of
from attic.store.layout import MARKDOWN, Store
from attic.store.note import Note
from attic.store.reading import find_key, read_note, read_notes

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict
    from attic.search.sources import NoteSource

MOST_ALTERNATIVES = 4
_MOST_CLOSEST = 3
_MOST_INDEXED_IN_A_HOOK = 2_000


class Answers(NamedTuple):
    """Keys of notes, the best first."""

    sure: list[str]
    closest: list[str]
    """The best matches besides those."""


@dataclass(frozen=True, slots=True)
class Recalled:
    note: Note
    verdict: Verdict | None
    alternatives: tuple[Note, ...]
    alternative_verdicts: Mapping[str, Verdict]
    """By key."""
    elsewhere: NoteSource | None = None
    """The sibling worktree that has the note, if this one lacks it."""

    @property
    def place(self) -> str:
        """Empty for a note of this worktree."""
        there = self.elsewhere
        return f"Only in the worktree of {there.branch}, {there.store.project}" if there else ""

    @property
    def trust(self) -> str:
        return trust_line(self.note)

    @property
    def citations(self) -> Sequence[str]:
        return citations_of(self.note)

    def named(self, other: Note) -> str:
        """An alternative's slug, with its verdict."""
        return _with_verdict(other, self.alternative_verdicts.get(other.key))


def _with_verdict(note: Note, verdict: Verdict | None) -> str:
    return f"{note.slug} ({verdict.headline})" if verdict else note.slug


def trust_line(note: Note) -> str:
    """The note's own type, confidence and revision. Empty for one from before Attic 1.6."""
    confidence = note.confidence
    if confidence == "verified" and note.verified_at:
        confidence = f"verified {note.verified_at}"
    revision = note.revision and f"at {note.revision}"
    return " · ".join(filter(None, [note.type, confidence, revision]))


def recall(store: Store, words: str, *, freshness: bool = True, counted: bool = False) -> Recalled:
    """If `counted`, it is recorded as a use of the note."""
    if not words.strip():
        store.require()
        raise InvalidInput("Say what to recall: a slug, or a few words.")
    store.check()
    if not (key := find_key(store, words)) and (sibling := _sibling_with(store, words)):
        there = recall(sibling.store, words, freshness=freshness, counted=counted)
        return replace(there, elsewhere=sibling)
    if not key and _names_a_document(store, words):
        return recall(store.documents, words, freshness=freshness)
    store.require()
    if key:
        # Where the catalog passes over the file, reading it says why.
        found = read_judged(store, [key], freshness) or [(read_note(store, key), None)]
    else:
        sure, closest = answers(store, words, MOST_ALTERNATIVES + 1)
        if closest and not sure:
            raise _unsure(words, read_judged(store, closest[:_MOST_CLOSEST], freshness))
        found = read_judged(store, [*sure, *closest][: MOST_ALTERNATIVES + 1], freshness)
    if not found:
        raise NotFound(f"No note matches {words!r}. Try other words, or `attic list`.")
    (note, verdict), *others = found
    if counted:
        from attic.user import usage

        usage.record(store, [note.slug], usage.RECALLED)
    verdicts = {other.key: its for other, its in others if its}
    return Recalled(note, verdict, tuple(other for other, _ in others), verdicts)


def _names_a_document(store: Store, handle: str) -> bool:
    """Search gives the handles of documents too."""
    is_file_name = not store.holds_documents and handle.lower().endswith(MARKDOWN)
    return is_file_name and bool(find_key(store.documents, handle))


def _sibling_with(store: Store, handle: str) -> NoteSource | None:
    """Search gives the handles of other worktrees too."""
    if store.holds_documents or len(handle.split()) > 1:
        return None
    from attic.search.sources import sibling_worktrees

    return next((each for each in sibling_worktrees(store) if find_key(each.store, handle)), None)


def answers(store: Store, question: str, most: int = 3, *, in_hook: bool = False) -> Answers:
    """Up to `most` notes of this worktree that surely answer the question, and often none.

    A hook has no time to look at every file, so it takes the store to be unchanged if its folder
    is, and builds no large index. It goes by words alone, and is given no archived note.
    """
    from attic.search.query import Query
    from attic.search.searcher import Searcher

    query, searcher = Query.of(question), Searcher([store], worktrees=False)
    if not query.has_words and (in_hook or not query.filters):
        return Answers([], [])
    if in_hook and question.strip(" \n.!?").isalpha() and question.isascii():
        return Answers([], [])  # "deploy" is an order, though to `recall` it is a keyword
    if in_hook:
        from attic.catalog.reader import CatalogReader

        # The question does not matter: asking brings the catalog up to date.
        CatalogReader(*map(str, (store.project, store.code_root, store.cache_dir))).ask(bool)
        searcher.refresh_notes((), most=_MOST_INDEXED_IN_A_HOOK)
    else:
        searcher.refresh()
    ranking = searcher.search(query, meaning=not in_hook)
    sure = ranking.sure(most, archived=not in_hook) if query.has_words else ranking.ids[:most]
    return Answers(sure, [key for key in ranking.ids[: most + len(sure)] if key not in sure][:most])


def _unsure(words: str, closest: Sequence[tuple[Note, Verdict | None]]) -> NotFound:
    named = "; ".join(_with_verdict(*each) for each in closest)
    message = f"No note surely answers {words!r}. The closest, to recall by slug: {named}."
    return NotFound(message, [note.slug for note, _ in closest])


def read_judged(
    store: Store, keys: list[str], freshness: bool
) -> Sequence[tuple[Note, Verdict | None]]:
    """The notes in that order, with their verdicts if `freshness` is on."""
    if not freshness:
        return [(note, None) for note in read_notes(store, keys).notes]
    from attic.catalog.catalog import Catalog

    return Catalog(store).ask(lambda view: view.items(keys), only=keys)
