"""rename, merge, supersede, extract, move, tag and attach."""

from __future__ import annotations

from collections.abc import Sequence

import click

from attic import Attic, Change, replies
from attic.errors import InvalidInput
from attic.text.plain import counted
from attic_app.cli.options import complete_slug, force_option, slug_argument
from attic_app.cli.session import PATH, Session, command, command_group
from attic_app.cli.terminal import Styled


def _reply(session: Session, changes: Sequence[Change], verb: str, relinked: int) -> None:
    session.reply_change(changes[0], verb, **replies.reorganised(changes))
    if relinked:
        session.out.line(Styled(f"Links followed in {counted(relinked, 'note')}.", "muted"))


@command("attic rename pool-size connection-limit")
@slug_argument
@click.argument("new")
@force_option
def rename(session: Session, name: str, new: str, force: bool) -> None:
    """Give a note another slug. Links follow, and the old handle still leads to it."""
    changes = session.attic.organising.rename(name, new, force=force)
    was = (changes[0].previous or changes[0].note).slug
    verb = f"Renamed {was} to" if changes[0].event else "It is already called"
    _reply(session, changes, verb, len(changes) - 1)


@command("attic merge pool-notes --into pool-size")
@slug_argument
@click.option(
    "--into", required=True, metavar="SLUG", shell_complete=complete_slug, help="The one to keep."
)
def merge(session: Session, name: str, into: str) -> None:
    """Add a note, with its tags and citations, to another, and archive it."""
    changes = session.attic.organising.merge(name, into)
    _reply(session, changes, f"Merged {changes[1].note.slug} into", len(changes) - 2)


@command(
    "attic supersede poll-the-table --by use-a-queue",
    "attic supersede poll-the-table --clear",
    draftable=True,
)
@slug_argument
@click.option("--by", metavar="SLUG", shell_complete=complete_slug, help="What takes its place.")
@click.option("--clear", is_flag=True, help="Put it back in force.")
def supersede(session: Session, name: str, by: str | None, clear: bool) -> None:
    """Keep a note as history, and name its successor wherever it appears."""
    if clear == (by is not None):
        raise InvalidInput("Give either --by SLUG, the note that takes its place, or --clear.")
    change = session.attic.organising.supersede(name, by)
    successor = change.note.successor if by else None
    verb = f"attic:{successor} supersedes" if by else "In force again:"
    session.reply_change(change, verb, **replies.moved(change), successor=successor)


@command(
    'attic extract deploy-steps --section "Rolling back"',
    'attic extract deploy-steps --lines 40-62 --title "Rolling back takes two steps"',
)
@slug_argument
@click.option("--section", metavar="HEADING", help="Take what stands under this heading.")
@click.option("--lines", metavar="A-B", help="Take these lines of the note's file.")
@click.option("--title", help="By default the heading, or else the first line.")
def extract(
    session: Session, name: str, section: str | None, lines: str | None, title: str | None
) -> None:
    """Move a part of a note into a new one, and leave a link in its place."""
    if (section is None) == (lines is None):
        raise InvalidInput("Say which part, with either --section HEADING or --lines A-B.")
    organising, note = session.attic.organising, session.attic.note(name)
    if section is None:
        start, end = organising.lines_of(note, lines or "")
    else:
        start, end = organising.section_of(note, section)
    changes = organising.extract(note.key, note.body[start:end], title=title, near=start)
    _reply(session, changes, f"Extracted from {note.slug} into", len(changes) - 2)


@command("attic move pool-size --to ../billing", "attic move tokens refresh-flow --to ~/src/auth")
@click.argument("slugs", metavar="SLUG...", nargs=-1, required=True, shell_complete=complete_slug)
@click.option("--to", required=True, metavar="DIR", type=PATH, help="A project folder.")
def move(session: Session, slugs: tuple[str, ...], to: str) -> None:
    """Move notes, with their attachments, to another project."""
    project = Attic.find(session.path(to), session.settings).project
    (_, arrived), _ = session.attic.organising.move(slugs, project)
    items, warnings = list(map(replies.moved, arrived)), arrived[0].warnings
    names = Styled(", ".join(change.note.handle for change in arrived), "name")
    payload = {"project": str(project), "items": items, "warnings": warnings}
    session.reply(payload, f"Moved to {project} as ", names)
    session.warn(warnings)


@command("attic tag rename perf speed", name="rename")
@click.argument("old")
@click.argument("new")
def rename_tag(session: Session, old: str, new: str) -> None:
    """Rename a tag in every note. If NEW is in use, the two become one."""
    changes = session.attic.organising.rename_tag(old, new)
    slugs, warnings = [change.note.slug for change in changes], changes[0].warnings
    session.reply(
        {"slugs": slugs, "warnings": warnings}, f"Retagged {counted(len(slugs), 'note')}."
    )
    session.warn(warnings)


tag = command_group("tag", "Rename a tag in every note.", rename_tag)


@command("attic attach pool-size load.png", "attic attach flaky-run trace.json ci.log")
@slug_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@force_option
def attach(session: Session, name: str, files: tuple[str, ...], force: bool) -> None:
    """Copy a picture or another file, of up to 10 MB, into the store and link to it."""
    paths = list(map(session.path, files))
    change = session.attic.organising.attach(name, paths, force=force)
    verb = "Attached to" if change.event else "Already attached to"
    session.reply_change(change, verb, attachments=change.note.attachments)
