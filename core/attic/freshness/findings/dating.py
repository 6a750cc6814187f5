"""The commits at which some words of a text may have been true."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from attic.freshness.code.workspace import Workspace
from attic.git.history import Commit, Version

_MOST_VERSIONS = 300
_MOST_NAMED = 200
_STRIDES = {"near": (8, 64), "far": (8, 32, 64, 128, 256, 512, 2048)}
"""A line may have been copied from an older text after its subject had gone, so we look back to
the last multiple of these on the main line. Many lines then share a commit."""


class Text(NamedTuple):
    path: str
    """Of its file, from the code root."""
    markdown: str
    revisions: tuple[str, ...] = ()
    """Commits that it is known to have been written against. Without any, we look further back."""
    written: float | None = None
    """When, as far as anyone knows, for words that are in no commit."""
    near: tuple[str, ...] = ()
    """Files that probably bear it out, which are looked at first."""
    source: str = ""
    """The file that it was imported from, whose history is its own."""
    proposes: bool = False
    """Whether it is a decision or a plan."""

    @property
    def is_dated(self) -> bool:
        """Whether it was written here, against code that we know."""
        return bool(self.revisions) and not self.source

    @property
    def folder(self) -> str:
        """Where its relative paths start."""
        return (self.source or self.path).rpartition("/")[0]


class Date(NamedTuple):
    commits: tuple[str, ...] = ()
    """Full ids, the likeliest first."""
    is_sure: bool = False
    """Whether the history reaches back to when the words were written."""
    is_committed: bool = False


class Dating:
    """Words are as old as the first version that has them, however their line has been edited."""

    def __init__(self, workspace: Workspace, texts: Collection[Text]) -> None:
        self._past = past = workspace.past
        self._versions: dict[str, list[Version]] = {}
        self._read: dict[str, str] = {}
        self._reading = ""
        paths = {path for text in texts for path in (text.path, text.source) if path}
        if not paths or not past.head:
            return
        past.prefetch(
            {r for text in texts for r in text.revisions}, [(past.head, p) for p in paths]
        )
        blobs = {path: entry[0] for path in paths if (entry := past.entry(past.head, path))}
        # Git's cost grows with the number of paths that it is given.
        folders = {path.rpartition("/")[0] or path for path in blobs}
        with past.asking():
            places = set(blobs) if len(blobs) <= _MOST_NAMED else folders
            versions = past.history.versions(places, set(blobs.values()))
            self._versions = {path: versions.get(blob, []) for path, blob in blobs.items()}

    def known(self, text: Text) -> Date:
        commits = tuple(dict.fromkeys(filter(None, map(self._past.commit, text.revisions))))
        return Date(commits, is_sure=bool(commits), is_committed=True)

    def date_of(self, text: Text, words: str, reach: str | None) -> Date:
        """`reach` is how far to look before the words were written: a key of the strides."""
        past = self._past
        if not past.head or past.failure:
            return Date(is_sure=not past.failure)
        if self._reading != text.path:
            self._reading, self._read = text.path, {}
        own = list(self._saying(text.path, words))
        saying = [*own, *self._saying(text.source, words)]
        known = self.known(text).commits
        # Its first, latest and middle version: its subject may have come after it.
        commits = [*known, *(saying[at].id for at in (-1, 0, len(saying) // 2) if saying)]
        first = saying[-1] if saying else None
        if not text.is_dated:
            first = first or self._commit_at(text.written)
            commits += [first.id, *(self._before(first, reach) if reach else ())] if first else ()
        is_cut = first is not None and first.id in past.history.shallow_edges
        is_sure = bool(known) or (first is not None and not is_cut)
        return Date(tuple(dict.fromkeys(commits)), is_sure, bool(own))

    def _saying(self, path: str, words: str) -> Iterator[Commit]:
        """Newest first, for as long as the file has had those words."""
        for commit, blob in self._versions.get(path, ())[:_MOST_VERSIONS]:
            if blob not in self._read:
                source = self._past.blob(blob, path)
                self._read[blob] = source.text.decode(errors="replace") if source else ""
            if words not in self._read[blob]:
                return
            yield commit

    def _commit_at(self, moment: float | None) -> Commit | None:
        line = self._past.main_line
        return line[-1 if moment is None else max(self._past.place_at(moment), 0)] if line else None

    def _before(self, commit: Commit, reach: str) -> list[str]:
        line, place = self._past.main_line, max(self._past.place_at(commit.committed), 0)
        back = [line[place // stride * stride].id for stride in _STRIDES[reach] if line]
        return [*commit.parents[:1], *back]
