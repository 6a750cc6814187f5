"""Text that was typed and not yet saved, kept in user data so that it outlives the window.

One file for each time that editing began, so two windows never write over each other. Its first
line is JSON; the typed body and the body it began from follow as they are, where `attic redact`
can reach them and a person can read them.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from attic.actions.editing.form import Form, form_of
from attic.errors import StorageError, storage_errors
from attic.files import INDEX_LIMIT, read_bytes, write_atomic
from attic.store import history
from attic.store.fields import KINDS, TYPES
from attic.store.layout import DOCUMENT, Store, file_of
from attic.store.note import Note, slug_of
from attic.text.plain import plain_text

FORMAT = 1
SINGLE_FIELDS = ("title", "kind", "type", "hook")
_NAME = re.compile(r"typed-(\d{1,20}-\d{1,10})\.txt", re.ASCII)
_last_resorts: dict[str, Path] = {}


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
            has_own_title = self.form.title.strip() not in ("", self.base.title)
            return has_own_title or bool(self.form.body.strip())
        return self.form != self.base and self.form.tidied() != self.base.tidied()

    @property
    def is_document(self) -> bool:
        return bool(self.key and self.key.startswith(DOCUMENT))

    @property
    def file(self) -> str | None:
        return self.key and file_of(self.key)

    def is_of(self, note: Note | None) -> bool:
        """By slug, which stays when a note is archived or restored, or by a former one."""
        return bool(self.key and note and slug_of(self.key) in (note.slug, *note.former_slugs))


def begin(note: Note) -> Unsaved:
    form = form_of(note)
    return Unsaved(form=form, base=form, key=note.key, version=note.version)


def keep(store: Store, unsaved: Unsaved) -> None:
    """Raises StorageError where neither user data nor the store can take it.

    The error then names a copy among the system's temporary files, if those can.
    """
    data = _serialise(store, unsaved)
    try:
        with storage_errors("keep a copy of the unsaved text"):
            history.keep(store, history.UNSAVED, _name(unsaved), data)
    except StorageError as error:
        with suppress(OSError):
            if unsaved.id not in _last_resorts:
                _last_resorts[unsaved.id] = Path(tempfile.mkdtemp(prefix="attic-"), "unsaved.txt")
            write_atomic(copy := _last_resorts[unsaved.id], data)
            raise StorageError(f"{error} For now it is in {copy}.") from error
        raise
    _drop_last_resort(unsaved)


def _drop_last_resort(unsaved: Unsaved) -> None:
    if copy := _last_resorts.pop(unsaved.id, None):
        shutil.rmtree(copy.parent, ignore_errors=True)


def forget(store: Store, unsaved: Unsaved) -> None:
    _drop_last_resort(unsaved)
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
            written = path.stat().st_mtime_ns
            project = history.present_path(store, path, project, written)
            # Worktrees share user data: text typed in one that is gone is offered in the others.
            orphaned = store.data_dir in path.parents and not os.path.isdir(project)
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
