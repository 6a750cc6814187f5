"""rename, merge, supersede, extract, move, tag and attach."""

from __future__ import annotations

import click

from attic_app.cli.session import Session, command, complete_slug, force_option


@command("attic attach pool-size load.png", "attic attach flaky-run trace.json ci.log")
@click.argument("slug", shell_complete=complete_slug)
@click.argument("files", metavar="FILE…", nargs=-1, required=True, type=click.Path(readable=False))
@force_option
def attach(session: Session, slug: str, files: tuple[str, ...], force: bool) -> None:
    """Copy a picture or another file, of up to 10 MB, into the store and link to it."""
    paths = [session.base / file for file in files]
    change = session.attic.organising.attach(slug, paths, force=force)
    verb = "Attached to" if change.event else "Already attached to"
    session.reply_change(change, verb, attachments=change.note.attachments)
