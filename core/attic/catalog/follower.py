"""Keeps a project's catalog in step with its notes and code, for every listener in the process."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from attic.catalog.catalog import Catalog
from attic.catalog.entry import Entry, summarise
from attic.catalog.snapshot import Snapshot
from attic.catalog.snoozes import holding
from attic.catalog.tables import UNCHECKED_COLUMNS, Tables
from attic.catalog.view import START, Changes, View, judged_items
from attic.errors import AtticError, StorageError
from attic.freshness.review import Item
from attic.freshness.verdict import OUTDATED, Verdict
from attic.git.repository import branch_label
from attic.store.index_files import read_decisions
from attic.store.layout import DOCUMENT, Store
from attic.store.reading import note_keys, read_notes, stamps_of

if TYPE_CHECKING:
    from attic.catalog.watching.watcher import Noticed, ProjectWatcher
    from attic.store.transaction import Change

InWorker = Callable[[Callable[..., Any], tuple[Any, ...]], Any]
"""Calls a function with these arguments in another process."""

FEW = 50
"""Work on this many notes is done on a thread, sooner than a worker process could start."""
SNOOZE_SECONDS = 5.0
"""Between looks at the snoozes: no file of the project changes when one begins or ends."""
_FEW_BYTES = 20_000
"""As FEW, for documents: checking one costs by its length."""
_FIRST_ROWS = 200
_BATCH = 2000
_PATIENCE_SECONDS = 2.0


class Listener(NamedTuple):
    changed: Callable[[], object]
    """Called on any thread when there is a new `snapshot`, or a `refresh` has been answered."""
    failed: Callable[[Exception], object]
    """With an exception that nobody expected."""
    in_worker: InWorker | None = None
    in_second_worker: InWorker | None = None
    """For the documents, whose check must keep no note waiting for its turn."""


_followers: dict[Path, Follower] = {}
_registry = threading.Lock()


def follow(store: Store, listener: Listener) -> Follower:
    """The project's one follower, which runs until every listener has left it."""
    with _registry:
        if follower := _followers.get(store.cache_dir):
            follower._listeners += (listener,)
        else:
            follower = _followers[store.cache_dir] = Follower(store, listener)
    return follower


