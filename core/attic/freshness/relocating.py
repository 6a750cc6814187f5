"""Looks in other files for what left its place. A copy that was there before is not it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from posixpath import basename, splitext
from typing import NamedTuple

from attic.freshness.alignment import likeness
from attic.freshness.anchor import Anchor
from attic.freshness.citation import folders_of
from attic.freshness.folders import folder_print, folder_print_at
from attic.freshness.git import GitFailed
from attic.freshness.grammars import FUNCTION, family_of
from attic.freshness.locating import Fate, Found, follow, spans_of
from attic.freshness.past import Changes
from attic.freshness.source import Source
from attic.freshness.workspace import Workspace
from attic.freshness.worktree import DIRECTORY, CannotRead

MOST_CANDIDATES = 3000
_RENAME_LIKENESS = 0.5
_LEAST_TELLING = 16
_PERHAPS_A_COPY = "the same text is there, but with no history it may be an old copy"

Arrival = tuple[Source, Found]


class Search(NamedTuple):
    workspace: Workspace
    anchor: Anchor
    revision: str
    """When the text was last in its place; empty with no history."""
    changes: Changes

    def sources(self, paths: Iterable[str], likely: Callable[[bytes], bool]) -> Iterator[Source]:
        """Those whose ink is `likely`: namesakes first, then files of the same kind."""
        own, tree = self.anchor.citation.path, self.workspace.tree
        name, ending = f"/{basename(own)}", splitext(own)[1]
        ranked = sorted(
            paths, key=lambda p: (not f"/{p}".endswith(name), not p.endswith(ending), p)
        )
        for path in ranked[:MOST_CANDIDATES]:
            if path != own and likely(tree.ink(path)) and (source := tree.peek(path)):
                yield source

    def earlier(self, path: str) -> Source | None:
        known = self.revision and path not in self.changes.added
        return self.workspace.past.at(self.revision, path) if known else None


def relocate(workspace: Workspace, anchor: Anchor, old: Source | None) -> Arrival | None:
    file_gone = workspace.tree.peek(anchor.citation.path) is None
    search = _search(workspace, anchor, file_gone)
    if not (arrival := _arrival(search, old, file_gone)):
        return None
    source, found = arrival
    # Without git, or for a file that holds no text, no copy was sought when it was cited.
    only_copy = anchor.unique or (file_gone and not (workspace.store.repository and source.ink))
    if found.fate is Fate.SAME and not search.revision and not only_copy:
        return source, found._replace(fate=Fate.EDITED, detail=_PERHAPS_A_COPY)
    return arrival


def _arrival(search: Search, old: Source | None, file_gone: bool) -> Arrival | None:
    renamed = _renamed(search, old) if file_gone else None
    found = follow(search.anchor, old, renamed) if renamed else Found(Fate.GONE)
    if renamed and found.fate in (Fate.SAME, Fate.EDITED):
        return renamed, found
    if search.anchor.citation.whole:
        return None
    moved = _moved_text(search, old) or _moved_and_edited(search, old)
    return moved or ((renamed, found) if renamed and found.spans else None)


def _search(workspace: Workspace, anchor: Anchor, file_gone: bool) -> Search:
    past = workspace.past
    revision = anchor.revision if anchor.revision and past.commit(anchor.revision) else ""
    # After a squash the commit is gone, but the history still shows when the text left.
    for version in () if revision else past.versions(anchor.citation.path):
        source = past.at(version, anchor.citation.path)
        if (file_gone and past.entry(version, anchor.citation.path)) or (
            source and follow(anchor, None, source).fate is Fate.SAME
        ):
            revision = version
        if revision:
            break
    if revision and (changes := past.changes(revision)):
        return Search(workspace, anchor, revision, changes)
    everything: frozenset[str] = frozenset()
    with suppress(GitFailed, CannotRead):
        everything = frozenset(workspace.tree.paths)
    return Search(workspace, anchor, "", Changes(everything, everything))


def _renamed(search: Search, old: Source | None) -> Source | None:
    anchor, name = search.anchor, basename(search.anchor.citation.path)
    like = old or search.earlier(anchor.citation.path)
    same, best, best_score = [], None, _RENAME_LIKENESS
    for source in search.sources(search.changes.added, _resembles(like)):
        namesake = basename(source.path) == name
        if _is_same_file(anchor, old, source):
            # Every empty file is like every other.
            same += (
                [source] if source.binary or source.ink or (namesake and search.revision) else []
            )
        elif like and (namesake or search.revision):
            score = _shared_lines(like, source) + 0.1 * namesake
            if score > best_score:
                best, best_score = source, score
    if not same:
        return best
    if search.revision or len(same) == 1:
        # The file itself, edited, outranks a copy of how it was under another name.
        edited = best and basename(best.path) == name != basename(same[0].path)
        return best if edited else same[0]
    return None


def _resembles(like: Source | None) -> Callable[[bytes], bool]:
    """A quick test: a file that shares half of its lines holds some of a sample of them."""
    if not like or not like.ink:
        return lambda _: True
    sample, size = like.row_ink[:: len(like.row_ink) // 16 + 1], len(like.ink)
    return lambda ink: (
        size // 4 <= len(ink) <= size * 4
        and (5 * sum(line in ink for line in sample) >= len(sample))
    )


def _is_same_file(anchor: Anchor, old: Source | None, source: Source) -> bool:
    if source.blob == anchor.blob or old:
        return not old or old.same_as(source)
    return anchor.citation.whole and source.print == anchor.print


def _shared_lines(one: Source, other: Source) -> float:
    ours, theirs = one.distinct_lines, other.distinct_lines
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _moved_text(search: Search, old: Source | None) -> Arrival | None:
    cited = search.anchor.citation
    # Without the baseline, a symbol's name is all that is known of the text.
    known = cited.symbol.rpartition(".")[2].encode()
    known = old.ink_of(spans_of(old, cited)[:1]) if old else known
    arrivals = []
    for source in search.sources(search.changes.paths, lambda ink: known in ink):
        found = _arrivals(search, source)
        arrivals += [(source, each) for each in found if _is_telling(search.anchor, source, each)]
        if len(arrivals) > (0 if search.revision else 1):
            break
    return arrivals[0] if len(arrivals) == 1 or (arrivals and search.revision) else None


def _moved_and_edited(search: Search, old: Source | None) -> Arrival | None:
    """A definition of the same name that is new to its file, and much like the cited one."""
    anchor, cited = search.anchor, search.anchor.citation
    name = cited.symbol or anchor.scope
    if not old or not search.revision or name not in old.names:
        return None
    word, was = name.rpartition(".")[2].encode(), old.ink_of(old.names[name])
    for source in search.sources(search.changes.paths, lambda ink: word in ink):
        if family_of(source.path) != family_of(cited.path) or name not in source.names:
            continue
        if (before := search.earlier(source.path)) and name in before.names:
            continue
        is_like = likeness(was, source.ink_of(source.names[name])) >= _RENAME_LIKENESS
        if is_like and (found := follow(anchor, old, source)).fate is Fate.EDITED:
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
    assert anchor.print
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
    names = [n for n in source.names_ending(last) if source.holds(source.names[n], anchor.print)]
    if names and (before := search.earlier(source.path)):
        names = [name for name in names if name not in before.names]
    return [Found(Fate.SAME, source.names[name], name) for name in names]


def renamed_folder(workspace: Workspace, anchor: Anchor) -> str | None:
    """A new folder with exactly the content that the cited one had."""
    folder = anchor.citation.path
    wanted = anchor.print or folder_print_at(workspace, folder, anchor.revision)
    search = _search(workspace, anchor, file_gone=True)
    counts = Counter(each for path in search.changes.added for each in folders_of(path))
    for candidate in sorted(counts, key=lambda path: (basename(path) != basename(folder), path)):
        with suppress(CannotRead, GitFailed):
            if workspace.tree.kind(candidate) != DIRECTORY:
                continue
            is_new = counts[candidate] == len(workspace.tree.files_in(candidate))
            if is_new and folder_print(workspace, candidate) == wanted:
                return candidate
    return None
