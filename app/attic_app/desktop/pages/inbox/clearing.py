"""The ways to clear a capture: file it, move it, merge it, archive it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from attic import Attic
from attic.actions.browsing.api import Entry, badge_of
from attic.actions.capture.api import INBOX, Places, Written
from attic.text.matching import best_named, likely_tags
from attic.text.naming import clean_tags
from attic_app.desktop.model.workspace import name_of
from attic_app.desktop.pages.inbox.inbox import Inbox
from attic_app.desktop.pages.page import Context
from attic_app.desktop.runtime.services import named
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.widgets.picker import Choice, by_name

_MOST_OFFERED = 50


class Clearing:
    """`started` is told of the captures as their write begins, and `ended` once it is over."""

    def __init__(
        self,
        context: Context,
        inbox: Inbox,
        started: Callable[[Sequence[Entry]], object],
        ended: Callable[[Entry], object],
    ) -> None:
        self._context, self._services, self._inbox = context, context.services, inbox
        self._started, self._ended = started, ended

    def file(self, entries: Sequence[Entry], tags: Sequence[str] = ()) -> None:
        self._write(entries, lambda attic, key: attic.inbox.file(key, tags), "Filed {}")

    def archive(self, entries: Sequence[Entry]) -> None:
        self._write(
            entries,
            lambda attic, key: [(attic.project, attic.editing.archive([key]))],
            "Archived {}",
        )

    def tag(self, entries: Sequence[Entry]) -> None:
        known = [tag for tag, _ in self._context.workspace.figures.tags if tag != INBOX]

        def under(tags: Sequence[str], detail: str = "") -> Choice:
            text = " ".join(f"#{tag}" for tag in tags)
            return Choice(text, "tag", partial(self.file, entries, tags), detail)

        def offer(typed: str) -> list[Choice]:
            wanted = [tag for tag in clean_tags(typed.split()) if tag != INBOX]
            likely = likely_tags(typed, known, _MOST_OFFERED)
            is_new = len(wanted) > 1 or (wanted and wanted[0] not in known)
            return [under([tag]) for tag in likely] + ([under(wanted, "new")] if is_new else [])

        self._context.picker.open(f"File {_named(entries)} under…", offer)

    def move(self, entries: Sequence[Entry]) -> None:
        settings = self._services.settings
        places = Places(settings, self._services.preferences.projects)

        def move_to(folder: Path, attic: Attic, key: str) -> Written:
            return attic.inbox.move(key, folder)

        choices = [
            Choice(
                name,
                "folder",
                partial(self._write, entries, partial(move_to, folder), "Moved {} to ", name),
                "" if folder == places.personal else str(folder.parent),
            )
            for folder, name in places.names.items()
            if {entry.project for entry in entries} != {str(folder)}
            if folder == places.personal or os.path.isdir(folder)
        ]
        self._context.picker.open(f"Move {_named(entries)} to…", by_name(choices))

    def merge(self, entries: Sequence[Entry], likely: Sequence[str] = ()) -> None:
        """`likely` holds the keys of the notes to offer first."""
        projects, own = self._inbox.projects, {entry.address for entry in entries}
        every = (entry for each in projects.values() for entry in each.snapshot.newest_first)
        notes = [entry for entry in every if not entry.archived and entry.address not in own]
        home = entries[0].project
        notes.sort(key=lambda e: (e.project != home or e.key not in likely, INBOX in e.tags))
        names = [entry.title.casefold() for entry in notes]

        def into(note: Entry) -> Choice:
            def work(attic: Attic, key: str) -> Written:
                return attic.inbox.merge(key, Path(note.project), note.key)

            run = partial(self._write, entries, work, "Merged {} into ", _named([note]))
            detail = (
                name_of(note.project) if note.project != home else "similar" * (note.key in likely)
            )
            return Choice(
                note.title, KIND_ICONS.get(note.kind, "note"), run, detail, badge_of(note)[:2]
            )

        self._context.picker.open(
            f"Merge {_named(entries)} into…",
            lambda typed: [into(notes[n]) for n in best_named(typed, names, _MOST_OFFERED)],
        )

    def _write(
        self,
        entries: Sequence[Entry],
        work: Callable[[Attic, str], Written],
        message: str,
        ending: str = "",
    ) -> None:
        """All of them are one step of undo."""
        services, projects, done = self._services, self._inbox.projects, list[Entry]()

        def announce(entry: Entry, written: Written) -> None:
            said = message.format(_named([*done, entry])) + ending
            services.announce_move(written, said, joined=bool(done))
            done.append(entry)
            self._ended(entry)

        def failed(entry: Entry, error: Exception) -> None:
            self._ended(entry)
            services.report(error)

        entries = [entry for entry in entries if entry.project in projects]
        self._started(entries)
        for entry in entries:
            write = partial(work, projects[entry.project].attic, entry.key)
            services.background.write(write, partial(announce, entry), partial(failed, entry))


def _named(entries: Sequence[Entry]) -> str:
    return named(entries, "capture")
