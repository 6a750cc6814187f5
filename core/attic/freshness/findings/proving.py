"""From a claim that held once to a finding: the commit that broke it, the proof and a fix."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from attic.freshness.code.alignment import likeness
from attic.freshness.code.grounds import TREE
from attic.freshness.explain.diffs import text_lines
from attic.freshness.finding import Finding, mark_of
from attic.freshness.findings.claim import Breach, Claim, LineChange, Said
from attic.freshness.findings.code_files import CodeFile, is_code
from attic.freshness.findings.seeking import Earlier
from attic.freshness.judging.renames import trail_of
from attic.git.runner import GitFailed
from attic.store import credentials
from attic.text.diff import align
from attic.text.plain import shortened

_MOST_STEPS = 400
_MOST_HOPS = 5
_MOST_ADDED = 3
_LEAST_ALIKE = 0.3
_LONGEST_ROW = 300


class _Break(NamedTuple):
    commit: str
    """Empty if it is not committed yet."""
    before: CodeFile
    line: int
    after: CodeFile | None
    on_a_branch: bool = False
    """Then the main line never held it, and `commit` is only one that did."""


def claim_finding(
    earlier: Earlier, said: Said, line: str, commits: Sequence[str]
) -> Finding | None:
    claim, workspace, today = said.claim, earlier.workspace, earlier.today
    holder = earlier.holder(claim, commits)
    if not holder or not (broke := _break(earlier, claim, *holder)):
        return None
    workspace.tree.grounds.needs |= TREE
    workspace.tree.grounds.seek(words=[claim.needle] if claim.needle else ())
    path = broke.before.path
    now = today.file(trail_of(workspace, path, holder[0]).path)
    if now and claim.held_by(now):
        return None
    was, added = _replacement(broke)
    if not (
        breach := claim.breach(LineChange(broke.before, broke.line, now, added, today.settings))
    ):
        return None
    if now and breach.fix and _is_secret(breach.fix.replacement, now):
        breach = Breach(f"This is no longer as {path} has it.")
    # A script may repeat a version long after the manifest has moved on. The manifest is the proof.
    is_elsewhere = breach.path and not (now and now.path == breach.path)
    if is_elsewhere and (there := _last_held(earlier, claim, holder[0], breach.path)):
        broke, path = there, breach.path
        was, added = _replacement(broke)
    alike = [each for each in added if likeness(was.encode(), each.encode()) > _LEAST_ALIKE]
    proof = (f"-{was}", *(f"+{each}" for each in alike[:_MOST_ADDED]))
    return Finding(
        *(said.line, said.column, claim.rule, said.text),
        credentials.redact(breach.message),
        breach.fix,
        earlier.breakage(None if broke.on_a_branch else broke.commit, path, was),
        path,
        tuple(shortened(each, _LONGEST_ROW) for each in proof),
        mark_of(claim.rule, line, said.text, breach.now),
    )


def _replacement(broke: _Break) -> tuple[str, list[str]]:
    """The line that bore the claim out and those that took its place, as they may be shown."""
    before = text_lines(broke.before.source)
    after = text_lines(broke.after.source if broke.after else None)
    run = next((each for each in align(before, after) if broke.line - 1 in each.old), None)
    added = [after[place] for place in run.new[:_MOST_STEPS]] if run and not run.same else []
    return "".join(before[broke.line - 1 : broke.line]), added


def _is_secret(words: str, file: CodeFile) -> bool:
    return words in file.text and not any(words in each for each in text_lines(file.source))


def _break(earlier: Earlier, claim: Claim, since: str, path: str) -> _Break | None:
    """Follows the claim from file to file, to the last version that bore it out."""
    past, broke = earlier.workspace.past, None
    for _ in range(_MOST_HOPS):
        broke = _last_held(earlier, claim, since, path) or broke
        if not broke or not broke.commit or not (heir := _heir(earlier, claim, broke)):
            break
        path, since = heir, broke.commit
    if not broke and (source := past.at(since, path)):  # it held only on a branch
        file = CodeFile(source)
        return _Break(since, file, claim.was_held_by(file) or 1, earlier.today.file(path), True)
    return broke


def _last_held(earlier: Earlier, claim: Claim, since: str, path: str) -> _Break | None:
    past = earlier.workspace.past
    after = earlier.today.file(path)
    steps = [("", past.head), *((each.commit, each.parent) for each in past.steps(path, since))]
    for commit, parent in steps[:_MOST_STEPS]:
        source = past.at(parent, path)
        before = CodeFile(source) if source else None
        is_named = before and claim.needle in before.searched.lower()
        if before and is_named and (line := claim.was_held_by(before)):
            return _Break(commit, before, line, after)
        after = before
    return None


def _heir(earlier: Earlier, claim: Claim, broke: _Break) -> str | None:
    past = earlier.workspace.past
    with suppress(GitFailed):
        _, changes = next(past.history.log("-1", "--first-parent", "-m", broke.commit))
        for each in changes[:_MOST_STEPS]:
            wanted = each.status != "D" and each.path != broke.before.path and is_code(each.path)
            source = past.blob(each.new, each.path) if wanted else None
            if (
                source
                and claim.needle in source.text.lower()
                and claim.was_held_by(CodeFile(source))
            ):
                return each.path
    return None
