"""What the note pane asks the window about other notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from attic.store.layout import Store
from attic.store.note import Note


class Entry(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def slug(self) -> str: ...
    @property
    def title(self) -> str: ...


Found = Callable[[Sequence[Entry]], object]


class Library(Protocol):
    """Called on the UI thread. The first four answer from memory; `done` may come later."""

    def find(self, store: Store, slug: str) -> Entry | None: ...
    def entries(self, store: Store) -> Iterable[Entry]: ...
    def backlinks(self, store: Store, note: Note) -> Iterable[Entry]: ...
    def tags(self, store: Store) -> Iterable[str]: ...
    def related(self, store: Store, note: Note, done: Found) -> None: ...
    def duplicates(
        self, store: Store, title: str, body: str, exclude_key: str | None, done: Found
    ) -> None: ...
