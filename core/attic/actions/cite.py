"""Narrows and repairs a note's citations. This is no verification: the baseline stays."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from attic.errors import InvalidInput
from attic.freshness.anchor import Anchor
from attic.freshness.anchors.baselines import anchors_of, header_for, refuse_newer_anchors
from attic.freshness.anchors.copies import with_copies_sought
from attic.freshness.anchors.locating import take_anchor
from attic.freshness.anchors.narrowing import baseline_source, from_baseline, in_version
from attic.freshness.anchors.recording import with_anchors
from attic.freshness.anchors.resolving import (
    anchor_now,
    checked,
    checked_in,
    no_such_path,
    read_citation,
)
from attic.freshness.anchors.shorthand import read_given
from attic.freshness.citation import Citation, is_within, symbol_name
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import examine_one
from attic.freshness.verdict import MISSING, Evidence
from attic.store.checks import check_text, refuse_conflicted
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.transaction import Change, writing


def cite(
    store: Store,
    name: str,
    *,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    base: Path | None = None,
    force: bool = False,
) -> Change:
    """A part of a file that is cited whole takes that citation's place, with a warning."""
    check_text({"cited files": "\n".join(add)}, force=force)
    with writing(store, "cite") as write, Workspace(store, frozen=True) as workspace:
        opened = write.open(name)
        note = opened.note
        refuse_conflicted(note)
        refuse_newer_anchors(note)
        evidence = [examine_one(workspace, anchor) for anchor in anchors_of(workspace, note)]
        removed = [each for text in remove for each in _matching(workspace, evidence, text, base)]
        added = []
        for text in add:
            citation = read_given(workspace, text, base)
            added.append(_anchored(workspace, note, citation, evidence, removed, write.warnings))
        for each in evidence:
            parts = [str(a.citation) for a in added if a.citation.path in each.paths]
            narrowed = each.citation.whole and parts and set(parts).isdisjoint(each.paths)
            if narrowed and each not in removed:
                removed.append(each)
                write.warnings.append(f"{each.citation} is narrowed to {', '.join(parts)}.")
        added = with_copies_sought(workspace, added)
        anchors = with_anchors([each.anchor for each in evidence if each not in removed], added)
        header = header_for(anchors, note.revision, note.verified_at)
        write.stage(opened, opened.document.with_values(header))
        return write.commit()[0]


def _matching(
    workspace: Workspace, evidence: list[Evidence], text: str, base: Path | None
) -> list[Evidence]:
    """The citation as it is recorded or as it now stands; a bare path also means its parts."""
    if found := [each for each in evidence if str(each.citation) == text.strip()]:
        return found
    wanted = read_citation(workspace, text, base)
    found = [each for each in evidence if str(wanted) in (str(each.citation), str(each.place))]
    if not found and not wanted.start:
        found = [
            each
            for each in evidence
            if {wanted.path, text.strip()}.intersection(each.paths)
            and (wanted.whole or each.citation.symbol.endswith(f".{wanted.symbol}"))
        ]
    if not found:
        name = f".{symbol_name(text)}"
        named = [each for each in evidence if f".{each.citation.symbol}".endswith(name)]
        found = named if len(named) == 1 and name != "." else []
    if not found:
        cited = ", ".join(str(each.citation) for each in evidence) or "nothing"
        raise InvalidInput(f"The note does not cite {text}. It cites {cited}.")
    return found


def _anchored(
    workspace: Workspace,
    note: Note,
    citation: Citation,
    evidence: list[Evidence],
    removed: list[Evidence],
    warnings: list[str],
) -> Anchor:
    covering = [e for e in evidence if any(is_within(citation.path, path) for path in e.paths)]
    covering.sort(key=lambda each: (not each.citation.whole, citation.path not in each.paths))
    if (
        citation.symbol
        and covering
        and (gone := _only_in_baseline(workspace, citation, covering[0]))
    ):
        return gone
    if not workspace.tree.kind(citation.path):
        raise InvalidInput(no_such_path(workspace, citation.path))
    fresh = anchor_now(workspace, checked(workspace, citation))
    for each in covering:
        if str(fresh.citation) == str(each.place):
            if each.intact and each.citation.path != citation.path:
                workspace.keep_baselines([fresh])
                removed.append(each)
                return fresh
            return _kept(each, removed)
    if lost := [each.anchor for each in removed if each.state == MISSING]:
        anchor = _repaired(workspace, fresh, lost[0])
    elif covering:
        anchor = _narrowed(workspace, fresh, covering[0])
    else:
        anchor = from_baseline(workspace, fresh, Anchor(Citation("."), note.revision or ""))
    if anchor:
        return anchor
    if not all(each.intact for each in [*removed, *(e for e in covering if e.citation.whole)]):
        raise InvalidInput(
            f"{fresh.citation} cannot be found in the note's baseline, so citing it instead would "
            f"hide a change. Check the note, then `attic verify {note.slug} --files "
            f"{fresh.citation}` and remove what it replaces."
        )
    warnings.append(f"{fresh.citation} is not in the note's baseline, so it starts from now.")
    workspace.keep_baselines([fresh])
    return fresh


def _kept(evidence: Evidence, removed: list[Evidence]) -> Anchor:
    if evidence not in removed:
        removed.append(evidence)  # it comes back as one of those added
    return evidence.anchor


def _narrowed(workspace: Workspace, fresh: Anchor, wider: Evidence) -> Anchor | None:
    if wider.intact and wider.citation.whole:
        workspace.keep_baselines([fresh])
        return fresh
    if fresh.citation.path != wider.citation.path and fresh.citation.path in wider.paths:
        old = workspace.baseline(wider.anchor)  # under the name it had then
        return in_version(workspace, fresh, old, wider.anchor.revision) if old else None
    return from_baseline(workspace, fresh, wider.anchor)


def _only_in_baseline(workspace: Workspace, citation: Citation, wider: Evidence) -> Anchor | None:
    """A symbol that the note was about may have been removed since. Citing it says so."""
    now = workspace.tree.peek(citation.path)
    old = baseline_source(workspace, wider.anchor, citation.path)
    if (
        old
        and not (now and now.names_ending(citation.symbol))
        and old.names_ending(citation.symbol)
    ):
        return take_anchor(old, checked_in(old, citation), wider.anchor.revision)
    return None


def _repaired(workspace: Workspace, fresh: Anchor, lost: Anchor) -> Anchor | None:
    """The new place with the old content: current only if that is what the place holds."""
    source, place = workspace.tree.peek(fresh.citation.path), fresh.citation
    if source and lost.hashes and fresh.hashes and fresh.hashes[:2] == lost.hashes[:2]:
        workspace.keep_baselines([fresh])
        return fresh
    if place.symbol and lost.citation.symbol and source and source.blob != lost.blob:
        return lost._replace(citation=lost.citation._replace(path=place.path, symbol=place.symbol))
    if source and place.whole and (old := workspace.baseline(lost)):
        return Anchor(place, lost.revision, old.blob, old.hashes)
    return from_baseline(workspace, fresh, Anchor(Citation("."), lost.revision))
