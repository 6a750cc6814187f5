"""Which of the stale notes one branch is to blame for."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from attic.errors import InvalidInput
from attic.freshness import verdict as v
from attic.freshness.anchor import Anchor
from attic.freshness.anchors.baselines import taken_again_at
from attic.freshness.citation import Citation, folders_of
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.finding import Checked, Finding
from attic.freshness.judging.examining import examine_one
from attic.freshness.judging.folders import folder_hashes_at
from attic.freshness.judging.judge import ruling_of, ruling_on_lines
from attic.freshness.verdict import Evidence, Verdict
from attic.git.runner import GitFailed, fields
from attic.store.layout import Store
from attic.store.note import Note


def branch_point(store: Store, ref: str) -> str:
    """The last commit that HEAD shares with `ref`. Raises InvalidInput."""
    if not ref.strip() or ref.startswith("-") or not ref.isprintable():
        raise InvalidInput(f"{ref!r} is not a branch or commit. Give one such as origin/main.")
    fetch = "In a shallow clone, fetch the whole history first (fetch-depth: 0)."
    with Workspace(store) as workspace:
        try:
            history = workspace.past.history
            if not (commit := history.commit_ids([ref])):
                raise InvalidInput(f"This repository has no branch or commit {ref!r}. {fetch}")
            if not (base := history.git.text("merge-base", "HEAD", commit[ref])):
                raise InvalidInput(f"HEAD and {ref} share no history here. {fetch}")
        except GitFailed as error:
            raise InvalidInput(f"Cannot compare with {ref}: {error}.") from None
    return base


def invalidated(
    store: Store, items: Iterable[tuple[Note, Verdict]], base: str
) -> list[tuple[Note, Verdict]]:
    """Each verdict keeps only the evidence that changed after `base`, or may have."""
    found = []
    with Workspace(store) as workspace:
        if not (changes := workspace.past.changes(base)):
            raise InvalidInput(
                f"Cannot compare with {base[:12]}: {workspace.past.failure or 'it is not here'}. "
                "In a partial clone, fetch the whole history first, with no filter."
            )
        touched = {each for path in changes.paths for each in (".", *folders_of(path), path)}
        for note, verdict in items:
            blamed = (_blamed(workspace, note, each, base, touched) for each in verdict.evidence)
            evidence, checked = tuple(filter(None, blamed)), _since(workspace, note, verdict, base)
            if checked.findings or evidence:
                ruling = ruling_on_lines(checked.findings) if checked.findings else None
                status, cause, reason = ruling or ruling_of(evidence)
                status = v.NEEDS_REVIEW if verdict.cause in (v.FLAGGED, v.WORKAROUND) else status
                changed = verdict._replace(status=status, cause=cause, reason=reason)
                found.append((note, changed._replace(evidence=evidence, checked=checked)))
    return found


def outdated_since(
    store: Store, items: Iterable[tuple[Note, Verdict]], base: str
) -> list[tuple[Note, Verdict]]:
    """Each verdict keeps only the findings that are the branch's doing."""
    with Workspace(store) as workspace:
        kept = [(n, each._replace(checked=_since(workspace, n, each, base))) for n, each in items]
    return [(note, each) for note, each in kept if each.findings or each.checked.undecided]


def _since(workspace: Workspace, note: Note, verdict: Verdict, base: str) -> Checked:
    """The branch wrote the words, or has the commit that made them wrong."""
    past = workspace.past
    before = past.at(base, workspace.store.code_path_of(note.key)) if verdict.findings else None

    def is_new(finding: Finding) -> bool:
        if not before or finding.text.encode(errors="replace") not in before.text:
            return True
        return not finding.commit or not past.is_ancestor(finding.commit.id, base)

    return verdict.checked._replace(findings=tuple(filter(is_new, verdict.findings)))


def _blamed(
    workspace: Workspace, note: Note, evidence: Evidence, base: str, touched: set[str]
) -> Evidence | None:
    if evidence.intact:
        return None
    anchor, paths = evidence.anchor, evidence.paths
    if evidence.stale and _taken_on_the_branch(workspace, note, anchor, base):
        return evidence
    if touched.isdisjoint(paths) and not (evidence.state == v.MISSING and anchor.hashes):
        return None
    at_base = anchor_at(workspace, anchor, paths, base)
    since = examine_one(workspace, at_base) if at_base else None
    if since and since.stale:
        return evidence if evidence.stale else since
    if since and since.intact:
        return None
    # It was gone before the branch began, unless we only failed to read it.
    return evidence if since or not _is_readable(workspace, paths, base) else None


def _is_readable(workspace: Workspace, paths: Iterable[str], base: str) -> bool:
    """Whether git can give all that `base` has at these paths. A partial clone lacks some."""
    past = workspace.past
    with past.asking():
        listed = fields(past.git.run("ls-tree", "-z", "--name-only", base, "--", *paths))
        return all(past.entry(base, path) for path in listed) and not past.failure
    return False


def anchor_at(
    workspace: Workspace, anchor: Anchor, paths: tuple[str, ...], base: str
) -> Anchor | None:
    for path in reversed(paths):
        renamed = anchor._replace(citation=anchor.citation._replace(path=path))
        if found := taken_again_at(workspace, renamed, base):
            return found
    # It may have been renamed before the branch began, and then changed or removed by it.
    changes = workspace.past.changes(base)
    if not anchor.hashes or not changes or workspace.tree.peek(anchor.citation.path):
        return None
    if not anchor.blob:
        for folder in sorted({each for path in changes.paths for each in folders_of(path)}):
            with suppress(CannotRead, GitFailed):
                if folder_hashes_at(workspace, folder, base) == anchor.hashes:
                    return Anchor(Citation(folder), base, hashes=anchor.hashes)
        return None
    ending = anchor.citation.path.rpartition(".")[2]
    for path in sorted(changes.paths - changes.added):
        source = workspace.past.at(base, path) if path.endswith(ending) else None
        if source and (source.hashes == anchor.hashes or source.copies(anchor)):
            renamed = anchor._replace(citation=anchor.citation._replace(path=path))
            return taken_again_at(workspace, renamed, base)
    return None


def _taken_on_the_branch(workspace: Workspace, note: Note, anchor: Anchor, base: str) -> bool:
    """Then the branch has changed the code since, even if only by putting it back."""
    past = workspace.past
    before = past.at(base, f"{workspace.notes}/{note.key}")
    if (
        before
        and (anchor.hashes.compact if anchor.hashes else anchor.revision).encode() in before.text
    ):
        return False
    if not (commit := anchor.revision and past.commit(anchor.revision)):
        return bool(anchor.hashes)
    return commit == base or not past.is_ancestor(commit, base)
