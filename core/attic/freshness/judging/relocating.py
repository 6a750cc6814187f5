"""Looks in other files for what left its place. Only tracked code that is new there can be it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.following import follow, may_hold, weighed
from attic.freshness.anchors.locating import Fate, Found, spans_of
from attic.freshness.citation import folders_of, is_within
from attic.freshness.code.alignment import likeness
from attic.freshness.code.grammar import FUNCTION, TYPE
from attic.freshness.code.grounds import OBJECTS, Grounds
from attic.freshness.code.languages import family_of, grammar_for
from attic.freshness.code.past import Changes
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import DIRECTORY, UNTRACKED, CannotRead
from attic.freshness.judging.folders import folder_hashes, folder_hashes_at
from attic.freshness.judging.renames import Trail, trail_of
from attic.git.runner import GitFailed

_MOST_CANDIDATES = 3000
_RENAME_LIKENESS = 0.5
_LEAST_TELLING = 16
_MOST_VERSIONS = 50
_PERHAPS_A_COPY = "the same text is there, but with no history it may be an old copy"
_AN_EARLIER_COPY = "the same text is there, but it was copied before this one was removed"
_SET_ASIDE = re.compile(
    r"(?i)(?:~|#|\.bak|\.backup|\.orig|\.old|\.disabled|\.min\.\w+)$"
    r"|(?:^|/)[._]?(?:backups?|bak|old|node_modules|dist)/|^(?:build|out|target)/"
)
"""Backups and build output."""
_SPARE = r"(?i)[._ -](?:bak|backup|orig|old|copy)[ \d]*\.\w+"
"""After the file's own name. `deep_copy.py` is no copy of `pool.py`."""

Arrival = tuple[Source, Found]


class Search(NamedTuple):
    workspace: Workspace
    anchor: Anchor
    revision: str
    """When the text was last in its place; empty with no history."""
    changes: Changes
    doubted: bool = False
    """Whether to look in the files that `doubt_about_move` rules out, instead of the others."""

    def sources(self, paths: Iterable[str], likely: Callable[[bytes], bool]) -> Iterator[Source]:
        """Those whose compact text is `likely`: namesakes first, then files of the same kind."""
        own, tree = self.anchor.citation.path, self.workspace.tree
        name, ending = f"/{basename(own)}", splitext(own)[1]
        ranked = sorted(
            paths, key=lambda p: (not f"/{p}".endswith(name), not p.endswith(ending), p)
        )
        for path in ranked[:_MOST_CANDIDATES]:
            is_doubted = bool(doubt_about_move(self.workspace, own, path))
            if path != own and is_doubted == self.doubted and likely(tree.compact(path)):
                with tree.noting(Grounds()):
                    source = tree.peek(path)
                yield from filter(None, [source])

    def rest_on(self, source: Source) -> None:
        """Makes the verdict depend on this file. The others matter only if they gain a clue."""
        self.workspace.tree.kind(source.path)

    def earlier(self, path: str) -> Source | None:
        known = self.revision and path not in self.changes.added
        return self.workspace.past.at(self.revision, path) if known else None


def doubt_about_move(workspace: Workspace, cited: str, path: str) -> str:
    """Why text that turns up at `path` has not moved there; empty if it may have."""
    stem, name = splitext(basename(cited))[0], basename(path)
    is_spare = name.startswith(stem) and re.fullmatch(_SPARE, name[len(stem) :])
    if is_spare or (_SET_ASIDE.search(path) and not _SET_ASIDE.search(cited)):
        return "a backup or build output"
    if grammar_for(cited) and family_of(path) != family_of(cited):
        return "not code of that language"
    with suppress(GitFailed):
        if workspace.store.repository and workspace.tree.listing.get(path) == UNTRACKED:
            return "not tracked by git"
    return ""


