"""Replace parts of a note, and pin or unpin it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from attic.actions.auto_citing import citing_new_text
from attic.actions.old_hooks import with_old_hooks
from attic.errors import InvalidInput
from attic.freshness.anchors.recording import baseline_for_edit, in_step
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.store.checks import check_choices, check_text, refuse_conflicted, scanned_fields
from attic.store.document import Document
from attic.store.documents import with_body
from attic.store.header_values import Value
from attic.store.hook_writes import with_made_hook
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.note_hooks import hook_keys
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text.dates import today
from attic.text.naming import clean_tags
from attic.text.plain import one_line, unix_lines


@dataclass(frozen=True, kw_only=True)
class EditRequest:
    """None leaves a field as it is."""

    title: str | None = None
    kind: str | None = None
    hook: str | None = None
    tags: tuple[str, ...] | None = None
    body: str | None = None
    type: str | None = None
    confidence: str | None = None
    files: tuple[str, ...] | None = None
    base: Path | None = None
    version: str | None = None
    cite: bool = False
    """Whether to cite what a new body names and the old one did not."""
    force: bool = False


def edit(store: Store, name: str, request: EditRequest) -> Change:
    check_choices(kind=request.kind, type=request.type or None, confidence=request.confidence)
    for field, value in (("body", request.body), ("title", request.title)):
        if value is not None and not value.strip():
            raise InvalidInput(f"The {field} cannot be empty. To retire a note, archive it.")
    with writing(store, "edit") as write:
        opened = write.open(name)
        fields = {"body": request.body, **scanned_fields(request)}
        check_text(fields, force=request.force, already=opened.document.to_text())
        values = _header(request, opened.note)
        if opened.note.is_document and request.body and not values and not request.files:
            return _save(write, opened, with_body(opened.document, request.body), request.version)
        if request.files is not None:
            baseline = baseline_for_edit(
                store,
                opened.note,
                request.files,
                base=request.base,
                reworded=request.body not in (None, opened.note.body),
            )
            values |= baseline.header
            write.warnings += baseline.warnings
        if "verified_at" in values:
            values = in_step(store, opened.note, values)
        document = opened.document.with_values(values)
        if request.body is not None:
            document = document.with_body(request.body)
            if "hook" not in values and with_old_hooks(store, [opened.note]):
                document = with_made_hook(opened.note, document)
        found: tuple[str, ...] = ()
        if request.cite and request.body is not None:
            document, found = citing_new_text(
                write, opened.note.key, opened.note.body, document, request.base
            )
        return replace(_save(write, opened, document, request.version), cited=found)


def read_source(store: Store, name: str) -> tuple[Note, str]:
    """A note and its whole text, header included, for `edit_source`."""
    with writing(store, "edit") as write:
        opened = write.open(name)
    return opened.note, opened.document.to_text()


def edit_source(
    store: Store, name: str, source: str, *, version: str, cite: bool = False, force: bool = False
) -> Change:
    """Replace the whole file, header included, as a text editor does."""
    if not Document.from_text(source).body:
        raise InvalidInput("The body cannot be empty. To retire a note, archive it.")
    with writing(store, "edit") as write:
        opened = write.open(name)
        old = opened.document
        check_text({"note": source}, force=force, already=old.to_text())
        document = Document.from_text(source, old.encoding).with_pin_in_view()
        found: tuple[str, ...] = ()
        if cite and not opened.note.is_document:
            document, found = citing_new_text(
                write, opened.note.key, opened.note.body, document, None
            )
        return replace(_save(write, opened, document, version, as_given=True), cited=found)


def _save(
    write: Transaction,
    opened: Opened,
    document: Document,
    version: str | None,
    as_given: bool = False,
) -> Change:
    if version is not None and version != opened.note.version:
        raise write.refuse_stale(opened.note.slug, unix_lines(document.to_text()).encode())
    if opened.note.is_document and (as_given or document.entries == opened.document.entries):
        write.stage_text(opened, document.to_text())
    elif opened.note.title_name and document.values().get("title") != opened.note.meta.get("title"):
        from attic.actions.organising.relinking import stage_retitled

        stage_retitled(write, opened, document)
    else:
        write.stage(opened, with_alarm_kept(write.store, opened.note, document))
    return write.commit(list_last=True)[0]


def _header(request: EditRequest, note: Note) -> dict[str, Value | None]:
    values: dict[str, Value | None] = {}
    if request.title is not None:
        values["title"] = one_line(request.title)
    if request.kind is not None:
        values["kind"] = request.kind
    # A form sends back the hook that it was shown, which is no wish to keep it under a new body.
    echoed = request.hook == note.hook and request.body is not None
    if request.hook is not None and not echoed:
        values |= hook_keys(request.hook, request.body or note.body, note.meta)
    if request.tags is not None and request.tags != note.tags:
        values["tags"] = clean_tags(request.tags)
    if request.type is not None:
        values["type"] = request.type or None
    if request.confidence is not None and request.confidence != note.confidence:
        values["confidence"] = request.confidence
        values["verified_at"] = today() if request.confidence == "verified" else None
    return values


def set_pinned(store: Store, names: Iterable[str], pinned: bool) -> list[Change]:
    with writing(store, "pin" if pinned else "unpin") as write:
        for opened in write.open_all(names, adopt_hook=False):
            document = opened.document
            if opened.note.pinned != pinned:
                refuse_conflicted(opened.note)
                document = document.with_values({"pinned": "true" if pinned else None})
            write.stage(opened, document)
        return write.commit()


def retag(
    store: Store, names: Iterable[str], *, add: Iterable[str] = (), remove: Iterable[str] = ()
) -> list[Change]:
    """Add and remove tags on many notes as one write."""
    add = tuple(add)
    check_text({"tags": ", ".join(add)}, force=False)
    added, removed = clean_tags(add), set(clean_tags(remove))
    with writing(store, "tag") as write:
        for opened in write.open_all(names):
            refuse_conflicted(opened.note)
            old = opened.note.tags
            kept = [tag for tag in old if not removed.intersection(clean_tags([tag]))]
            new = [tag for tag in added if tag not in clean_tags(kept)]
            write.stage(opened, opened.document.with_values({"tags": (*kept, *new)}))
        return write.commit()
