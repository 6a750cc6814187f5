"""Records that someone checked a note against the code, or found it no longer true."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from attic.actions.archive import moved_key
from attic.actions.organising.supersede import successor_of
from attic.errors import EvidenceChanged, NotFound
from attic.freshness.anchor import Anchor, read_anchors
from attic.freshness.anchors.baselines import (
    VERIFIED_TEXT,
    anchors_of,
    claims_hash,
    header_for,
    refuse_newer_anchors,
)
from attic.freshness.anchors.copies import with_copies_sought
from attic.freshness.anchors.mentions import ALARM
from attic.freshness.anchors.recording import with_anchors, with_revision_kept
from attic.freshness.anchors.resolving import anchor_now, anchors_named
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import SETTLED
from attic.freshness.findings.records import is_record as reads_as_record
from attic.freshness.judging.judge import judge_in
from attic.freshness.review import Item, alike_in
from attic.freshness.verdict import CHANGED, Evidence, Verdict
from attic.store.checks import check_choices, check_text, refuse_conflicted
from attic.store.document import Document
from attic.store.documents import with_marks
from attic.store.header_values import Value
from attic.store.layout import ARCHIVE, Store
from attic.store.note import SUPERSEDED_BY, Note
from attic.store.reading import FolderNames, require_key
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text.dates import today
from attic.text.plain import counted, one_line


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
        if store.holds_documents and not stale:
            if note or files:
                write.warnings.append(
                    "A project document keeps no remark or citation, so those given were left out."
                )
            return _settle_documents(write, workspace, opened, expected)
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
            write.stage(target, _with_remark(document, "Flagged" if stale else "Verified", note))
        return write.commit()


def confirm(
    store: Store, shown: Sequence[Item], sources: Sequence[Item] = (), *, edited: bool = False
) -> list[Change]:
    """Someone's "Still true" for notes and documents that they saw. All or none, as one write.

    It always ends the alarm, so a citation of code that is gone is dropped. The same findings are
    settled in the `sources` from which the notes were imported. If they were `edited` since, the
    verdicts are those of the text before. Raises EvidenceChanged for anything that was not seen.
    """
    keys = [note.key for note, _ in shown]
    with (
        writing(store.holding(*keys), "verify") as write,
        Workspace(store, frozen=True) as workspace,
    ):
        write.expect_many(len(keys))
        opened = [write.open_key(key) for key in keys]
        notes = [each.note for each in opened]
        for note in notes:
            refuse_conflicted(note)
            refuse_newer_anchors(note)
        verdicts = judge_in(workspace, notes, archived_too=True)
        expected = {
            note.key: _as_seen(now if edited and _adds_nothing(now, was) else was, note)
            for (note, was), now in zip(shown, verdicts, strict=True)
        }
        _refuse_unseen(notes, verdicts, expected)
        checker = {"confidence": "verified", "verified_by": _user(workspace)}
        for each, verdict in zip(opened, verdicts, strict=True):
            if each.note.is_document:
                _settle(write, each, _settled(each.note, verdict))
            else:
                header = _verified(workspace, each.note, verdict, [], write.warnings, drops=True)
                write.stage(each, each.document.with_values(header | checker))
        seen = [finding for verdict in verdicts for finding in verdict.findings]
        for source, findings in alike_in(
            [each for each in sources if each.note.key not in keys], seen
        ):
            with suppress(NotFound):
                each = write.open_key(source.key)
                marks = {*each.note.text(SETTLED).split(), *(found.mark for found in findings)}
                _settle(write, each, " ".join(sorted(marks)))
        return write.commit()


def _as_seen(verdict: Verdict, note: Note) -> str:
    """The fingerprint of that code with this text of the note."""
    return verdict._replace(note_version=note.version).fingerprint


def _adds_nothing(now: Verdict, was: Verdict) -> bool:
    """Whether all that is amiss after an edit had been shown before it."""
    code = {(each.citation, each.seen) for each in was.evidence}
    lines = {(each.text, each.message) for each in was.findings}
    return all((each.citation, each.seen) in code for each in now.evidence if each.stale) and all(
        (each.text, each.message) in lines for each in now.findings
    )


def deny(
    store: Store,
    keys: Sequence[str],
    reason: str = "",
    *,
    archive: bool = False,
    successor: str | None = None,
) -> list[Change]:
    """Someone's "No longer true", as one write. It vouches for no code, which may have changed."""
    check_text({"reason": reason}, force=False)
    action, listed = "supersede" if successor else "archive" if archive else "flag", FolderNames()
    with writing(store, action) as write, Workspace(store, frozen=True) as workspace:
        for opened in write.open_all(keys):
            refuse_conflicted(note := opened.note)
            header = _flagged(workspace, note, [])
            if successor:
                header[SUPERSEDED_BY] = successor_of(store, note, successor).name
            document = _with_remark(opened.document.with_values(header), "Flagged", reason)
            moves = archive and not note.in_archive
            write.stage(
                opened, document, moved_key(store, note.key, ARCHIVE, listed) if moves else None
            )
        return write.commit()


