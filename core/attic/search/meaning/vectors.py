"""One store's vectors, kept in its cache beside the index whose notes they follow."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np

from attic.catalog.schema import AMONG
from attic.files import digest
from attic.search.index import TextIndex
from attic.search.languages import is_in_english
from attic.search.meaning.encoder import Encoder, text_of
from attic.search.meaning.model import VECTORS
from attic.search.sources import sibling_worktrees

SCALE = 400
"""A component is stored as one byte. Those of a vector of length 1 stay within 127 / 400."""
NONE = b""
"""For a note in a language that the model does not know."""
_TABLE = "vectors_1"
"""Number it anew with any change to the model, or to the text that is embedded."""
_LAYOUT = f"""
PRAGMA synchronous = OFF;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS {_TABLE} (key TEXT PRIMARY KEY, version TEXT, text TEXT, vector BLOB);
CREATE INDEX IF NOT EXISTS {_TABLE}_text ON {_TABLE} (text);
"""
_PATIENCE = 1.0
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Vectors:
    """For one thread at a time. What cannot be saved is still held in memory."""

    def __init__(self, index: TextIndex) -> None:
        self._index = index
        self._file = index.store.cache_dir / VECTORS
        self._held: dict[str, tuple[str, bytes]] = {}

    def get(self, key: str, version: str) -> bytes | None:
        held, vector = self._held.get(key, (None, NONE))
        return vector if held == version else None

    def missing(self, versions: dict[str, str]) -> list[str]:
        """Those of the notes, by key, that have no vector here or in the file."""
        lacking = [key for key, version in versions.items() if self.get(key, version) is None]
        if lacking:
            query = f"SELECT key, version, vector FROM {_TABLE} WHERE key {AMONG}"
            for key, version, vector in _select(self._file, query, lacking):
                self._held[key] = version, vector
        return [key for key in lacking if self.get(key, versions[key]) is None]

    def embed(self, versions: dict[str, str], encoder: Callable[[], Encoder]) -> bool:
        """Returns whether they were saved. A text that is known, here or in a sibling, is free."""
        keys = self.missing(versions)
        notes = self._index.ask(lambda view: view.notes(keys), (), verdicts=False)
        texts = {(note.key, note.version): text_of(note.title, note.body) for note in notes}
        digests = {text: digest(text.encode(errors="replace")) for text in texts.values()}
        known = self._by_digest(list(digests.values()))
        rows = []
        for (key, version), text in texts.items():
            if digests[text] not in known:
                known[digests[text]] = _stored(encoder(), text) if is_in_english(text) else NONE
            rows.append((key, version, digests[text], known[digests[text]]))
        # A note that has changed since it was indexed does without until the index follows.
        self._held |= {key: (versions[key], NONE) for key in keys}
        self._held |= {key: (v, vector) for key, v, _, vector in rows if v == versions[key]}
        return self._write(f"REPLACE INTO {_TABLE} VALUES (?, ?, ?, ?)", rows)

    def keep_only(self, keys: Sequence[str]) -> None:
        self._held = {key: self._held[key] for key in keys if key in self._held}
        if self._index.limited_to is None:
            self._write(f"DELETE FROM {_TABLE} WHERE key NOT {AMONG}", [(json.dumps(keys),)])

    def _by_digest(self, digests: list[str]) -> dict[str, bytes]:
        siblings = (source.store.cache_dir for source in sibling_worktrees(self._index.store))
        query = f"SELECT text, vector FROM {_TABLE} WHERE text {AMONG}"
        files = (self._file, *(folder / VECTORS for folder in siblings))
        return dict(row for file in files for row in _select(file, query, digests))

    def _write(self, statement: str, rows: Sequence[tuple[object, ...]]) -> bool:
        for _ in range(2):
            try:
                with closing(sqlite3.connect(self._file, _PATIENCE)) as connection, connection:
                    connection.executescript(_LAYOUT)
                    connection.executemany(statement, rows)
                return True
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED:
                    break
                with suppress(OSError):
                    self._file.unlink()
        return False


def _stored(encoder: Encoder, text: str) -> bytes:
    return np.clip(np.rint(encoder.embed(text) * SCALE), -127, 127).astype(np.int8).tobytes()


def _select(file: Path, query: str, among: list[str]) -> list[Any]:
    """Nothing where the file is missing or damaged."""
    address = f"{file.absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, _PATIENCE, uri=True)) as connection:
            return connection.execute(query, (json.dumps(among),)).fetchall()
    except sqlite3.Error:
        return []
