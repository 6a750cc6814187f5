"""Pictures and other files that notes link to, in `.attic/attachments/`.

A file is named after its content, so it is never overwritten and two branches never disagree about
one. While no note needs it, it waits in user data: a picture pasted into unsaved text, or one whose
write was undone. Saving a note that links to a waiting file brings it into the store.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from attic.errors import AtticError, InvalidInput, StorageError
from attic.files import MEGABYTE, digest, read_bytes, refuse_link, remove, write_atomic
from attic.store import credentials, history
from attic.store.layout import ATTACHMENTS, Store
from attic.store.reading import note_keys, read_data
from attic.text.markdown.prose import folded
from attic.text.naming import LINK_START, PICTURES, slugify
from attic.text.plain import one_line, plain_text, printable

ATTACHMENT_LIMIT = 10 * MEGABYTE
_MOST_WAITING = 200 * MEGABYTE
_START = re.escape(LINK_START)
_LINK = re.compile(
    # In angle brackets a name may have spaces, and anywhere it may have a pair of parentheses.
    rf"(?<=<){_START}([^\n<>#?]{{1,255}}+)(?=>)"
    rf"|(?<![\w./-]){_START}((?>(?:[^\s()<>\[\]\"'`#?|]|\([\w%-]{{0,40}}+\)){{1,255}}))"
)


class Attachment(NamedTuple):
    name: str
    """Of its file in the store."""
    label: str
    data: bytes

    @property
    def link(self) -> str:
        return LINK_START + self.name

    @property
    def markdown(self) -> str:
        return f"{'!' * self.name.endswith(PICTURES)}[{self.label}]({self.link})"


def attachment(file_name: str, data: bytes, *, force: bool = False) -> Attachment:
    """Refuses one that is too large or, unless forced, holds a credential. Writes nothing."""
    if len(data) > ATTACHMENT_LIMIT:
        raise _too_large(file_name)
    stem, suffix = os.path.splitext(file_name)
    suffix = suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", suffix) else ""
    if not force:
        credentials.refuse({"file name": file_name, "attachment": _text_in(data)})
    label = re.sub(r"[\[\]\\`*<>]", "", stem if suffix in PICTURES else file_name)
    name = f"{slugify(stem)[:40].rstrip('-') or 'file'}-{digest(data)[:10]}{suffix}"
    return Attachment(name, one_line(printable(label)) or name, data)


def read_attachment(path: Path, *, force: bool = False) -> Attachment:
    """Of a file that the user chose, wherever it is."""
    if not os.path.isfile(path):
        problem = "is not a file" if os.path.exists(path) else "does not exist"
        raise InvalidInput(f"{path} {problem}. Give the path of a file to attach.")
    if os.path.getsize(path) > ATTACHMENT_LIMIT:
        raise _too_large(path.name)
    data = read_bytes(os.path.realpath(path), ATTACHMENT_LIMIT) or b""
    return attachment(path.name, data, force=force)


def linked_in(text: str) -> list[str]:
    """The names of the attachments that a text links to."""
    names = (unquote(angled or bare).rstrip(".,;:") for angled, bare in _LINK.findall(text))
    return [name for name in dict.fromkeys(names) if _is_name(name)]


def stored(store: Store) -> list[str]:
    with suppress(OSError, StorageError):
        return sorted(filter(_is_name, os.listdir(_folder(store))))
    return []


def path_of(store: Store, name: str) -> Path | None:
    """In the store, or else where it waits."""
    if not _is_name(name):
        return None
    with suppress(StorageError):
        if (path := _folder(store) / name).is_file() and not path.is_symlink():
            return path
    waiting = history.kept_files(store, ATTACHMENTS)
    return next((path for path in waiting if path.name == name and not path.is_symlink()), None)


def content_of(store: Store, name: str) -> bytes | None:
    path = path_of(store, name)
    return read_bytes(path, ATTACHMENT_LIMIT) if path else None


def keep_waiting(store: Store, name: str, data: bytes) -> None:
    """Raises OSError."""
    kept = history.keep(store, ATTACHMENTS, name, data)
    room = _MOST_WAITING
    with suppress(OSError):
        for path in sorted(history.files_in(kept.parent), key=os.path.getmtime, reverse=True):
            if (room := room - path.stat().st_size) < 0:
                path.unlink()


def bring_in(store: Store, staged: Mapping[str, bytes], linked: Iterable[str] = ()) -> list[str]:
    """Under the lock. Returns the names that were not in the store before."""
    brought = []
    for name in dict.fromkeys([*staged, *linked]):
        if os.path.lexists(store.root / ATTACHMENTS / name):
            continue
        if (data := staged[name] if name in staged else content_of(store, name)) is not None:
            _folder(store).mkdir(exist_ok=True)
            write_atomic(_folder(store) / name, data)
            brought.append(name)
    return brought


def unused(store: Store, names: Iterable[str]) -> list[str]:
    """Those that no note names, the archive included. None is, beside an unreadable note.

    Other editors link in other ways, such as `![[chart.png]]`, so any mention in a link counts.
    """
    left = {name: folded(name) for name in names}
    for key in note_keys(store) if left else ():
        try:
            lines = plain_text(read_data(store, key)).split("\n")
        except (AtticError, ValueError):
            return []
        if links := " ".join(line for line in lines if ATTACHMENTS in line or "[[" in line):
            spelled = folded(f"{links} {unquote(links)}".replace("\\", ""))
            left = {name: loose for name, loose in left.items() if loose not in spelled}
    return list(left)


def set_aside(store: Store, names: Iterable[str]) -> None:
    """Under the lock: take out of the store those that no note links to, to wait in user data."""
    for name in unused(store, filter(_is_name, names)):
        with suppress(OSError, StorageError):  # it stays, and `doctor` goes on naming it
            if (data := read_bytes(path := _folder(store) / name, ATTACHMENT_LIMIT)) is not None:
                keep_waiting(store, name, data)
                remove(path)
                path.parent.rmdir()


def _folder(store: Store) -> Path:
    refuse_link(store.root)
    refuse_link(folder := store.root / ATTACHMENTS)
    return folder


def _is_name(name: str) -> bool:
    return bool(re.fullmatch(r"[^./\\:][^/\\:]{0,199}", name)) and name.isprintable()


def _text_in(data: bytes) -> str:
    """Empty for a binary file."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    return "" if b"\0" in data[:8000] else data.decode(errors="replace")


def _too_large(file_name: str) -> InvalidInput:
    return InvalidInput(
        f"{file_name} is over the limit of {ATTACHMENT_LIMIT // MEGABYTE} MB for an attachment, "
        "since every clone would carry it. Make it smaller, or keep it elsewhere and link to it."
    )
