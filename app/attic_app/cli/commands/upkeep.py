"""doctor, validate, rebuild and prune."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from attic import replies
from attic.store.fields import KINDS
from attic.text.plain import counted
from attic_app.cli.session import EXIT_CHECK_FAILED, Session, command
from attic_app.cli.terminal import Styled, Terminal

if TYPE_CHECKING:
    from attic.actions.health.api import Problem


@command("attic validate", "attic validate --json", name="validate")
def validate_store(session: Session) -> int:
    """Check the store. Exits with 3 if it has errors."""
    with session.err.progress("Checking") as progress:
        problems = session.attic.validate(progress)
    return _report(session, problems, {})


@command("attic doctor", "attic doctor --fix", name="doctor")
@click.option("--fix", is_flag=True, help="Make the repairs that lose nothing.")
def examine(session: Session, fix: bool) -> int:
    """Check the store and its set-up more widely than validate, and repair."""
    with session.err.progress("Checking") as progress:
        problems: Sequence[Problem] = session.attic.health.examine(progress)
    fixed: Sequence[Problem] = ()
    if fix:
        repairs = session.attic.health.repair(problems)
        problems, fixed = repairs.remaining, repairs.fixed
    for problem in fixed:
        place = Styled(f".attic/{problem.file}", "name")
        session.out.line(Styled("fixed   ", "good"), place, f": {problem.message}")
    problems = [*problems, *session.attic.sharing.problems()]
    return _report(session, problems, {"fixed": list(map(replies.problem, fixed))})


def _report(session: Session, problems: Sequence[Problem], extra: dict[str, object]) -> int:
    reply = replies.checked(problems)
    session.reply(reply | extra)
    _show_problems(session.out, problems)
    return 0 if reply["ok"] else EXIT_CHECK_FAILED


@command("attic rebuild --dry-run", "attic rebuild", name="rebuild")
@click.option("--dry-run", is_flag=True, help="Say what would change.")
def rebuild_index(session: Session, dry_run: bool) -> None:
    """Regenerate the index from the notes, keeping hooks and typed lines."""
    done = session.attic.health.rebuild(dry_run=dry_run)
    summary = f"{'Would list' if dry_run else 'Listed'} {counted(done.items, 'note')}."
    for label, slugs in (("Not listed before", done.recovered), ("No such note", done.dropped)):
        summary += f" {label}: {', '.join(slugs)}." if slugs else ""
    if done.had_conflict:
        summary += " The index had conflict markers; the notes of both sides are listed."
    warnings = [unreadable.message for unreadable in done.unreadable]
    session.reply({**replies.rebuilt(done), "note": summary}, summary)
    session.warn(warnings)


@command("attic prune", "attic prune --older-than 6m --kind output --apply", name="prune")
@click.option("--older-than", default="90d", metavar="AGE", help="Such as 90d, 6w, 3m or 1y.")
@click.option("--kind", type=click.Choice(KINDS), help="Only notes of this kind.")
@click.option("--apply", is_flag=True, help="Archive them. Without it, only list them.")
def prune_notes(session: Session, older_than: str, kind: str | None, apply: bool) -> None:
    """Archive old notes that are not pinned."""
    done = session.attic.health.prune(older_than, kind=kind, apply=apply)
    notes = f"{counted(len(done.candidates), 'note')} from before {done.cutoff}"
    summary = f"Archived {notes}." if apply else f"Would archive {notes}."
    if done.candidates:
        summary += " `attic undo` brings them back." if apply else " Add --apply to do it."
    # An old note may well be current, which whoever is about to archive it should know.
    verdicts = [] if apply or session.json else session.attic.verdicts(done.candidates)
    for note, verdict in zip_longest(done.candidates, verdicts):
        standing = Styled(f" ({verdict.label})", verdict.tone) if verdict else ""
        session.out.line(Styled(f"{note.date}  ", "muted"), Styled(note.slug, "name"), standing)
    session.reply({**replies.pruned(done), "note": summary}, summary)


def _show_problems(out: Terminal, problems: Sequence[Problem]) -> None:
    if not problems:
        out.line(Styled("No problems.", "good"))
        return
    for problem in problems:
        level = Styled(f"{problem.level:<8}", "danger" if problem.level == "error" else "warning")
        out.line(level, Styled(f".attic/{problem.file}", "name"), f": {problem.message}")
    errors = sum(problem.level == "error" for problem in problems)
    fixable = sum(problem.fixable for problem in problems)
    totals = f"\n{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
    out.line(totals, f" `attic doctor --fix` repairs {fixable}." if fixable else "")
