"""stash, edit, pin and archive."""

from __future__ import annotations

from typing import Any

import click

from attic import Change, replies
from attic.errors import InvalidInput
from attic.store.fields import CONFIDENCES, KINDS, TYPES
from attic_app.cli.bodies import given_body, piped_body, through_editor
from attic_app.cli.options import (
    citations_option,
    complete_slug,
    force_option,
    one_name,
    slug_argument,
    slug_argument_or_option,
    together,
)
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled

_note_options = together(
    click.option("--title", help="One line that says what you learned."),
    click.option("--kind", type=click.Choice(KINDS), help="A new note is a finding."),
    click.option("--hook", help="The line that the index shows; 100 characters at most."),
    click.option("--tags", multiple=True, metavar="A,B", help="May repeat."),
    click.option("--body", help="The text, in markdown."),
    click.option(
        "--body-file",
        metavar="FILE",
        type=click.Path(readable=False, allow_dash=True),
        help="Read the text from a file, or with - from standard input.",
    ),
    click.option("--type", type=click.Choice(TYPES), help="A workaround always needs review."),
    click.option("--confidence", type=click.Choice(CONFIDENCES), help="How well it was checked."),
    citations_option("--files", "What it cites: a file, a folder, path:10-42 or path::symbol."),
    click.option("--no-cite", is_flag=True, help="Do not cite the code that the text names."),
    force_option,
)


@command(
    'attic stash --title "The pool is fixed at ten" --files src/db.py::connect --body "…"',
    'attic stash --kind decision --title "Use a queue" --decision-why "bursts" --body "…"',
    "pytest -q 2>&1 | tail | attic stash --slug flaky-run --kind output",
    draftable=True,
)
@click.option("--slug", shell_complete=complete_slug, help="An existing one is appended to.")
@_note_options
@click.option("--decision-why", "why", help="The reason, for DECISIONS.md.")
@click.option("--commands", multiple=True, help="How to check it, one per line. Never run.")
@click.option("--source-url", metavar="URL", help="Where it came from.")
def stash(
    session: Session,
    body: str | None,
    body_file: str | None,
    files: tuple[str, ...],
    no_cite: bool,
    **fields: Any,
) -> None:
    """Save a note, or add to an existing one."""
    if not fields["slug"] and not fields["title"]:
        raise InvalidInput("A note needs --title or --slug.")
    attic = session.attic
    text = given_body(body, body_file)
    if text is None and (text := piped_body()) is None:
        raise InvalidInput("A note needs a body: give --body or --body-file, or pipe it in.")
    paths = session.citations(files)
    change = attic.stash(text, files=paths, base=session.base, cite=not no_cite, **fields)
    appended = change.previous is not None
    session.reply_change(change, "Added to" if appended else "Stashed", **replies.stashed(change))
    _mention_citations(session, change)
    if session.out.interactive and not (appended or session.drafting):
        _mention_duplicates(session, change)


def _mention_citations(session: Session, change: Change) -> None:
    if change.cited:
        session.out.line(Styled("Cites what it names: ", "muted"), ", ".join(change.cited))


def _mention_duplicates(session: Session, change: Change) -> None:
    note = change.note
    for similar in session.attic.finder.duplicates(note.title, note.body, exclude_key=note.key):
        name = Styled(similar.slug, "name")
        session.out.line(
            Styled("Much like ", "warning"), name, f" ({similar.label}): {similar.title}"
        )


@command(
    "attic edit pool-size                  # opens $EDITOR",
    'attic edit pool-size --title "The pool is fixed at twenty" --tags db,limits',
    "attic edit pool-size --body-file new.md --if-version 5d41402abc4b2a76",
    draftable=True,
)
@slug_argument_or_option
@_note_options
@click.option(
    "--if-version",
    "version",
    metavar="VERSION",
    help="Refuse if the note is no longer at the version that `recall --json` gave.",
)
def edit(
    session: Session,
    name: str | None,
    slug: str | None,
    body_file: str | None,
    version: str | None,
    no_cite: bool,
    force: bool,
    **fields: Any,
) -> None:
    """Replace parts of a note, or open it in your editor."""
    name = one_name(name, slug)
    fields["body"] = given_body(fields["body"], body_file)
    fields["tags"] = fields["tags"] or None
    fields["files"] = session.citations(fields["files"]) if fields["files"] else None
    if all(value is None for value in fields.values()):
        fields["body"] = piped_body()
    if any(value is not None for value in fields.values()):
        change = session.attic.edit(
            name, base=session.base, version=version, cite=not no_cite, force=force, **fields
        )
        _reply_edited(session, change)
    else:
        _edit_by_hand(session, name, version, not no_cite, force)


def _edit_by_hand(
    session: Session, name: str, version: str | None, cite: bool, force: bool
) -> None:
    note, source = session.attic.editing.read_source(name)

    def save(text: str) -> None:
        read_at = version or note.version
        change = session.attic.editing.edit_source(
            note.key, text, version=read_at, cite=cite, force=force
        )
        _reply_edited(session, change)  # which keeps a draft, so it too must succeed

    through_editor(note.slug, source, save)


def _reply_edited(session: Session, change: Change) -> None:
    verb = "Edited" if change.event else "Nothing changed in"
    session.reply_change(change, verb, **replies.edited(change))
    _mention_citations(session, change)


@command("attic pin pool-size", "attic pin pool-size --unpin", draftable=True)
@slug_argument
@click.option("--unpin", is_flag=True, help="Take the pin off.")
def pin(session: Session, name: str, unpin: bool) -> None:
    """Pin a note, so that it is shown first and never pruned."""
    change = session.attic.pin(name, not unpin)
    verb = "Unpinned" if unpin else "Pinned"
    session.reply_change(change, verb, **replies.pinned(change))


@command("attic archive old-plan", "attic archive old-plan --restore", draftable=True)
@slug_argument
@click.option("--restore", is_flag=True, help="Bring it back.")
def archive(session: Session, name: str, restore: bool) -> None:
    """Retire a note. It can still be recalled; nothing is deleted."""
    change = session.attic.restore(name) if restore else session.attic.archive(name)
    session.reply_change(change, "Restored" if restore else "Archived", **replies.moved(change))
