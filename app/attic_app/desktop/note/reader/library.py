"""What the note pane asks the window about other notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from attic import Attic, Note
from attic.freshness.verdict import Verdict


class LinkedNote(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def slug(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def verdict(self) -> Verdict | None: ...


Found = Callable[[Sequence[LinkedNote]], object]


class Library(Protocol):
    """Called on the UI thread. The first four answer from memory; `done` may come later."""

    def find(self, attic: Attic, slug: str) -> LinkedNote | None: ...
    def entries(self, attic: Attic) -> Iterable[LinkedNote]: ...
    def backlinks(self, attic: Attic, note: Note) -> Iterable[LinkedNote]: ...
    def tags(self, attic: Attic) -> Iterable[str]: ...
    def related(self, attic: Attic, note: Note, done: Found) -> None: ...
    def duplicates(
        self, attic: Attic, title: str, body: str, exclude_key: str | None, done: Found
    ) -> None: ...


def badge_of(note: LinkedNote) -> tuple[str, str]:
    """Its label and tone."""
    verdict = note.verdict
    return (verdict.label, verdict.tone) if verdict else ("Unchecked", "neutral")
