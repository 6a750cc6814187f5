"""The tools that write, all through the user's policy. Their docstrings are shown to the agent."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from attic import Attic
from attic.agents.quoting import quoted, shown
from attic.errors import AtticError, InvalidInput
from attic.store.fields import KINDS, TYPES
from attic_app.mcp.project import Project

if TYPE_CHECKING:  # the server must start quickly
    from attic import Change, Note
    from attic.agents.api import AgentWrite

Slug = Annotated[str, Field(description="The note's slug or handle.")]
Reason = Annotated[str, Field(description="Why, for the user who reads the draft.")]
Title = Annotated[str | None, Field(description="One line that states what was learned.")]
Summary = Annotated[str | None, Field(description="Its line in the index, 100 characters at most.")]
Kind = Annotated[Literal[KINDS] | None, Field(description="A new note is a finding.")]  # type: ignore[valid-type]
Type = Annotated[Literal[TYPES] | None, Field(description="A workaround stays in review.")]  # type: ignore[valid-type]
Files = Annotated[
    list[str] | None,
    Field(
        description="The code it rests on, from the repository root. PATH::Class.method and "
        "PATH:10-42 go stale only when that part changes; a bare PATH, on any change."
    ),
]


class Writing:
    def __init__(self, project: Project) -> None:
        self._project = project
        # Calls arrive on several threads, and none may come between a rehearsal and its write.
        self._one_at_a_time = threading.Lock()

    def stash(
        self,
        body: Annotated[str, Field(description="Markdown: the conclusion, then the evidence.")],
        title: Title = None,
        slug: Annotated[str | None, Field(description="An existing slug is appended to.")] = None,
        files: Files = None,
        kind: Kind = None,
        type: Type = None,
        hook: Summary = None,
        tags: list[str] | None = None,
        why: Annotated[str | None, Field(description="The reason for a decision.")] = None,
        commands: Annotated[list[str] | None, Field(description="How to check it.")] = None,
    ) -> str:
        """Save what took work to learn, as a new note (give a title) or as an update to one (give
        its slug). Search first: appending beats a duplicate. A failed approach has that type and
        the sections Tried, Result, Why it failed, Instead. Credentials are refused."""
        here = self._project.attic()
        _refuse_a_stray_store(here)
        outcome = self._write(
            lambda attic: attic.stash(
                body,
                title=title,
                slug=slug,
                kind=kind,
                type=type,
                hook=hook,
                why=why,
                tags=tags or (),
                files=files or (),
                commands=commands or (),
                base=attic.code_root,
            )
        )
        change = outcome.change
        lines = [_report(outcome, "Added to" if change.previous else "Stashed")]
        if change.cited:
            lines.append(f"It cites what it names: {', '.join(change.cited)}")
        return "\n".join(lines + ([] if change.previous else _likely_duplicates(here, change.note)))

    def edit(
        self,
        slug: Slug,
        body: Annotated[str | None, Field(description="Replaces the whole body.")] = None,
        title: Title = None,
        files: Files = None,
        kind: Kind = None,
        type: Type = None,
        hook: Summary = None,
        tags: list[str] | None = None,
        version: Annotated[
            str | None, Field(description="From recall: refuse if the note changed since.")
        ] = None,
        reason: Reason = "",
    ) -> str:
        """Correct a note: each field that is given replaces the old one. To add to a note, use
        stash. By default this makes a draft for the user to approve."""
        outcome = self._write(
            lambda attic: attic.edit(
                slug,
                body=body,
                title=title,
                files=files,
                kind=kind,
                type=type,
                hook=hook,
                tags=tags,
                version=version,
                base=attic.code_root,
            ),
            reason,
        )
        return _report(outcome, "Edited")

    def verify(
        self,
        slug: Slug,
        reason: Annotated[str, Field(description="What was checked. Added to the note.")] = "",
        stale: Annotated[bool, Field(description="Flag it as no longer true instead.")] = False,
        fingerprint: Annotated[
            str | None, Field(description="From recall: refuse if the code changed since.")
        ] = None,
    ) -> str:
        """After reading a note and its code, record that it still holds, which clears its alarm,
        or flag that it does not. By default this makes a draft for the user to approve."""
        outcome = self._write(
            lambda attic: attic.verify(slug, stale=stale, note=reason, fingerprint=fingerprint),
            reason,
        )
        return _report(outcome, "Flagged" if stale else "Verified")

    def archive(
        self,
        slug: Slug,
        restore: Annotated[bool, Field(description="Bring it back instead.")] = False,
        reason: Reason = "",
    ) -> str:
        """Retire an obsolete note. It leaves the index and can still be recalled; nothing is
        deleted. By default this makes a draft for the user to approve."""
        outcome = self._write(
            lambda attic: (attic.restore if restore else attic.archive)(slug), reason
        )
        return _report(outcome, "Restored" if restore else "Archived")

    def _write(self, write: Callable[[Attic], Change], reason: str = "") -> AgentWrite:
        with self._one_at_a_time:
            return self._project.attic().write_as_agent(write, reason)


def _refuse_a_stray_store(attic: Attic) -> None:
    """Some agents start a server in the home or root folder, which is nobody's project."""
    if not attic.exists() and attic.project in (Path.home().resolve(), attic.project.parent):
        raise InvalidInput(
            f"The server runs in {attic.project}, which is no project, so nothing was saved. "
            "Start the agent in the project, or give `attic mcp` its --cwd."
        )


def _report(outcome: AgentWrite, verb: str) -> str:
    change, handle = outcome.change, outcome.change.note.handle
    if outcome.draft:
        result = outcome.held_message
    else:
        result = f"{verb} {handle}" if change.event else f"Nothing changed in {handle}."
    return "\n".join([result, *(f"Warning: {warning}" for warning in change.warnings[:20])])


def _likely_duplicates(attic: Attic, note: Note) -> list[str]:
    hits = []
    with suppress(AtticError):  # the note is saved, and an error would invite a second one
        hits = attic.finder.duplicates(note.title, note.body, exclude_key=note.key)
    lines = "\n".join(f"- {hit.handle} ({hit.label}) {shown(hit.title)}" for hit in hits)
    return ["Likely duplicates, which stash can append to by slug:", quoted(lines)] if hits else []
