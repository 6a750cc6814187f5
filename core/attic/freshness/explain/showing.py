"""Evidence made ready to look at: the live code, the diff of the cited part, and who changed it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import Fate
from attic.freshness.code.meaning import bearing_on
from attic.freshness.code.source import Source, Span
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.explain.blame import Blame, Commit, blame_evidence
from attic.freshness.explain.diffs import FileDiff, diff_of, text_lines
from attic.freshness.judging.examining import examine_one
from attic.freshness.judging.folders import differs, folder_hashes_at, touched_files
from attic.freshness.verdict import Evidence, Verdict
from attic.git.commits import Touched
from attic.git.runner import GitFailed
from attic.store.layout import Store

MOST_LIVE_LINES = 400
MOST_FILES = 50
_NEAREST = "The exact baseline is not in this clone, so this starts from the nearest commit, {}."
_NONE = "No earlier version is in this clone, so there is no diff to show."
_PRIVATE = "Attic keeps no copy of an ignored file or a file of secrets, so there is no diff."


class Excerpt(NamedTuple):
    path: str
    first_line: int
    lines: tuple[str, ...]
    truncated: bool = False
    source: tuple[str, ...] = ()
    """The whole file, which colouring needs."""


class Shown(NamedTuple):
    evidence: Evidence
    live: Excerpt | None = None
    diffs: tuple[FileDiff, ...] = ()
    caveat: str = ""
    commits: tuple[Commit, ...] = ()
    """Newest first."""
    uncommitted: bool = False
    seen_as_judged: bool = True
    """False once the code has moved on from the verdict. `evidence` is then the newer."""


def show(store: Store, verdict: Verdict, *, history: bool = True) -> tuple[Shown, ...]:
    with Workspace(store, frozen=True) as workspace:
        shown = [show_in(workspace, evidence) for evidence in verdict.evidence]
        evidence = [each.evidence for each in shown]
        blames = blame_evidence(workspace, evidence) if history else [Blame()] * len(shown)
    return tuple(
        each._replace(commits=blame.commits, uncommitted=blame.uncommitted)
        for each, blame in zip(shown, blames, strict=True)
    )


def changes_of(store: Store, commit: str, paths: Iterable[str]) -> list[FileDiff]:
    """What that one commit did to these files and folders. A move is shown as one."""
    wanted, diffs = Touched(paths), []
    with Workspace(store) as workspace, workspace.past.asking():
        past = workspace.past
        (made,) = past.history.newest_first([commit])
        pairs = [(parent, made.id) for parent in made.parents[:1]]
        changes = (each for some in past.history.diffs(pairs, "-M") for each in some)
        ours = (c for c in changes if wanted.any_of(filter(None, (c.path, c.renamed_from))))
        for each in islice(ours, MOST_FILES):
            was = each.renamed_from or each.path
            if each.old == each.new or any(map(workspace.is_private, {was, each.path})):
                diffs.append(FileDiff(each.path, was))
                continue
            sides = ((each.old, was), (each.new, each.path))
            old, new = (past.blob(blob, path) if blob.strip("0") else None for blob, path in sides)
            diffs += [diff_of(old, new)] if old or new else []
    return diffs


def show_in(workspace: Workspace, judged: Evidence) -> Shown:
    now = examine_one(workspace, judged.anchor)
    as_judged = now.seen == judged.seen
    evidence = judged._replace(place=now.place) if as_judged else now
    place = evidence.place
    new = workspace.tree.peek(place.path) if place else None
    span = (place.start, place.end) if place and place.start else None
    shown = Shown(evidence, excerpt_of(new, span), seen_as_judged=as_judged)
    if evidence.stale:
        with suppress(CannotRead, GitFailed):
            diffs, caveat = _diffs(workspace, evidence, new, span)
            return shown._replace(diffs=diffs, caveat=caveat)
        return shown._replace(caveat=_NONE)
    return shown


def excerpt_of(source: Source | None, span: Span | None) -> Excerpt | None:
    if not source or source.binary:
        return None
    everything = text_lines(source)
    start, end = span or (1, len(everything))
    lines = everything[start - 1 : end]
    return Excerpt(
        source.path, start, lines[:MOST_LIVE_LINES], len(lines) > MOST_LIVE_LINES, everything
    )


def _diffs(
    workspace: Workspace, evidence: Evidence, new: Source | None, span: Span | None
) -> tuple[tuple[FileDiff, ...], str]:
    anchor = evidence.anchor
    old, caveat = workspace.baseline(anchor), ""
    if not old and not anchor.blob and not new:
        return _folder_diffs(workspace, evidence)
    was = (anchor.citation.start, anchor.citation.end) if anchor.citation.start else None
    if new and new.binary:
        return (diff_of(old, new),), ""
    if not old:
        old, was, caveat = _nearest(workspace, evidence, new)
    if old and new and was and span and evidence.detail:
        symbol = anchor.citation.symbol
        if old.compact_of((was,)) == new.compact_of((span,)):
            # The lines are as they were, so what changed lies around them.
            before, after = bearing_on(old, was, symbol), bearing_on(new, span, symbol)
            return (diff_of(old, new).near(before, after),), caveat
    if old or not anchor.hashes:
        return (diff_of(old, new, was, span),), caveat
    return (), _PRIVATE if workspace.is_private(anchor.citation.path) else _NONE


def _nearest(
    workspace: Workspace, evidence: Evidence, new: Source | None
) -> tuple[Source | None, Span | None, str]:
    """A commit that holds the cited text exactly, else the closest that differs from now."""
    anchor, past = evidence.anchor, workspace.past
    nearest: tuple[Source | None, Span | None, str] = (None, None, "")
    revisions = (anchor.revision, *past.versions(anchor.citation.path)) if anchor.hashes else ()
    for revision in revisions:
        if not (old := past.at(revision, anchor.citation.path)):
            continue
        found = follow(anchor, None, old)
        was = (found.spans[0][0], found.spans[-1][1]) if found.spans else None
        if found.fate is Fate.SAME:
            return old, was, ""
        usable = was or anchor.citation.whole
        if not nearest[0] and usable and (not new or found.seen(old) != evidence.seen):
            nearest = old, was, _NEAREST.format(revision[:8])
    return nearest


def _folder_diffs(workspace: Workspace, evidence: Evidence) -> tuple[tuple[FileDiff, ...], str]:
    anchor = evidence.anchor
    folder = workspace.tree.resolved(anchor.citation.path)
    pairs = list(
        islice(filter(differs, touched_files(workspace, folder, anchor.revision)), MOST_FILES + 1)
    )
    caveat = "" if pairs else _NONE
    if (
        pairs
        and anchor.hashes
        and folder_hashes_at(workspace, folder, anchor.revision) != anchor.hashes
    ):
        caveat = _NEAREST.format(anchor.revision)
    if len(pairs) > MOST_FILES:
        caveat = f"{caveat} Only the first {MOST_FILES} files are shown.".strip()
    return tuple(diff_of(old, new) for _, old, new in pairs[:MOST_FILES]), caveat
