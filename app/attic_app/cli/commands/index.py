"""index."""

from __future__ import annotations

import click

from attic import replies
from attic.text.plain import counted
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled


@command("attic index", "attic index --limit 20 --json", name="index")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the last N notes.")
def show_index(session: Session, limit: int | None) -> None:
    """One line for each note, newest last, and the latest decisions."""
    found = session.attic.index(limit)
    if session.json:
        session.reply(replies.index(found))
        return
    out = session.out
    if out.colour:
        for slug, _, kind, hook in found.entries:
            out.line(Styled(slug, "name"), Styled(f" · {kind} · ", "muted"), hook)
    elif found.entries:
        out.line("\n".join([f"{slug} · {kind} · {hook}" for slug, _, kind, hook in found.entries]))
    if found.recent_decisions:
        out.line(Styled("\nLatest decisions", "strong"))
        out.line("\n".join(found.recent_decisions))
    totals = f"{counted(found.total, 'note')}, {counted(found.decisions, 'decision')}"
    out.line(Styled(f"\n{totals}" if found.total else "No notes yet. See `attic stash`.", "muted"))
