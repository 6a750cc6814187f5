"""The pictures and other files that imported notes link to, and that the project does not hold."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from attic.errors import AtticError, CredentialRefused, InvalidInput, StaleEdit, StorageError
from attic.files import MEGABYTE
from attic.importing.walking import Walk
from attic.store import attachments
from attic.store.attachments import ATTACHMENT_LIMIT, Attachment
from attic.store.layout import Store
from attic.store.note import Note
from attic.text.naming import LINK_START

MOST_ATTACHED = 500 * MEGABYTE
"""One write holds them all in memory."""


class NewAttachment(NamedTuple):
    """A file to copy into the store. It is read again then, so that a plan stays small."""

    path: Path
    name: str
    size: int

    def read(self) -> Attachment:
        try:
            found = attachments.read_attachment(self.path, force=True)
        except AtticError:
            found = None
        if not found or found.name != self.name:
            raise StaleEdit(
                f"{self.path.name} changed while the import was being prepared, so nothing was "
                "written. Import again."
            )
        return found


class Attacher:
    """Give it only files that a walk found: a note's own words must not choose what is read."""

    def __init__(self, store: Store, found: Walk) -> None:
        self._found, self._stored = found, set(attachments.stored(store))
        self._links: dict[Path, str | None] = {}
        self._brought: dict[str, NewAttachment] = {}
        self._room = MOST_ATTACHED

    def link(self, path: Path) -> str | None:
        """None for a file that has been added to those skipped."""
        if path not in self._links:
            self._links[path] = self._take(path)
        return self._links[path]

    def needed_by(self, notes: Iterable[Note]) -> tuple[NewAttachment, ...]:
        """Those that these notes link to, and that the store lacks."""
        texts = (text for note in notes for text in (note.body, *map(note.text, note.meta)))
        names = {name for text in texts for name in attachments.linked_in(text)}
        return tuple(each for name, each in self._brought.items() if name in names)

    @property
    def taken(self) -> list[Path]:
        """Whether they were brought or skipped."""
        return list(self._links)

    def _take(self, path: Path) -> str | None:
        try:
            if os.path.getsize(path) > ATTACHMENT_LIMIT:
                limit = f"{ATTACHMENT_LIMIT // MEGABYTE} MB for an attachment"
                return self._skip(path, "too-large", f"It is over the limit of {limit}.")
            found = attachments.read_attachment(path)
        except CredentialRefused:
            reason = "It looks like it holds a credential. Take that out and import again."
            return self._skip(path, "credential", reason)
        except (OSError, StorageError, InvalidInput):
            return self._skip(path, "unreadable", "It cannot be read.")
        if found.name not in self._stored and found.name not in self._brought:
            if len(found.data) > self._room:
                limit = f"{MOST_ATTACHED // MEGABYTE} MB of attachments"
                return self._skip(path, "too-large", f"One import brings {limit}. Import again.")
            self._room -= len(found.data)
            self._brought[found.name] = NewAttachment(path, found.name, len(found.data))
        return LINK_START + found.name

    def _skip(self, path: Path, code: str, reason: str) -> str | None:
        self._found.skip(path, code, reason)
        return None
