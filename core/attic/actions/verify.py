"""Records that someone checked a note against the code, or found it no longer true."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attic.errors import EvidenceChanged
from attic.freshness.anchor import Anchor, read_anchors
from attic.freshness.anchors.baselines import (
    VERIFIED_TEXT,
    anchors_of,
    claims_hash,
    header_for,
    refuse_newer_anchors,
)
from attic.freshness.anchors.mentions import ALARM
from attic.freshness.anchors.recording import with_anchors, with_copies_sought
from attic.freshness.anchors.resolving import anchor_now, anchors_named
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.judge import judge_in
from attic.freshness.verdict import CHANGED, Evidence, Verdict
from attic.store.checks import check_choices, check_text, refuse_conflicted
from attic.store.header_values import Value
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import require_key
from attic.store.transaction import Change, writing
from attic.text.dates import today
from attic.text.plain import one_line


def verify(
    store: Store,
    shown: Mapping[str, str | None],
    *,
    stale: bool = False,
    confidence: str | None = None,
    files: Sequence[str] = (),
    note: str | None = None,
    base: Path | None = None,
    force: bool = False,
) -> list[Change]:
    """All or none, as one write. `shown` gives each note's name a fingerprint, or None.

    Raises EvidenceChanged if a note or its code has moved on from its fingerprint.
    """
    check_choices(confidence=confidence)
    check_text({"note": note, "cited files": "\n".join(files)}, force=force)
    with (
        writing(store, "flag" if stale else "verify") as write,
        Workspace(store, frozen=True) as workspace,
    ):
        expected = {require_key(store, name): fingerprint for name, fingerprint in shown.items()}
        opened = write.open_all(expected)
        notes = [each.note for each in opened]
        for each in notes:
            refuse_conflicted(each)
            if files or not stale:
                refuse_newer_anchors(each)
        added = with_copies_sought(workspace, anchors_named(workspace, files, base, write.warnings))
        workspace.keep_baselines(added)
        if stale:
            headers = [_flagged(workspace, each, added) for each in notes]
        else:
            verdicts = judge_in(workspace, notes, archived_too=True)
            _refuse_unseen(notes, verdicts, expected)
            checker = {"confidence": confidence or "verified", "verified_by": _user(workspace)}
            headers = [
                _verified(workspace, each, verdict, added, write.warnings) | checker
                for each, verdict in zip(notes, verdicts, strict=True)
            ]
        for target, header in zip(opened, headers, strict=True):
            document = target.document.with_values(header)
            if remark := one_line(note or ""):
                heading = f"{'Flagged' if stale else 'Verified'} {today()}"
                document = document.with_section(heading, remark)
            write.stage(target, document)
        return write.commit()


def _refuse_unseen(
    notes: Iterable[Note], verdicts: Iterable[Verdict], expected: Mapping[str, str | None]
) -> None:
    slugs = [
        note.slug
        for note, verdict in zip(notes, verdicts, strict=True)
        if expected[note.key] not in (None, verdict.fingerprint) and not note.archived
    ]
    if slugs:
        raise EvidenceChanged(
            f"{', '.join(slugs)} or the cited code changed after it was shown, so nothing was "
            "verified. Look at it again.",
            slugs,
        )


def _flagged(workspace: Workspace, note: Note, added: list[Anchor]) -> dict[str, Value | None]:
    header: dict[str, Value | None] = {"freshness": "needs-review", "flagged_after": note.updates}
    header |= {"verified_at": None, "verified_by": None}
    if added or (note.text("anchors") and not read_anchors(note.text("anchors")).newer):
        old = anchors_of(workspace, note)
        known = {str(anchor.citation) for anchor in old}
        anchors = [*old, *(each for each in added if str(each.citation) not in known)]
        header |= header_for(anchors, note.revision, None)
    return header


def _verified(
    workspace: Workspace, note: Note, verdict: Verdict, added: list[Anchor], warnings: list[str]
) -> dict[str, Value | None]:
    anchors = [_renewed(workspace, evidence, warnings) for evidence in verdict.evidence]
    anchors = with_copies_sought(workspace, anchors)
    workspace.keep_baselines(anchors)
    revision = workspace.past.head or note.revision
    if note.type == "workaround":
        warnings.append(f"{note.slug} is a workaround, so it stays in review until it is archived.")
    header: dict[str, Value | None] = {"revision": revision, "verified_at": today()}
    if note.flagged:
        header["freshness"] = None
    header |= {"flagged_after": None, ALARM: None}
    if note.text(VERIFIED_TEXT) or not all(each.intact for each in verdict.evidence):
        header[VERIFIED_TEXT] = claims_hash(note)
    return header | header_for(with_anchors(anchors, added), revision, today())


def _renewed(workspace: Workspace, evidence: Evidence, warnings: list[str]) -> Anchor:
    if not (place := evidence.place):
        warnings.append(
            f"{evidence.summary} It stays cited as it was: `attic cite --remove` drops it."
        )
        return evidence.anchor
    cited = evidence.citation
    shorter = not cited.symbol and place.end - place.start < cited.end - cited.start
    if evidence.state == CHANGED and str(place) != str(cited) and (shorter or evidence.detail):
        warnings.append(f"{cited} is now cited as {place}. Check that this is right.")
    return anchor_now(workspace, place)


def _user(workspace: Workspace) -> str | None:
    import getpass

    with workspace.past.asking():
        identity = workspace.past.git.run("var", "GIT_AUTHOR_IDENT", accept=(0, 128))
        if name := one_line(identity.decode(errors="replace").partition("<")[0]):
            return name[:100]
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return None
