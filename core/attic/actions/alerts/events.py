"""What the monitor reports, and how an alert is worded."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from attic.catalog.entry import shown
from attic.freshness.verdict import MISSING, OUTDATED
from attic.store.layout import DOCUMENT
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
    documents: int = 0

    @property
    def total(self) -> int:
        return self.notes + self.documents


def notes_and_documents(notes: int, documents: int) -> str:
    parts = ((notes, "note"), (documents, "document"))
    return " and ".join(counted(*part) for part in parts if part[0])


class Stale(NamedTuple):
    """A note or document that a commit outdated, or whose code it changed or removed."""

    project: Path
    key: str
    slug: str
    title: str
    cause: str
    commit: str
    subject: str
    finding: str = ""
    """What is wrong with the first line that the commit outdated."""

    @property
    def verb(self) -> str:
        return {MISSING: "removed", OUTDATED: "outdated"}.get(self.cause, "changed")

    @property
    def is_document(self) -> bool:
        return self.key.startswith(DOCUMENT)


class Alert(NamedTuple):
    """Everything that went stale before things settled, the most urgent first."""

    notes: tuple[Stale, ...]

    @property
    def title(self) -> str:
        projects = {note.project for note in self.notes}
        where = shown(self.notes[0].project.name)
        where = where if len(projects) == 1 else counted(len(projects), "project")
        documents = sum(note.is_document for note in self.notes)
        what = notes_and_documents(len(self.notes) - documents, documents)
        if any(note.cause != OUTDATED for note in self.notes):
            return f"{what} may be stale in {where}"
        return f"{what} {'are' if self.notes[1:] else 'is'} outdated in {where}"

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
        if len(self.notes) == 1 and first.finding:
            lines.append(shown(first.finding))
        if len(commits) == 1:
            verb = first.verb if len({note.verb for note in self.notes}) == 1 else "changed"
            what = "Outdated by" if verb == "outdated" else f"Code {verb} in"
            lines.append(f"{what} {first.commit}: {shown(first.subject)}".rstrip(": "))
        return "\n".join(lines)


Event = Following | Attention | Alert
