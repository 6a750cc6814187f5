"""The text of each note: composed first, then finished once its citations are known."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from attic.errors import StorageError
from attic.files import NOTE_LIMIT, digest, read_bytes
from attic.freshness.anchor import Anchor, read_anchors
from attic.freshness.anchors.baselines import anchors_of, header_for
from attic.freshness.anchors.recording import pinned
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.freshness.code import snapshots
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import examine_one
from attic.importing import dating, updating
from attic.importing.converting import Converted, convert
from attic.importing.formats import LOGSEQ, Formats
from attic.importing.linking import Links
from attic.importing.matching import Earlier
from attic.importing.origin import Origin, body_hash
from attic.importing.plan import ADDED, RESTORED, UNCHANGED, UPDATED, Planned
from attic.importing.succession import Succession
from attic.importing.walking import SourceFile, Walk, credential_in, shown_path, too_large
from attic.store import history
from attic.store.document import Document, trim_body
from attic.store.fields import FIELDS
from attic.store.header_values import Value
from attic.store.layout import ITEMS
from attic.store.note import Note
from attic.store.note_hooks import given_keys, hook_keys, made_keys
from attic.store.reading import parse_note
from attic.text.plain import plain_text


class Incoming(NamedTuple):
    """A source file, with all that is known of it before its note is written."""

    file: SourceFile
    converted: Converted
    origin: Origin
    dated: dating.Dated
    slug: str
    earlier: Earlier | None
    listed_summary: str
    """What MEMORY.md says of it."""


class ComposedNote(NamedTuple):
    incoming: Incoming
    document: Document
    origin: Origin
    text: str = ""
    """What to find citations in; empty if they stay as they are."""
    clean: bool = True


class _SourceText(NamedTuple):
    """One version of a source, converted and with its links rewritten."""

    header: dict[str, Value]
    body: str
    files: tuple[str, ...]


class Composer:
    def __init__(
        self,
        workspace: Workspace,
        found: Walk,
        links: Links,
        known: Formats,
        succession: Succession,
    ) -> None:
        self.workspace, self._succession = workspace, succession
        self._found, self._links, self._known = found, links, known

    def compose(self, incoming: Incoming) -> ComposedNote | None:
        """None for a file that has been added to those skipped."""
        theirs = self._linked(incoming, incoming.converted)
        origin = incoming.origin._replace(body=body_hash(theirs.body), baseline=incoming.dated.how)
        if incoming.earlier:
            return self._update(incoming, incoming.earlier, theirs, origin)
        document = Document().with_values({"date": incoming.dated.day} | theirs.header)
        document = document.with_body(theirs.body)
        return ComposedNote(incoming, document, origin, _citable(document, theirs))

    def _update(
        self, incoming: Incoming, earlier: Earlier, theirs: _SourceText, origin: Origin
    ) -> ComposedNote | None:
        note, was = earlier
        if (document := self._reopen(incoming, earlier)) is None:
            return None
        document = document.with_values(updating.retirement(note, theirs.header))
        unedited = body_hash(note.body) == was.body
        if was.blob == origin.blob:
            # A link may have found its note since, and a clone its history.
            if unedited and incoming.converted.format == LOGSEQ:
                document = document.with_values(updating.page_properties(note, theirs.header))
            document = document.with_body(theirs.body) if unedited else document
            origin = origin if unedited else origin._replace(body=was.body)
            # Committing an old text for the first time does not make it new.
            improves = was.baseline in (dating.SHALLOW, dating.EDITED)
            if not improves or was.baseline == origin.baseline or not incoming.dated.commit:
                return ComposedNote(incoming, document, origin._replace(baseline=was.baseline))
            return ComposedNote(incoming, document, origin, _citable(document, theirs))
        base, body, clean = self._as_imported(incoming, was), theirs.body, True
        if not unedited:
            body, clean = updating.merged_body(base and base.body, note.body, theirs.body)
        header = updating.merged_header(base and base.header, note, theirs.header)
        document = document.with_values(header).with_body(body)
        return ComposedNote(incoming, document, origin, _citable(document, theirs), clean)

    def _reopen(self, incoming: Incoming, earlier: Earlier) -> Document | None:
        note, path = earlier.note, incoming.file.path
        if earlier.origin.newer or read_anchors(note.text("anchors")).newer:
            self._found.skip(path, "newer", f"A later Attic wrote {note.handle}. Upgrade first.")
            return None
        if note.conflicted:
            self._found.skip(path, "conflict", f"{note.file} holds conflict markers. Resolve them.")
            return None
        data = read_bytes(self.workspace.store.root / note.key) or b""
        if digest(data) != note.version:
            raise StorageError(f"{note.slug} changed while it was being read. Import again.")
        return Document.from_bytes(data)

    def _as_imported(self, incoming: Incoming, was: Origin) -> _SourceText | None:
        """The source as it was last time, if git or the user's data still has it."""
        in_git = self.workspace.past.blob(was.blob, "")
        data = in_git.data if in_git else snapshots.kept(self.workspace.store, was.blob)
        try:
            text = plain_text(data or b"")
        except ValueError:
            return None
        converted = convert(incoming.file.path, text, self._known, incoming.listed_summary)
        return self._linked(incoming, converted) if text else None

    def _linked(self, incoming: Incoming, converted: Converted) -> _SourceText:
        path = incoming.file.path
        header = self._succession.header_of(path, converted)
        for key, value in header.items():
            if key not in FIELDS and isinstance(value, str) and "[" in value:
                header[key] = self._links.rewrite(value, path).body
        body, files = self._links.rewrite(converted.body, path)
        return _SourceText(header, trim_body(body), files)

    def finish(self, composed: ComposedNote, anchors: Sequence[Anchor] | None) -> Planned | None:
        """None for a file that has been added to those skipped."""
        incoming, path = composed.incoming, composed.incoming.file.path
        previous = incoming.earlier.note if incoming.earlier else None
        origin = composed.origin
        if incoming.earlier and incoming.earlier.origin.place == origin.place:
            origin = origin._replace(name=incoming.earlier.origin.name)
        cited = {} if anchors is None else self._citation_keys(composed, previous, anchors)
        document = composed.document.with_values({**cited, **origin.header()})
        document = _with_summary(previous, document)
        if previous:
            document = with_alarm_kept(self.workspace.store, previous, document)
        data = document.to_bytes()
        key = f"{ITEMS}/{incoming.slug}.md"
        about = (shown_path(path, self._found.root), incoming.converted.format)
        if not previous:
            outcome = ADDED
        elif self._was_undone(previous, key):
            outcome = RESTORED
        elif digest(data) == previous.version:
            return Planned(*about, UNCHANGED, previous, baseline=origin.baseline)
        else:
            outcome, key = UPDATED, previous.key
        if len(data) > NOTE_LIMIT:
            self._found.skip(path, *too_large())
            return None
        # YAML's escapes and folded lines can hide a value from the scan of the file.
        if reason := credential_in(document.header_text, "Its header"):
            self._found.skip(path, "credential", reason)
            return None
        note = parse_note(key, data)
        original = incoming.file.data if incoming.dated.how != dating.COMMIT else b""
        if previous and not note.text("hook"):
            note = replace(note, listed_hook=previous.listed_hook)
        return Planned(
            *about,
            outcome,
            note,
            data=data,
            previous=previous,
            baseline=origin.baseline,
            clean=composed.clean,
            original=original,
            unclear_date=incoming.converted.unclear_date,
        )

    def _citation_keys(
        self, composed: ComposedNote, old: Note | None, anchors: Sequence[Anchor]
    ) -> dict[str, Value | None]:
        dated = composed.incoming.dated
        revision = dated.revision
        if old:
            before = [pinned(self.workspace, each) for each in anchors_of(self.workspace, old)]
            # An edit to the source is no look at the code: what has an alarm keeps it.
            intact = [each for each in before if examine_one(self.workspace, each).intact]
            rebase = (old.verified_at or "") < dated.day
            text = f"{old.title}\n{old.body}"
            anchors = updating.merged_anchors(
                before, anchors, text, composed.text, rebased=intact if rebase else ()
            )
            if not (revision and rebase and intact == before):
                revision = old.revision or revision
        # Every path gets an anchor: one without would take any later `revision` for its baseline.
        cited = header_for(anchors, revision, old.verified_at if old else None)
        return {"revision": revision, **cited}

    def _was_undone(self, note: Note, live_key: str) -> bool:
        has_room = note.in_archive and not os.path.lexists(self.workspace.store.root / live_key)
        return has_room and (note.key, note.version) in self._undone

    @cached_property
    def _undone(self) -> set[tuple[str, str]]:
        """The notes that an undone import left in the archive, as against those put there."""
        store = self.workspace.store
        undoing: dict[str, list[tuple[str, str]]] = {}
        found: set[tuple[str, str]] = set()
        for _, event in history.events(store):
            if event.undoes and event.project == str(store.project):
                undoing[event.undoes] = [(s.after.key, digest(s.after.data)) for s in event.steps]
            elif event.action == "import":
                found.update(undoing.get(event.id, ()))
        return found


def _with_summary(previous: Note | None, document: Document) -> Document:
    """Where neither the source nor anyone here gave a summary, one is made from the body."""
    header = document.values()
    if not previous or header.get("hook") != previous.meta.get("hook"):
        return document.with_values(hook_keys(str(header.get("hook", "")), document.body, header))
    if document.body == previous.body:
        return document
    if previous.given_hook:
        return document.with_values(given_keys(previous.given_hook))
    return document.with_values(made_keys(document.body, header))


def _citable(document: Document, theirs: _SourceText) -> str:
    linked = "".join(f"`{path}` " for path in dict.fromkeys(theirs.files))
    return f"{theirs.header['title']}\n{linked}\n{document.body}"