def relocate(workspace: Workspace, anchor: Anchor, old: Source | None) -> Arrival | None:
    """Where the cited text went. If only a backup or the like has it, it is GONE, with a detail."""
    path, past = anchor.citation.path, workspace.past
    since = anchor.revision if anchor.revision and past.commit(anchor.revision) else ""
    workspace.tree.grounds.needs |= OBJECTS if anchor.revision and not since else 0
    trail = trail_of(workspace, path, since)
    home = workspace.tree.peek(trail.path)
    renamed = None
    if home and trail.path != path and not doubt_about_move(workspace, path, trail.path):
        renamed = home, follow(anchor, old, home)
        if renamed[1].fate in (Fate.SAME, Fate.EDITED):
            return renamed
    _note_what_is_sought(workspace, anchor, old)
    file_gone = not renamed and workspace.tree.peek(path) is None
    search = _search(workspace, anchor, _last_seen(workspace, anchor, old, trail, since))
    if arrival := _arrival(search, old, file_gone):
        return _if_no_copy(search, arrival, home if not file_gone else None)
    if since and (arrival := _namesake(_search(workspace, anchor, since), old, trail)):
        return arrival
    if renamed and renamed[1].spans:
        return renamed
    if arrival := _arrival(search._replace(doubted=True), old, file_gone):
        source, found = arrival
        if found.fate is Fate.SAME:
            why = doubt_about_move(workspace, path, source.path)
            return source, Found(Fate.GONE, detail=f"{source.path} has its text, but is {why}")
    return None


