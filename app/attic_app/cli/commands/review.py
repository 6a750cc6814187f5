"""review, diff and about."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from attic import replies
from attic.errors import InvalidInput
from attic.freshness.verdict import CURRENT
from attic.store import credentials
from attic.text.ages import local_day
from attic.text.plain import counted
from attic_app.cli.findings import print_annotations, print_finding
from attic_app.cli.options import slug_argument
from attic_app.cli.session import EXIT_CHECK_FAILED, PATH, Session, command
from attic_app.cli.terminal import Styled, Terminal, as_typed, headline

if TYPE_CHECKING:
    from attic import Note
    from attic.actions.evidence import Review, Shown


@command(
    "attic review",
    "attic review --since origin/main --check",
    "attic review --since origin/main --format github",
    docs=True,
)
@click.option(
    "--limit", type=click.IntRange(min=1), default=20, metavar="N", help="List at most N (20)."
)
@click.option("--all", "include_all", is_flag=True, help="Also notes from before Attic 1.6.")
@click.option("--since", metavar="REF", help="Only what changed after branching from REF.")
@click.option("--check", is_flag=True, help="Exit with 3 if any note needs attention.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github"]),
    default="text",
    help="github annotates the changed lines in a pull request.",
)
def review(
    session: Session, limit: int, include_all: bool, since: str | None, check: bool, style: str
) -> int:
    """List the notes whose code has changed, most urgent first."""
    if style == "github" and session.json:
        raise InvalidInput("--json and --format github are two formats. Give one of them.")
    most = None if style == "github" else limit
    found = session.attic.review(include_all=include_all, since=since, limit=most)
    failed = check and bool(found.unreadable or found.needing_attention)
    if session.json:
        session.reply({**replies.review_json(found, limit), "ok": not failed})
    elif style == "github":
        _annotate(session, found)
    else:
        _list(session, found, limit, since)
    session.warn(each.message for each in found.unreadable)
    return EXIT_CHECK_FAILED if failed else 0


def _list(session: Session, found: Review, limit: int, since: str | None) -> None:
    out = session.out
    for note, verdict in found.items[:limit]:
        out.line(*headline(note, verdict))
        out.line(Styled(f"  {verdict.reason}", "muted"))
    if found.listed > limit:
        out.line(f"…and {found.listed - limit:,} more. --limit {found.listed} lists all.")
    if found.items:
        out.line()
    out.line(Styled(_summary(session, found, since), "strong"))
    if slug := next((note.slug for note, v in found.items if v.needs_attention), None):
        diff = as_typed("attic", "diff", *(["--docs"] if session.docs else []), slug)
        answers = (
            "edit it, or run `attic verify --docs`"
            if session.docs
            else "`attic verify`, `edit` or `archive`"
        )
        out.line(Styled(f"`{diff}` shows what changed; then {answers}.", "muted"))


def _summary(session: Session, found: Review, since: str | None) -> str:
    urgent, noun = found.needing_attention, "document" if session.docs else "note"
    scope = f" since {since}" if since else ""
    lead = f"{counted(urgent, noun)} to check{scope}" if urgent else f"Nothing to check{scope}"
    rest = f", {found.listed - urgent:,} that can wait" if found.listed > urgent else ""
    if found.unreadable:
        unread = f"{counted(len(found.unreadable), noun)} could not be read"
        lead = f"{lead}, and {unread}" if urgent else unread
    uncited = f", {found.uncited:,} with no evidence" if found.uncited else ""
    return f"{lead}{rest}. {found.current:,} of {found.total:,} current{uncited}."


def _annotate(session: Session, found: Review) -> None:
    print_annotations(session.out, session.attic.evidence.annotate(found))
    session.out.line(_summary(session, found, None))


@command("attic diff pool-size", docs=True)
@slug_argument
def diff(session: Session, name: str) -> None:
    """Show what changed in the code that a note cites, and who changed it."""
    from attic.actions.evidence import most_relevant_evidence

    note = session.attic.note(name)
    (verdict,) = session.attic.judge([note])
    shown = session.attic.show(verdict)
    if session.json:
        session.reply(replies.diffed(note, verdict, shown))
        return
    session.out.line(*headline(note, verdict))
    if not verdict.findings and all(each.evidence.state != verdict.cause for each in shown):
        session.out.line(verdict.reason)
    for finding in verdict.findings:
        session.out.line()
        print_finding(session.out, session.file_of(note), note, finding)
    if verdict.status == CURRENT and verdict.what_was_checked:
        session.out.line(Styled(verdict.what_was_checked, "muted"))
    for each in sorted(shown, key=lambda each: most_relevant_evidence(note, each.evidence)):
        session.out.line()
        _print_shown(session.out, note, each)


def _print_shown(out: Terminal, note: Note, shown: Shown) -> None:
    from attic.actions.evidence import most_relevant_first, sentences_about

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
    sentences = (
        sentences_about(note, shown.evidence.citation, shown.diffs) if shown.evidence.stale else []
    )
    for each in sentences:
        out.line(Styled(f"  line {each.line} | ", "muted"), credentials.redact(each.text))
    for change in most_relevant_first(shown.diffs, note, sentences):
        out.diff(change.unified().split("\n"))


@command("attic about src/db.py", "attic about src/db.py:42", "attic about src/db.py::connect")
@click.argument("place", metavar="PATH[:LINE]", type=PATH)
def about(session: Session, place: str) -> None:
    """List the notes that cite a file, a folder, a line or a symbol."""
    items = session.attic.about(place, base=session.base)
    if session.json:
        session.reply({"total": len(items), "items": [replies.item_json(*item) for item in items]})
        return
    for note, verdict in items:
        session.out.line(*headline(note, verdict))
        places = ", ".join(str(each.place or each.citation) for each in verdict.evidence)
        session.out.line(Styled(f"  {places}", "muted"))
    if not items:
        session.out.line(f"No note cites {place}.")
