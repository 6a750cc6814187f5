"""Notes and verdicts as rows of the catalog, and back."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from sys import intern
from typing import TYPE_CHECKING, Any

from attic.catalog.entry import Entry
from attic.catalog.schema import AMONG
from attic.freshness.anchor import Anchor, read_anchor, stored_anchors, write_anchor
from attic.freshness.citation import Citation, tidy_path
from attic.freshness.finding import Breakage, Checked, Finding, Fix, Undecided
from attic.freshness.verdict import Evidence, Verdict
from attic.stamps import UNSETTLED

if TYPE_CHECKING:
    from attic.freshness.code.grounds import Grounds
    from attic.store.note import Note

ENTRY_COLUMNS = ", ".join(Entry._fields[1:])
UNCHECKED_COLUMNS = ENTRY_COLUMNS.replace("status, cause, seen", "'', '', ''")


def _places(names: str) -> list[int]:
    return [Entry._fields.index(name) for name in names.split()]


_LISTS = _places("tags files links moved_to former_slugs aliases")
_TEXTS = _places("key slug name title hook kind type date version status cause")
_FLAGS = _places("pinned archived")


class Damaged(Exception):
    """Never leaves this package: the catalog is built again."""


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.run = connection.execute
        self._run_many = connection.executemany
        self.state: dict[str, Any] = dict(self.run("SELECT name, value FROM state"))

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(query, parameters)]

    def set_state(self, **values: object) -> None:
        if news := {name: value for name, value in values.items() if self.state.get(name) != value}:
            self._run_many("REPLACE INTO state VALUES (?, ?)", news.items())
            self.state |= news

    @cached_property
    def serial(self) -> int:
        """Marks the rows that this transaction changes."""
        self.set_state(serial=self.state.get("serial", 0) + 1)
        return int(self.state["serial"])

    def entries(
        self, project: str, where: str, *parameters: object, columns: str = ENTRY_COLUMNS
    ) -> Iterator[Entry]:
        """Their text is interned: a window's list and its search each hold every entry, and get
        them all again after a checkout."""
        split = cache(lambda text: tuple(map(intern, text.split("\n"))) if text else ())
        for row in self.run(f"SELECT ?, {columns} FROM notes {where}", (project, *parameters)):
            values = [project, *row[1:]]
            for place in _TEXTS:
                values[place] = intern(row[place])
            for place in _LISTS:
                values[place] = split(row[place])
            for place in _FLAGS:
                values[place] = bool(row[place])
            yield Entry._make(values)

    def put_note(self, entry: Entry, note: Note, stamp: int) -> None:
        """With no verdict. What was there under its key has been removed."""
        row: list[object] = [
            storable("\n".join(each)) if isinstance(each, tuple) else each for each in entry[1:]
        ]
        row += (stamp, storable(note.listed_hook), bool(note.given_hook))
        row += (note.revision, note.has_trust_keys, 0, 0)
        self.run(f"INSERT INTO notes VALUES ({'?, ' * len(row)}?)", (*row, self.serial))
        self._cite(note.key, ((a.citation.path, a, False) for a in stored_anchors(note)))

    def _cite(self, key: str, rows: Iterable[tuple[str, Anchor, bool]]) -> None:
        for path, anchor, moved in rows:
            cited = anchor.citation
            part = "" if cited.whole else cited.symbol or f"lines {cited.lines}"
            texts = map(storable, (path, str(cited), part, part and write_anchor(anchor)))
            self.run(
                "REPLACE INTO citations (key, moved, path, citation, part, anchor)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (key, moved, *texts),
            )

    def remove_notes(self, keys: Iterable[str]) -> None:
        listed = json.dumps(list(keys))
        if listed != "[]":
            for table in ("notes", "citations", "verdicts", "grounds", "sought"):
                self.run(f"DELETE FROM {table} WHERE key {AMONG}", (listed,))

    def put_verdict(self, key: str, verdict: Verdict, grounds: Grounds) -> None:
        # The code has moved, or the note spells its path in another way.
        named = set(map(tidy_path, verdict.files))
        moves = [e for e in verdict.evidence if e.paths[1:] or e.citation.path not in named]
        moved_to = storable("\n".join(dict.fromkeys(each.paths[0] for each in moves)))
        summary = (verdict.status, verdict.cause, verdict.seen, moved_to)
        self.run(
            "UPDATE notes SET status = ?, cause = ?, seen = ?, moved_to = ?, urgency = ?,"
            " needs_attention = ?, serial = ? WHERE key = ?",
            (*summary, verdict.urgency, verdict.needs_attention, self.serial, key),
        )
        evidence = [[write_anchor(each.anchor), *each[1:]] for each in verdict.evidence]
        details = json.dumps([verdict.files, evidence, verdict.checked])
        has_findings = bool(verdict.findings or verdict.checked.undecided)
        findings = json.dumps([(each.line, each.message, each.path) for each in verdict.findings])
        row = (key, grounds.needs, storable(verdict.reason), details, findings, has_findings)
        self.run("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?)", row)
        self._run_many("INSERT INTO grounds VALUES (?, ?)", ((key, p) for p in grounds.paths))
        if grounds.clues:
            self._run_many("INSERT INTO sought VALUES (?, ?)", ((key, c) for c in grounds.clues))
        self.run("DELETE FROM citations WHERE key = ? AND moved", (key,))
        if moves:
            self._cite(key, ((each.paths[0], each.anchor, True) for each in moves))
        for each in (each for each in verdict.evidence if not each.citation.whole):
            path, first, last, _ = each.place or Citation("")
            self.run(
                "UPDATE citations SET first = ? * (path = ?), last = ?"
                " WHERE key = ? AND citation = ?",
                (first, storable(path), last, key, storable(str(each.citation))),
            )

    def put_stamps(self, stamps: Mapping[str, int]) -> None:
        """A path that changed since other verdicts read it gets a stamp that matches nothing."""
        self._run_many(
            "INSERT INTO paths VALUES (?, ?) ON CONFLICT DO UPDATE"
            f" SET stamp = {UNSETTLED} WHERE stamp != excluded.stamp",
            stamps.items(),
        )

    def drop_verdicts(self, selection: str, *parameters: object) -> None:
        """Of the notes whose keys that query selects. Where their code went is still of use."""
        if not (keys := self.column(selection, *parameters)):
            return
        listed = json.dumps(keys)
        self.run(
            "UPDATE notes SET status = '', cause = '', seen = '', urgency = 0, needs_attention = 0,"
            f" serial = ? WHERE key {AMONG}",
            (self.serial, listed),
        )
        for table in ("verdicts", "grounds", "sought"):
            self.run(f"DELETE FROM {table} WHERE key {AMONG}", (listed,))
        self.run(
            "DELETE FROM paths WHERE NOT EXISTS (SELECT 1 FROM grounds WHERE path = paths.path)"
        )

    def verdicts(self, keys: Iterable[str]) -> Iterator[tuple[str, Verdict]]:
        rows = self.run(
            "SELECT key, status, cause, reason, revision, details, version, seen, archived"
            f" FROM notes JOIN verdicts USING (key) WHERE key {AMONG}",
            (json.dumps(list(keys)),),
        )
        for key, status, cause, reason, revision, details, version, seen, archived in rows:
            head = None if archived else self.state.get("short_head") or None
            try:
                files, parts, lines = json.loads(details)
                evidence = tuple(evidence_from(read_anchor(each[0]), each[1:]) for each in parts)
                checked = _checked_from(*lines)
            except (ValueError, TypeError) as error:
                raise Damaged from error
            ruling = (status, cause, reason)
            yield key, Verdict(*ruling, (*files,), revision, head, evidence, version, seen, checked)


def _checked_from(found: list[Any], borne_out: int, undecided: list[Any], settled: Any) -> Checked:
    findings = (
        each._replace(
            fix=each.fix and Fix(*each.fix),
            commit=each.commit and Breakage(*each.commit),
            proof=tuple(each.proof),
        )
        for each in map(Finding._make, found)
    )
    return Checked((*findings,), borne_out, (*map(Undecided._make, undecided),), (*settled,))


def evidence_from(anchor: Anchor, parts: list[Any]) -> Evidence:
    state, place, seen, detail = parts
    return Evidence(anchor, state, place and Citation(*place), seen, detail)


def storable(text: str) -> str:
    """SQLite takes no lone surrogate, which is how Python holds a name that is not UTF-8."""
    return text if text.isascii() else text.encode(errors="replace").decode()
