"""Checks texts against the code. A line is at fault if it held once and does not now.

That a name is absent proves little: it may be an example, or another project's. So whatever today's
code does not bear out is looked for in the code as it was while the text has said so.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import compress

from attic.freshness.code.grounds import OBJECTS, OWN_COMMIT, Grounds
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.finding import PATH, SNIPPET, Checked, Finding, Undecided
from attic.freshness.findings.claim import Claim, Said
from attic.freshness.findings.commands import commands_in
from attic.freshness.findings.dating import FAR, NEAR, Date, Dating, Text
from attic.freshness.findings.moves import path_finding
from attic.freshness.findings.names import names_in
from attic.freshness.findings.paths import PathSaid, paths_in
from attic.freshness.findings.proving import claim_finding
from attic.freshness.findings.seeking import Earlier, Today
from attic.freshness.findings.snippets import PastedLine, signatures_in, snippets_in
from attic.freshness.findings.statements import Statement, proposed_changes, statements_in
from attic.freshness.findings.values import values_in
from attic.progress import Progress

Doubt = tuple[Said | PathSaid, Date]


def check(
    workspace: Workspace, texts: Sequence[Text], progress: Progress | None = None
) -> list[tuple[Checked, Grounds]]:
    today, grounds = Today(workspace), [Grounds() for _ in texts]
    statements = [statements_in(text.markdown, proposes=text.proposes) for text in texts]
    said = list(map(_said, statements))
    claims = {each.claim for some in said for each in some if isinstance(each, Said)}
    held = today.holders(claims, [path for text in texts for path in text.near], progress)
    doubted = []
    for text, some, noted in zip(texts, said, grounds, strict=True):
        with workspace.tree.noting(noted):
            doubted.append(_doubted(today, text, some, held))
    dating = Dating(workspace, list(compress(texts, map(_needs_dating, texts, doubted))))
    doubts = list(map(partial(_dated, dating), texts, statements, doubted))
    earlier = _looked_back(workspace, today, [doubt for some in doubts for doubt in some], progress)
    results = []
    for done, text in enumerate(texts):
        if progress:
            progress(done, len(texts))
        with workspace.tree.noting(grounds[done]) as noted:
            checked = _decided(earlier, text, doubts[done])
        true = set(map(_subject, said[done])) - set(map(_subject, doubted[done])) - {None}
        results.append((checked._replace(borne_out=len(true)), noted))
    return results


def _said(statements: list[Statement]) -> list[Said | PathSaid]:
    readers = (values_in, commands_in, signatures_in, names_in)
    claims = (said for each in statements for reader in readers for said in reader(each))
    return [*claims, *snippets_in(statements), *paths_in(statements)]


def _subject(said: Said | PathSaid) -> Claim | str | None:
    """None for a guess, which is most often a plain word."""
    if isinstance(said, PathSaid):
        return None if said.is_guess else said.path
    return None if said.claim.is_guess else said.claim


def _doubted(
    today: Today, text: Text, said: list[Said | PathSaid], held: Mapping[Claim, str]
) -> list[Said | PathSaid]:
    """What today's code does not bear out."""
    today.rest_on(held[e.claim] for e in said if isinstance(e, Said) and e.claim in held)
    return [
        each
        for each in said
        if (each.claim not in held if isinstance(each, Said) else today.doubts(each, text.folder))
    ]


def _needs_dating(text: Text, doubted: list[Said | PathSaid]) -> bool:
    """Where a text's revisions are known, a guess is not worth reading its history."""
    return any(not text.is_dated or _subject(each) for each in doubted)


def _dated(
    dating: Dating, text: Text, statements: list[Statement], doubted: list[Said | PathSaid]
) -> list[Doubt]:
    """What a decision or plan means to do away with is not wrong for being gone."""
    proposed = proposed_changes(text.markdown) if doubted and text.proposes else ""
    by_line = {each.line: each for each in statements}
    doubts, known, date_of = [], dating.known(text), cache(partial(dating.date_of, text))
    for said in doubted:
        words = (isinstance(said, Said) and said.context) or said.text
        if text.is_dated and not _subject(said):
            doubts.append((said, known))
        elif words not in proposed or (isinstance(said, PathSaid) and said.form == "link"):
            is_telling = not isinstance(said, Said) or said.claim.is_telling
            is_unsure = not text.is_dated and (text.proposes or by_line[said.line].may_be_past)
            reach = FAR if is_telling and _subject(said) else NEAR
            doubts.append((said, date_of(words, () if is_unsure else reach)))
    return doubts


def _looked_back(
    workspace: Workspace, today: Today, doubts: list[Doubt], progress: Progress | None
) -> Earlier:
    wanted: dict[Claim, set[str]] = {}
    for said, date in doubts:
        if isinstance(said, Said):
            wanted.setdefault(said.claim, set()).update(date.commits)
    earlier = Earlier(workspace, today, {commit for _, date in doubts for commit in date.commits})
    earlier.seek(wanted, progress)
    return earlier


def _decided(earlier: Earlier, text: Text, doubts: list[Doubt]) -> Checked:
    lines, grounds = text.markdown.split("\n") if doubts else [], earlier.workspace.tree.grounds
    found: list[tuple[Finding, Said | PathSaid]] = []
    undecided = set()
    for said, date in doubts:
        if finding := _finding(earlier, text, said, lines[said.line - 1], date):
            found.append((finding, said))
        elif not date.is_sure or not earlier.is_whole(date.commits):
            if _subject(said):
                undecided.add(Undecided(said.line, said.text))
            grounds.needs |= OBJECTS
        grounds.needs |= 0 if date.is_committed else OWN_COMMIT
    findings = sorted(_one_for_each_fault(found), key=lambda each: (each.line, each.column))
    return Checked(tuple(findings), undecided=tuple(sorted(undecided)))


def _finding(
    earlier: Earlier, text: Text, said: Said | PathSaid, line: str, date: Date
) -> Finding | None:
    # There is no telling what is behind a link that now leads out of the project.
    with suppress(CannotRead):
        if isinstance(said, Said):
            return claim_finding(earlier, said, line, date.commits)
        return path_finding(earlier, said, line, text.folder, date.commits)
    return None


def _one_for_each_fault(found: list[tuple[Finding, Said | PathSaid]]) -> Iterator[Finding]:
    """Words are reported once, and a block of pasted code by its first line at fault."""
    taken: dict[int, list[range]] = {}
    blocks = set()
    precedence = {PATH: -1, SNIPPET: 1}
    for each, said in sorted(found, key=lambda pair: precedence.get(pair[0].rule, 0)):
        columns = range(each.column, each.column + len(each.text))
        others = taken.setdefault(each.line, [])
        if any(columns.start < other.stop and other.start < columns.stop for other in others):
            continue
        if isinstance(said, Said) and isinstance(said.claim, PastedLine):
            if said.claim.block in blocks:
                continue
            blocks.add(said.claim.block)
        others.append(columns)
        yield each
