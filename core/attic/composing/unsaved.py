"""Text that was typed and not yet saved, kept in user data so that it outlives the window.

One file for each time that editing began, so two windows never write over each other. Its first
line is JSON; the typed body and the body it began from follow as they are, where `attic redact`
can reach them and a person can read them.
"""

from __future__ import annotations

import json
import os
import re
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any

from attic.composing.form import Form, form_of
from attic.errors import StorageError, storage_errors
from attic.private import make_private_folder
from attic.store import history
from attic.store.files import INDEX_LIMIT, read_bytes, write_atomic
from attic.store.layout import Store
from attic.store.locking import local_folder
from attic.store.note import KINDS, TYPES, Note, slug_of
from attic.store.text import plain_text

FORMAT = 1
SINGLE_FIELDS = ("title", "kind", "type", "hook")
_NAME = re.compile(r"typed-(\d{1,20}-\d{1,10})\.txt", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Unsaved:
    form: Form
    base: Form
    """The note as it was at `version`, or the form that a new one began with."""
    key: str | None = None
    """None for a note that does not exist yet."""
    version: str = ""
    clashes: tuple[str, ...] = ()
    """Single fields that were changed both here and in the file; `base` has the file's value."""
    id: str = field(default_factory=lambda: f"{time.time_ns()}-{os.getpid()}")

    @property
    def changed(self) -> bool:
        if self.key is None:
            return bool(self.form.body.strip()) or self.form.title.strip() not in (
                "",
                self.base.title,
            )
        return self.form != self.base and self.form.tidied() != self.base.tidied()

    def is_of(self, note: Note | None) -> bool:
        """By slug, which stays when a note is archived or restored."""
        return bool(self.key and note and slug_of(self.key) == note.slug)


def begin(note: Note) -> Unsaved:
    form = form_of(note)
    return Unsaved(form=form, base=form, key=note.key, version=note.version)


def keep(store: Store, unsaved: Unsaved) -> None:
    """Raises StorageError where neither user data nor the store can take it."""
    data = _serialise(store, unsaved)
    with storage_errors("keep a copy of the unsaved text"):
        try:
            make_private_folder(store.data_dir)
            (folder := store.data_dir / history.UNSAVED).mkdir(exist_ok=True)
            write_atomic(folder / _name(unsaved), data)
        except OSError:
            if not store.exists():
                raise
            store.check()
            if (folder := local_folder(store) / history.UNSAVED).is_symlink():
                raise
            folder.mkdir(exist_ok=True)
            write_atomic(folder / _name(unsaved), data)


def forget(store: Store, unsaved: Unsaved) -> None:
    for path in history.kept_files(store, history.UNSAVED):
        if path.name == _name(unsaved):
            with storage_errors(f"remove {path}"):
                path.unlink(missing_ok=True)


def left_unsaved(store: Store) -> list[Unsaved]:
    """Oldest first. A file that cannot be read is left where it is."""
    found: dict[str, tuple[int, Unsaved]] = {}
    for path in history.kept_files(store, history.UNSAVED):
        if not (name := _NAME.fullmatch(path.name)):
            continue
        with suppress(OSError, StorageError, ValueError, LookupError, TypeError, RecursionError):
            project, unsaved = _deserialise(name[1], read_bytes(path, INDEX_LIMIT) or b"")
            # Worktrees share user data: text typed in one that is gone is offered in the others.
            orphaned = store.data_dir in path.parents and not os.path.isdir(project)
            written = path.stat().st_mtime_ns
            if (project == str(store.project) or orphaned) and (
                name[1] not in found or found[name[1]][0] < written
            ):
                found[name[1]] = written, unsaved
    return [unsaved for _, unsaved in sorted(found.values(), key=lambda pair: pair[0])]


def _name(unsaved: Unsaved) -> str:
    return f"typed-{unsaved.id}.txt"


def _serialise(store: Store, unsaved: Unsaved) -> bytes:
    form, base = asdict(unsaved.form), asdict(unsaved.base)
    typed, earlier = form.pop("body"), base.pop("body")
    dividers = (f"===== before editing ({number}) =====" for number in count(1))
    divider = next(line for line in dividers if line not in typed)
    head = {
        "format": FORMAT,
        "project": str(store.project),
        "key": unsaved.key,
        "version": unsaved.version,
        "clashes": unsaved.clashes,
        "form": form,
        "base": base,
        "divider": divider,
    }
    text = f"{json.dumps(head)}\n{typed}\n{divider}\n{earlier}"
    return text.replace("\0", "\ufffd").encode(errors="replace")


def _deserialise(name: str, data: bytes) -> tuple[str, Unsaved]:
    line, _, bodies = plain_text(data).partition("\n")
    head = json.loads(line)
    if head["format"] != FORMAT:
        raise ValueError("from a later version")
    typed, _, earlier = bodies.partition(f"\n{head['divider']}\n")
    return str(head["project"]), Unsaved(
        form=_form(head["form"], typed),
        base=_form(head["base"], earlier),
        key=None if head["key"] is None else str(head["key"]),
        version=str(head["version"]),
        clashes=tuple(name for name in SINGLE_FIELDS if name in head["clashes"]),
        id=name,
    )


def _form(values: Any, body: str) -> Form:
    return Form(
        title=str(values["title"]),
        kind=values["kind"] if values["kind"] in KINDS else "note",
        type=values["type"] if values["type"] in TYPES else "",
        tags=tuple(map(str, values["tags"])),
        hook=str(values["hook"]),
        citations=tuple(map(str, values["citations"])),
        body=body,
    )
