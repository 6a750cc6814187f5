"""Clears a note's secrets out of everything that we keep outside the store."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attic.errors import StorageError
from attic.files import INDEX_LIMIT, read_bytes, write_atomic
from attic.freshness.code import snapshots
from attic.search.sources import sibling_worktrees
from attic.store import history
from attic.store.credentials.traces import Traces
from attic.store.events import Event, Step, Version
from attic.store.layout import Store, cache_of
from attic.store.note import slug_of
from attic.text import plain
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
        shutil.rmtree(cache_of(project, store.settings), ignore_errors=True)
    for path in _files_under(cache_home(store.settings) / "hooks"):
        with suppress(OSError):
            if traces.without(held := path.read_text("latin-1"), own=False) != held:
                path.unlink()
    return changed


def _files_under(folder: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != snapshots.FOLDER]
        yield from (Path(place, name) for name in names if not name.endswith("lock"))


def _scrub_event(event: Event, slug: str | None, traces: Traces) -> Event:
    def is_own(step: Step) -> bool:
        return any(slug_of(each.key) == slug for each in (step.before, step.after) if each)

    def version(old: Version, own: bool) -> Version:
        return Version(renamed_key(traces, old.key), scrubbed(traces, old.data, own=own))

    steps = []
    for step in event.steps:
        before, after, hook = step
        own = is_own(step)
        hook = traces.without(hook, own=own)
        steps.append(Step(before and version(before, own), version(after, own), hook))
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
        path.rename(path.with_name(name))
    return clean != data or name != path.name