def _note_what_is_sought(workspace: Workspace, anchor: Anchor, old: Source | None) -> None:
    cited, grounds = anchor.citation, workspace.tree.grounds
    if cited.symbol:
        grounds.seek(names=[cited.symbol])
    elif old:
        rows = old.rows_in(spans_of(old, cited)[0])
        lines = sorted(old.compact_rows[rows.start : rows.stop], key=len, reverse=True)
        # A file that is half the same all but surely holds one of the longest lines.
        grounds.seek(lines[: min(16, len(lines) // 2 + 1) if cited.whole else 1], [anchor.scope])
    else:
        grounds.seek()


def _last_seen(
    workspace: Workspace, anchor: Anchor, old: Source | None, trail: Trail, since: str
) -> str:
    """The last commit to hold the cited text in its place. It outlasts a squash."""
    past = workspace.past
    if anchor.citation.whole or not past.head:
        return trail.left_at or since
    steps = past.steps(trail.path, since)[:_MOST_VERSIONS]
    for version in (trail.left_at or past.head, *(step.parent for step in steps)):
        source = past.at(version, trail.path)
        if not source or not may_hold(anchor, old, source):
            continue
        found = follow(anchor, None, source)
        if found.fate is Fate.SAME or (found.fate is Fate.EDITED and found.symbol):
            return version
    return since or trail.left_at


def _search(workspace: Workspace, anchor: Anchor, revision: str) -> Search:
    if revision and (changes := workspace.past.changes(revision)):
        return Search(workspace, anchor, revision, changes)
    everything: frozenset[str] = frozenset()
    with suppress(GitFailed, CannotRead):
        everything = frozenset(workspace.tree.paths)
    return Search(workspace, anchor, "", Changes(everything, everything))


def _arrival(search: Search, old: Source | None, file_gone: bool) -> Arrival | None:
    renamed = _renamed(search, old) if file_gone else None
    found = follow(search.anchor, old, renamed) if renamed else Found(Fate.GONE)
    if renamed and found.fate in (Fate.SAME, Fate.EDITED):
        return renamed, found
    if search.anchor.citation.whole:
        return None
    return _moved_text(search, old) or ((renamed, found) if renamed and found.spans else None)


def _if_no_copy(search: Search, arrival: Arrival, home: Source | None) -> Arrival | None:
    """`home` is the file that the text left, if that is still there."""
    source, found = arrival
    if home and source.path in search.changes.added and _repeats_what_stayed(source, home):
        return source, Found(Fate.GONE, detail=f"{source.path} has its text, but is a copy")
    # Without git, or for a file that holds no text, no copy was sought when it was cited.
    unsought = not home and not (search.workspace.store.repository and source.compact)
    anchor = search.anchor
    unique = anchor.unique or (anchor.unique_file and not home and source.blob == anchor.blob)
    if found.fate is Fate.SAME and not (search.revision or unique or unsought):
        return source, found._replace(fate=Fate.EDITED, detail=_PERHAPS_A_COPY)
    return arrival


def _repeats_what_stayed(source: Source, home: Source) -> bool:
    """A file that is split shares its imports with its parts. A copy shares its definitions."""
    if not home.grammar:
        stayed = home.distinct_lines
        return len(stayed) > 3 and len(stayed & source.distinct_lines) > 0.9 * len(stayed)
    names = {each.name for each in home.symbols if each.kind in (FUNCTION, TYPE)}
    return bool(names) and 2 * len(names.intersection(source.names)) > len(names)


def _renamed(search: Search, old: Source | None) -> Source | None:
    anchor, name = search.anchor, basename(search.anchor.citation.path)
    like = old or search.earlier(anchor.citation.path)
    same, best, best_score = [], None, _RENAME_LIKENESS
    for source in search.sources(search.changes.added, _resembles(like)):
        namesake = basename(source.path) == name
        if _is_same_file(anchor, old, source):
            search.rest_on(source)
            # Every empty file is like every other.
            if source.binary or source.compact or (namesake and search.revision):
                same.append(source)
        elif like and (namesake or search.revision):
            score = _shared_lines(like, source) + 0.1 * namesake
            if score > best_score:
                search.rest_on(source)
                best, best_score = source, score
    if not same:
        return best
    if search.revision or len(same) == 1:
        # The file itself, edited, outranks a copy of how it was under another name.
        edited = best and basename(best.path) == name != basename(same[0].path)
        may_be_a_copy = search.revision or not (anchor.unique or anchor.unique_file)
        return best if edited and may_be_a_copy else same[0]
    return None


def _resembles(like: Source | None) -> Callable[[bytes], bool]:
    """A quick test: a file that shares half of its lines holds some of a sample of them."""
    if not like or not like.compact:
        return lambda _: True
    sample, size = like.compact_rows[:: len(like.compact_rows) // 16 + 1], len(like.compact)
    return lambda compact: (
        size // 4 <= len(compact) <= size * 4
        and (5 * sum(line in compact for line in sample) >= len(sample))
    )


def _is_same_file(anchor: Anchor, old: Source | None, source: Source) -> bool:
    if source.blob == anchor.blob or old:
        return not old or old.same_as(source)
    return anchor.citation.whole and source.hashes == anchor.hashes


def _shared_lines(one: Source, other: Source) -> float:
    ours, theirs = one.distinct_lines, other.distinct_lines
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _moved_text(search: Search, old: Source | None) -> Arrival | None:
    cited = search.anchor.citation
    # Without the baseline, a symbol's name is all that is known of the text.
    known = cited.symbol.rpartition(".")[2].encode()
    known = old.compact_of(spans_of(old, cited)[:1]) if old else known
    arrivals = []
    for source in search.sources(search.changes.paths, lambda compact: known in compact):
        if found := _arrivals(search, source):
            search.rest_on(source)
        arrivals += [(source, each) for each in found if _is_telling(search.anchor, source, each)]
        if len(arrivals) > (0 if search.revision else 1):
            break
    if not arrivals or (len(arrivals) > 1 and not search.revision):
        return None
    source, first = arrivals[0]
    return source, _in_its_new_file(search.anchor, old, source, first)


def _in_its_new_file(anchor: Anchor, old: Source | None, source: Source, found: Found) -> Found:
    was = anchor.citation.symbol or anchor.scope
    now = found.symbol or source.symbol_around(found.spans[0])
    # Only a module may drop out of the name or join it, and the chain of scopes tells if it did.
    if was and not (f".{was}".endswith(f".{now}") or f".{now}".endswith(f".{was}")):
        owner = was.rpartition(".")[0] if anchor.citation.symbol else was
        return found._replace(fate=Fate.EDITED, detail=f"it has left {owner}")
    return weighed(anchor, old, source, found)


def _namesake(search: Search, old: Source | None, trail: Trail) -> Arrival | None:
    """A definition of the same name that is new to its file since the citation was made.

    It has to be much like the cited one, unless it lies where that one's folder went.
    """
    anchor, cited = search.anchor, search.anchor.citation
    name = cited.symbol or anchor.scope
    if not name or not search.revision:
        return None
    word = name.rpartition(".")[2].encode()
    was = old.compact_of(old.names[name]) if old and name in old.names else b""
    moved = trail.folder or (
        dirname(trail.path) if dirname(trail.path) != dirname(cited.path) else ""
    )
    for source in search.sources(search.changes.paths, lambda compact: word in compact):
        if name not in source.names or source.path == trail.path:
            continue
        search.rest_on(source)
        if (before := search.earlier(source.path)) and name in before.names:
            continue
        is_like = was and likeness(was, source.compact_of(source.names[name])) >= _RENAME_LIKENESS
        if not is_like and not (moved and is_within(source.path, moved)):
            continue
        found = follow(anchor, old, source)
        if found.fate is Fate.SAME and source.holds(found.spans, anchor.hashes or source.hashes):
            return source, found._replace(fate=Fate.EDITED, detail=_AN_EARLIER_COPY)
        if found.fate in (Fate.SAME, Fate.EDITED):
            return source, found
    return None


def _is_telling(anchor: Anchor, source: Source, found: Found) -> bool:
    """Short or common text turns up in new code by chance, unless its name came with it."""
    if family_of(source.path) != family_of(anchor.citation.path):
        return False
    was = anchor.citation.symbol or anchor.scope
    now = found.symbol or source.symbol_around(found.spans[0])
    if was and was == now:
        return True
    outer = now.rpartition(".")[0]
    is_local = any(each.name == outer and each.kind == FUNCTION for each in source.symbols)
    is_common = anchor.copies > 1 or len(source.copies(anchor)) > 1
    return anchor.size >= _LEAST_TELLING and not is_local and not is_common


def _arrivals(search: Search, source: Source) -> list[Found]:
    anchor, symbol = search.anchor, search.anchor.citation.symbol
    assert anchor.hashes
    last = symbol.rpartition(".")[2]
    if source.binary or last.encode() not in source.text:
        return []
    if not symbol:
        if not (copies := source.copies(anchor)):
            return []
        before = search.earlier(source.path)
        twins = before.copies(anchor) if before else []
        taken = {before.neighbours(twin) for twin in twins} if before else set()
        copies.sort(key=lambda copy: source.neighbours(copy) in taken)
        return [Found(Fate.SAME, (copy,)) for copy in copies[: max(0, len(copies) - len(twins))]]
    names = [n for n in source.names_ending(last) if source.holds(source.names[n], anchor.hashes)]
    if names and (before := search.earlier(source.path)):
        names = [name for name in names if name not in before.names]
    return [Found(Fate.SAME, source.names[name], name) for name in names]


def _last_held(workspace: Workspace, folder: str, since: str) -> str:
    past = workspace.past
    return next((each for each in past.versions(folder) if past.entry(each, folder)), since)


def renamed_folder(workspace: Workspace, anchor: Anchor) -> str | None:
    """A new folder with exactly the content that the cited one had."""
    folder = anchor.citation.path
    workspace.tree.grounds.seek()
    wanted = anchor.hashes or folder_hashes_at(workspace, folder, anchor.revision)
    since = anchor.revision if anchor.revision and workspace.past.commit(anchor.revision) else ""
    search = _search(workspace, anchor, _last_held(workspace, folder, since))
    added = [
        path for path in search.changes.added if not doubt_about_move(workspace, f"{folder}/", path)
    ]
    counts = Counter(each for path in added for each in folders_of(path))
    for candidate in sorted(counts, key=lambda path: (basename(path) != basename(folder), path)):
        with suppress(CannotRead, GitFailed):
            if workspace.tree.kind(candidate) != DIRECTORY:
                continue
            is_new = counts[candidate] == len(workspace.tree.files_in(candidate))
            if is_new and folder_hashes(workspace, candidate) == wanted:
                return candidate
    return None
