"""Reads the catalog of the project's documents for a hook. It is as light as `reader`."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import closing, suppress

from attic.catalog.reader import Behind, CatalogReader, Findings, StampedView
from attic.stamps import file_stamp, proof_of


class DocumentReader(CatalogReader):
    """Of the project's own documents.

    It is asked about keys, each with whether an agent loads that file as instructions. Such a file
    is checked even if it is not among the documents, unless the project excludes it.
    """

    holds_documents = True

    def __init__(self, project: str, code_root: str, cache_dir: str) -> None:
        super().__init__(project, code_root, os.path.join(cache_dir, "documents"))
        self._config = f"{project}/.attic.toml"

    def key_of(self, file: str) -> str:
        return f"../{os.path.relpath(file, self._project).replace(os.sep, '/')}"

    def known_findings(self, keys: dict[str, bool]) -> dict[str, Findings]:
        """Of those whose stored verdict surely holds. Loads no library and never waits."""

        def known(catalog: StampedView) -> dict[str, Findings]:
            excluded, unlisted = _passed_over(catalog, proof_of(file_stamp(self._config)))
            found: dict[str, Findings] = {
                key: []
                for key, is_loaded in keys.items()
                if key in excluded or (key in unlisted and not is_loaded)
            }
            for key in keys.keys() - found.keys():
                with suppress(Behind):
                    found |= catalog.findings([key])
            return {key: found[key] for key in keys if key in found}

        with suppress(Behind):
            return self._ask_the_file(known)
        return {}

    def findings(self, keys: dict[str, bool]) -> dict[str, Findings]:
        """Of all of them, which can take seconds."""
        from pathlib import Path

        from attic.store.documents import document_keys, left_out
        from attic.store.layout import DocumentStore, is_document_key
        from attic.user.settings import Settings

        store = DocumentStore(Path(self._project), Settings())
        config = proof_of(file_stamp(self._config), time.time_ns())
        excluded = {*left_out(store, keys), *(key for key in keys if not is_document_key(key))}
        only_read = {key for key, is_loaded in keys.items() if not is_loaded}
        unlisted = only_read and only_read - set(document_keys(store))
        wanted = [key for key in keys if key not in excluded | unlisted]

        def check(catalog: StampedView) -> dict[str, Findings]:
            assert catalog.view
            were_excluded, were_unlisted = _passed_over(catalog, config)
            passed = [config, [*excluded.union(were_excluded)], [*unlisted.union(were_unlisted)]]
            catalog.view.tables.set_state(passed_over=json.dumps(passed))
            return catalog.findings(wanted)

        found = self.ask_the_library(check, wanted)
        return {key: found.get(key, []) for key in keys}

    def is_busy(self) -> bool:
        """Whether another process is writing to the catalog, as it does while it checks."""
        try:
            if os.path.isfile(self._file):
                with closing(sqlite3.connect(self._file, 0)) as connection:
                    connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
        return False


def _passed_over(catalog: StampedView, config: int) -> tuple[list[str], list[str]]:
    """The keys known to be excluded, and to be unlisted, while `.attic.toml` has that stamp."""
    stamp, excluded, unlisted = json.loads(catalog.state.get("passed_over", "[0, [], []]"))
    return (excluded, unlisted) if stamp == config else ([], [])
