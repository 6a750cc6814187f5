"""stats and digest."""

from __future__ import annotations

import click

from attic import replies
from attic.errors import InvalidInput
from attic.insights import report as wording
from attic.insights.report import Activity, Report, Suggestion
from attic.text.plain import counted
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, Terminal

_WIDEST_NAME = 36


@command("attic stats", "attic stats --limit 3 --no-transcripts", "attic stats --fix 4be1c09a")
@click.option("--limit", type=click.IntRange(0), default=10, help="Rows in each list (10).")
@click.option("--no-transcripts", is_flag=True, help="Do not read coding agents' transcripts.")
@click.option("--fix", "ids", metavar="ID", multiple=True, help="Apply that suggestion's fix.")
def stats(session: Session, limit: int, no_transcripts: bool, ids: tuple[str, ...]) -> None:
    """Show what is worth tending, and what the attic costs and gives."""
    if len(ids) > 1:
        raise InvalidInput("Give one --fix at a time: a fix can change the other suggestions.")
    with session.err.progress("Reading transcripts (MB)") as progress:
        found = session.attic.insights.stats(not no_transcripts, progress=progress)
    if ids:
        _fix(session, session.attic.insights.suggestion(found.report, ids[0]))
    elif session.json:
        session.reply(replies.stats_json(found, limit))
    else:
        _show_report(session.out, found.report, limit)
        if found.activity:
            _show_activity(session.out, found.activity, limit)


def _fix(session: Session, suggestion: Suggestion) -> None:
    changes = session.attic.insights.apply_fix(suggestion.fix)
    warnings = list(dict.fromkeys(warning for change in changes for warning in change.warnings))
    payload = {
        "fixed": replies.suggestion_json(suggestion),
        "event": changes[0].event,
        "warnings": warnings,
    }
    session.reply(payload, f"{wording.outcome(suggestion.fix)}. `attic undo` takes it back.")
    session.warn(warnings)


def _show_report(out: Terminal, report: Report, limit: int) -> None:
    out.line(Styled(wording.size_line(report.totals), "strong"))
    out.line(wording.use_line(report.totals))
    for suggestion in report.suggestions[:limit]:
        out.line("\n", Styled(suggestion.id, "name"), "  ", Styled(suggestion.title, "strong"))
        rows = [("Evidence" * (not n), each) for n, each in enumerate(suggestion.evidence)]
        rows.append(("Verdict", suggestion.freshness))
        rows.append(("Saving", suggestion.saving.summary))
        rows.append(("Risk", f"{suggestion.risk.level.capitalize()}. {suggestion.risk.summary}"))
        rows.append(("Fix", suggestion.fix.summary))
        for name, text in rows:
            out.line(Styled(f"{name:>8}  ", "muted"), text)
    total = len(report.suggestions)
    shown = f", of which --limit shows {limit:,}" if total > limit else ""
    how = "`attic stats --fix ID` applies one, and `attic undo` takes it back."
    out.line("\n", f"{counted(total, 'suggestion')}{shown}. {how}" if total else "No suggestions.")
    for caveat in report.caveats:
        out.line(Styled(caveat, "muted"))


def _show_activity(out: Terminal, activity: Activity, limit: int) -> None:
    if not activity.conversations:
        out.line("\n", Styled(wording.nothing_read(activity.files), "muted"))
        return
    out.line("\n", Styled(f"Agents: {wording.period_line(activity)}", "strong"))
    tone = "warning" if activity.balance.costs_more else "strong"
    out.line(Styled(wording.conclusion(activity.balance), tone))
    for title, basis, rows, more in wording.sections(activity, limit):
        out.line("\n", Styled(title, "strong"), Styled(f" ({basis})", "muted"))
        width = min(_WIDEST_NAME, max(len(name) for name, _ in rows))
        for name, figures in rows:
            out.line("  ", Styled(name.ljust(width), "name"), "  ", figures)
        if more:
            out.line(Styled(f"  and {more:,} more", "muted"))
    out.line()
    for footnote in wording.footnotes(activity):
        out.line(Styled(footnote, "muted"))


@command("attic digest", "attic digest --week 2026-03-02 --save")
@click.option("--week", metavar="DATE", help="Any date in the week, or 2026-W10. Default: today.")
@click.option("--save", is_flag=True, help="Keep it as a note, replacing that week's earlier one.")
def digest(session: Session, week: str | None, save: bool) -> None:
    """Review a week: learned, decided, gone stale and still open."""
    made = session.attic.insights.digest(week)
    change = session.attic.insights.save_digest(made) if save else None
    if session.json:
        session.reply(replies.digest_json(made) | {"saved": change and replies.written(change)})
        return
    session.out.markdown(made.page())
    if change:
        verb = "Saved as "
        if change.previous:
            verb = "Replaced " if change.event else "Already in "
        session.out.flush()
        session.err.line(verb, Styled(change.note.handle, "name"))
        session.warn(change.warnings)
