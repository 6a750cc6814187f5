"""Judges the notes that the catalog has no verdict on, and stores each with its grounds."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from attic.catalog.sync import record_dirty
from attic.catalog.tables import Damaged, Tables, evidence_from, storable
from attic.errors import NotFound, StorageError
from attic.freshness.code.grounds import TREE, UNTRACEABLE
from attic.freshness.code.source import Source, short_hash
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import Question
from attic.freshness.judging.judge import judge_on_grounds
from attic.freshness.verdict import Evidence
from attic.progress import Progress
from attic.stamps import proof_of
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import read_note

_AT_ONCE = 2000
_MOST_EVIDENCE = 50_000


def fill_in(
    store: Store,
    tables: Tables,
    wanted: Sequence[tuple[str, str]],
    held: Mapping[str, Note],
    progress: Progress | None,
) -> None:
    """`wanted` has each key with its version. A note that has moved on stays unchecked."""
    began, needs = time.time_ns(), 0
    with Workspace(store) as workspace:
        cache = _EvidenceCache(tables)
        for start in range(0, len(wanted), _AT_ONCE):
            notes = _read(store, wanted[start : start + _AT_ONCE], held)
            paths: set[str] = set()
            for note, (verdict, grounds) in zip(
                notes, judge_on_grounds(workspace, notes, cache, progress=progress), strict=True
            ):
                if unnamed := {path for path in grounds.paths if path != storable(path)}:
                    grounds.paths -= unnamed
                    grounds.needs |= UNTRACEABLE
                tables.put_verdict(note.key, verdict, grounds)
                paths |= grounds.paths
                needs |= grounds.needs
            tables.put_stamps(
                {path: proof_of(workspace.tree.stamps[path], began) for path in paths}
            )
        if needs & TREE and store.repository and tables.state.get("dirty") is None:
            record_dirty(workspace, tables, began)
    tables.run(
        "DELETE FROM evidence WHERE rowid <= (SELECT max(rowid) FROM evidence) - ?",
        (_MOST_EVIDENCE,),
    )


def _read(store: Store, wanted: Sequence[tuple[str, str]], held: Mapping[str, Note]) -> list[Note]:
    notes = []
    for key, version in wanted:
        with suppress(NotFound, StorageError):
            if (note := held.get(key) or read_note(store, key, {})).version == version:
                notes.append(note)
    return notes


class _EvidenceCache:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def get(self, question: Question, new: Source) -> Evidence | None:
        found = self._tables.column(
            "SELECT answer FROM evidence WHERE question = ?", _key(question, new)
        )
        try:
            return evidence_from(question.anchor, json.loads(found[0])) if found else None
        except (ValueError, TypeError) as error:
            raise Damaged from error

    def put(self, question: Question, new: Source, evidence: Evidence) -> None:
        row = (_key(question, new), json.dumps(evidence[1:]))
        self._tables.run("REPLACE INTO evidence VALUES (?, ?)", row)


def _key(question: Question, new: Source) -> str:
    about = ascii((*question.anchor, question.only_file, new.blob))
    return short_hash((about + question.text).encode(errors="replace"), 20)
