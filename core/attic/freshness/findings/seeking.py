"""Looks for many claims in one pass over the files of today, or of earlier commits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from attic.freshness.code.grounds import UNTRACEABLE, Grounds, words_in
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import FILE, CannotRead
from attic.freshness.finding import Breakage
from attic.freshness.findings.claim import Claim
from attic.freshness.findings.code_files import LARGEST, CodeFile, is_code, is_settings, is_test
from attic.freshness.findings.paths import Listing, PathSaid, readings
from attic.git.runner import GitFailed
from attic.store.credentials import redact

Progress = Callable[[int, int], None]
_FEW_NEEDLES = 30


class _Sieve:
    """Tells which claims a file is worth asking about, from its words alone."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.by_needle: dict[bytes, set[Claim]] = {}
        for claim in claims:
            self.by_needle.setdefault(claim.needle, set()).add(claim)

    def sift(self, source: Source) -> list[Claim]:
        if source.binary or len(source.text) > LARGEST:
            return []
        data = source.text + b" " + source.path.encode(errors="replace")
        needles: Iterable[bytes] = ()
        if len(self.by_needle) > _FEW_NEEDLES or self._may_be_in(data.lower()):
            needles = self.by_needle.keys() & words_in(data)
        general = self.by_needle.get(b"", ()) if is_settings(source.path) else ()
        return [*general, *(claim for needle in needles for claim in self.by_needle[needle])]

    def _may_be_in(self, data: bytes) -> bool:
        return any(needle in data for needle in self.by_needle if needle)

    def remove(self, claim: Claim) -> None:
        self.by_needle[claim.needle].remove(claim)
        if not self.by_needle[claim.needle]:
            del self.by_needle[claim.needle]


class Today:
    def __init__(self, workspace: Workspace) -> None:
        self._tree, self._past = workspace.tree, workspace.past
        self.is_readable = True

    @cached_property
    def listing(self) -> Listing:
        tree = self._tree
        try:
            with tree.noting(Grounds()):
                return Listing([*filter(tree.is_there, tree.paths), *tree.submodules])
        except (GitFailed, CannotRead):
            self.is_readable = False
            return Listing(())

    def file(self, path: str) -> CodeFile | None:
        source = self._tree.peek(path)
        if not source and self._tree.is_left_out(path):
            source = self._past.at(self._past.head, path)
        return CodeFile(source) if source else None

    def settings(self) -> Iterator[CodeFile]:
        paths = (p for p in sorted(self.listing.files) if is_settings(p) and is_code(p))
        return filter(None, map(self.file, filter(lambda path: not is_test(path), paths)))

    def holders(
        self, claims: Collection[Claim], near: Sequence[str], progress: Progress | None
    ) -> dict[Claim, str]:
        """For each claim that holds, one file that bears it out."""
        sieve, held = _Sieve(claims), {}
        with self._tree.noting(Grounds()):
            for path in self._worth_reading(sieve, near, progress):
                if not sieve.by_needle:
                    break
                file = self.file(path) if is_code(path) else None
                for claim in sieve.sift(file.source) if file else ():
                    if file and claim.held_by(file):
                        held[claim] = path
                        sieve.remove(claim)
        return held

    def _worth_reading(
        self, sieve: _Sieve, near: Sequence[str], progress: Progress | None
    ) -> Iterator[str]:
        yield from (first := dict.fromkeys(near))
        needles = [needle for needle in sieve.by_needle if needle]
        paths = self.listing.files - first.keys() if sieve.by_needle else set()
        # Git takes a pass over the files for each word, where we take one for all.
        with suppress(GitFailed, CannotRead):
            hits = self._tree.files_holding(needles) if len(needles) <= _FEW_NEEDLES else None
            if hits is not None:
                marks, words = self._tree.listing, [needle.decode() for needle in needles]
                paths = {
                    path
                    for path in paths
                    if path in hits
                    or marks.get(path, "S") == "S"
                    or any(word in path.lower() for word in words)
                    or (b"" in sieve.by_needle and is_settings(path))
                }
        for done, path in enumerate(sorted(paths)):
            if progress:
                progress(done, len(paths))
            yield path

    def rest_on(self, paths: Iterable[str]) -> None:
        """Notes that a verdict holds only while these stay as they are."""
        self._tree.grounds.needs |= 0 if self.is_readable else UNTRACEABLE
        for path in set(paths):
            with suppress(CannotRead):
                self._tree.kind(path)

    def doubts(self, said: PathSaid, folder: str) -> bool:
        """Words that only end some path may once have been all of it, so they are in doubt too."""
        tree, file = self._tree, None
        with tree.noting(Grounds()), suppress(CannotRead):
            file = next((p for p, _ in readings(said, folder) if tree.kind(p) == FILE), None)
        if file:
            self.rest_on([file])
            return False
        places = self.listing.places(said, folder)
        self.rest_on(place.path for place in places[:1])
        is_name = said.form == "written" and "/" not in said.path
        return not places or (places[0].base is None and not is_name)


