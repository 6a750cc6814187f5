"""drafts list, show, apply and reject."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import click

from attic import replies
from attic.actions.drafts import Draft
from attic.errors import AtticError, StaleEdit
from attic.freshness.verdict import Verdict
from attic.text.ages import local_time
from attic_app.cli.session import Session, command, command_group
from attic_app.cli.terminal import Styled


def _complete_id(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        waiting = Session(cwd=context.params.get("cwd")).attic.drafts.pending()
    except AtticError:
        return []
    return [draft.id for draft in waiting if draft.id.startswith(typed)]


_draft_id = click.argument("draft_id", metavar="ID", shell_complete=_complete_id)


@command("attic drafts list", name="list")
def list_drafts(session: Session) -> None:
    """The drafts that wait, oldest first."""
    waiting, broken = session.attic.drafts.pending(), session.attic.drafts.damaged()
    warnings = [f"{each.message} `attic drafts reject {each.id}` clears it." for each in broken]
    unread = [{"id": draft.id, "file": str(draft.file)} for draft in broken]
    listed = list(map(replies.draft_json, waiting))
    session.reply({"drafts": listed, "damaged": unread, "warnings": warnings})
    verdicts = _verdicts(session, waiting)
    for draft in waiting:
        session.out.line(*_headline(draft, verdicts))
    if not waiting and not broken:
        session.out.line("No drafts are waiting.")
    session.warn(warnings)


@command("attic drafts show 1798191000000000000")
@_draft_id
def show(session: Session, draft_id: str) -> None:
    """A draft as a diff, and whether it can still be applied."""
    draft = session.attic.drafts.find(draft_id)
    obstacle = session.attic.drafts.obstacle(draft)
    lines = [line for change in draft.changes for line in change.diff()]
    session.reply({**replies.draft_json(draft), "diff": "\n".join(lines), "obstacle": obstacle})
    verdicts = _verdicts(session, [draft])
    session.out.line(*_headline(draft, verdicts))
    for verdict in verdicts.values():
        if verdict.needs_attention:
            session.out.line(Styled(verdict.reason, verdict.tone))
    if draft.reason:
        session.out.line(draft.reason)
    session.out.line()
    for change in draft.changes:
        session.out.diff(change.diff())
    session.warn([obstacle] if obstacle else [])


@command("attic drafts apply 1798191000000000000", "attic drafts apply ID --dry-run")
@_draft_id
@click.option("--dry-run", is_flag=True, help="Only check that it would apply.")
def apply(session: Session, draft_id: str, dry_run: bool) -> None:
    """Make the write. `attic undo` takes it back."""
    draft = session.attic.drafts.find(draft_id)
    warnings: tuple[str, ...] = ()
    if not dry_run:
        warnings = session.attic.drafts.apply(draft_id)[0].warnings
    elif obstacle := session.attic.drafts.obstacle(draft):
        raise StaleEdit(obstacle)
    payload = {**replies.draft_json(draft), "applied": not dry_run, "warnings": warnings}
    session.reply(payload, "Would apply " if dry_run else "Applied ", *_headline(draft, {}))
    session.warn(warnings)


@command("attic drafts reject 1798191000000000000")
@_draft_id
def reject(session: Session, draft_id: str) -> None:
    """Drop a draft."""
    if broken := session.attic.drafts.find_damaged(draft_id):
        kept = str(session.attic.drafts.set_aside(broken))
        payload = {"id": draft_id, "rejected": True, "keptAt": kept}
        session.reply(payload, f"Rejected the damaged draft {draft_id}. Its file is now {kept}.")
        return
    draft = session.attic.drafts.reject(draft_id)
    session.reply(
        {**replies.draft_json(draft), "rejected": True}, "Rejected ", *_headline(draft, {})
    )


drafts = command_group(
    "drafts",
    "Approve or reject the writes that wait for a person.",
    list_drafts,
    show,
    apply,
    reject,
)


def _verdicts(session: Session, waiting: Sequence[Draft]) -> dict[str, Verdict]:
    """By key, of the notes as they are now. A draft that verifies one clears its alarm."""
    keys = {change.old_key for draft in waiting for change in draft.changes if change.old_key}
    judged = session.attic.with_verdicts(keys) if keys and not session.json else []
    return {note.key: verdict for note, verdict in judged}


def _headline(draft: Draft, verdicts: Mapping[str, Verdict]) -> list[str | Styled]:
    parts: list[str | Styled] = [draft.id, f"  {draft.action} "]
    for number, change in enumerate(draft.changes):
        parts += [", " if number else "", Styled(change.slug, "name")]
        if verdict := verdicts.get(change.old_key or ""):
            parts.append(Styled(f" ({verdict.label})", verdict.tone))
    return [*parts, Styled(f"  {draft.author or draft.via}, {local_time(draft.time)}", "muted")]
