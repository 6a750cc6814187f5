"""The commits at which some words of a text may have been true."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection
from typing import NamedTuple

from attic.freshness.code.workspace import Workspace
from attic.git.history import Commit, Version

_MOST_NAMED = 200

Reach = tuple[int, ...]
NEAR: Reach = (8, 64)
FAR: Reach = (8, 32, 64, 128, 256, 512, 2048)
"""A line may have been copied from an older text after its subject had gone. So for each of these
numbers we also look at the last commit of the main line whose place is a multiple of it. Many lines
then share a commit, which is read once."""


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
        blobs = {path: entry.id for path in paths if (entry := past.entry(past.head, path))}
        # Git's cost grows with the number of paths that it is given.
        folders = {path.rpartition("/")[0] or path for path in blobs}
        with past.asking():
            places = set(blobs) if len(blobs) <= _MOST_NAMED else folders
            versions = past.history.versions(places, set(blobs.values()))
            self._versions = {path: versions.get(blob, []) for path, blob in blobs.items()}

    def known(self, text: Text) -> Date:
        commits = tuple(dict.fromkeys(filter(None, map(self._past.commit, text.revisions))))
        return Date(commits, is_sure=bool(commits), is_committed=True)

    def date_of(self, text: Text, words: str, reach: Reach) -> Date:
        """`reach` says how far to look before the words were written."""
        past = self._past
        if not past.head or past.failure:
            return Date(is_sure=not past.failure)
        if self._reading != text.path:
            self._reading, self._read = text.path, {}
        own = self._saying(text.path, words)
        commits = _some_of(self._saying(text.source, words))
        if not text.is_dated and not commits and (text.source or not own) and past.main_line:
            commits = [self._commit_at(text.written)]
        commits += _some_of(own)
        is_sure = bool(commits) and commits[0].id not in past.history.shallow_edges
        ids = [each.id for each in commits]
        if commits and reach and not text.is_dated:
            ids += self._before(commits[0], reach)
        known = self.known(text).commits
        return Date(tuple(dict.fromkeys([*known, *ids])), is_sure or bool(known), bool(own))

    def _before(self, commit: Commit, reach: Reach) -> list[str]:
        line, place = self._past.main_line, max(self._past.place_at(commit.committed), 0)
        earlier = [line[place // stride * stride].id for stride in reach if line]
        return [*commit.parents[:1], *earlier]

    def _saying(self, path: str, words: str) -> list[Commit]:
        """Newest first, for as long as the file has had those words."""

        def lacks_them(version: Version) -> bool:
            if version.blob not in self._read:
                source = self._past.blob(version.blob, path)
                self._read[version.blob] = source.text.decode(errors="replace") if source else ""
            return words not in self._read[version.blob]

        versions = self._versions.get(path, [])
        if not versions or lacks_them(versions[0]):
            return []
        return [each.commit for each in versions[: bisect_left(versions, True, 1, key=lacks_them)]]

    def _commit_at(self, moment: float | None) -> Commit:
        return self._past.main_line[-1 if moment is None else max(self._past.place_at(moment), 0)]


def _some_of(saying: list[Commit]) -> list[Commit]:
    """The first, latest and middle version: the subject may have come after the words."""
    return [saying[at] for at in (-1, 0, len(saying) // 2) if saying]
