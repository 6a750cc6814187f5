"""The citation keys of a note that is being stashed or edited."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attic.freshness.anchor import Anchor, read_anchors, stored_anchors, write_anchors
from attic.freshness.anchors.baselines import (
    anchors_of,
    header_for,
    refuse_newer_anchors,
    respelled,
)
from attic.freshness.anchors.copies import with_copies_sought
from attic.freshness.anchors.resolving import anchor_now, anchors_named, anchors_now
from attic.freshness.citation import Citation, is_within
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.finding import EARLIER_REVISIONS
from attic.freshness.verdict import Evidence
from attic.git.runner import GitFailed
from attic.store.header_values import Value
from attic.store.layout import Store
from attic.store.note import Note


class Baseline(NamedTuple):
    header: Mapping[str, Value | None]
    found: tuple[str, ...] = ()
    """Citations that came from the text."""
    warnings: tuple[str, ...] = ()


def baseline_for_stash(
    store: Store,
    note: Note | None,
    files: Sequence[str],
    body: str,
    *,
    base: Path | None,
    auto: bool,
    title: str = "",
) -> Baseline:
    """An append is no look at the old text, so a citation that is in doubt stays as it is."""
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
            from attic.freshness.anchors.discovering import discover

            mentioned = discover(workspace, body, base, warnings)
            found = [each for each in mentioned if not _covered(each, old)]
            taken = (anchor for each in found for anchor in anchors_now(workspace, each))
            named = [anchor._replace(automatic=True) for anchor in taken]
        if auto and any(each.citation.symbol for each in named):
            from attic.freshness.anchors.constants import constants_stated

            stated = constants_stated(workspace, [a.citation for a in named], f"{title}\n{body}")
            stated = [each for each in stated if not _covered(each, [*old, *named])]
            named += (anchor_now(workspace, each)._replace(automatic=True) for each in stated)
            found += stated
        standing = _standing(workspace, old)
        doubted = [each for each in standing if not each.intact]
        if again := [each for each in named if any(_is_same(e, each) for e in doubted)]:
            assert note
            warnings.append(
                f"The note's earlier text has not been checked against {again[0].citation} as it "
                f"is now, so the alarm stays. `attic diff {note.slug}` shows why; then verify it."
            )
        named = with_copies_sought(workspace, [each for each in named if each not in again])
        workspace.keep_baselines(named)
        revision = workspace.past.head or (note.revision if note else None)
        if note and note.revision and any(each.stale for each in doubted):
            revision = note.revision  # Attic 1.6 and `cite` take it for the baseline
        kept = [
            next((each for each in named if _is_same(evidence, each)), None)
            or pinned(workspace, evidence.anchor)
            for evidence in standing
        ]
        anchors = list(dict.fromkeys([*kept, *named]))
        header = header_for(anchors, revision, note.verified_at if note else None)
        header |= with_revision_kept(note, anchors, revision) if note else {}
    return Baseline({"revision": revision, **header}, tuple(map(str, found)), tuple(warnings))


def with_revision_kept(
    note: Note, anchors: Iterable[Anchor], revision: str | None
) -> dict[str, Value | None]:
    """As its revision moves on: the old one says against what code the note's text was written."""
    earlier = note.text(EARLIER_REVISIONS).split()
    if not note.revision or note.revision in (revision, *earlier, *(a.revision for a in anchors)):
        return {}
    return {EARLIER_REVISIONS: " ".join([*earlier[:1], *earlier[1:][-6:], note.revision])}


def _standing(workspace: Workspace, anchors: Sequence[Anchor]) -> list[Evidence]:
    if not anchors:
        return []
    from attic.freshness.judging.examining import Question, examine

    answers = examine(workspace, map(Question, anchors))
    return [answers[Question(anchor)][0] for anchor in anchors]


def _is_same(old: Evidence, new: Anchor) -> bool:
    """Line numbers shift, so a span is named again by where it is now."""
    cited, place = old.citation, old.place
    if str(new.citation) == str(place):
        return True
    if place and cited.start and not cited.symbol:
        overlaps = place.start <= cited.end and cited.start <= place.end
        return overlaps and str(new.citation) == str(cited)
    return str(new.citation) == str(cited)