def _with_remark(document: Document, verb: str, remark: str | None) -> Document:
    said = one_line(remark or "")
    return document.with_section(f"{verb} {today()}", said) if said else document


def _settle_documents(
    write: Transaction, workspace: Workspace, opened: list[Opened], shown: Mapping[str, str | None]
) -> list[Change]:
    notes = [each.note for each in opened]
    verdicts = judge_in(workspace, notes)
    _refuse_unseen(notes, verdicts, shown)
    for each, verdict in zip(opened, verdicts, strict=True):
        _settle(write, each, _settled(each.note, verdict))
    return write.commit()


def _settle(write: Transaction, document: Opened, marks: str | None) -> None:
    write.stage_text(document, with_marks(document.document.to_text(), {SETTLED: marks}))


def _settled(note: Note, verdict: Verdict) -> str | None:
    """Marks that no finding has any longer are dropped, unless the history is not here to tell."""
    kept = note.text(SETTLED).split() if verdict.checked.undecided else verdict.checked.settled
    marks = {*kept, *(each.mark for each in verdict.findings)}
    return " ".join(sorted(marks)) or None


def mark_records(store: Store, names: Iterable[str], is_record: bool = True) -> list[Change]:
    """A record of the past raises no alarm. A person's word overrules how the note reads."""
    keys = [require_key(store, name) for name in names]
    return _mark_records(store, keys, is_record)


def keep_as_history(store: Store, keys: Sequence[str]) -> list[Change]:
    """As `mark_records`, for notes and documents together."""
    return _mark_records(store.holding(*keys), keys, is_record=True)


def _mark_records(store: Store, keys: Sequence[str], is_record: bool) -> list[Change]:
    with writing(store, "record") as write:
        write.expect_many(len(keys))
        for opened in [write.open_key(key, adopt_hook=False) for key in dict.fromkeys(keys)]:
            refuse_conflicted(note := opened.note)
            unmarked = replace(note, meta={**note.meta, "record": ""})
            mark = "true" if is_record else "false" if reads_as_record(unmarked) else None
            if note.is_document:
                write.stage_text(opened, with_marks(opened.document.to_text(), {"record": mark}))
            else:
                unflagged = dict.fromkeys(("freshness", "flagged_after") if is_record else ())
                write.stage(opened, opened.document.with_values({"record": mark, **unflagged}))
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
    workspace: Workspace,
    note: Note,
    verdict: Verdict,
    added: list[Anchor],
    warnings: list[str],
    *,
    drops: bool = False,
) -> dict[str, Value | None]:
    dead = [each for each in verdict.evidence if drops and each.stale and not each.place]
    if dead:
        what = str(dead[0].citation) if len(dead) == 1 else counted(len(dead), "place")
        warnings.append(f"It no longer cites {what}, where the code is gone.")
    anchors = [_renewed(workspace, each, warnings) for each in verdict.evidence if each not in dead]
    anchors = with_copies_sought(workspace, anchors)
    workspace.keep_baselines(anchors)
    revision = workspace.past.head or note.revision
    if note.type == "workaround":
        warnings.append(f"{note.slug} is a workaround, so it stays in review until it is archived.")
    header: dict[str, Value | None] = {"revision": revision, "verified_at": today()}
    if note.flagged:
        header["freshness"] = None
    header |= {"flagged_after": None, ALARM: None, SETTLED: _settled(note, verdict)}
    header |= with_revision_kept(note, anchors, revision) if verdict.findings else {}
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
    return anchor_now(workspace, place)._replace(automatic=evidence.anchor.automatic)


def _user(workspace: Workspace) -> str | None:
    import getpass

    with workspace.past.asking():
        identity = workspace.past.git.run("var", "GIT_AUTHOR_IDENT", accept=(0, 128))
        if name := one_line(identity.decode(errors="replace").partition("<")[0]):
            return name[:100]
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return None
