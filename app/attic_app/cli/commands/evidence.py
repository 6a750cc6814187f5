"""diff and about."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from attic import replies
from attic.text.ages import local_day
from attic_app.cli.session import Session, command, complete_slug
from attic_app.cli.terminal import Styled, Terminal, badge

if TYPE_CHECKING:
    from attic.actions.evidence import Shown

_DIFF_STYLES = {"+": "good", "-": "danger", "@": "name"}


@command("attic diff pool-size")
@click.argument("name", metavar="SLUG", shell_complete=complete_slug)
def diff(session: Session, name: str) -> None:
    """Show what changed in the code that a note cites, and who changed it."""

    note = session.attic.note(name)
    (verdict,) = session.attic.judge([note])
    shown = session.attic.show(verdict)
    if session.json:
        session.reply(replies.diffed(note, verdict, shown))
        return
    session.out.line(badge(verdict), "  ", Styled(note.slug, "name"), f"  {note.title}")
    if all(each.evidence.state != verdict.cause for each in shown):
        session.out.line(verdict.reason)
    for each in shown:
        session.out.line()
        _print_shown(session.out, each)


def _print_shown(out: Terminal, shown: Shown) -> None:
    out.line(Styled(shown.evidence.summary, "strong" if shown.evidence.stale else "muted"))
    if shown.uncommitted:
        out.line("  ", Styled("Not committed yet", "warning"))
    for commit in shown.commits:
        day = local_day(commit.time)
        out.line(
            "  ", Styled(commit.short, "warning"), f"  {day}  {commit.author}  {commit.subject}"
        )
    if shown.caveat:
        out.line("  ", Styled(shown.caveat, "muted"))
    for change in shown.diffs:
        for number, line in enumerate(change.unified().split("\n")):
            style = "muted" if number < 2 else _DIFF_STYLES.get(line[:1])
            out.line(Styled(line, style) if style else line)


@command("attic about src/db.py", "attic about src/db.py:42", "attic about src/db.py::connect")
@click.argument("place", metavar="PATH[:LINE]", type=click.Path(readable=False))
def about(session: Session, place: str) -> None:
    """List the notes that cite a file, a folder, a line or a symbol."""

    items = session.attic.about(place, base=session.base)
    if session.json:
        session.reply({"total": len(items), "items": [replies.item_json(*item) for item in items]})
        return
    for note, verdict in items:
        session.out.line(badge(verdict), "  ", Styled(note.slug, "name"), f"  {note.title}")
        places = ", ".join(str(each.place or each.citation) for each in verdict.evidence)
        session.out.line(Styled(f"  {places}", "muted"))
    if not items:
        session.out.line(f"No note cites {place}.")
