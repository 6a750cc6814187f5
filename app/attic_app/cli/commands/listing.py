"""list."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from typing import Any

import click

from attic import Note, replies
from attic.actions.search import Query
from attic.freshness.verdict import Verdict
from attic.store.fields import KINDS, TYPES
from attic.text.plain import counted, shortened
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, Terminal


@command(
    "attic list",
    "attic list --kind decision --after 3m",
    "attic list --stale --file src/auth",
    name="list",
)
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="May repeat.")
@click.option("--type", "types", multiple=True, type=click.Choice(TYPES), help="May repeat.")
@click.option("--tag", "tags", multiple=True, help="Only notes with all these tags.")
@click.option("--file", "files", multiple=True, metavar="PATH", help="Only notes that cite it.")
@click.option("--pinned", is_flag=True, help="Only pinned notes.")
@click.option("--stale", is_flag=True, help="Only notes that need attention.")
@click.option("--archived", is_flag=True, help="The archive, in place of the live notes.")
@click.option("--all", "everything", is_flag=True, help="The live notes and the archive.")
@click.option("--before", metavar="DATE", help="Such as 2026-03-01, 2026-03 or 30d.")
@click.option("--after", metavar="DATE", help="On or after it.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the newest N.")
@click.option("--no-freshness", is_flag=True, help="Leave the badges out, and run no git.")
def list_notes(
    session: Session,
    pinned: bool,
    stale: bool,
    archived: bool,
    everything: bool,
    limit: int | None,
    no_freshness: bool,
    **filters: Any,
) -> None:
    """The notes with their badges, newest first."""
    archive = None if everything else archived
    query = Query.of(pinned=pinned or None, stale=stale or None, archived=archive, **filters)
    rows, total, warnings = session.attic.finder.select(query, limit, freshness=not no_freshness)
    if session.json:
        items = [replies.listed(note, verdict) for note, verdict in rows]
        session.reply({"total": total, "items": items, "warnings": warnings})
        return
    _show(session.out, rows)
    if session.out.interactive:
        shown = f"{len(rows):,} of " if len(rows) < total else ""
        session.out.line(Styled(shown + counted(total, "note"), "muted"))
    session.warn(warnings)


def _show(out: Terminal, rows: Sequence[tuple[Note, Verdict | None]]) -> None:
    slug_width = min(36, max((len(note.slug) for note, _ in rows), default=0))
    badge_width = max((len(verdict.label) for _, verdict in rows if verdict), default=0)
    columns = shutil.get_terminal_size().columns
    for note, verdict in rows:
        cells = [Styled(f"{note.slug:<{slug_width}}  ", "name")]
        if verdict:
            cells.append(Styled(f"{verdict.label:<{badge_width}}  ", verdict.tone))
        cells.append(Styled(f"{note.date:<10}  {note.kind:<8}  ", "muted"))
        title = ("* " if note.pinned else "") + note.title
        room = max(20, columns - sum(len(cell.text) for cell in cells))
        out.line(*cells, shortened(title, room) if out.interactive else title)
