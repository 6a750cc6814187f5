"""verify and cite."""

from __future__ import annotations

from typing import Any

import click

from attic import replies
from attic.errors import InvalidInput
from attic.store.fields import CONFIDENCES
from attic_app.cli.options import (
    citations_option,
    force_option,
    one_name,
    slug_argument,
    slug_argument_or_option,
)
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, as_typed, badge


@command(
    "attic verify pool-size",
    'attic verify pool-size --note "Still ten, now set in settings.py" --files src/settings.py',
    'attic verify pool-size --stale --note "The pool grows on demand now"',
    "attic verify --docs CLAUDE.md",
    draftable=True,
    docs=True,
)
@slug_argument_or_option
@click.option("--stale", is_flag=True, help="Flag it as no longer true.")
@click.option("--confidence", type=click.Choice(CONFIDENCES), help="In place of verified.")
@citations_option("--files", "More to cite.")
@click.option("--note", help="A line to add to the note.")
@click.option(
    "--fingerprint",
    help="From review or diff --json. Refuses if the note or its code has changed since.",
)
@force_option
def verify(
    session: Session, name: str | None, slug: str | None, files: tuple[str, ...], **how: Any
) -> None:
    """Record that a note holds for the code as it is now, or that it does not."""
    name, cited = one_name(name, slug), session.citations(files)
    change = session.attic.verify(name, files=cited, base=session.base, **how)
    verb = "Flagged" if change.note.flagged else "Verified"
    session.reply_change(change, verb, **replies.verified_json(change.note))


@command("attic record migration-log", "attic record --docs docs/plan.md --no", docs=True)
@slug_argument
@click.option("--no", is_flag=True, help="It speaks of today's code, however it reads.")
def record(session: Session, name: str, no: bool) -> None:
    """Keep a note as a record of the past, which raises no alarm."""
    change = session.attic.mark_record(name, not no)
    session.reply_change(
        change, "No longer a record:" if no else "Kept as a record:", record=not no
    )


@command(
    "attic cite pool-size --suggest",
    "attic cite pool-size --add src/db.py::connect --remove src/db.py",
    draftable=True,
)
@slug_argument
@citations_option("--add", "Cite this, from the note's own baseline.")
@citations_option("--remove", "Stop citing this.")
@click.option("--suggest", is_flag=True, help="Show better citations, and change nothing.")
@force_option
def cite(
    session: Session,
    name: str,
    add: tuple[str, ...],
    remove: tuple[str, ...],
    suggest: bool,
    force: bool,
) -> None:
    """Narrow or repair what a note cites, without verifying it."""
    if suggest and (add or remove):
        raise InvalidInput("--suggest changes nothing, so it cannot go with --add or --remove.")
    change = None
    if add or remove:
        added, removed = (session.citations(each) for each in (add, remove))
        change = session.attic.evidence.cite(
            name, add=added, remove=removed, base=session.base, force=force
        )
    note = change.note if change else session.attic.note(name)
    (verdict,) = session.attic.judge([note])
    state = replies.citations(note, verdict)
    if change:
        session.reply_change(change, "Changed the citations of", **state)
    for each in verdict.evidence:
        session.out.line(badge(each), f"  {each.summary}")
    if not verdict.evidence:
        session.out.line(verdict.reason)
    if suggest:
        state["suggestions"] = _suggestions(session, name)
    if not change:
        session.reply({"slug": note.slug, "handle": note.handle, "file": note.file, **state})


def _suggestions(session: Session, name: str) -> list[dict[str, object]]:
    note = session.attic.note(name)
    found = session.attic.evidence.suggest(note)
    for each in found:
        flags = [word for text in each.add for word in ("--add", text)]
        flags += [word for text in each.remove for word in ("--remove", text)]
        session.out.line(f"\n{each.reason}")
        session.out.line("  ", Styled(as_typed("attic", "cite", note.slug, *flags), "name"))
    if not found:
        session.out.line("Nothing to suggest. Names in `backticks` give it more to go on.")
    return [each._asdict() for each in found]
