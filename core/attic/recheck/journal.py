"""What was already asked about a note as it stands, so that a run can resume."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from attic.files import digest
from attic.freshness.verdict import Verdict
from attic.recheck.answers import Answer
from attic.store.layout import FOLDER, Store
from attic.store.note import Note
from attic.user.tables import read_state, write_json

_FORMAT = 1


def journal_folder(store: Store) -> Path:
    return store.data_dir / "recheck"


class JournalEntry:
    """One file for each note. It counts only while the note and its evidence are unchanged."""

    def __init__(self, store: Store, note: Note, verdict: Verdict) -> None:
        first_path = store.identity.paths_of(store.project)[0]  # which a move leaves as it was
        name = digest(os.fsencode(Path(first_path, FOLDER, note.key)))
        self._path = journal_folder(store) / f"{name}.json"
        self._fingerprint = verdict.fingerprint
        self.answer: Answer | None = None
        self.finished = False
        """Whether its draft, if it calls for one, was made."""
        with suppress(LookupError, TypeError):
            stored = read_state(self._path, _FORMAT)
            if stored["fingerprint"] == self._fingerprint:
                self.answer, self.finished = Answer(**stored["answer"]), stored["finished"]

    def save(self, answer: Answer, *, finished: bool) -> None:
        self.answer, self.finished = answer, finished
        stored = {"format": _FORMAT, "fingerprint": self._fingerprint, "finished": finished}
        write_json(self._path, {**stored, "answer": asdict(answer)})
