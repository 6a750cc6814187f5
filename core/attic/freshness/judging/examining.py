"""Turns anchors into evidence. Every doubt ends as "changed" or "cannot tell", never as intact."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Protocol

from attic.files import open_to_read
from attic.freshness.anchor import Anchor
from attic.freshness.anchors.mentions import mentions_in
from attic.freshness.citation import Citation, is_within
from attic.freshness.code.grounds import OBJECTS, TREE, UNTRACEABLE, Grounds
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import DIRECTORY, FILE, UNTRACKED, CannotRead
from attic.freshness.verdict import (
    CHANGED,
    CHANGED_ELSEWHERE,
    MISSING,
    MOVED,
    NO_BASELINE,
    UNCHANGED,
    Evidence,
)
from attic.git.runner import GitFailed

_POINTER = "this clone holds only its Git LFS pointer"


class Question(NamedTuple):
    anchor: Anchor
    text: str = ""
    """The note's own. What it names matters to a citation of a whole file."""
    only_file: bool = False
    """Whether the note cites nothing else, so that "line 12" means a line of this file."""


class EvidenceCache(Protocol):
    """Keeps evidence that took a diff or a parse, and that one file alone decides."""

    def get(self, question: Question, new: Source) -> Evidence | None: ...
    def put(self, question: Question, new: Source, evidence: Evidence) -> None: ...


def examine(
    workspace: Workspace, questions: Iterable[Question], cache: EvidenceCache | None = None
) -> dict[Question, tuple[Evidence, Grounds]]:
    questions = set(questions)
    bare = [each.anchor for each in questions if not each.anchor.hashes]
    paths = {anchor: _resolved(workspace, anchor.citation.path) for anchor in bare}
    past = workspace.past
    past.prefetch(
        {each.revision for each in bare}, [(a.revision, path) for a, path in paths.items()]
    )

    def versions(question: Question) -> tuple[str, str]:
        anchor = question.anchor
        entry = past.entry(anchor.revision, paths[anchor]) if anchor in paths else None
        return anchor.citation.path, entry.id if entry else anchor.blob

    # In this order each version of a file is read once, however little memory we keep.
    ordered = sorted(questions, key=versions)
    answers, waiting = {}, []
    for question in ordered:
        with workspace.tree.noting(Grounds()) as grounds:
            if evidence := _evidence(workspace, question, cache, search=False):
                answers[question] = evidence, grounds
            else:
                waiting.append(question)
    if waiting:
        from attic.freshness.judging.renames import prefetch_trails

        prefetch_trails(workspace, [each.anchor for each in waiting])
    for question in waiting:
        with workspace.tree.noting(Grounds()) as grounds:
            evidence = _evidence(workspace, question, None, search=True)
            assert evidence
            _rests_on_the_tree(workspace, question.anchor.citation.path)
            answers[question] = evidence, grounds
    return answers


def _rests_on_the_tree(workspace: Workspace, path: str) -> None:
    """Notes that a verdict depends on which files there are.

    Git can tell the catalog when those change, except in a submodule or an ignored folder.
    """
    tree, is_told = workspace.tree, False
    with suppress(GitFailed, CannotRead):
        if workspace.store.repository:
            inner = any(is_within(path, each) or is_within(each, path) for each in tree.submodules)
            is_told = not inner and (tree.kind(path) != DIRECTORY or bool(tree.listed_in(path)))
    tree.grounds.needs |= TREE if is_told else UNTRACEABLE


def examine_one(workspace: Workspace, anchor: Anchor) -> Evidence:
    return examine(workspace, [Question(anchor)])[Question(anchor)][0]


def _resolved(workspace: Workspace, path: str) -> str:
    try:
        return workspace.tree.resolved(path)
    except CannotRead:
        return "."


def _evidence(
    workspace: Workspace, question: Question, cache: EvidenceCache | None, *, search: bool
) -> Evidence | None:
    """Without `search`, None where the answer takes a search of the rest of the project."""
    anchor = question.anchor
    try:
        kind = workspace.tree.kind(anchor.citation.path)
        if kind == DIRECTORY and not anchor.blob:
            _rests_on_the_tree(workspace, anchor.citation.path)
            evidence = _folder(workspace, anchor) if search or anchor.hashes else None
            # What git ignores, such as `__pycache__`, outlives a folder that was moved or removed.
            if evidence and evidence.stale and not workspace.tree.files_in(anchor.citation.path):
                return _elsewhere(workspace, question, None) if search else None
            return evidence
        new = workspace.tree.read(anchor.citation.path) if kind == FILE else None
        if new and new.is_pointer and _stands_in_for_it(workspace, anchor, new):
            return Evidence(anchor, NO_BASELINE, detail=_POINTER)
        if new and (evidence := _by_blob(workspace, anchor, new)):
            return evidence
        if cache and new and (evidence := cache.get(question, new)):
            return evidence
        evidence = _by_content(workspace, question, new, search)
        is_sure = not workspace.tree.grounds.needs and not workspace.git_failed
        if cache and new and evidence and is_sure:
            cache.put(question, new, evidence)
        return evidence
    except (CannotRead, GitFailed) as error:
        workspace.tree.grounds.needs |= UNTRACEABLE
        return Evidence(anchor, NO_BASELINE, detail=str(error))


