"""Reads the catalog for a hook, which has no time to import the library.

Stamps tell whether the rows still hold. Where they do not, the library syncs and judges, and the
same question is put to its connection. `typing`, `pathlib`, `dataclasses`, `hashlib` and
`platformdirs` each cost about as much as starting Python, so nothing here imports them.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import closing, suppress

from attic import __version__
from attic.catalog import schema
from attic.catalog.schema import AMONG
from attic.stamps import changed_at, file_stamp, proof_of, times_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from sqlite3 import Row
    from typing import TypeVar

    from attic.catalog.catalog import Catalog
    from attic.catalog.view import View

    _T = TypeVar("_T")

Findings = list[tuple[int, str, str]]
"""Each outdated line's number, what is wrong with it, and the file whose change made it so."""

FEW = 300
"""Up to this many notes, a hook waits for verdicts. Beyond, it says that they may be stale."""
_PATIENCE = 0.2
_COLUMNS = "key, slug, title, hook, hook_is_given, kind, type, pinned, stamp"
_NEWEST = "date DESC, modified DESC"
_SOUGHT = "SELECT 1 FROM sought LIMIT 1"
_CLOCK_LAG_NS = 20_000_000
_UNSURE = "may be stale"
_OF_THE_NOTE_ALONE = ("flagged", "workaround", "uncited", "superseded")
"""Causes that no change to the code can end."""
_TREE, _OBJECTS, _HEAD, _OWN_COMMIT = 1, 2, 4, 16
"""As in `freshness.code.grounds`, which is too heavy to import."""


class Behind(Exception):
    """Only the library can answer."""


class CatalogReader:
    holds_documents = False

    def __init__(self, project: str, code_root: str, cache_dir: str) -> None:
        self.store_root = os.path.join(project, ".attic")
        self.code_root = code_root
        self._project, self._file = project, os.path.join(cache_dir, schema.FILE)
        self._catalog: Catalog | None = None

    @property
    def has_library(self) -> bool:
        """Once that is loaded, being sure costs little more."""
        return self._catalog is not None

    def ask(self, question: Callable[[StampedView], _T], only: list[str] | None = None) -> _T:
        """`question` may be called more than once. Raises AtticError for an unusable store.

        With `only`, it is about the notes at those keys, and no others need be synced.
        """
        with suppress(Behind):
            return self._ask_the_file(question)
        return self.ask_the_library(question, only)

    def _ask_the_file(self, question: Callable[[StampedView], _T]) -> _T:
        failures = (sqlite3.Error, LookupError, ValueError, TypeError)
        if os.path.isfile(self._file) and (not self._catalog or self._catalog.is_shared):
            with suppress(*failures), closing(sqlite3.connect(self._file, _PATIENCE)) as connection:
                connection.execute("BEGIN")
                return question(StampedView(self, connection.execute))
        raise Behind

    def ask_the_library(
        self, question: Callable[[StampedView], _T], only: list[str] | None = None
    ) -> _T:
        from pathlib import Path

        from attic.catalog.catalog import Catalog
        from attic.store.layout import DocumentStore, Store
        from attic.user.settings import Settings

        began = time.time_ns()

        def answer(view: View) -> _T:
            stamped = StampedView(self, view.tables.run, view)
            if only is None:
                view.judge(None if view.unchecked() <= FEW else stamped.displaced(), most=FEW)
                view.tables.set_state(moves_followed=began)
            found = question(stamped)
            if view.tables.state.get("dirty") is not None and not stamped.tree_holds():
                from attic.catalog.tree_stamps import record_tree

                record_tree(view, began)
            return found

        kind = DocumentStore if self.holds_documents else Store
        self._catalog = self._catalog or Catalog(kind(Path(self._project), Settings()))
        return self._catalog.ask(answer, patience=_PATIENCE, only=only)


