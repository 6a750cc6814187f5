"""recheck."""

from __future__ import annotations

import signal
from collections.abc import Iterable
from typing import Any

import click

from attic import Attic, replies
from attic.recheck.api import FAILED, Outcome, Prompt
from attic_app.cli.options import complete_slug
from attic_app.cli.session import EXIT_USAGE, Session, command
from attic_app.cli.terminal import Styled

_TONES = {"holds": "good", "edit": "warning", "obsolete": "danger", FAILED: "danger"}


@command(
    "attic recheck --use claude            # or codex, or any command; once",
    "attic recheck --dry-run               # what would be sent",
    "attic recheck --limit 5 --dollars 0.5",
    name="recheck",
)
@click.argument("slugs", metavar="[SLUG]...", nargs=-1, shell_complete=complete_slug)
@click.option("--use", metavar="COMMAND", help="Set the agent and exit. An empty one unsets it.")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@click.option("--again", is_flag=True, help="Ask even about notes that have an answer.")
@click.option("--limit", "notes", type=click.IntRange(1), metavar="N", help="Most notes to send.")
@click.option("--minutes", type=click.FloatRange(0), metavar="N", help="Most time to take.")
@click.option("--dollars", type=click.FloatRange(0), metavar="N", help="Most reported cost.")
def recheck_notes(
    session: Session,
    slugs: tuple[str, ...],
    use: str | None,
    dry_run: bool,
    again: bool,
    **given: float | None,
) -> int:
    """Ask your own agent about stale notes. Its answers become drafts."""
    rechecks = Attic.rechecks(session.settings)
    if use is not None:
        rechecks.use(use := use.strip())
        said = f"Re-checks will send notes and code to: {use}" if use else "Re-checks are off."
        session.reply({"agent": use}, said)
        return 0
    limits: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if dry_run:
        _show_prompts(
            session, rechecks.prompts(session.attic.project, slugs, again=again, **limits)
        )
        return 0

    def report(done: int, total: int, outcome: Outcome | None) -> None:
        if outcome:
            _show_outcome(session, f"{done}/{total}", outcome)

    # The agent has a session of its own. It would outlive a closed terminal, and go on spending.
    for name in {"SIGTERM", "SIGHUP"}.intersection(dir(signal)):
        if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), signal.default_int_handler)
    run = rechecks.run([session.attic.project], slugs, again=again, progress=report, **limits)
    session.reply(replies.rechecked(run), run.summary)
    if any(outcome.draft for outcome in run.outcomes):
        session.out.line(Styled("Nothing is applied yet. See `attic drafts list`.", "muted"))
    return EXIT_USAGE if run.failed else 0


def _show_outcome(session: Session, place: str, outcome: Outcome) -> None:
    answer = Styled(f"{outcome.answer:<9}", _TONES.get(outcome.answer, "neutral"))
    remarks = [outcome.draft and f"draft {outcome.draft}", outcome.earlier and "asked earlier"]
    aside = Styled("".join(f" · {remark}" for remark in remarks if remark), "muted")
    session.out.line(Styled(f"{place} ", "muted"), answer, Styled(outcome.slug, "name"), aside)
    session.out.line(f"    {outcome.reasons}")
    session.out.flush()


def _show_prompts(session: Session, prompts: Iterable[Prompt]) -> None:
    items = []
    for note, prompt, reason in prompts:
        items.append({"slug": note.slug, "prompt": prompt, "skipped": reason})
        session.out.line(Styled(note.handle, "name"))
        session.out.line(prompt or f"Not sent. {reason}", "\n")
    session.reply({"items": items}, "Nothing was sent.")