def _stands_in_for_it(workspace: Workspace, anchor: Anchor, pointer: Source) -> bool:
    """Whether the anchor was taken from the real file, which a pointer cannot be compared with."""
    if not anchor.hashes or pointer.blob == anchor.blob:
        return False
    old = workspace.baseline(anchor)
    return not (old and old.is_pointer)


def _by_blob(workspace: Workspace, anchor: Anchor, new: Source) -> Evidence | None:
    """None if the ids differ, so that the content has to be compared."""
    whole, seen = Citation(new.path), new.seen
    if anchor.hashes and not anchor.blob:
        return Evidence(anchor, CHANGED, whole, seen, "it was a folder")
    if anchor.hashes:
        if new.blob != anchor.blob:
            return None
        return Evidence(anchor, UNCHANGED, anchor.citation, "".join(anchor.hashes.of_text))
    past = workspace.past
    if why := _why_no_baseline(workspace, anchor):
        return Evidence(anchor, NO_BASELINE, whole, seen, why)
    path = workspace.tree.resolved(new.path)
    if entry := past.entry(anchor.revision, path):
        return Evidence(anchor, UNCHANGED, whole, seen) if entry.id.startswith(new.blob) else None
    _rests_on_the_tree(workspace, path)
    if workspace.tree.listing.get(path, UNTRACKED) != UNTRACKED:
        return Evidence(anchor, CHANGED, whole, seen, f"it was added after {anchor.revision}")
    return Evidence(anchor, NO_BASELINE, whole, seen, f"git did not hold it at {anchor.revision}")


def _why_no_baseline(workspace: Workspace, anchor: Anchor) -> str:
    if anchor.revision and workspace.past.commit(anchor.revision):
        return workspace.past.failure
    if workspace.past.failure:
        return workspace.past.failure
    if anchor.revision:
        workspace.tree.grounds.needs |= OBJECTS
        return f"revision {anchor.revision} is not in this clone"
    return "the note records no baseline for it"


def _by_content(
    workspace: Workspace, question: Question, new: Source | None, search: bool
) -> Evidence | None:
    from attic.freshness.anchors.following import follow
    from attic.freshness.anchors.locating import Fate

    anchor = question.anchor
    if new and anchor.citation.whole:
        return _whole_file(workspace, question, new)
    found = follow(anchor, workspace.baseline(anchor), new) if new else None
    if not new or not found or found.fate in (Fate.GONE, Fate.DISPLACED):
        if not search:
            return None
        elsewhere = _elsewhere(workspace, question, new)
        if not new or not found or found.fate is Fate.GONE or elsewhere.state != MISSING:
            return elsewhere
    place = found.place(new)
    if found.fate is not Fate.SAME:
        return Evidence(anchor, CHANGED, place, found.seen(new), found.detail)
    cited = anchor.citation
    # Blank lines at the edges of a span are not part of what is found again.
    unmoved = cited.start <= place.start and place.end <= cited.end
    unmoved = unmoved and cited.symbol == place.symbol
    return Evidence(anchor, UNCHANGED if unmoved else MOVED, place, found.seen(new))


def _whole_file(workspace: Workspace, question: Question, new: Source) -> Evidence:
    anchor, whole = question.anchor, Citation(new.path)
    old = workspace.baseline(anchor)
    if _is_same(anchor, old, new) or (old and _points_to(old, new, workspace)):
        return Evidence(
            anchor, UNCHANGED if new.path == anchor.citation.path else MOVED, whole, new.seen
        )
    if not anchor.hashes and workspace.past.failure:
        return Evidence(anchor, NO_BASELINE, whole, new.seen, workspace.past.failure)
    touched = None
    if old and any(mentions := mentions_in(question.text)):
        from attic.freshness.judging.named_parts import touched_part

        touched = touched_part(question.text, mentions, old, new, question.only_file)
    if old and anchor.automatic and question.text and touched is None:
        from attic.freshness.judging.named_parts import touched_statement

        touched = touched_statement(question.text, old, new)
    detail = f"that includes {touched}" if touched else ""
    return Evidence(
        anchor, CHANGED_ELSEWHERE if touched == "" else CHANGED, whole, new.seen, detail
    )