def baseline_for_edit(
    store: Store, note: Note, files: Iterable[str], *, base: Path | None, reworded: bool
) -> Baseline:
    """`files` replaces the citations. One that the note already has keeps its baseline.

    A new one starts from the note's baseline too, unless it comes with new text and replaces
    nothing that is in doubt.
    """
    refuse_newer_anchors(note)
    warnings: list[str] = []
    with Workspace(store) as workspace:
        known: dict[str, list[Anchor]] = {}
        old = anchors_of(workspace, note)
        for anchor in old:
            known.setdefault(str(anchor.citation), []).append(anchor)
        as_shown = _as_shown(workspace, note, old)
        anchors: list[Anchor] = []
        new: list[Anchor] = []
        for text in map(str.strip, files):
            if text in as_shown and not _means_another_file(store, base, text):
                anchors += as_shown[text]
                continue
            for anchor in anchors_named(workspace, [text], base, warnings):
                anchors += known.get(str(anchor.citation)) or [anchor]
                new += [] if str(anchor.citation) in known else [anchor]
        dropped = _standing(workspace, [each for each in old if each not in anchors] if new else [])
        doubted = [each for each in dropped if not each.intact]
        since = note.revision if doubted or not reworded else None
        based = {each: _at_baseline(workspace, each, old, dropped, since) for each in new}
        afresh = [each for each in new if not based[each]]
        workspace.keep_baselines([each for each in new if based[each] in (None, each)])
        anchors = [based.get(each) or each for each in anchors]
        if afresh and doubted:
            anchors = [
                a for a in anchors if not (a in afresh and any(_is_same(e, a) for e in doubted))
            ]
            anchors += [each.anchor for each in doubted]
            warnings.append(
                f"{afresh[0].citation} is not in the note's baseline, so citing it instead would "
                f"hide a change, and {doubted[0].citation} stays cited. Check the note, then "
                f"`attic verify {note.slug}` and remove it."
            )
        elif afresh and known:
            warnings += (
                f"{each.citation} is not in the note's baseline, so it starts from now."
                for each in afresh
            )
        revision = note.revision or (workspace.past.head if anchors and not known else None) or None
        header = header_for(anchors, revision, note.verified_at)
    if revision != note.revision:
        header["revision"] = revision
    return Baseline(header, warnings=tuple(warnings))


def _as_shown(workspace: Workspace, note: Note, old: list[Anchor]) -> dict[str, list[Anchor]]:
    """For each citation as the note's header spells it, those of `old` that it stands for."""
    written, found = stored_anchors(note), {}
    stored = [anchor.citation for anchor in respelled(workspace, written)]
    for anchor, shown in zip(written, stored, strict=True):
        same = [each for each in old if str(each.citation) == str(shown)]
        # Another baseline may have the same span at other lines.
        shifted = [e for e in old if e.citation.path == shown.path and e.citation not in stored]
        if same or shifted:
            found[str(anchor.citation)] = same or shifted
    return found


def _means_another_file(store: Store, base: Path | None, text: str) -> bool:
    """Citations are shown from the code root, but typed from the folder that one is in."""
    if base is None or base == store.code_root:
        return False
    return os.path.exists(base / text.partition(":")[0])


def _at_baseline(
    workspace: Workspace,
    fresh: Anchor,
    old: Sequence[Anchor],
    dropped: Sequence[Evidence],
    since: str | None,
) -> Anchor | None:
    """Citing the same code in another way must not pass for a verification."""
    from attic.freshness.anchors.narrowing import from_baseline

    if any(each.intact and _is_same(each, fresh) for each in dropped):
        return fresh
    wider = next((a for a in old if is_within(fresh.citation.path, a.citation.path)), None)
    if wider or since:
        return from_baseline(workspace, fresh, wider or Anchor(Citation("."), since or ""))
    return fresh if all(each.intact for each in dropped) else None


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
    if anchor.hashes or not anchor.revision:
        return anchor
    with suppress(CannotRead, GitFailed):
        if source := workspace.baseline(anchor):
            if source.is_pointer:
                return anchor
            return anchor._replace(blob=source.blob, hashes=source.hashes)
        if workspace.past.entry(anchor.revision, anchor.citation.path):
            from attic.freshness.judging.folders import folder_hashes_at

            then = folder_hashes_at(workspace, anchor.citation.path, anchor.revision)
            return anchor._replace(hashes=then)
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
