"""import and export."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

import click

from attic import replies
from attic.text.plain import counted
from attic_app.cli.options import filter_options
from attic_app.cli.session import PATH, Session, command
from attic_app.cli.terminal import Styled, Terminal, as_typed

if TYPE_CHECKING:
    from attic.importing.api import Plan


_MOST_LISTED = 30
_MOST_ATTACHMENTS = 5


@command(
    "attic import",
    "attic import docs/adr --dry-run",
    "attic import .serena/memories",
    "attic import ~/vault/project-x",
    name="import",
)
@click.argument("path", required=False, type=PATH)
@click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")
@click.option("--all", "everything", is_flag=True, help="List every file, however many.")
def import_notes(session: Session, path: str | None, dry_run: bool, everything: bool) -> None:
    """Bring in notes kept elsewhere, and see which have gone stale.

    PATH is a folder or one file: Claude Code memory, Serena memories, a memory bank, decision
    records, an Obsidian vault, a Logseq graph or any markdown. It is left as it is, and importing
    it again brings in what changed. With no PATH, lists the folders that this project could import.
    """
    if not path:
        _offer(session)
        return
    with session.err.progress("Finding the code they cite") as progress:
        plan = session.attic.imports.plan(session.path(path), progress)
    changes = [] if dry_run else session.attic.imports.apply(plan)
    warnings = (*plan.warnings, *(changes[0].warnings if changes else ()))
    if session.json:
        event = changes[0].event if changes else None
        session.reply(
            {**replies.plan_json(plan), "dryRun": dry_run, "event": event, "warnings": warnings}
        )
        return
    _show_notes(session.out, plan, everything)
    _show_skipped(session.out, plan, everything)
    _show_summary(session.out, plan, dry_run)
    session.warn(warnings)


def _offer(session: Session) -> None:
    offers = session.attic.imports.offers(declined_too=True)
    session.reply({"offers": list(map(replies.offer, offers))})
    for offer in offers:
        near = offer.path.is_relative_to(session.base)
        path = offer.path.relative_to(session.base).as_posix() if near else offer.path
        about = Styled(f"  # {offer.label}, {counted(offer.files, 'file')}", "muted")
        session.out.line(as_typed("attic", "import", path), about)
    if not offers:
        session.out.line("No usual folder is left to import. Name one: attic import PATH")


def _show_notes(out: Terminal, plan: Plan, everything: bool) -> None:
    """The most urgent last, where the eye is when the command ends."""
    judged = [(each.verdict, each) for each in plan.writes if each.verdict]
    judged.sort(key=lambda pair: (not pair[0].needs_attention, pair[0].urgency, pair[1].source))
    listed = judged if everything else judged[:_MOST_LISTED]
    if more := len(judged) - len(listed):
        out.line(Styled(f"… {more:,} less urgent, which --all lists", "muted"))
    width = max((len(verdict.label) for verdict, _ in listed), default=0)
    for verdict, each in reversed(listed):
        badge = Styled(verdict.label.ljust(width), verdict.tone)
        outcome = Styled(f"  {each.outcome:<8}  ", "muted")
        out.line(badge, outcome, Styled(each.note.slug, "name"))
        if verdict.needs_attention:
            out.line(Styled(" " * (width + 12) + each.first_reason, "muted"))


def _show_skipped(out: Terminal, plan: Plan, everything: bool) -> None:
    by_reason = defaultdict(list)
    for each in plan.skipped:
        by_reason[each.code, each.reason].append(each.source)
    for (code, reason), sources in by_reason.items():
        listed = (
            sources[:_MOST_ATTACHMENTS] if code == "not-markdown" and not everything else sources
        )
        for source in listed:
            tone = "danger" if code == "credential" else "muted"
            out.line(Styled("Skipped ", tone), source, Styled(f": {reason}", "muted"))
        if more := len(sources) - len(listed):
            out.line(
                Styled(f"Skipped {more:,} more that are not markdown; --all lists them.", "muted")
            )


def _show_summary(out: Terminal, plan: Plan, dry_run: bool) -> None:
    if not plan.notes:
        out.line(f"There is nothing to import in {plan.path}.")
        return
    outcomes = Counter(each.outcome for each in plan.notes) + Counter(skipped=len(plan.skipped))
    counts = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.items())
    out.line(Styled(f"{plan.label}: ", "strong"), f"{counts}.")
    if stale := len(plan.stale):
        verb = "needs" if stale == 1 else "need"
        way = "" if dry_run else " `attic review` goes through them."
        out.line(Styled(f"{counted(stale, 'note')} {verb} attention.", "warning"), way)
    if dry_run:
        out.line(Styled("This was a dry run: nothing was written.", "muted"))
    elif plan.writes:
        out.line(Styled("`attic undo` takes the import back.", "muted"))


@command(
    "attic export > notes.jsonl",
    "attic export kind:decision --output decisions.md",
    "attic export sessions is:stale --format markdown",
)
@click.argument("words", nargs=-1, metavar="[QUERY]...")
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "markdown"]),
    help="By default markdown for an --output that ends in .md, and otherwise JSON lines.",
)
@click.option("--output", "-o", metavar="FILE", type=PATH, help="Write it there.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@filter_options
@click.option("--all", "everything", is_flag=True, help="The archive too.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the first N.")
@click.option("--no-freshness", is_flag=True, help="Leave the verdicts out, and run no git.")
def export(
    session: Session,
    words: tuple[str, ...],
    form: str | None,
    output: str | None,
    force: bool,
    everything: bool,
    limit: int | None,
    no_freshness: bool,
    **filters: Any,
) -> None:
    """Write a query's notes as JSON lines or one markdown file.

    QUERY is as for `attic search`. Without one, every live note is written, newest first.
    """
    from attic.actions.search import Query

    query = Query.of(" ".join(words), archived=None if everything else False, **filters)
    exports = session.attic.exports
    found = exports.select(query, limit=limit, freshness=not no_freshness)
    path = session.path(output) if output and output != "-" else None
    form = form or exports.format_for(path)
    payload = {"total": len(found.notes), "format": form, "warnings": found.warnings}
    records = [replies.exported(*each) for each in found.notes] if form == "jsonl" else []
    if path:
        if form == "jsonl":
            exports.write(path, replies.json_lines(records), replace=force)
        else:
            exports.write_markdown(path, found, replace=force)
        summary = f"Exported {counted(len(found.notes), 'note')} to {output}"
        session.reply({**payload, "file": str(path)}, summary)
    elif session.json:
        session.reply(
            payload | ({"notes": records} if form == "jsonl" else {"text": found.markdown()})
        )
    elif form == "jsonl":
        sys.stdout.write(replies.json_lines(records))
    else:
        session.out.line(found.markdown().removesuffix("\n"))
    session.warn(found.warnings)