def _is_same(anchor: Anchor, old: Source | None, new: Source) -> bool:
    if old or not anchor.hashes:
        return old is not None and old.same_as(new)
    from attic.freshness.code.meaning import holds_file

    return holds_file(new, anchor.hashes, anchor.meaning)


def _points_to(old: Source, new: Source, workspace: Workspace) -> bool:
    """Whether the old version is the Git LFS pointer to the new one."""
    if not old.is_pointer:
        return False
    try:
        with open_to_read(workspace.tree.root / workspace.tree.resolved(new.path)) as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode() in old.text
    except OSError:
        return False


def _elsewhere(workspace: Workspace, question: Question, here: Source | None) -> Evidence:
    """For what is no longer in its place. `here` is its file, if that is still there."""
    from attic.freshness.anchors.locating import Fate
    from attic.freshness.judging.folders import folder_hashes
    from attic.freshness.judging.relocating import relocate, renamed_folder

    anchor, past = question.anchor, workspace.past
    path = anchor.citation.path
    if not here and workspace.tree.is_left_out(path):
        return Evidence(anchor, NO_BASELINE, detail="it is not checked out here")
    if not anchor.hashes and past.failure:
        return Evidence(anchor, NO_BASELINE, detail=past.failure)
    if not here and _was_never_shared(workspace, anchor):
        return Evidence(anchor, NO_BASELINE, detail="git ignores it, and this clone has none")
    entry = past.entry(anchor.revision, path) if anchor.revision and not anchor.hashes else None
    if (anchor.hashes and not anchor.blob) or (entry and entry.type == "tree"):
        if not (folder := renamed_folder(workspace, anchor)):
            return Evidence(anchor, MISSING)
        return Evidence(anchor, MOVED, Citation(folder), "".join(folder_hashes(workspace, folder)))
    if not anchor.hashes and not entry and not _why_no_baseline(workspace, anchor):
        return Evidence(anchor, MISSING, detail=f"git did not hold it at {anchor.revision} either")
    old = workspace.baseline(anchor)
    pinned = (
        anchor if anchor.hashes or not old else anchor._replace(blob=old.blob, hashes=old.hashes)
    )
    if not pinned.hashes or not (arrival := relocate(workspace, pinned, old)):
        return Evidence(anchor, MISSING)
    source, found = arrival
    if found.fate is Fate.GONE:
        return Evidence(anchor, MISSING, detail=found.detail)
    if anchor.citation.whole and found.fate is not Fate.SAME and not found.detail:
        return _whole_file(workspace, question, source)
    state = MOVED if found.fate is Fate.SAME else CHANGED
    return Evidence(anchor, state, found.place(source), found.seen(source), found.detail)


def _was_never_shared(workspace: Workspace, anchor: Anchor) -> bool:
    past, path = workspace.past, anchor.citation.path
    tracked = any(past.entry(each, path) for each in (anchor.revision, past.head) if each)
    return not tracked and workspace.tree.is_ignored(path)


def _folder(workspace: Workspace, anchor: Anchor) -> Evidence:
    from attic.freshness.judging.folders import (
        folder_hashes,
        folder_is_unchanged,
        lacks_large_files,
    )

    place = anchor.citation
    if workspace.tree.is_left_out(place.path):
        return Evidence(anchor, NO_BASELINE, detail="it is not checked out here")
    seen = "".join(folder_hashes(workspace, place.path))
    if not anchor.hashes:
        why = _why_no_baseline(workspace, anchor)
        path = workspace.tree.resolved(place.path)
        if not why and not workspace.past.entry(anchor.revision, path):
            why = f"git did not hold it at {anchor.revision}"
        if why or workspace.past.changes(anchor.revision) is None:
            return Evidence(anchor, NO_BASELINE, place, seen, why or workspace.past.failure)
    if folder_is_unchanged(workspace, anchor):
        return Evidence(anchor, UNCHANGED, place, seen)
    if lacks_large_files(workspace, anchor):
        return Evidence(anchor, NO_BASELINE, place, seen, "this clone holds only Git LFS pointers")
    return Evidence(anchor, CHANGED_ELSEWHERE if anchor.automatic else CHANGED, place, seen)
