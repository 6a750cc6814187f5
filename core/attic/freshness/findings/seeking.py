"""Looks for many claims in one pass over the files of today, or of earlier commits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from attic.freshness.code.grounds import UNTRACEABLE, Grounds, words_in
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import FILE, SPARSE, CannotRead
from attic.freshness.finding import Breakage
from attic.freshness.findings.claim import Claim
from attic.freshness.findings.code_files import CodeFile, is_code, is_settings, is_test
from attic.freshness.findings.paths import Listing, PathSaid, Place, readings
from attic.git.runner import GitFailed
from attic.progress import Progress
from attic.store.credentials import redact

_FEW_NEEDLES = 30


class _Sieve:
    """Tells which claims a file is worth asking about, from its words alone."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.by_needle: dict[bytes, set[Claim]] = {}
        self.by_stem: dict[bytes, set[Claim]] = {}
        for claim in claims:
            for table, key in self._places_of(claim):
                table.setdefault(key, set()).add(claim)

    def __bool__(self) -> bool:
        return bool(self.by_needle or self.by_stem)

    def sift(self, path: str, text: bytes) -> set[Claim]:
        data, found = text + b" " + path.encode(errors="replace"), set[Claim]()
        lower = data.lower()
        if len(self.by_needle) > _FEW_NEEDLES or any(each in lower for each in self.by_needle):
            found.update(*(self.by_needle[each] for each in self.by_needle.keys() & words_in(data)))
        if self.by_stem and is_settings(path):
            joined = lower.translate(None, b"-_. ")
            found.update(*(claims for stem, claims in self.by_stem.items() if stem in joined))
        return found

    def remove(self, claim: Claim) -> None:
        for table, key in self._places_of(claim):
            table[key].remove(claim)
            if not table[key]:
                del table[key]

    def _places_of(self, claim: Claim) -> list[tuple[dict[bytes, set[Claim]], bytes]]:
        if claim.needle:
            return [(self.by_needle, claim.needle)]
        return [(self.by_stem, stem) for stem in claim.stems]


class Today:
    """The files of the working tree. Where it is in doubt whether a claim holds, it does."""

    def __init__(self, workspace: Workspace) -> None:
        self._tree, self._past = workspace.tree, workspace.past
        self.is_readable = True
        self._places = cache(self._places_of)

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
                if not sieve:
                    break
                file = self.file(path) if is_code(path) else None
                for claim in sieve.sift(path, file.searched) if file else ():
                    if file and claim.held_by(file):
                        held[claim] = path
                        sieve.remove(claim)
        return held

    def _worth_reading(
        self, sieve: _Sieve, near: Sequence[str], progress: Progress | None
    ) -> Iterator[str]:
        yield from (first := dict.fromkeys(near))
        needles = list(sieve.by_needle)
        paths = self.listing.files - first.keys() if sieve else set()
        # Git takes a pass over the files for each word, where we take one for all.
        with suppress(GitFailed, CannotRead):
            hits = self._tree.files_holding(needles) if len(needles) <= _FEW_NEEDLES else None
            if hits is not None:
                marks, words = self._tree.listing, [needle.decode() for needle in needles]
                paths = {
                    path
                    for path in paths
                    if path in hits
                    or marks.get(path, SPARSE) == SPARSE  # git has not searched these
                    or any(word in path.lower() for word in words)
                    or (sieve.by_stem and is_settings(path))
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
        """Whether the path may be outdated: it leads nowhere, or is only the end of some path."""
        places = self._places(said._replace(line=0, column=0), folder)
        self.rest_on(place.path for place in places[:1])
        is_name = said.form == "dotted" or (said.form != "drawn" and "/" not in said.path)
        return not places or (places[0].base is None and not is_name)

    def _places_of(self, said: PathSaid, folder: str) -> list[Place]:
        """A file that is there needs no listing of the project."""
        with self._tree.noting(Grounds()), suppress(CannotRead):
            for place in readings(said, folder) if said.form != "dotted" else ():
                if self._tree.kind(place.path) == FILE:
                    return [place]
        return self.listing.places(said, folder)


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
                if change.path in current:
                    blob, since = current.pop(change.path)
                    self._versions.append(_Version(change.path, blob, range(since, place)))
                if change.old.strip("0"):
                    current[change.path] = change.old, place
        ends = len(commits)
        self._versions += (_Version(p, blob, range(at, ends)) for p, (blob, at) in current.items())
        self._places = {commit: place for place, commit in enumerate(commits)}

    def is_whole(self, commits: Iterable[str]) -> bool:
        """Whether every file of those commits could be read."""
        places = [self._places.get(commit) for commit in commits]
        is_read = None not in places and not self.workspace.past.failure
        return is_read and self._lacking.isdisjoint(places)

    def seek(self, wanted: Mapping[Claim, set[str]], progress: Progress | None) -> None:
        """Finds, for each claim, the files that bore it out in those commits."""
        places = {
            claim: {self._places[each] for each in commits if each in self._places}
            for claim, commits in wanted.items()
        }
        sieve, asked = _Sieve(wanted), set().union(*places.values())
        versions = sorted(
            (v for v in self._versions if is_code(v.path) and not asked.isdisjoint(v.places)),
            key=lambda version: (version.path, version.places.start),
        )
        done = 0
        for path, of_one_file in groupby(versions, lambda version: version.path):
            self._seek_in(path, same := list(of_one_file), sieve, places)
            if progress:
                progress(done := done + len(same), len(versions))

    def _seek_in(
        self, path: str, versions: list[_Version], sieve: _Sieve, places: Mapping[Claim, set[int]]
    ) -> None:
        """One version has most of the lines of the next, so only the others are looked at."""
        past, seen = self.workspace.past, set[bytes]()
        worth_asking: set[Claim] = set()
        for version in versions:
            if not (source := past.blob(version.blob, path)):
                self._lacking.update(version.places if past.is_partial else ())
                continue
            file = CodeFile(source)
            seen |= (new := set(file.searched.split(b"\n")) - seen)
            named = sieve.sift(path, b"\n".join(new))
            worth_asking.update(claim for claim in named if claim.may_have_been_in(path))
            due = [each for each in worth_asking if not places[each].isdisjoint(version.places)]
            for claim in due:
                if claim.was_held_by(file):
                    self._held[claim].append(version)
                    places[claim].difference_update(version.places)
                else:
                    worth_asking.remove(claim)

    def holder(self, claim: Claim, commits: Iterable[str]) -> tuple[str, str] | None:
        """The first of those commits in which it held, and the file that bore it out."""
        for commit in commits:
            for version in self._held.get(claim, ()):
                if self._places.get(commit, -1) in version.places:
                    return commit, version.path
        return None

    def _breakage(self, step: str | None, path: str, line: str = "") -> Breakage | None:
        """The commit that took the line, or the file, away. `step` is that of the main line, which
        may be a merge: empty if it is not committed, and None if the main line shows none."""
        with suppress(GitFailed):
            commits = self.workspace.past.history.commits
            found = commits("-1", step, "--") if step else []
            if step is None or (found and found[0].parents[1:]):
                took = (f"-S{line.strip()}", "--no-textconv") if line else ("--diff-filter=D",)
                among = (found[0].id, f"^{found[0].parents[0]}") if found else ("HEAD",)
                options = ("-1", "--no-merges", "--no-renames", "--full-history", *took)
                found = commits(*options, *among, "--", path) or found
            for each in found:
                return Breakage(each.id, each.author, each.time, redact(each.subject))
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
