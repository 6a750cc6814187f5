"""Finds and reads notes. The files are the truth; the index only lends its hooks."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from attic.errors import NotFound, StorageError, storage_errors
from attic.files import digest, read_bytes, text_errors
from attic.stamps import Stamp, file_stamp
from attic.store.document import Document
from attic.store.index_files import listed_hook, listed_hooks
from attic.store.layout import ARCHIVE, DOCUMENT, ITEMS, RENAMED, Store, file_of
from attic.store.note import Note, has_conflict_markers, slug_of
from attic.store.note_hooks import hook_from
from attic.text.markdown.links import link_slug
from attic.text.naming import HANDLE_PREFIX, free_slug, legacy_slug, slugify

FolderNames = dict[str, dict[str, str]]
"""What `find_key` learned by listing folders. Look-ups under one lock can share it."""

# For up to this many notes, finding each one's index line beats parsing the whole index.
_FEW = 5
_NOT_IN_NAMES = "/\0\\:" if os.name == "nt" else "/\0"


@dataclass(frozen=True, slots=True)
class Unreadable:
    key: str
    message: str


@dataclass(frozen=True, slots=True)
class Listing:
    """One bad file never hides the others: it is reported beside them."""

    notes: tuple[Note, ...]
    unreadable: tuple[Unreadable, ...]


def is_note_name(name: str) -> bool:
    # Names with a leading dot are editors' locks and macOS resource forks.
    return name[-3:].lower() == ".md" and name[0] != "."


def is_note_key(path: str) -> bool:
    folder, _, name = path.partition("/")
    return folder in (ITEMS, ARCHIVE) and is_note_name(name) and _is_file_name(name)


def note_keys(store: Store) -> list[str]:
    """Every note's key, live ones first. Opens no note."""
    if store.holds_documents:
        from attic.store.documents import document_keys

        return document_keys(store)
    store.check()
    keys = []
    for folder in (ITEMS, ARCHIVE):
        if os.path.isdir(store.root / folder):
            with storage_errors(f"list {store.root / folder}"):
                names = os.listdir(store.root / folder)
            keys += [f"{folder}/{name}" for name in sorted(names) if is_note_name(name)]
    return keys


def live_keys(store: Store) -> dict[str, str]:
    """The key of each note in `items/`, by slug."""
    return {slug_of(key): key for key in note_keys(store) if key.startswith(ITEMS)}


def scan(store: Store) -> dict[str, Stamp]:
    """A stamp for each note's key, for caches to tell what changed. See `is_settled`."""
    return stamps_of(store, note_keys(store))


def stamps_of(store: Store, keys: Iterable[str]) -> dict[str, Stamp]:
    """Of those that exist."""
    return {key: stamp for key in keys if (stamp := file_stamp(store.path_of(key)))}


def parse_note(key: str, data: bytes, hook: str = "") -> Note:
    """Raises ValueError for bytes that are not text."""
    document = Document.from_bytes(data)
    conflicted = has_conflict_markers(document.header_text + document.rest)
    head, body = document.head_and_body()
    if not key.startswith(DOCUMENT):
        return Note(key, document.values(), body, digest(data), conflicted, hook, head)
    from attic.store.documents import marks_in

    meta = {"title": file_of(key), "hook": hook_from(body), **marks_in(body)}
    return Note(key, meta, body, digest(data), conflicted, head=head)


def read_data(store: Store, key: str) -> bytes:
    """A note's bytes. Raises NotFound or StorageError."""
    path = store.path_of(key)
    if key.startswith(DOCUMENT) and os.path.realpath(path) != os.path.normpath(path):
        raise StorageError(f"Cannot read {path}: it is behind a symbolic link.")
    # No index line can hold such a name.
    if not key.isprintable() and re.search("[\0-\x1f\ud800-\udfff]", key):
        cause = "its name holds a control character or is not UTF-8. Rename it"
        raise StorageError(f"Cannot read {path!r}: {cause}.")
    if (data := read_bytes(path)) is None:
        raise NotFound(f"{path} no longer exists. `attic history` may have its last text.")
    return data


def read_note(store: Store, key: str, hooks: Mapping[str, str] | None = None) -> Note:
    """Pass `listed_hooks(store)` when reading many. Raises NotFound or StorageError."""
    data, hook = read_data(store, key), ""
    if key.startswith(ITEMS):
        slug = slug_of(key)
        hook = listed_hook(store, slug) if hooks is None else hooks.get(slug, "")
    with text_errors(store.path_of(key)):
        return parse_note(key, data, hook)


