"""Remove a credential that got in, from the note and from every copy that we keep."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from attic.actions.history import KeptVersion, versions
from attic.errors import AtticError, StorageError, storage_errors
from attic.files import INDEX_LIMIT, patiently, read_bytes, remove, remove_folder, write_atomic
from attic.freshness.code import snapshots
from attic.search.sources import sibling_worktrees
from attic.store import credentials, history
from attic.store.credentials.traces import Traces
from attic.store.events import Event, FileChange, Version
from attic.store.layout import DECISIONS, FOLDER, INDEX, Store, cache_of
from attic.store.note import Note, slug_of
from attic.store.reading import find_key, note_keys, parse_note, read_data
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text import plain
from attic.text.naming import free_slug
from attic.user.settings import cache_home, data_home

# Of what all projects share. The rest is settings and programs, which hold nothing of a note.
_SHARED = ("capture.txt", "window.json", "errors*.log", "alerts/*")


def scrubbed(traces: Traces, data: bytes, *, own: bool) -> bytes:
    try:
        source, encoding = plain.decode(data)
    except ValueError:
        return data
    clean = traces.without(source, own=own)
    return data if clean == source else plain.encode(clean, encoding)


def scrub_user_data(store: Store, slug: str, traces: Traces) -> int:
    """How many files changed. Other projects' count too, since a capture may have moved here."""
    home, ours = data_home(store.settings), (store.data_dir, store.local)
    paths = [path for pattern in _SHARED for path in home.glob(pattern)]
    for folder in {*ours, *store.data_dir.parent.glob("*")}:
        paths += _files_under(folder)
    projects = {store.project, *(each.store.project for each in sibling_worktrees(store))}
    changed = snapshots.remove_holding(store, lambda old: scrubbed(traces, old, own=False) != old)
    # The newest write goes last: until it does, a redaction that was interrupted can be repeated.
    for path in sorted(paths, key=lambda path: (path.name[:19].isdigit(), path.name)):
        own_slug = slug if any(folder in path.parents for folder in ours) else None
        if not (event := history.read_event(path)):
            changed += _scrub_file(path, own_slug, traces)
        elif (clean := _scrub_event(event, own_slug, traces)) != event:
            history.rewrite(path, clean)
            projects.add(Path(event.project))
            changed += 1
    # A search index holds the note's words, even once its worktree is moved or removed.
    for project in projects:
        remove_folder(cache_of(project, store.settings))
    for path in _files_under(cache_home(store.settings) / "hooks"):
        with suppress(OSError):
            if traces.without(held := path.read_text("latin-1"), own=False) != held:
                remove(path)
    return changed


def _files_under(folder: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != snapshots.FOLDER]
        yield from (Path(place, name) for name in names if not name.endswith("lock"))


def _scrub_event(event: Event, slug: str | None, traces: Traces) -> Event:
    def is_own(step: FileChange) -> bool:
        return any(slug_of(each.key) == slug for each in (step.before, step.after) if each)

    def version(old: Version, own: bool) -> Version:
        return Version(renamed_key(traces, old.key), scrubbed(traces, old.data, own=own))

    steps = []
    for step in event.steps:
        before, after, hook = step
        own = is_own(step)
        hook = traces.without(hook, own=own)
        steps.append(FileChange(before and version(before, own), version(after, own), hook))
    own = is_own(event.steps[0])
    decision, reason = (traces.without(each, own=own) for each in (event.decision, event.reason))
    return event._replace(steps=tuple(steps), decision=decision, reason=reason)


def renamed_key(traces: Traces, key: str) -> str:
    new = traces.renamed.get(slug_of(key))
    return f"{key.partition('/')[0]}/{new}.md" if new else key


def _scrub_file(path: Path, slug: str | None, traces: Traces) -> bool:
    try:
        data = read_bytes(path, INDEX_LIMIT) or b""
    except StorageError:
        return False  # a link, or nothing that we wrote
    # Refused text is named after its note. What was typed in the window names it inside.
    named = slug and (path.name.rpartition("-")[0] == slug[:60] or f"/{slug}.md".encode() in data)
    clean = scrubbed(traces, data, own=bool(named) and path.parent.name == history.UNSAVED)
    if clean != data:
        write_atomic(path, clean)
    if (name := traces.without(path.name, own=False)) != path.name:
        patiently(path.rename, path.with_name(name))
    return clean != data or name != path.name


