"""The events of watching, and the one wording of them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from attic.catalog.entry import shown
from attic.freshness.verdict import MISSING
from attic.text.plain import counted

_MOST_LINES = 3


class Following(NamedTuple):
    """The projects that are followed. Sent whenever the list of known ones changes that."""

    projects: tuple[Path, ...]


class Attention(NamedTuple):
    """How many of a project's notes need attention. Sent at the start and when it changes."""

    project: Path
    notes: int
    problem: str = ""
    """Why the project cannot be followed, if it cannot."""


class Stale(NamedTuple):
    """A note whose code a commit changed or removed."""

    project: Path
    key: str
    slug: str
    title: str
    cause: str
    commit: str
    subject: str

    @property
    def verb(self) -> str:
        return "removed" if self.cause == MISSING else "changed"


class Alert(NamedTuple):
    """Everything that went stale before things settled, the most urgent first."""

    notes: tuple[Stale, ...]

    @property
    def title(self) -> str:
        projects = {note.project for note in self.notes}
        where = shown(self.notes[0].project.name)
        where = where if len(projects) == 1 else counted(len(projects), "project")
        return f"{counted(len(self.notes), 'note')} may be stale in {where}"

    @property
    def body(self) -> str:
        first, commits = self.notes[0], {note.commit for note in self.notes}
        listed = self.notes[:_MOST_LINES]
        if len(commits) == 1:
            lines = [shown(note.title) for note in listed]
        else:
            lines = [f"{shown(note.title)} ({note.commit})" for note in listed]
        if more := len(self.notes) - len(listed):
            lines.append(f"and {more:,} more")
        if len(commits) == 1:
            verb = first.verb if len({note.verb for note in self.notes}) == 1 else "changed"
            lines.append(f"Code {verb} in {first.commit}: {shown(first.subject)}".rstrip(": "))
        return "\n".join(lines)


Event = Following | Attention | Alert
