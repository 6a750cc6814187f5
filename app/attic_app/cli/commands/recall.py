"""recall."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from attic import replies
from attic_app.cli.options import complete_slug
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, first_few, name_of

if TYPE_CHECKING:
    from attic.actions.search import Recalled

MOST_FILES_SHOWN = 6
MOST_FINDINGS_SHOWN = 10


@command("attic recall pool-size", "attic recall why do jobs wait in a queue", docs=True)
@click.argument("words", nargs=-1, required=True, shell_complete=complete_slug)
@click.option("--no-freshness", is_flag=True, help="Do not look at the code it cites.")
def recall(session: Session, words: tuple[str, ...], no_freshness: bool) -> None:
    """Show the note with this slug, or one that surely answers the question."""
    found = session.attic.recall(" ".join(words), freshness=not no_freshness, counted=True)
    if session.json:
        session.reply(replies.recalled(found))
    else:
        _show(session, found)


def _show(session: Session, found: Recalled) -> None:
    out, note, verdict = session.out, found.note, found.verdict
    kind = "" if note.kind == note.type else note.kind  # the next line gives the type
    facts = " · ".join(filter(None, [kind, note.date, "archived" if note.archived else ""]))
    out.line(Styled(note.title, "strong"))
    out.line(Styled(name_of(note), "name"), Styled(facts and f" · {facts}", "muted"))
    if trust := found.trust:
        badge = [Styled(verdict.label, verdict.tone), Styled(" · ", "muted")] if verdict else []
        out.line(*badge, Styled(trust, "muted"))
    if note.files:
        out.line(Styled("Cites ", "muted"), first_few(found.citations, MOST_FILES_SHOWN))
    for each in note.properties:
        out.line(Styled(f"{each.label}: ", "muted"), each.text)
    if found.place:
        out.line(Styled(f"{found.place}.", "warning"))
    if note.fate:
        out.line(Styled(f"{note.fate}.", "warning"))
    if verdict and verdict.findings:
        from attic_app.cli.findings import print_finding

        there = found.elsewhere and found.elsewhere.store.project / note.file
        file = there.as_posix() if there else session.file_of(note)
        for finding in verdict.findings[:MOST_FINDINGS_SHOWN]:
            print_finding(out, file, note, finding)
        if (more := len(verdict.findings) - MOST_FINDINGS_SHOWN) > 0:
            out.line(Styled(f"`attic check {file}` lists {more:,} more.", "muted"))
        out.line(Styled(verdict.recommendation, verdict.tone))
    elif verdict and verdict.needs_attention:
        out.line(Styled(f"{verdict.reason} {verdict.recommendation}", verdict.tone))
    out.line()
    out.markdown(note.body)
    if found.alternatives:
        others = ", ".join(map(found.named, found.alternatives))
        out.line(Styled("\nAlso: ", "muted"), Styled(others, "name"))
