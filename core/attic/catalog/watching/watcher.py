"""Follows one project on a thread of its own, and reports in settled batches."""

from __future__ import annotations

import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from attic.catalog.watching import plan
from attic.catalog.watching.plan import Cited, Sieve, Watch, store_watches, watch
from attic.errors import AtticError
from attic.git.repository import head_state
from attic.stamps import changed_at, file_stamp
from attic.store.documents import CONFIG
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS, MARKDOWN, Store
from attic.store.reading import is_note_name, note_keys

POLL_SECONDS = 3.0
_RESTING_SECONDS = 20.0
"""Between looks while every watch is in place, for a network mount that raises no events."""
_QUIET_SECONDS = 0.03
_LONGEST_BATCH_SECONDS = 0.5
_CLOCK_SLACK_NS = 250_000_000
# Without this filter, every read of a note would be an event.
_WRITES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent),
    *(events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]
if sys.platform == "win32":
    # A copy that keeps its original's time comes as a change of attributes.
    _WRITES += [events.FileAttribEvent, events.EventsLostEvent]


@dataclass(frozen=True, slots=True)
class Noticed:
    notes: frozenset[str] = frozenset()
    """Keys of notes that were written, moved or removed."""
    store: bool = False
    """Any note may have changed: a listing file or one of the folders did."""
    code: frozenset[str] = frozenset()
    """Cited paths that changed."""
    head: bool = False
    first: bool = False
    """The watches are now in place, so whatever is read from here on cannot miss a change."""


def _new_observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        # By default it gathers events for a second, and every read is one.
        names = winapi.FILE_NOTIFY_CHANGE_FILE_NAME | winapi.FILE_NOTIFY_CHANGE_DIR_NAME
        content = winapi.FILE_NOTIFY_CHANGE_SIZE | winapi.FILE_NOTIFY_CHANGE_LAST_WRITE
        return WindowsApiObserver(timeout=0.1, notify_filter=names | content)
    return Observer()


class _Collector(events.FileSystemEventHandler):
    def __init__(self, places: queue.SimpleQueue[str]) -> None:
        self._places = places
        self.sieve: Sieve | None = None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for place in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            if not self.sieve or self.sieve.keeps(place):
                self._places.put(place)


