"""Attach files to a note, or keep one for a text that is still being typed."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attic.errors import InvalidInput, NotFound, storage_errors
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.store import attachments
from attic.store.attachments import Attachment
from attic.store.checks import refuse_conflicted
from attic.store.layout import Store
from attic.store.transaction import Change, writing
from attic.text.markdown.rewriting import closed

File = Path | tuple[str, bytes]
"""A path, or a name and its content."""


def attach(store: Store, name: str, files: Iterable[File], *, force: bool = False) -> Change:
    """A link to each goes at the end of the note, unless it has one."""
    if not (given := [_read(file, force) for file in files]):
        raise InvalidInput("Name a file to attach.")
    with writing(store, "attach") as write:
        opened = write.open(name)
        refuse_conflicted(note := opened.note)
        linked = attachments.linked_in(note.body)
        added = dict.fromkeys(each.markdown for each in given if each.name not in linked)
        for each in given:
            write.attach(each)
        document = opened.document.with_body(
            "\n\n".join([closed(note.body), *added]) if added else note.body
        )
        write.stage(opened, with_alarm_kept(store, note, document))
        return write.commit(list_last=True)[0]


def keep_attachments(store: Store, files: Iterable[File]) -> str:
    """The markdown that links to them. They enter the store with the note that is saved with it."""
    given = [_read(file, False) for file in files]
    with storage_errors("keep the attachment"):
        for each in given:
            attachments.keep_waiting(store, each.name, each.data)
    return "\n\n".join(each.markdown for each in given)


def find_attachment(store: Store, name: str) -> tuple[Path, bytes]:
    """Its path, and its first bytes, by which to tell what it is."""
    if not (path := attachments.path_of(store, name)):
        raise NotFound(f"The attachment {name} is missing. It may not have been committed.")
    return path, (attachments.content_of(store, name) or b"")[:8000]


def _read(file: File, force: bool) -> Attachment:
    if isinstance(file, tuple):
        return attachments.attachment(*file, force=force)
    return attachments.read_attachment(Path(file), force=force)
