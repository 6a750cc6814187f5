"""Searches one or more projects, for as long as a caller cares to keep it."""

from __future__ import annotations

import os
import re
import shutil
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from attic.catalog.entry import Entry
from attic.catalog.view import View
from attic.errors import AtticError
from attic.files import digest
from attic.progress import Progress
from attic.search.blending import Nearness
from attic.search.corpus import Corpus, foreign_id
from attic.search.index import TextIndex
from attic.search.meaning import model
from attic.search.query import Query
from attic.search.ranking import Ranking, answer
from attic.search.results import Hit
from attic.search.segment import DamagedIndex
from attic.search.snapshot import FORMAT
from attic.search.sources import NoteSource, sibling_worktrees
from attic.store.layout import Store
from attic.store.note import slug_of
from attic.store.reading import note_keys

if TYPE_CHECKING:
    from attic.search.meaning.space import Embeddings, Space

_T = TypeVar("_T")


class Searcher:
    """Empty until reopened or refreshed. Any thread may do that while others search."""

    def __init__(
        self, stores: Sequence[Store], *, worktrees: bool = True, resident: bool = False
    ) -> None:
        """The owner of a `resident` one calls `embed`. Any other starts a process to do that."""
        self._resident = resident
        self._embeddings: Embeddings | None = None
        self._stores = list({store.project: store for store in stores}.values())
        self._worktrees = worktrees
        self._indexes: dict[Path, tuple[NoteSource, TextIndex]] = {}
        self._problems: list[str] = []
        self._published: list[object] = []
        self._corpus = Corpus()
        self._updating = threading.RLock()

    @property
    def warnings(self) -> tuple[str, ...]:
        """What could not be read, since the last refresh began."""
        indexes = (index for _, index in self._indexes.values())
        return (*self._problems, *(text for index in indexes for text in index.warnings))

    @property
    def has_model(self) -> bool:
        """Looks each time, since another process may install or remove it."""
        return model.is_installed(self._stores[0].settings)

    def id_of(self, store: Store, key: str) -> str:
        return key if store.project == self._stores[0].project else foreign_id(store, key)

    def reopen(self) -> None:
        """Take up the indexes as the cache has them, without looking at any note."""
        with self._updating:
            self._find_sources()
            for _, index in self._indexes.values():
                index.reopen()
            self._publish()

    def refresh(self, *, most: int | None = None, progress: Progress | None = None) -> bool:
        """Follow the catalogs. False if a store was left behind, with over `most` notes to read."""
        with self._updating:
            self._find_sources()
            updated = list(self._update_each(most, progress))
            self._publish()
            if self._worktrees:
                self._sweep()
            return all(updated)

    def warm_up(self) -> None:
        """Load now, in the thread that refreshed, what the first query would otherwise wait for."""
        self._rebuilding_if_damaged(Corpus.warm_up)

    def refresh_notes(
        self, keys: Iterable[str], store: Store | None = None, *, most: int | None = None
    ) -> None:
        """Follow notes that were just written, moved or removed; by default, the first store's.

        What the catalog already knows of other notes is followed too, unless they are over `most`.
        """
        with self._updating:
            if not self._indexes:
                self._find_sources()
            if known := self._indexes.get((store or self._stores[0]).project):
                source, index = known
                if not source.branch:  # which of a sibling's notes count takes a scan to tell
                    index.update(set(keys), most=most)
                    self._publish()

    def unembedded(self) -> int:
        """How many notes wait for their vectors. None do without the model."""
        embeddings = self._with_model()
        return self._rebuilding_if_damaged(embeddings.missing) if embeddings else 0

    def embed(self, *, seconds: float | None = None, progress: Progress | None = None) -> bool:
        """False if some vectors are held only in memory. Raises ModelUnusable."""
        embeddings = self._with_model()
        return not embeddings or self._rebuilding_if_damaged(
            partial(embeddings.catch_up, seconds=seconds, progress=progress)
        )

    def search(
        self,
        query: Query | str,
        judged: Mapping[str, Entry] | None = None,
        *,
        meaning: bool = False,
    ) -> Ranking:
        """`is:stale`, `file:` and facets go by the `judged` entries, by id, or ask the catalog.

        With `meaning`, the model has its say if it is installed. It may take a moment to load.
        """
        asked = Query.of(query) if isinstance(query, str) else query

        def work(corpus: Corpus) -> Ranking:
            judge = partial(_stale_or_moved, corpus) if judged is None else lambda _: judged
            uses_model = meaning and self.has_model
            return answer(corpus, asked, judge, partial(nearness, corpus) if uses_model else None)

        def nearness(corpus: Corpus, text: str) -> Nearness | None:
            return self._by_meaning(corpus, lambda space: Nearness(*space.near_question(text)))

        return self._rebuilding_if_damaged(work)

    def related(self, id: str, limit: int = 5, *, judged: bool = True) -> list[Hit]:
        from attic.search.similarity import related

        def work(corpus: Corpus) -> Ranking:
            cosines = self._by_meaning(corpus, lambda space: space.near_note(id))
            return related(corpus, id, limit, cosines or {})

        try:
            return self._rebuilding_if_damaged(work).hits(judged=judged)
        except KeyError:
            return []

    def duplicates(
        self, title: str, body: str, exclude_key: str | None = None, *, judged: bool = True
    ) -> list[Hit]:
        from attic.search.similarity import duplicates

        def work(corpus: Corpus) -> Ranking:
            cosines = self._by_meaning(corpus, lambda space: space.near_text(title, body))
            return duplicates(corpus, title, body, exclude_key, cosines or {})

        return self._rebuilding_if_damaged(work).hits(judged=judged)

    def _with_model(self) -> Embeddings | None:
        if not self.has_model:
            if self._embeddings:
                self._embeddings.unload()
            self._embeddings = None
        elif not self._embeddings:
            from attic.search.meaning.space import Embeddings

            self._embeddings = Embeddings(self._stores[0].settings)
        return self._embeddings

    def _by_meaning(self, corpus: Corpus, ask: Callable[[Space], _T]) -> _T | None:
        """None where words have to do: with no model, a broken one, or too few vectors yet."""
        if not (embeddings := self._with_model()):
            return None
        try:
            if not embeddings.catch_up_on_a_few(corpus) and not self._resident:
                from attic.search.meaning import background

                background.start(self._stores, worktrees=self._worktrees)
            space = embeddings.space(corpus)
            return ask(space) if space else None
        except model.ModelUnusable as error:
            self._problems = list(dict.fromkeys([*self._problems, str(error)]))
            return None

    def _rebuilding_if_damaged(self, work: Callable[[Corpus], _T]) -> _T:
        try:
            return work(self._corpus)
        except DamagedIndex:
            with self._updating:
                for _, index in self._indexes.values():
                    index.discard()
                self.refresh()
            return work(self._corpus)

    def _find_sources(self) -> None:
        sources = {store.project: (NoteSource(store), store) for store in self._stores}
        for store in self._stores if self._worktrees else ():
            for sibling in sibling_worktrees(store):
                sources.setdefault(sibling.store.project, (sibling, store))
        indexes = {}
        for project, (source, owner) in sources.items():
            known = self._indexes.get(project)
            index = known[1] if known else TextIndex(source.store, _folder(owner, project))
            indexes[project] = source, index
        self._indexes = indexes

    def _update_each(self, most: int | None, progress: Progress | None) -> Iterator[bool]:
        """A sibling worktree is indexed only for the notes that no earlier source has."""
        self._problems = []
        with_siblings = {
            _project_in_repository(source.store)
            for source, _ in self._indexes.values()
            if source.branch
        }
        names: dict[tuple[Path, Path], set[str]] = {}
        for place, ((store, branch), index) in enumerate(self._indexes.values()):
            try:
                if with_siblings and (project := _project_in_repository(store)) in with_siblings:
                    taken, keys = names.setdefault(project, set()), note_keys(store)
                    if branch:
                        index.limited_to = [key for key in keys if _file_name(key) not in taken]
                    taken.update(map(_file_name, keys))
                if branch and not index.limited_to:
                    index.discard()
                else:
                    yield index.update(most=most, progress=progress)
            except AtticError as error:
                if not place:
                    raise
                self._problems.append(str(error))
                index.discard()

    def _sweep(self) -> None:
        """Remove the indexes of worktrees that are gone, and those of earlier formats."""
        for store in self._stores:
            used = {_folder(store, project) for project in self._indexes}
            with suppress(OSError):
                for folder in set(store.cache_dir.iterdir()) - used:
                    ours = re.fullmatch(r"search-(\d+)(-\w+)?", folder.name)
                    if ours and int(ours[1]) <= FORMAT:
                        shutil.rmtree(folder)

    def _publish(self) -> None:
        """Make the updated indexes those that searches see."""
        indexes = list(self._indexes.values())
        contents: list[object] = [
            (at.branch, index, index.snapshot.layers) for at, index in indexes
        ]
        if contents != self._published:  # else its caches are still good
            self._published, self._corpus = contents, Corpus(indexes)


def update_index(
    stores: Sequence[Store], progress: Progress | None = None, *, worktrees: bool = True
) -> None:
    """Bring the cache up to date, for a searcher in another process to take up."""
    Searcher(stores, worktrees=worktrees).refresh(progress=progress)


def _folder(store: Store, project: Path) -> Path:
    """Where the store keeps its index of that project: itself, or a sibling worktree."""
    suffix = "" if project == store.project else f"-{digest(os.fsencode(project))}"
    return store.cache_dir / f"search-{FORMAT}{suffix}"


def _project_in_repository(store: Store) -> tuple[Path, Path]:
    """The same for one project in each worktree of its repository."""
    home = store.repository.common_dir.resolve() if store.repository else store.project
    return home, store.project.relative_to(store.code_root)


def _file_name(key: str) -> str:
    return key.partition("/")[2] if key.isascii() else f"{slug_of(key)}.md"


def _stale_or_moved(corpus: Corpus, ids: Collection[str]) -> dict[str, Entry]:
    return {
        own[entry.key]: entry
        for index, own in corpus.by_index(ids).items()
        for entry in index.ask(partial(View.stale_or_moved, keys=own), own)
    }
