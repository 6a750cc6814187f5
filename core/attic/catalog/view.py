"""The catalog for the length of one question: in step with the files, with no old verdict in it."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from attic.catalog.entry import Entry
from attic.catalog.schema import AMONG
from attic.catalog.sync import sync_notes, sync_verdicts
from attic.catalog.tables import ENTRY_COLUMNS, UNCHECKED_COLUMNS, Tables, storable
from attic.errors import NotFound, StorageError
from attic.freshness.citation import folders_of
from attic.freshness.review import Item, Review
from attic.freshness.verdict import ARCHIVED, CURRENT, RECORD, UNCITED, UNDECIDED, UNKNOWN, Verdict
from attic.progress import Progress
from attic.store.layout import Store
from attic.store.note import Note, slug_of
from attic.store.reading import read_note

Cursor = tuple[str, int]
"""How far a reader of `changes` has come, and in which catalog."""
START: Cursor = ("", 0)


class Changes(NamedTuple):
    entries: tuple[Entry, ...]
    """Those that are new or differ, be it only in their verdict."""
    keys: frozenset[str] | None
    """All that there are now; None if none has been removed."""
    cursor: Cursor


class View:
    def __init__(
        self,
        store: Store,
        tables: Tables,
        only: Collection[str] | None = None,
        verdicts: bool = True,
    ) -> None:
        self.store = store
        self.tables = tables
        read = sync_notes(store, tables, only)
        if verdicts:
            sync_verdicts(store, tables)
        self._columns = ENTRY_COLUMNS if verdicts else UNCHECKED_COLUMNS
        self.unreadable = read.unreadable
        self._held = {note.key: note for note in read.notes}

    def unchecked(self) -> int:
        return int(self.tables.column("SELECT count(*) FROM notes WHERE status = ''")[0])

    def count_live(self) -> int:
        return int(self.tables.column("SELECT count(*) FROM notes WHERE NOT archived")[0])

    def judge(
        self,
        keys: Iterable[str] | None = None,
        *,
        most: int = -1,
        progress: Progress | None = None,
    ) -> int:
        """Those of the keys, or of all, that have no verdict. Returns how many that were."""
        among = () if keys is None else (json.dumps(list(keys)),)
        # The plus makes SQLite go by the keys, and not through every unchecked note.
        unchecked = f"+status = '' AND key {AMONG}" if among else "status = ''"
        # In order of what they cite, each file is parsed once.
        wanted = self.tables.run(
            f"SELECT key, version FROM notes WHERE {unchecked} ORDER BY files LIMIT ?",
            (*among, most),
        ).fetchall()
        if wanted:
            from attic.catalog.judging import fill_in

            fill_in(self.store, self.tables, wanted, self._held, progress)
        return len(wanted)

    def entries(self, keys: Iterable[str] | None = None) -> list[Entry]:
        """The newest first, each with its verdict if it has one."""
        if keys is None:
            return self._entries("")
        return self._entries(f"WHERE key {AMONG}", json.dumps(list(keys)))

    def _entries(self, where: str, *parameters: object) -> list[Entry]:
        query = f"{where} ORDER BY date DESC, modified DESC"
        project = str(self.store.project)
        return list(self.tables.entries(project, query, *parameters, columns=self._columns))

    def changes(self, since: Cursor = START) -> Changes:
        state = self.tables.state
        serial = since[1] if since[0] == state["identity"] else -1
        entries = (
            () if serial == state.get("serial", 0) else self._entries("WHERE serial > ?", serial)
        )
        keys = None
        if state.get("last_removal", 0) > serial:
            keys = frozenset(self.tables.column("SELECT key FROM notes"))
        return Changes(tuple(entries), keys, (state["identity"], state.get("serial", 0)))

    def verdicts(self, keys: Iterable[str]) -> dict[str, Verdict]:
        """Judges those that need it."""
        self.judge(keys := list(keys))
        return dict(self.tables.verdicts(keys))

    def notes(self, keys: list[str]) -> Iterator[Note]:
        """Those that can be read, in that order. Each is read in its turn, which may be later."""
        listed = f"SELECT key, listed_hook FROM notes WHERE key {AMONG}"
        hooks = dict(self.tables.run(listed, (json.dumps(keys),)))

        def read() -> Iterator[Note]:
            for key in filter(hooks.__contains__, keys):
                with suppress(NotFound, StorageError):
                    hook = {slug_of(key): hooks[key]}
                    yield self._held.get(key) or read_note(self.store, key, hook)

        return read()

    def items(self, keys: Iterable[str]) -> list[Item]:
        """The whole notes with their verdicts, in that order."""
        verdicts = self.verdicts(keys := list(keys))
        return judged_items(self.store, list(self.notes(keys)), verdicts)

    def review(self, *, include_all: bool = False, limit: int | None = None) -> Review:
        self.judge()
        listed = _in_review(include_all)
        counts = self.tables.run(
            "SELECT total(NOT archived),"
            f" total(status = '{CURRENT}' AND cause NOT IN ('{UNCITED}', '{RECORD}')),"
            f" total(cause = '{UNCITED}'), total({listed}), total({listed} AND needs_attention)"
            " FROM notes"
        )
        total, current, uncited, waiting, urgent = map(int, counts.fetchone())
        keys = self.in_review(include_all=include_all, limit=limit)
        return Review(
            total, current, uncited, waiting, urgent, (*self.items(keys),), self.unreadable
        )

    def in_review(self, *, include_all: bool = False, limit: int | None = None) -> list[str]:
        """The keys of the judged notes that are not current, the most urgent first."""
        return self.tables.column(
            f"SELECT key FROM notes WHERE {_in_review(include_all)}"
            " ORDER BY urgency, NOT pinned, key LIMIT ?",
            -1 if limit is None else limit,
        )

    def with_findings(self, among: Collection[str] | None = None) -> list[str]:
        """The keys of the judged notes with a line that is outdated or could not be decided."""
        keys = self.tables.column("SELECT key FROM verdicts WHERE has_findings ORDER BY key")
        return [key for key in keys if among is None or key in among]

    def citing(self, path: str) -> list[str]:
        """The notes that cite it, a folder above it or a file in it, moved code included."""
        self.judge()
        return self.citers_of(path)

    def citers_of(self, path: str) -> list[str]:
        """As `citing`, but it judges none, and so knows only of moves that were seen before."""
        path = storable(path)
        return self.tables.column(
            f"SELECT DISTINCT key FROM citations WHERE path {AMONG} OR path BETWEEN ? AND ?"
            " ORDER BY key",
            json.dumps([".", *folders_of(path), path]),
            *(("", "\U0010ffff") if path == "." else (f"{path}/", f"{path}/\U0010ffff")),
        )

    def stale_or_moved(self, keys: Iterable[str]) -> list[Entry]:
        """Those of the notes that need attention, whose code is now in another file, or that
        have a cause which a search can ask for."""
        self.judge(keys := list(keys))
        is_sought = f"cause IN ('{RECORD}', '{UNDECIDED}')"
        where = f"WHERE key {AMONG} AND (needs_attention OR moved_to != '' OR {is_sought})"
        return self._entries(where, json.dumps(keys))

    def watched(self) -> set[str]:
        """The paths at which a change may alter a verdict."""
        cited = "SELECT path FROM citations JOIN notes USING (key) WHERE NOT archived"
        return set(self.tables.column(f"SELECT path FROM paths UNION {cited}"))


def judged_items(store: Store, notes: Sequence[Note], known: dict[str, Verdict]) -> list[Item]:
    """Each note with its verdict. One that has changed since its `known` verdict is judged now."""
    versions = {key: verdict.note_version for key, verdict in known.items()}
    if late := [note for note in notes if versions.get(note.key) != note.version]:
        from attic.freshness.judging.judge import judge

        known = known | dict(zip((note.key for note in late), judge(store, late), strict=True))
    return [Item(note, known[note.key]) for note in notes]


def _in_review(include_all: bool) -> str:
    """A note from before Attic 1.6 has nothing to judge, and is listed only on request."""
    listed = f"status NOT IN ('', '{CURRENT}', '{ARCHIVED}')"
    return listed if include_all else f"{listed} AND (status != '{UNKNOWN}' OR has_trust_keys)"