def read_notes(store: Store, keys: Iterable[str] | None = None) -> Listing:
    """The notes at `keys`, or all of them, archive included."""
    keys = note_keys(store) if keys is None else list(keys)
    hooks = listed_hooks(store) if len(keys) > _FEW else None
    notes, unreadable = [], []
    for key in keys:
        try:
            notes.append(read_note(store, key, hooks))
        except NotFound:
            continue
        except StorageError as error:
            unreadable.append(Unreadable(key, str(error)))
    return Listing(tuple(notes), tuple(unreadable))


def find_key(
    store: Store,
    name: str,
    folders: tuple[str, ...] = (ITEMS, ARCHIVE),
    listed: FolderNames | None = None,
) -> str | None:
    """The key of the note that a slug, handle, file name or key names. Opens no note.

    Unless it is asked about one folder, it follows a slug that a note used to have.
    """
    key = _key_now(store, name, folders, listed)
    if not key and len(folders) > 1 and os.path.lexists(store.root / RENAMED):
        from attic.store.renames import renamed_to

        if slug := renamed_to(store, link_slug(slug_of(name) if is_note_key(name) else name)):
            return _key_now(store, slug, folders, listed)
    return key


def _key_now(
    store: Store, name: str, folders: tuple[str, ...], listed: FolderNames | None
) -> str | None:
    name = name.strip().removeprefix(HANDLE_PREFIX).removeprefix(".attic/")
    if store.holds_documents:
        from attic.store.documents import key_at

        return key_at(store, store.project / name.removeprefix(DOCUMENT))
    listed = {} if listed is None else listed
    if is_note_key(name):
        folder, _, name = name.partition("/")
        folders = (folder,) if folder in folders else ()
        if folders and (key := _key_at(store, folder, name, listed)):
            return key
    stems = [name, name[:-3]] if is_note_name(name) else [name]
    stems.append(slugify(stems[-1]))
    # 1.6 drops letters outside a-z; what is left of a name in another script names nothing.
    if all(letter.isascii() or "LATIN" in unicodedata.name(letter, "") for letter in name):
        stems.append(legacy_slug(name))
    for stem in dict.fromkeys(stem for stem in stems if _is_file_name(stem)):
        for folder in folders:
            if key := _key_at(store, folder, f"{stem}.md", listed):
                return key
            if folder not in listed:
                listed[folder] = _unusual_names(store, folder)
            if found := listed[folder].get(_loosely(f"{stem}.md")):
                return f"{folder}/{found}"
    return None


def _key_at(store: Store, folder: str, name: str, listed: FolderNames) -> str | None:
    """As the file spells it. Windows and macOS would open it in any letter case."""
    if not (stamp := file_stamp(store.root / folder / name)):
        return None
    if file_stamp(store.root / folder / name.swapcase()) == stamp:
        if folder not in listed:
            listed[folder] = _unusual_names(store, folder)
        unusual = listed[folder].get(loose := _loosely(name), "")
        name = unusual if _loosely(unusual) == loose else loose
    return f"{folder}/{name}"


def unused_slug(store: Store, slug: str) -> str:
    """That slug, with a number if a live or archived note has it."""
    return free_slug(slug, lambda each: find_key(store, each))


def _is_file_name(stem: str) -> bool:
    return bool(stem) and stem[0] != "." and not any(mark in stem for mark in _NOT_IN_NAMES)


def _unusual_names(store: Store, folder: str) -> dict[str, str]:
    """Files that no slug spells exactly, under each of the names that should reach them."""
    try:
        names = os.listdir(store.root / folder)
    except OSError:
        return {}
    if _is_usual("/".join(names)):
        return {}
    found = {}
    for name in names:
        if not _is_usual(name) and is_note_name(name):
            found[_loosely(name)] = name
            found.setdefault(f"{slugify(name[:-3])}.md", name)
    return found


def _is_usual(name: str) -> bool:
    return name.isascii() and name == name.lower() and " " not in name and "_" not in name


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def require_key(store: Store, name: str, folders: tuple[str, ...] = (ITEMS, ARCHIVE)) -> str:
    store.require()
    if key := find_key(store, name, folders):
        return key
    from difflib import get_close_matches

    slugs = dict.fromkeys(slug_of(key) for key in note_keys(store))
    wanted = slugify(name.removeprefix(HANDLE_PREFIX))
    near = [slug for slug in slugs if wanted and wanted in slug][:3]
    near = near or get_close_matches(wanted, slugs, n=3, cutoff=0.7)
    way_out = f"Did you mean {' or '.join(near)}?" if near else "`attic list` shows them all."
    raise NotFound(f"There is no note called {name!r}. {way_out}", near)


def get_note(store: Store, name: str) -> Note:
    """The live note of that name, else the archived one. Raises NotFound with near misses."""
    return read_note(store, require_key(store, name))
