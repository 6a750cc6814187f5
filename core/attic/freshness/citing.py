"""The citation keys of a note that is being stashed or edited."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attic.freshness.anchor import Anchor, read_anchors, stored_anchors, write_anchors
from attic.freshness.baselines import anchors_of, header_for, refuse_newer_anchors
from attic.freshness.citation import Citation, is_within
from attic.freshness.copies import with_copies_sought
from attic.freshness.git import GitFailed
from attic.freshness.resolving import anchor_now, anchors_named
from attic.freshness.workspace import Workspace
from attic.freshness.worktree import CannotRead
from attic.store.header_values import Value
from attic.store.layout import Store
from attic.store.note import Note


class Baseline(NamedTuple):
    header: Mapping[str, Value | None]
    found: tuple[str, ...] = ()
    """Citations that came from the text."""
    warnings: tuple[str, ...] = ()


def citations_of(note: Note) -> tuple[str, ...]:
    """Each as `--files` takes it, from the code root."""
    return tuple(dict.fromkeys(str(anchor.citation) for anchor in stored_anchors(note)))


def baseline_for_stash(
    store: Store,
    note: Note | None,
    files: Sequence[str],
    body: str,
    *,
    base: Path | None,
    auto: bool,
) -> Baseline:
    """On an append, only the citations named again start afresh."""
    warnings: list[str] = []
    if note and not files and read_anchors(note.text("anchors")).newer:
        return Baseline({})
    if note:
        refuse_newer_anchors(note)
    with Workspace(store) as workspace:
        old = anchors_of(workspace, note) if note else []
        named = anchors_named(workspace, files, base, warnings)
        found = []
        if auto and not files and any(mark in body for mark in "`/:~"):
            from attic.freshness.discovering import discover

            mentioned = discover(workspace, body, base, warnings)
            found = [each for each in mentioned if not _covered(each, old)]
            named = [anchor_now(workspace, citation) for citation in found]
        named = with_copies_sought(workspace, named)
        workspace.keep_baselines(named)
        revision = workspace.past.head or (note.revision if note else None)
        kept = [_named_again(workspace, each, named) or pinned(workspace, each) for each in old]
        anchors = list(dict.fromkeys([*kept, *named]))
        header = header_for(anchors, revision, note.verified_at if note else None)
    return Baseline({"revision": revision, **header}, tuple(map(str, found)), tuple(warnings))


def _named_again(workspace: Workspace, old: Anchor, named: Sequence[Anchor]) -> Anchor | None:
    """Line numbers shift, so a span is named again by where it is now."""
    spelled = {str(anchor.citation): anchor for anchor in named}
    again = spelled.get(str(old.citation))
    spans = [each for each in named if each.citation.start and not each.citation.symbol]
    if not spans or old.citation.whole or old.citation.symbol:
        return again
    from attic.freshness.examining import examine_one

    if not (place := examine_one(workspace, old).place):
        return again
    overlaps = place.start <= old.citation.end and old.citation.start <= place.end
    return spelled.get(str(place)) or (again if overlaps else None)


def baseline_for_edit(
    store: Store, note: Note, files: Iterable[str], *, base: Path | None
) -> Baseline:
    """`files` replaces the citations. One that the note already has keeps its baseline."""
    refuse_newer_anchors(note)
    warnings: list[str] = []
    with Workspace(store) as workspace:
        known: dict[str, list[Anchor]] = {}
        as_shown: dict[str, list[Anchor]] = {}
        for stored, anchor in zip(stored_anchors(note), anchors_of(workspace, note), strict=True):
            known.setdefault(str(anchor.citation), []).append(anchor)
            as_shown.setdefault(str(stored.citation), []).append(anchor)
        anchors: list[Anchor] = []
        for text in map(str.strip, files):
            if text in as_shown and (
                base is None or base == store.code_root or not _is_at(base, text)
            ):
                anchors += as_shown[text]
                continue
            for anchor in anchors_named(workspace, [text], base, warnings):
                anchors += known.get(str(anchor.citation)) or _added(
                    workspace, anchor, known, warnings
                )
        revision = note.revision or (workspace.past.head if anchors and not known else None) or None
        header = header_for(anchors, revision, note.verified_at)
    if revision != note.revision:
        header["revision"] = revision
    return Baseline(header, warnings=tuple(warnings))


def _is_at(base: Path, text: str) -> bool:
    return (base / text.partition(":")[0]).exists()


def _added(
    workspace: Workspace, fresh: Anchor, known: Mapping[str, list[Anchor]], warnings: list[str]
) -> list[Anchor]:
    """Citing another part of a file that is cited already must not pass for a verification."""
    from attic.freshness.narrowing import from_baseline

    path = fresh.citation.path
    siblings = [each[0] for each in known.values() if is_within(path, each[0].citation.path)]
    anchor = from_baseline(workspace, fresh, siblings[0]) if siblings else fresh
    if not anchor:
        warnings.append(f"{fresh.citation} is not in the note's baseline, so it starts from now.")
    if anchor in (None, fresh):
        workspace.keep_baselines([fresh])
    return [anchor or fresh]


def in_step(
    store: Store, note: Note | None, values: Mapping[str, Value | None]
) -> dict[str, Value | None]:
    """`values`, with any change to `verified_at` noted in `anchors`.

    Otherwise that change, and a later append by Attic 1.6, would pass for a verification.
    """
    values = dict(values)
    date = values.get("verified_at", note.verified_at if note else None)
    if "anchors" not in values and note and note.text("anchors"):
        if read_anchors(note.text("anchors")).newer:
            return values
        with Workspace(store) as workspace:
            values |= header_for(anchors_of(workspace, note), note.revision, None)
    if isinstance(text := values.get("anchors"), str):
        stored = read_anchors(text)
        values["anchors"] = write_anchors(stored.anchors, stored.revision, str(date or ""))
    return values


def with_anchors(old: Sequence[Anchor], new: Sequence[Anchor]) -> list[Anchor]:
    """Each new anchor takes the place of the old one for its citation, or comes last."""
    fresh = {str(anchor.citation): anchor for anchor in new}
    kept = [fresh.get(str(anchor.citation), anchor) for anchor in old]
    return list(dict.fromkeys([*kept, *new]))


def pinned(workspace: Workspace, anchor: Anchor) -> Anchor:
    """With the content that its revision gives it, so that it no longer needs the commit."""
    if anchor.print or not anchor.revision:
        return anchor
    with suppress(CannotRead, GitFailed):
        if source := workspace.baseline(anchor):
            if source.is_pointer:
                return anchor
            return anchor._replace(blob=source.blob, print=source.print)
        if workspace.past.entry(anchor.revision, anchor.citation.path):
            from attic.freshness.folders import folder_print_at

            then = folder_print_at(workspace, anchor.citation.path, anchor.revision)
            return anchor._replace(print=then)
    return anchor


def _covered(citation: Citation, anchors: Iterable[Anchor]) -> bool:
    """A mention neither re-bases a citation nor widens or narrows one."""
    for cited in (anchor.citation for anchor in anchors):
        same_file = cited.path == citation.path
        if same_file and (citation.whole or str(cited) == str(citation)):
            return True
        if cited.whole and is_within(citation.path, cited.path):
            return True
    return False
