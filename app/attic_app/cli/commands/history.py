"""history, undo and redact."""

from __future__ import annotations

from collections.abc import Sequence

import click

from attic import replies
from attic.actions.history import KeptVersion, LogEntry
from attic.errors import InvalidInput
from attic.text.ages import local_time
from attic.text.plain import counted
from attic_app.cli.options import complete_slug, slug_argument
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, name_of


@command(
    "attic history",
    "attic history pool-size --show 5d41402a",
    "attic history pool-size --restore 5d41402a",
    "attic history --lost",
)
@click.argument("slug", required=False, shell_complete=complete_slug)
@click.option("--limit", type=click.IntRange(1), default=20, metavar="N", help="20 by default.")
@click.option("--show", metavar="VERSION", help="Print this version of the note.")
@click.option(
    "--restore",
    metavar="[VERSION]",
    is_flag=False,
    flag_value="",
    help="Bring back this version of the note, or its newest.",
)
@click.option("--lost", is_flag=True, help="Notes that are gone, as with a removed worktree.")
def history(
    session: Session,
    slug: str | None,
    limit: int,
    show: str | None,
    restore: str | None,
    lost: bool,
) -> None:
    """List the writes, or the kept versions of one note."""
    if slug is None:
        if show is not None or restore is not None:
            raise InvalidInput("Name the note first: attic history SLUG --restore VERSION.")
        if lost:
            _list_versions(session, session.attic.history.lost(), limit)
        else:
            _list_writes(session, session.attic.history.log(limit))
    elif restore is not None:
        change = session.attic.history.restore_version(slug, restore)
        session.reply_change(change, "Recovered", archived=change.note.archived)
    elif show is not None:
        kept = session.attic.history.find_version(slug, show)
        session.reply({**replies.version_json(kept), "text": kept.text}, kept.text.rstrip())
    else:
        kept_versions = session.attic.history.versions(slug)
        if not kept_versions:
            session.attic.note(slug)  # a mistyped slug gets its suggestions
        _list_versions(session, kept_versions, limit)


def _list_writes(session: Session, entries: Sequence[LogEntry]) -> None:
    session.reply({"writes": list(map(replies.write_json, entries))})
    for entry in entries:
        remark = f" by {entry.author}" if entry.author else ""
        remark += (" (undone)" if entry.undone else "") + _elsewhere(session, entry.worktree)
        start = Styled(f"{entry.id}  {local_time(entry.time)}  {entry.via:<8}", "muted")
        session.out.line(start, f"{entry.action:<8} ", _named(entry.slugs), remark)
    if not entries:
        session.out.line("Nothing has been written here from this account yet.")


def _named(names: Sequence[str]) -> Styled:
    return Styled(", ".join(names) if len(names) < 4 else counted(len(names), "note"), "name")


def _list_versions(session: Session, kept: Sequence[KeptVersion], limit: int) -> None:
    session.reply({"total": len(kept), "versions": list(map(replies.version_json, kept[:limit]))})
    for each in kept[:limit]:
        origin = Styled(f"  {local_time(each.time)}  {each.via:<8}{each.action:<8} ", "muted")
        what = f"{each.note.slug} · {each.note.title}{_elsewhere(session, each.worktree)}"
        session.out.line(Styled(each.note.version[:8], "name"), origin, what)
    more = f"{len(kept) - limit} more with --limit. " if len(kept) > limit else ""
    hint = f"\n{more}`attic history SLUG --restore VERSION` brings one back."
    session.out.line(Styled(hint, "muted") if kept else "The history has none.")


def _elsewhere(session: Session, worktree: str) -> str:
    return "" if worktree == str(session.attic.project) else f" (in {worktree})"


@command("attic undo", "attic undo 1798191000000000000", name="undo")
@click.argument("event", metavar="[ID]", required=False)
def undo_write(session: Session, event: str | None) -> None:
    """Take back the last write. Run it again for the one before.

    Undoing a new note archives it. Undoing an undo, by its id from `attic history`, redoes.
    """
    changes = session.attic.undo(event)
    notes, warnings = [change.note for change in changes], changes[0].warnings
    names = _named([name_of(note) for note in notes])
    where = ""
    if all(change.gone for change in changes):
        where = " It has left this project."
    elif len(notes) == 1 and notes[0].archived:
        where = " It is in the archive."
    session.reply(replies.undone(changes), "Undid the write to ", names, f".{where}")
    session.warn(warnings)


@command("attic redact deploy-steps", name="redact")
@slug_argument
def redact_note(session: Session, name: str) -> None:
    """Remove credentials from a note, its name, and every copy that Attic keeps."""
    done = session.attic.health.redact(name)
    removed = f"Removed credentials from {counted(len(done.kinds), 'place')} in"
    verb = removed if done.kinds else "Found no credential in"
    others = [change.note.handle for change in done.others]
    session.reply_change(
        done.change, verb, redacted=done.kinds, historyFiles=done.copies, others=others
    )
    if others:
        session.out.line("It was also in ", _named(others), ".")
    if done.kinds or done.copies:
        session.out.line(
            f"Cleaned {counted(done.copies, 'file')} of the local history. "
            "Revoke the credential all the same: git's history and other clones still hold "
            "whatever was committed."
        )
