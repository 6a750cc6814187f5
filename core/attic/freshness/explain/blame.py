"""The commits that touched a cited part, as opposed to its file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import Fate, take_anchor
from attic.freshness.citation import Citation, is_within
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.finding import Finding
from attic.freshness.judging.examining import examine_one
from attic.freshness.judging.folders import differs, touched_files
from attic.freshness.verdict import Evidence, Verdict
from attic.git import history
from attic.git.runner import GitFailed
from attic.store import credentials
from attic.store.layout import FOLDER, Store

MOST_COMMITS = 20
_MOST_EXAMINED = 200
_MOST_LOGGED = 2000


class Commit(NamedTuple):
    """A commit as it is shown. `shown_commit` makes one."""

    id: str
    short: str
    author: str
    time: int
    """Seconds since 1970."""
    subject: str


class Blame(NamedTuple):
    commits: tuple[Commit, ...] = ()
    """Newest first."""
    uncommitted: bool = False
    """Whether the cited part in the working tree differs from HEAD's."""


class _Step(NamedTuple):
    commit: history.Commit
    blobs: dict[str, tuple[str, str]]
    """For each path, its blob before and after."""


def shown_commit(workspace: Workspace, commit: history.Commit) -> Commit:
    short = commit.id[: len(workspace.past.head)]
    return Commit(commit.id, short, commit.author, commit.time, credentials.redact(commit.subject))


def blame(store: Store, verdicts: Sequence[Verdict]) -> list[Blame]:
    """One `git log` for each baseline revision, however many notes share it."""
    evidence = [each for verdict in verdicts for each in verdict.evidence]
    with Workspace(store) as workspace:
        blames = iter(blame_evidence(workspace, evidence))
    merged = []
    for verdict in verdicts:
        own = [next(blames) for _ in verdict.evidence]
        own += map(blame_of, verdict.findings)
        commits: dict[str, Commit] = {}
        for commit in (commit for each in own for commit in each.commits):
            commits.setdefault(commit.id, commit)
        newest_first = tuple(sorted(commits.values(), key=lambda commit: -commit.time))
        merged.append(Blame(newest_first, any(each.uncommitted for each in own)))
    return merged


def blame_of(finding: Finding) -> Blame:
    if not (broke := finding.commit):
        return Blame(uncommitted=True)
    return Blame((Commit(broke.id, broke.id[:7], broke.author, broke.time, broke.subject),))


def blame_lines(store: Store, evidence: Evidence, start: int, end: int) -> Blame:
    """For some lines of a cited file, numbered as in its baseline."""
    with Workspace(store) as workspace, suppress(CannotRead):
        if (old := workspace.baseline(evidence.anchor)) and old.rows_in((start, end)):
            lines = Citation(old.path, max(start, 1), min(end, len(old.lines)))
            anchor = take_anchor(old, lines, evidence.anchor.revision)
            return blame_evidence(workspace, [examine_one(workspace, anchor)])[0]
    return Blame()


def blame_evidence(workspace: Workspace, evidence: Sequence[Evidence]) -> list[Blame]:
    stale = sorted({each for each in evidence if each.stale}, key=lambda each: each.citation.path)
    past, paths, blames = workspace.past, dict[str, set[str]](), {}
    past.prefetch(each.anchor.revision for each in stale)
    for each in stale:
        paths.setdefault(past.commit(each.anchor.revision) or "", set()).update(each.paths)
    logs = {commit: _log(workspace, commit, cited) for commit, cited in paths.items()}
    for each in stale:
        with suppress(CannotRead, GitFailed):
            blames[each] = _blame(workspace, each, logs[past.commit(each.anchor.revision) or ""])
    return [blames.get(each, Blame()) for each in evidence]


def _log(workspace: Workspace, since: str, paths: Iterable[str]) -> list[_Step]:
    past = workspace.past
    revisions = ["HEAD", f"^{since}"] if since else ["HEAD"]
    options = (f"-{_MOST_LOGGED}", "--no-merges", "--topo-order")
    with past.asking():
        log = past.history.log(*options, *revisions, paths=paths) if past.head else ()
        return [
            _Step(commit, {change.path: (change.old, change.new) for change in changes})
            for commit, changes in log
        ]
    return []


def _blame(workspace: Workspace, evidence: Evidence, log: list[_Step]) -> Blame:
    anchor, paths, past = evidence.anchor, evidence.paths, workspace.past
    if not past.head:
        return Blame(uncommitted=not past.failure)
    old = workspace.baseline(anchor)
    if not old and not anchor.blob and not workspace.tree.peek(paths[0]):
        folder = anchor.citation.path
        commits = [
            step.commit
            for step in log
            if any(is_within(p, folder) and FOLDER not in p.split("/") for p in step.blobs)
        ]
        dirty = any(map(differs, touched_files(workspace, folder, past.head)))
        shown = tuple(shown_commit(workspace, each) for each in commits[:MOST_COMMITS])
        return Blame(shown, dirty and not past.failure)
    commits = []
    steps = [step for step in log if any(path in step.blobs for path in paths)]
    for step in steps[:_MOST_EXAMINED]:
        blobs = [(path, step.blobs[path]) for path in paths if path in step.blobs]
        before, after = ([_version(workspace, ids[side], p) for p, ids in blobs] for side in (0, 1))
        if _differ(anchor, old, before, after):
            if _is_baseline(anchor, old, after):
                break  # this commit made what the note describes
            commits.append(step.commit)
        if len(commits) == MOST_COMMITS:
            break
    shown = tuple(shown_commit(workspace, each) for each in commits)
    return Blame(shown, _is_uncommitted(workspace, evidence, old))


def _is_uncommitted(workspace: Workspace, evidence: Evidence, old: Source | None) -> bool:
    """A file that git failed to give is not one that HEAD lacks."""
    past, paths = workspace.past, evidence.paths
    committed = [past.at(past.head, path) for path in paths]
    now = [workspace.tree.peek(path) for path in paths]
    return not past.failure and _differ(evidence.anchor, old, committed, now)


def _version(workspace: Workspace, blob: str, path: str) -> Source | None:
    return (
        (workspace.past.blob(blob, path) or Source(path, None, blob)) if blob.strip("0") else None
    )


def _part(
    anchor: Anchor, old: Source | None, versions: Iterable[Source | None]
) -> tuple[Source, Citation] | None:
    """The cited part, in the first of these files that has it."""
    for source in filter(None, versions):
        if anchor.citation.whole:
            return source, Citation(source.path)
        if (found := follow(anchor, old, source)).spans:
            return source, found.place(source)
    return None


def _differ(
    anchor: Anchor, old: Source | None, before: list[Source | None], after: list[Source | None]
) -> bool:
    if [each and each.blob for each in before] == [each and each.blob for each in after]:
        return False
    one, other = _part(anchor, old, before), _part(anchor, old, after)
    if not one or not other:
        return one is not other
    # Followed from one commit to the next, a part is lined up better than from afar.
    return follow(take_anchor(*one, ""), one[0], other[0]).fate is not Fate.SAME


def _is_baseline(anchor: Anchor, old: Source | None, versions: list[Source | None]) -> bool:
    if not anchor.hashes:
        return False
    return any(follow(anchor, old, each).fate is Fate.SAME for each in versions if each)