@dataclass(frozen=True, slots=True)
class Redaction:
    change: Change
    kinds: tuple[str, ...]
    """What was removed from the note, one entry for each place."""
    copies: int
    """How many files of the history, and of our other data, were cleaned."""
    others: tuple[Change, ...] = ()
    """Notes that held the same secret, or linked to a slug made from it."""


def redact(store: Store, name: str) -> Redaction:
    """The note may be one that only the history still has."""
    with writing(store, "redact") as write:
        past = versions(store, name)
        opened = write.open(name) if find_key(store, name) or not past else None
        note = opened.note if opened else past[0].note
        source = opened.document.to_text() if opened else ""
        traces = Traces([source, note.listed_hook, *(each.text for each in past)])
        _choose_slugs(store, traces, note, past)
        if opened:
            _stage(write, traces, opened, own=True)
        changes = _scrub_store(write, traces, [note, *(each.note for each in past)])
        with storage_errors("clean the user data. Run `attic redact` again once it can be written"):
            copies = scrub_user_data(store, note.slug, traces)
    _scrub_personal(store, traces)
    if not opened:
        clean = parse_note(renamed_key(traces, note.key), scrubbed(traces, past[0].data, own=True))
        changes.insert(0, Change("redact", clean, None, None))
    kinds = [finding.kind for finding in credentials.find(source)]
    kinds += ["credential in the file name"] if note.slug in traces.renamed else []
    return Redaction(changes[0], tuple(kinds), copies, tuple(changes[1:]))


def _choose_slugs(store: Store, traces: Traces, note: Note, past: Sequence[KeptVersion]) -> None:
    own = {each.slug: each.title for each in (*(kept.note for kept in past), note)}
    slugs = dict.fromkeys([note.slug, *own, *map(slug_of, note_keys(store))])
    taken = set(slugs)
    for slug in slugs:
        if (clean := traces.clean_slug(slug, own.get(slug, ""), own=slug in own)) != slug:
            # An earlier name of the note becomes its present one, so that its versions stay one.
            is_earlier = slug in own and slug != note.slug and not find_key(store, slug)
            present = traces.renamed.get(note.slug, note.slug)
            traces.renamed[slug] = present if is_earlier else free_slug(clean, taken.__contains__)
            taken.add(traces.renamed[slug])


def _stage(write: Transaction, traces: Traces, opened: Opened, *, own: bool) -> None:
    adopted = opened.document.to_bytes()
    clean = scrubbed(traces, adopted, own=own)
    key, hook = renamed_key(traces, opened.note.key), opened.note.listed_hook
    data = opened.data if clean == adopted else clean
    write.stage_bytes(opened, data, key, traces.without(hook, own=own))


def _scrub_store(write: Transaction, traces: Traces, own: Sequence[Note] = ()) -> list[Change]:
    store = write.store
    for key in note_keys(store):
        if own and key == own[0].key:
            continue
        with suppress(AtticError):  # `doctor` reports a note that cannot be read
            data = read_data(store, key)
            if slug_of(key) in traces.renamed or scrubbed(traces, data, own=False) != data:
                _stage(write, traces, write.open_key(key, adopt_hook=False), own=False)
    changes = write.commit()
    marks = [f" · {each.title} · " for each in own] + [f"items/{e.slug}.md)" for e in own[:1]]

    def clean(listing: str) -> str:
        lines = listing.split("\n")
        return "\n".join(traces.without(n, own=any(m in n for m in marks)) for n in lines)

    for name in (INDEX, DECISIONS):
        write.rewrite(name, clean)
    return [_without_its_past(change) for change in changes]


def _without_its_past(change: Change) -> Change:
    """A view needs only the old key, to drop it."""
    key = (change.previous or change.note).key
    return replace(change, previous=replace(change.note, key=key), event=None)


def _scrub_personal(store: Store, traces: Traces) -> None:
    """The personal attic is in user data, and is where many captures start."""
    for root in data_home(store.settings).glob(f"*/{FOLDER}"):
        personal = Store(root.parent, store.settings)
        if personal.project != store.project:
            with writing(personal, "redact") as write:
                if _scrub_store(write, traces):
                    scrub_user_data(personal, "", traces)