class _Version(NamedTuple):
    path: str
    blob: str
    places: range
    """Those of the commits that hold it, counted from the newest."""


class Earlier:
    """The files of some commits. Only those that differ from today's are read, each once."""

    def __init__(self, workspace: Workspace, today: Today, commits: Collection[str]) -> None:
        self.workspace, self.today = workspace, today
        self._places: dict[str, int] = {}
        self._versions: list[_Version] = []
        self._lacking: set[int] = set()
        self._held: dict[Claim, list[_Version]] = defaultdict(list)
        self._listings: dict[str, Listing] = {}
        self.breakage = cache(self._breakage)
        past = workspace.past
        if commits and (head := past.commit("HEAD")):
            with past.asking():
                others = past.history.newest_first(set(commits) - {head})
                self._compare([head, *(each.id for each in others)])

    def _compare(self, commits: list[str]) -> None:
        """Each with the next, which costs no more than the changes between them."""
        past = self.workspace.past
        unsaved = past.history.entries(commits[0], past.uncommitted)
        current = {path: (entry.id, 0) for path, entry in unsaved.items() if entry.type == "blob"}
        steps = past.history.diffs((older, newer) for newer, older in pairwise(commits))
        for place, changes in enumerate(steps, 1):
            for change in changes:
                if ended := current.pop(change.path, None):
                    self._versions.append(_Version(change.path, ended[0], range(ended[1], place)))
                if change.old.strip("0"):
                    current[change.path] = change.old, place
        ends = len(commits)
        self._versions += (_Version(p, blob, range(at, ends)) for p, (blob, at) in current.items())
        self._places = {commit: place for place, commit in enumerate(commits)}

    def is_whole(self, commits: Iterable[str]) -> bool:
        places = [self._places.get(commit) for commit in commits]
        is_read = None not in places and not self.workspace.past.failure
        return is_read and self._lacking.isdisjoint(places)

    def seek(self, wanted: Mapping[Claim, set[str]], progress: Progress | None) -> None:
        places = {
            claim: {self._places[each] for each in commits if each in self._places}
            for claim, commits in wanted.items()
        }
        asked = set().union(*places.values())
        versions = sorted(
            (v for v in self._versions if is_code(v.path) and not asked.isdisjoint(v.places)),
            key=lambda version: (version.path, version.places.start),
        )
        sieve, past = _Sieve(wanted), self.workspace.past
        for done, version in enumerate(versions):
            if progress:
                progress(done, len(versions))
            if not (source := past.blob(version.blob, version.path)):
                self._lacking.update(version.places if past.is_partial else ())
                continue
            file = CodeFile(source)
            for claim in sieve.sift(source):
                still_open = {place for place in places[claim] if place in version.places}
                if still_open and claim.was_held_by(file):
                    self._held[claim].append(version)
                    places[claim] -= still_open

    def holder(self, claim: Claim, commits: Iterable[str]) -> tuple[str, str] | None:
        """The first of those commits in which it held, and the file that bore it out."""
        for commit in commits:
            for version in self._held.get(claim, ()):
                if self._places.get(commit, -1) in version.places:
                    return commit, version.path
        return None

    def _breakage(self, commit: str, path: str, line: str = "") -> Breakage | None:
        """Of a merge, the commit of its branch that took the line, or the file, away."""
        with suppress(GitFailed):
            commits = self.workspace.past.history.commits
            for each in commits("-1", commit, "--") if commit else ():
                took = (f"-S{line.strip()}", "--no-textconv") if line else ("--diff-filter=D",)
                branch = ("-1", "--no-merges", *took, commit, f"^{each.parents[0]}", "--", path)
                (found,) = (each.parents[1:] and commits("--no-renames", *branch)) or [each]
                return Breakage(found.id, found.author, found.time, redact(found.subject))
        return None

    @cached_property
    def _lost(self) -> list[_Version]:
        return [each for each in self._versions if each.path not in self.today.listing]

    @cached_property
    def ever_lost(self) -> Listing:
        return Listing(each.path for each in self._lost)

    def lost(self, commit: str) -> Listing:
        """The files of that commit that are not there today."""
        if commit not in self._listings:
            place = self._places.get(commit, -1)
            self._listings[commit] = Listing(v.path for v in self._lost if place in v.places)
        return self._listings[commit]
