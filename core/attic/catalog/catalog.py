"""Opens the catalog. Corrupt, outdated, locked or unwritable means rebuilt or in memory."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from attic.catalog import schema
from attic.catalog.tables import Damaged, Tables
from attic.catalog.view import View
from attic.store.layout import DocumentStore, Store
from attic.user.private import make_private_folder

_T = TypeVar("_T")
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SUPERSEDED = (
    *("catalog", "catalog-stamps", "catalog-marks", "evidence.json", "verdicts.json"),
    *("hooks.cards", "hooks.digest", "hooks.lock", "hooks.newer", "hooks.stale"),
)
"""What release 2.0.0 kept in the cache in place of a catalog."""


class Catalog:
    """For one thread at a time. Keep it to ask again: with no file, it then remembers."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._file = store.cache_dir / schema.FILE
        self._memory: sqlite3.Connection | None = None

    @property
    def is_shared(self) -> bool:
        """Whether the last answer came from the file, which other processes see."""
        return self._memory is None

    def ask(
        self,
        question: Callable[[View], _T],
        *,
        patience: float = 1.0,
        only: Collection[str] | None = None,
        verdicts: bool = True,
    ) -> _T:
        """Syncs, and answers in one transaction. `question` may be called again after a failure.

        `patience` is the seconds to wait for another process, which may be doing the same work.
        With `only`, just the notes at those keys are synced, so ask about no others. Without
        `verdicts`, no code is looked at, every entry is unchecked and none may be judged.
        """
        answer_from = partial(self._answer, question, only, verdicts)
        self.store.check()
        for _ in range(2):
            try:
                with closing(self._open(patience)) as connection:
                    answer = answer_from(connection)
            except (sqlite3.DatabaseError, OSError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED:
                    break
                self._discard()
            except Damaged:
                self._discard()
            else:
                self.close()
                return answer
        try:
            return answer_from(self._in_memory(copy=True))
        except (sqlite3.DatabaseError, Damaged):
            self.close()
            return answer_from(self._in_memory(copy=False))

    def peek(self, question: Callable[[Tables], _T]) -> _T | None:
        """With no sync and no wait, so only for a caller that follows the files."""
        with suppress(sqlite3.DatabaseError, OSError, Damaged):
            if self._memory:
                return question(Tables(self._memory))
            with closing(self._open(patience=0.1)) as connection:
                if connection.execute("PRAGMA user_version").fetchone() == (schema.VERSION,):
                    return question(Tables(connection))
        return None

    def close(self) -> None:
        if self._memory:
            self._memory.close()
        self._memory = None

    __del__ = close

    def _answer(
        self,
        question: Callable[[View], _T],
        only: Collection[str] | None,
        verdicts: bool,
        connection: sqlite3.Connection,
    ) -> _T:
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            _lay_out(connection)
            # Afresh, since the folder may have become a repository.
            store = (DocumentStore if self.store.holds_documents else Store)(
                self.store.project, self.store.settings
            )
            return question(View(store, Tables(connection), only, verdicts))

    def _open(self, patience: float) -> sqlite3.Connection:
        make_private_folder(self._file.parent)
        if not self._file.exists():
            _remove_superseded(self._file.parent)
        connection = sqlite3.connect(self._file, timeout=patience, isolation_level=None)
        try:
            # Readers, such as hooks, then never wait for a writer.
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _in_memory(self, *, copy: bool) -> sqlite3.Connection:
        if not self._memory:
            self._memory = sqlite3.connect(
                ":memory:", isolation_level=None, check_same_thread=False
            )
            address = f"{self._file.absolute().as_uri()}?mode=ro"
            with suppress(sqlite3.Error), closing(sqlite3.connect(address, 0, uri=True)) as file:
                # A backup would wait for ever for a file that cannot be read yet.
                if (
                    copy
                    and file.execute("BEGIN")
                    and file.execute("SELECT 1 FROM state").fetchone()
                ):
                    file.backup(self._memory)
                    _identify(self._memory)  # the two now number their changes apart
        return self._memory

    def _discard(self) -> None:
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):
                os.unlink(f"{self._file}{ending}")


def _remove_superseded(folder: Path) -> None:
    from shutil import rmtree

    rmtree(folder / "hooks.intact", ignore_errors=True)
    for name in _SUPERSEDED:
        with suppress(OSError):
            os.unlink(folder / name)


def _identify(connection: sqlite3.Connection) -> None:
    connection.execute("REPLACE INTO state VALUES ('identity', ?)", (os.urandom(8).hex(),))


def _lay_out(connection: sqlite3.Connection) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version and version != schema.VERSION:
        raise Damaged
    if not version:
        for statement in schema.TABLES.split(";\n"):
            connection.execute(statement)
        _identify(connection)
        connection.execute(f"PRAGMA user_version = {schema.VERSION}")