class StampedView:
    """The catalog for the length of one question. With a `view`, it has just been synced."""

    def __init__(
        self, reader: CatalogReader, run: Callable[..., sqlite3.Cursor], view: View | None = None
    ) -> None:
        self._root, self._code_root = reader.store_root, reader.code_root
        self._run, self.view, self._has_library = run, view, reader.has_library
        self._of_documents = reader.holds_documents
        self._tree_holds: bool | None = None
        self.state = dict(run("SELECT name, value FROM state"))
        self._require(
            lambda: (
                run("PRAGMA user_version").fetchone() == (schema.VERSION,)
                and self.state["setting"].startswith(f"{__version__} ")
                and (reader.holds_documents or self._has_same_notes())
            )
        )

    def _has_same_notes(self) -> bool:
        folder, index = f"{self._root}/items", f"{self._root}/INDEX.md"
        return _has_stamp(folder, self.state["folder"]) and _has_stamp(index, self.state["index"])

    def is_small(self) -> bool:
        return not self._column("SELECT 1 FROM notes LIMIT 1 OFFSET ?", FEW)

    def check_everything(self) -> None:
        """Finds a note that was saved in place and, in a small store, any code that changed."""
        self._require(lambda: str(_sum_of_times(f"{self._root}/items")) == self.state["times"])
        if self.is_small():
            self._require(lambda: not self._changed_paths() and not self._has_unchecked())

    def follow_moves_to(self, path: str) -> None:
        """Cited code can have come to a file only if that changed, and so did another."""
        stamp = file_stamp(f"{self._code_root}/{path}")
        if stamp and os.name == "nt":  # a rename there changes only the time of the folder
            folder = file_stamp(os.path.dirname(f"{self._code_root}/{path}"))
            stamp = max(stamp, folder or stamp, key=changed_at)
        if not stamp or max(stamp[1:3]) + _CLOCK_LAG_NS < self.state.get("moves_followed", 0):
            return
        self._require(lambda: self._changed_paths() <= {path})
        if self.is_small():  # code that was missed earlier may turn up, too
            self._require(lambda: not (self._has_unchecked() or self._column(_SOUGHT)))
        else:
            self._require(lambda: not self.displaced())

    def displaced(self) -> list[str]:
        """The keys of the unchecked notes that cite a path at which there is nothing."""
        if not self._has_unchecked():
            return []
        cited = self._column("SELECT DISTINCT path FROM citations")
        gone = [path for path in cited if not file_stamp(f"{self._code_root}/{path}")]
        return self._column(
            f"SELECT key FROM citations CROSS JOIN notes USING (key) WHERE path {AMONG}"
            " AND status = '' AND NOT archived",
            json.dumps(gone),
        )

    def kinds(self) -> dict[str, int]:
        """How many live notes there are of each."""
        return dict(self._run("SELECT kind, count(*) FROM notes WHERE archived = 0 GROUP BY kind"))

    def newest(self, most: int, *, pinned: bool = False) -> list[Row]:
        which = "pinned AND NOT archived" if pinned else "NOT archived"
        return self._rows(
            f"SELECT {_COLUMNS} FROM notes WHERE {which} ORDER BY {_NEWEST} LIMIT ?", most
        )

    def needing_attention(self, most: int) -> list[Row]:
        """By their stored verdicts, the most urgent first. `marks` says how they stand now."""
        return self._rows(
            f"SELECT {_COLUMNS} FROM notes WHERE needs_attention ORDER BY urgency, key LIMIT ?",
            most,
        )

    def alarms(self) -> list[str]:
        """The keys of all that need attention, by their stored verdicts."""
        return self._column("SELECT key FROM notes WHERE needs_attention")

    def notes(self, keys: list[str]) -> list[Row]:
        """The live ones, in that order."""
        query = f"SELECT {_COLUMNS} FROM notes WHERE key {AMONG} AND NOT +archived"
        rows = self._rows(query, json.dumps(keys))
        self._check_notes(rows)
        return sorted(rows, key=lambda row: keys.index(row["key"]))

    def cited_in_part(self, paths: list[str]) -> list[str]:
        """Those of which some note cites a span or symbol."""
        query = f"SELECT DISTINCT path FROM citations WHERE path {AMONG} AND part != ''"
        return self._column(query, json.dumps(paths))

    def is_as_judged(self, path: str) -> bool:
        stamps = self._run("SELECT stamp FROM paths WHERE path = ?", (path,))
        return any(_has_stamp(f"{self._code_root}/{path}", stamp) for (stamp,) in stamps)

    def citations(self, path: str) -> list[Row]:
        """Of the file and the folders above it, moved code included, each with its note.

        Failed approaches come first, then those of the file itself, then the pinned and the newest.
        """
        parts = path.split("/")
        around = [".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))]
        rows = self._rows(
            f"SELECT {_COLUMNS}, status, path, part, anchor, first, last,"
            " NOT moved AND EXISTS (SELECT 1 FROM citations"
            " WHERE key = c.key AND citation = c.citation AND moved) AS has_left"
            f" FROM citations c CROSS JOIN notes USING (key) WHERE path {AMONG} AND NOT archived"
            f" ORDER BY type != 'failed-approach', length(path) DESC, NOT pinned, {_NEWEST}",
            json.dumps(around),
        )
        self._check_notes(rows[:20])
        return rows

    def marks(self, notes: list[Row]) -> dict[str, str]:
        """By key: the verdict, or the doubt about it. Empty only for what is surely current."""
        self._check_notes(notes)
        keys = [note["key"] for note in notes]
        if self.view:
            self.view.judge(keys)
        labels, marks = json.loads(self.state["labels"]), dict.fromkeys(keys, _UNSURE)
        verdicts = self._rows(
            f"SELECT key, cause, needs, successor FROM notes JOIN verdicts USING (key)"
            f" WHERE key {AMONG}",
            json.dumps(keys),
        )
        self._require(lambda: len(verdicts) == len(marks))
        doubts = {} if self.view else self._doubts(verdicts)
        self._require(lambda: not doubts or not (self._has_library or self.is_small()))
        for key, cause, _, successor in verdicts:
            label = "" if cause in ("unchanged", "moved") else labels[cause]
            label += f" by attic:{successor}" if cause == "superseded" else ""
            last = f"last judged: {label}" if label else ""
            marks[key] = "; ".join(filter(None, (doubts[key], last))) if key in doubts else label
        return marks

    def outdated_among(self, keys: list[str]) -> list[str]:
        """By their stored verdicts."""
        query = f"SELECT key FROM notes WHERE key {AMONG} AND +cause = 'outdated'"
        return self._column(query, json.dumps(keys))

    def findings(self, keys: list[str]) -> dict[str, Findings]:
        """By key, and only from verdicts that surely hold."""
        if self.view:
            self.view.judge(keys)
        verdicts = self._rows(
            "SELECT key, stamp, cause, findings,"
            # No change elsewhere in the tree can bring a finding about, though it can end one.
            f" CASE WHEN has_findings THEN needs ELSE needs & ~{_TREE} END AS needs"
            f" FROM notes JOIN verdicts USING (key) WHERE key {AMONG}",
            json.dumps(keys),
        )
        self._check_notes(verdicts)
        self._require(lambda: len(verdicts) == len(keys) and not self._doubts(verdicts))
        return {row["key"]: list(map(tuple, json.loads(row["findings"]))) for row in verdicts}

    def tree_holds(self) -> bool:
        """Whether no file of the working tree has come, gone or changed since `record_tree`."""
        if self._tree_holds is None:
            paths, total = json.loads(self.state.get("tree") or "[[], null]")
            root = f"{self._code_root}/"
            stamps = (file_stamp(path if os.path.isabs(path) else root + path) for path in paths)
            self._tree_holds = sum(map(proof_of, stamps)) == total
        return self._tree_holds

    def _doubts(self, verdicts: list[Row]) -> dict[str, str]:
        its_own = () if self._of_documents else _OF_THE_NOTE_ALONE
        verdicts = [each for each in verdicts if each["cause"] not in its_own]
        git_files = json.loads(self.state["git_files"]).items()
        traceable = _OBJECTS | _HEAD if all(_has_stamp(*f) for f in git_files) else 0
        if traceable and any(each["needs"] & _TREE for each in verdicts) and self.tree_holds():
            traceable |= _TREE
        doubts = {v["key"]: _UNSURE for v in verdicts if v["needs"] & ~(traceable | _OWN_COMMIT)}
        grounds = self._run(
            f"SELECT key, path, stamp FROM grounds LEFT JOIN paths USING (path) WHERE key {AMONG}",
            (json.dumps([verdict["key"] for verdict in verdicts]),),
        )
        for key, path, was in grounds:
            if proof_of(now := file_stamp(f"{self._code_root}/{path}")) != was:
                what = "changed since it was checked" if now else "may be gone"
                doubts[key] = f"{_UNSURE}: its code {what}"
        return doubts

    def _check_notes(self, notes: Iterable[Row]) -> None:
        files = ((os.path.normpath(f"{self._root}/{n['key']}"), n["stamp"]) for n in notes)
        self._require(lambda: all(_has_stamp(*each) for each in files))

    def _changed_paths(self) -> set[str]:
        stamps = self._run("SELECT path, stamp FROM paths")
        return {path for path, was in stamps if not _has_stamp(f"{self._code_root}/{path}", was)}

    def _has_unchecked(self) -> bool:
        return bool(self._column("SELECT 1 FROM notes WHERE status = '' LIMIT 1"))

    def _require(self, holds: Callable[[], bool]) -> None:
        """Leaves the question to the library unless it holds, or the library is answering."""
        if not self.view and not holds():
            raise Behind

    def _rows(self, query: str, *parameters: object) -> list[Row]:
        cursor = self._run(query, parameters)
        return [sqlite3.Row(cursor, row) for row in cursor.fetchall()]

    def _column(self, query: str, *parameters: object) -> list[str]:
        return [row[0] for row in self._run(query, parameters)]


def _has_stamp(path: str, proof: int) -> bool:
    return proof_of(file_stamp(path)) == proof


def _sum_of_times(folder: str) -> int:
    """Of its notes, as `sync_notes` adds them up."""
    return sum(
        modified + changed
        for name, modified, changed in times_in(folder)
        if name[-3:].lower() == ".md" and name[0] != "."
    )