class Follower:
    """Any thread may call it. The catalog is synced and judged on a thread of its own.

    The follower of the notes keeps a second one for the project's documents, and speaks for both.
    """

    def __init__(self, store: Store, listener: Listener) -> None:
        self.store = store
        self.snapshot = Snapshot()
        self._listeners: tuple[Listener, ...] = (listener,)
        self._catalog, self._catalog_lock = Catalog(store), threading.Lock()
        self._cursor = START
        self._stored = Snapshot()
        """What the catalog last said. `snapshot` is this, and the writes that are ahead of it."""
        self._ahead: dict[str, tuple[int, Entry | None]] = {}
        """By key: the refresh that will bring a write in, and its entry (None for a removal)."""
        self._state = threading.Condition()
        self._asked, self._answered = 1, 0
        """Refreshes are numbered: the last that was asked for, and the last that was done."""
        self._due, self._working, self._is_in_worker = True, False, False
        self._changed_notes = 0
        """About how many have changed since the last step."""
        self._has_much_to_judge = False
        self._documents: Follower | None = None
        self._for_documents = Listener(self._hear_documents, self._fail, self._in_second_worker)
        self._watched: set[str] = set()
        self._watcher: ProjectWatcher | None = None
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def behind(self) -> bool:
        """Whether `snapshot` is older than the last `refresh` or `wrote`."""
        return self._answered < self._asked

    @property
    def busy(self) -> bool:
        return self._due or self._working or bool(self._documents and self._documents.busy)

    @property
    def documents_behind(self) -> bool:
        documents = self._documents
        return bool(
            documents and (documents.behind or self.snapshot.documents != documents.snapshot)
        )

    def leave(self, listener: Listener, *, wait: bool = False) -> None:
        with _registry:
            if listener not in self._listeners:
                return
            self._listeners = tuple(each for each in self._listeners if each is not listener)
            if self._listeners:
                return
            del _followers[self.store.cache_dir]
        self._wake()
        if wait and not self._is_in_worker:
            self._thread.join(_PATIENCE_SECONDS)

    def refresh(self, *, documents: bool = True) -> None:
        """Look again now: sibling worktrees and network mounts raise no events."""
        if documents and self._documents:
            self._documents.refresh()
        with self._state:
            self._asked += 1
            self._wake()

    def wrote(self, changes: Iterable[Change]) -> None:
        """Puts a write of this process in `snapshot` at once, ahead of the catalog."""
        changes = list(changes)
        if self._documents and (theirs := [each for each in changes if each.note.is_document]):
            self._documents.wrote(theirs)
        with self._state:
            self.refresh(documents=False)
            for change in (each for each in changes if self._holds(each.note.key)):
                if change.previous and change.previous.key != change.note.key:
                    self._ahead[change.previous.key] = (self._asked, None)
                if not change.gone and (entry := self._entry_after(change)):
                    self._ahead[entry.key] = (self._asked, entry)
            self._changed_notes += len(self._ahead)
            self._publish()

    def verdicts(self, keys: Iterable[str]) -> dict[str, Verdict]:
        """The whole verdicts behind the badges. An unchecked note has none."""
        entries, keys = self.snapshot.entries, list(keys)
        judged = [key for key in keys if key in entries and entries[key].status]
        theirs = [key for key in keys if not self._holds(key)]
        found = self._documents.verdicts(theirs) if self._documents and theirs else {}
        in_file = self._catalog.is_shared
        with nullcontext() if in_file else self._catalog_lock:
            catalog = Catalog(self.store) if in_file else self._catalog
            return found | (catalog.peek(lambda tables: dict(tables.verdicts(judged))) or {})

    def items(self, keys: Sequence[str]) -> list[Item]:
        """These notes as they are now, less any that are gone. An unchecked one jumps the queue."""
        own, theirs = ([k for k in keys if self._holds(k) == held] for held in (True, False))
        items = self._own_items(own) if own else []
        items += (self._documents or self)._own_items(theirs) if theirs else []
        by_key = {item.note.key: item for item in items}
        return [by_key[key] for key in keys if key in by_key]

    def sources_of(self, keys: Iterable[str]) -> list[Item]:
        """The outdated documents from which those notes were imported."""
        snapshot = self.snapshot
        sources = dict.fromkeys(entry.source for entry in map(snapshot.entry, keys) if entry)
        entries = map(snapshot.entry, filter(None, sources))
        return self.items([entry.key for entry in entries if entry and entry.cause == OUTDATED])

    def _holds(self, key: str) -> bool:
        return key.startswith(DOCUMENT) == self.store.holds_documents

    def _own_items(self, keys: Sequence[str]) -> list[Item]:
        with self._state:
            is_in_step = self._state.wait_for(lambda: not self.behind or self._is_in_worker, 1)
        notes = read_notes(self.store, keys).notes
        verdicts = self.verdicts(keys) if is_in_step and not self.behind else {}
        return judged_items(self.store, notes, verdicts)

    def _entry_after(self, change: Change) -> Entry | None:
        """None for a note whose new verdict is a moment away: its badge would only blink."""
        note, before = change.note, change.previous
        entry = summarise(self.store, note, time.time_ns())
        old = self.snapshot.entries.get(note.key)
        if not old or not before or old.version != before.version:
            return None if old and old.version == note.version else entry
        fields = {name for name, _ in note.meta.items() ^ before.meta.items()}
        if note.body == before.body and fields <= {"pinned", "tags"}:
            return entry._replace(status=old.status, cause=old.cause, seen=old.seen)
        return entry if self.snapshot.unchecked else None

    def _wake(self) -> None:
        with self._state:
            self._due = True
            self._state.notify_all()

    def _notice(self, noticed: Noticed) -> None:
        with self._state:
            self._changed_notes += len(noticed.notes)
            self._wake()

    def _serve(self) -> None:
        while self._listeners:
            with self._state:
                self._working = self._state.wait_for(lambda: self._due, SNOOZE_SECONDS)
                self._due = False
            try:
                if not self._working:
                    self._take(self._stored, self._answered)
                elif self._listeners:
                    self._step()
            except Exception as error:
                self._fail(error)
            finally:
                self._working = False
        if self._documents:
            self._documents.leave(self._for_documents, wait=True)
        if self._watcher:
            self._watcher.close()
        with self._catalog_lock:
            self._catalog.close()

    def _fail(self, error: Exception) -> None:
        for listener in self._listeners:
            listener.failed(error)

    def _step(self) -> None:
        with self._state:
            changed, self._changed_notes = self._changed_notes, 0
        asked = self._asked
        try:
            is_cold = not self._stored.loaded and not self._show_first_rows()
            if changed > FEW or (is_cold and len(note_keys(self.store)) > FEW):
                self._in_worker(_sync)
            self._update(judge_many=False)
            if self._has_much_to_judge and self._in_worker(_judge_all):
                self._update(judge_many=not self._due)
            while self._has_much_to_judge and self._listeners and not self._due:
                unchecked = self._stored.unchecked
                self._update(judge_many=True)
                if self._stored.unchecked >= unchecked:
                    break
            self._follow_documents()
        except Exception as error:
            self._cursor = START
            entries = {
                key: each._replace(status="", cause="", seen="")
                for key, each in self._stored.entries.items()
            }
            self._take(Snapshot(entries, loaded=True, problem=str(error) or repr(error)), asked)
            if not isinstance(error, AtticError):
                raise
        finally:
            self._watch()

    def _follow_documents(self) -> None:
        if not (self._documents or self.store.holds_documents):
            self._documents = follow(self.store.documents, self._for_documents)
            self._hear_documents()

    def _hear_documents(self) -> None:
        with self._state:
            self._publish(is_answer=True)

    def _in_second_worker(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        for listener in self._listeners:
            if listener.in_second_worker:
                return listener.in_second_worker(work, arguments)
        raise AtticError("There is no worker.")

    def _show_first_rows(self) -> bool:
        """False if the catalog has no notes yet."""
        self.store.check()

        def read(tables: Tables) -> tuple[Entry, ...]:
            first = "WHERE NOT archived ORDER BY pinned DESC, date DESC, modified DESC LIMIT ?"
            project = str(self.store.project)
            return (*tables.entries(project, first, _FIRST_ROWS, columns=UNCHECKED_COLUMNS),)

        rows = self._catalog.peek(read) or ()
        if len(rows) == _FIRST_ROWS:  # fewer are synced before anyone could read them
            self._take(Snapshot(first_rows=rows), self._answered)
        return bool(rows)

    def _in_worker(self, work: Callable[[Store], None]) -> bool:
        """False if it has to be done here. A worker cannot reach a catalog that is in memory."""
        call = next((each.in_worker for each in self._listeners if each.in_worker), None)
        if not call or not self._catalog.is_shared:
            return False
        self._is_in_worker = True
        try:
            call(work, (self.store,))
        except AtticError:
            return False
        finally:
            self._is_in_worker = False
        return True

    def _update(self, *, judge_many: bool) -> None:
        asked = self._asked
        # Once the file has proved to be locked, waiting for it at every look would only add up.
        patience = _PATIENCE_SECONDS if self._catalog.is_shared else 0
        with self._catalog_lock:
            found = self._catalog.ask(partial(self._read, judge_many), patience=patience)
        snapshot, changes, self._watched = found
        self._cursor = changes.cursor
        self._take(snapshot, asked)

    def _read(self, judge_many: bool, view: View) -> tuple[Snapshot, Changes, set[str]]:
        """A few notes are judged before anyone hears of them, so that no badge blinks."""
        if judge_many or not _is_much(view):
            view.judge(most=_BATCH)
        self._has_much_to_judge = _is_much(view)
        changes, old = view.changes(self._cursor), self._stored.entries
        entries = old
        if changes.entries or changes.keys is not None:
            kept = old.keys() if changes.keys is None else changes.keys
            entries = {key: entry for key, entry in old.items() if key in kept}
            entries.update((entry.key, entry) for entry in changes.entries)
        snapshot = Snapshot(
            entries,
            in_review=tuple(view.in_review()),
            unreadable=view.unreadable,
            decisions=_decisions(view.store),
            head=view.tables.state["head"],
            branch=branch_label(repository) if (repository := self.store.repository) else "",
            loaded=True,
            exists=view.store.exists(),
        )
        documents = map(view.store.code_path_of, entries if view.store.holds_documents else ())
        return snapshot, changes, view.watched().union(documents)

    def _take(self, snapshot: Snapshot, asked: int) -> None:
        entries = snapshot.entries
        snoozed = entries and holding(
            self.store, lambda k: entries[k].verdict if k in entries else None
        )
        with self._state:
            self._stored = replace(snapshot, snoozed=snoozed or {})
            self._ahead = {key: each for key, each in self._ahead.items() if each[0] > asked}
            is_answer, self._answered = asked > self._answered, asked
            self._publish(is_answer)
            self._state.notify_all()

    def _publish(self, is_answer: bool = False) -> None:
        snapshot = self._stored
        if self._ahead and snapshot.loaded:
            both = {**snapshot.entries, **{key: entry for key, (_, entry) in self._ahead.items()}}
            entries = {key: entry for key, entry in both.items() if entry}
            snapshot = replace(snapshot, entries=entries, exists=True)
        if self._documents:
            snapshot = replace(snapshot, documents=self._documents.snapshot)
        if is_new := snapshot != self.snapshot:
            self.snapshot = snapshot
        for listener in self._listeners if is_new or is_answer else ():
            listener.changed()

    def _watch(self) -> None:
        """Only after the first answer, since watchdog is slow to import."""
        from attic.catalog.watching.watcher import ProjectWatcher

        self._watcher = self._watcher or ProjectWatcher(self.store, self._notice)
        self._watcher.cite(self._watched)


def _is_much(view: View) -> bool:
    """Whether what is left to judge is work for another process."""
    if not view.store.holds_documents:
        return view.unchecked() > FEW
    keys = view.tables.column("SELECT key FROM notes WHERE status = ''")
    return sum(size for size, *_ in stamps_of(view.store, keys).values()) > _FEW_BYTES


def _sync(store: Store) -> None:
    Catalog(store).ask(View.unchecked)


def _judge_all(store: Store) -> None:
    """In several transactions, so that a command never waits long for the catalog."""
    catalog = Catalog(store)
    batches = catalog.ask(View.unchecked) // _BATCH + 1
    for _ in range(batches):
        if catalog.is_shared:
            catalog.ask(lambda view: view.judge(most=_BATCH), patience=10 * _PATIENCE_SECONDS)


def _decisions(store: Store) -> tuple[str, ...]:
    with suppress(StorageError):
        return () if store.holds_documents else tuple(read_decisions(store))
    return ()