class ProjectWatcher:
    """`report` is called on the watcher's thread. What cannot be watched is polled."""

    def __init__(self, store: Store, report: Callable[[Noticed], object]) -> None:
        self._store, self._report = store, report
        self._places: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._collector = _Collector(self._places)
        self._observer = _new_observer()
        self._watches: dict[Watch, ObservedWatch] = {}
        self._covered: set[Watch] = set()
        self._asked: tuple[frozenset[str], int] = (frozenset(), 0)
        self._planned = self._asked
        self._cited = Cited(store.project)
        self._code_watches: set[Watch] = set()
        self._polled: dict[str, object] = {}
        self._store_state: object = None
        self._head: object = None
        self._closed = self._unwatched = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def cite(self, paths: Iterable[str]) -> None:
        """From now on, follow these cited files and folders, and no others."""
        if (wanted := frozenset(paths)) != self._asked[0]:
            self._asked = (wanted, time.time_ns())
            self._places.put("")

    def close(self, wait: bool = True) -> None:
        self._closed = True
        self._places.put("")
        if wait:
            self._thread.join()

    def _serve(self) -> None:
        self._observer.start()
        try:
            self._head = head_state(self._store.project)[0]
            noticed = replace(self._look(set()), first=True)
            while not self._closed:
                if noticed != Noticed():
                    self._report(noticed)
                noticed = self._look(self._next_batch())
        finally:
            self._observer.stop()
            self._observer.join()

    def _next_batch(self) -> set[str]:
        places: set[str] = set()
        with suppress(queue.Empty):
            patience = POLL_SECONDS if self._polled or self._unwatched else _RESTING_SECONDS
            places.add(self._places.get(timeout=patience))
            deadline = time.monotonic() + _LONGEST_BATCH_SECONDS
            while time.monotonic() < deadline and not self._closed:
                places.add(self._places.get(timeout=_QUIET_SECONDS))
        return places - {""}

    def _look(self, places: set[str]) -> Noticed:
        root = str(self._store.root)
        notes = {key for place in places if (key := _note_key(root, place))}
        # A folder that was made again may well have its old inode.
        gone = places.intersection(each.folder for each in self._watches)
        places = {place for place in places if not place.startswith(root + os.sep)}
        places |= {place for place, seen in self._polled.items() if file_stamp(place) != seen}
        code = {path for place in places for path in self._cited.touched_by(place)}
        head, folders = head_state(self._store.project)
        git_watches = set(filter(None, map(watch, folders)))
        moved, self._head = head != self._head, head
        newly_cited = self._plan_code(again=bool(code) or moved)
        own = store_watches(self._store)
        self._watch(own | git_watches | self._code_watches, gone)
        self._unwatched = not own or bool((own | git_watches) - self._covered)
        # What changed between being asked for and being watched raised no event.
        since = self._planned[1] - _CLOCK_SLACK_NS
        for place in newly_cited:
            if (found := file_stamp(place)) and changed_at(found) >= since:
                code.update(self._cited.places[place])
        is_documents = self._store.holds_documents
        changed = self._documents_changed(places) if is_documents else self._store_changed(own)
        changed |= str(self._store.code_root) in places  # which is how lost events are reported
        return Noticed(frozenset(notes), changed, frozenset(code), moved)

    def _plan_code(self, again: bool) -> set[str]:
        """Returns the places that were not followed before."""
        before = set(self._cited.places) if self._asked is not self._planned else None
        if before is not None:
            self._planned = self._asked
            self._cited = Cited(self._store.code_root, self._planned[0])
        if again or before is not None:
            is_documents = self._store.holds_documents
            most = plan.MOST_FOR_DOCUMENTS if is_documents else plan.MOST_CODE_FOLDERS
            most = len(self._cited.places) if plan.FROM_THE_TOP else most
            self._code_watches, polled = self._cited.watches(most)
            self._polled = {place: file_stamp(place) for place in polled}
        return set() if before is None else self._cited.places.keys() - before

    def _watch(self, wanted: set[Watch], gone: set[str]) -> None:
        if plan.FROM_THE_TOP:
            # Git's folders for a linked worktree lie outside it, and are polled.
            top = self._store.code_root
            inside = {each for each in wanted if Path(each.folder).is_relative_to(top)}
            if inside != self._covered:
                self._collector.sieve = Sieve(inside)
            self._schedule(set(filter(None, [watch(top, recursive=True)])), gone)
            self._covered = inside if self._watches else set()
        else:
            self._schedule(wanted, gone)
            self._covered = set(self._watches)
        for each in self._code_watches - self._covered:
            self._code_watches.discard(each)
            within = (place for place in self._cited.places if place.startswith(each.folder))
            self._polled |= {place: file_stamp(place) for place in within}

    def _schedule(self, wanted: set[Watch], gone: set[str]) -> None:
        for each in [w for w in self._watches if w not in wanted or w.folder in gone]:
            with suppress(KeyError, OSError):
                self._observer.unschedule(self._watches.pop(each))
        for each in wanted - self._watches.keys():
            with suppress(OSError, queue.Empty):  # the second is watchdog's way on Windows
                self._watches[each] = self._observer.schedule(
                    self._collector, each.folder, recursive=each.recursive, event_filter=_WRITES
                )

    def _documents_changed(self, places: set[str]) -> bool:
        """One can appear in any folder. Staging it stirs git's folder, which is watched.

        Listing them runs git, so it waits for a hint. Coming back to the window is one too.
        """
        endings = (*MARKDOWN, CONFIG, f"{os.sep}index")
        is_hinted = any(each.lower().endswith(endings) or os.path.isdir(each) for each in places)
        if not is_hinted and self._store_state is not None:
            return False
        state: object
        try:
            state = note_keys(self._store)
        except AtticError as error:
            state = str(error)
        changed, self._store_state = state != self._store_state, state
        return changed

    def _store_changed(self, own: set[Watch]) -> bool:
        """The folders' own stamps also catch what a full event queue dropped."""
        names = (INDEX, DECISIONS, ITEMS, ARCHIVE)
        # With no watch, an edit in place shows nowhere, so every poll has to count as a change.
        blind = own - self._covered and time.monotonic() // POLL_SECONDS
        state = (own, blind, [file_stamp(self._store.root / name) for name in names])
        changed, self._store_state = state != self._store_state, state
        return changed


def _note_key(root: str, place: str) -> str | None:
    folder, name = os.path.split(place)
    above, kind = os.path.split(folder)
    is_note = above == root and kind in (ITEMS, ARCHIVE) and is_note_name(name)
    return f"{kind}/{name}" if is_note else None
