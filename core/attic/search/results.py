"""What a search gives back."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attic.store.layout import Store
from attic.store.note import slug_of
from attic.text.naming import HANDLE_PREFIX
from attic.text.plain import kind_label

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict
    from attic.search.filters import Facets
    from attic.search.highlighting import Ranges


class Hit(NamedTuple):
    id: str
    """The key, for a note of the first store searched; unique in any case."""
    key: str
    title: str
    kind: str
    date: str
    tags: tuple[str, ...]
    pinned: bool
    archived: bool
    score: float
    """Higher is better. It compares only with the other scores of the same search."""
    snippet: str
    snippet_ranges: Ranges
    title_ranges: Ranges
    store: Store
    branch: str | None
    """Set for a note that exists only in a sibling worktree."""
    verdict: Verdict | None = None
    """As of the search. None only in the window's rows, which follow the catalog themselves."""
    type: str = ""

    @property
    def kind_label(self) -> str:
        return kind_label(self.kind, self.type)

    @property
    def project(self) -> Path:
        return self.store.project

    @property
    def slug(self) -> str:
        return slug_of(self.key)

    @property
    def handle(self) -> str:
        return HANDLE_PREFIX + self.slug

    @property
    def label(self) -> str:
        return self.verdict.headline if self.verdict else "Unchecked"


class Results(NamedTuple):
    total: int
    """Every match, though `hits` may hold only the first."""
    hits: tuple[Hit, ...]
    correction: str | None = None
    """The query as it was searched, where a typo was corrected."""
    facets: Facets | None = None
    warnings: tuple[str, ...] = ()
    """One for each note that could not be read, and so was not searched."""
    by_meaning: bool = False
    """Whether the model had a part in the order."""
