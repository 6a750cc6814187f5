"""drafts list, show, apply and reject."""

from __future__ import annotations

import click

from attic.actions import drafts as drafting
from attic.actions.drafts import (
    Draft,
    as_draft,
    damaged,
    find_damaged,
    find_draft,
    pending,
)
from attic.errors import AtticError, StaleEdit
from attic.text.ages import local_time
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, iso_time

_SIGNS = {"+": "good", "-": "danger", "@": "muted"}


def _complete_id(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        waiting = pending(Session(cwd=context.params.get("cwd")).store)
    except AtticError:
        return []
    return [draft.id for draft in waiting if draft.id.startswith(typed)]


_draft_id = click.argument("draft_id", metavar="ID", shell_complete=_complete_id)


@click.group()
def drafts() -> None:
    """Approve or reject the writes that wait for a person."""


@command("attic drafts list", name="list")
def list_drafts(session: Session) -> None:
    """The drafts that wait, oldest first."""
    waiting, broken = pending(session.store), damaged(session.store)
    warnings = [f"{each.message} `attic drafts reject {each.id}` clears it." for each in broken]
    if session.json:
        unread = [{"id": draft.id, "file": str(draft.file)} for draft in broken]
        drafts = list(map(_draft_json, waiting))
        session.reply({"drafts": drafts, "damaged": unread, "warnings": warnings})
        return
    for draft in waiting:
        session.out.line(*_headline(draft))
    if not waiting and not broken:
        session.out.line("No drafts are waiting.")
    session.warn(warnings)


@command("attic drafts show 1798191000000000000")
@_draft_id
def show(session: Session, draft_id: str) -> None:
    """A draft as a diff, and whether it can still be applied."""
    draft = as_draft(find_draft(session.store, draft_id)[1])
    obstacle = drafting.obstacle(session.store, draft)
    lines = [line for change in draft.changes for line in change.diff()]
    if session.json:
        session.reply({**_draft_json(draft), "diff": "\n".join(lines), "obstacle": obstacle})
        return
    session.out.line(*_headline(draft))
    if draft.reason:
        session.out.line(draft.reason)
    session.out.line()
    for line in lines:
        session.out.line(Styled(line, _SIGNS[line[0]]) if line[0] in _SIGNS else line)
    session.warn([obstacle] if obstacle else [])


@command("attic drafts apply 1798191000000000000", "attic drafts apply ID --dry-run")
@_draft_id
@click.option("--dry-run", is_flag=True, help="Only check that it would apply.")
def apply(session: Session, draft_id: str, dry_run: bool) -> None:
    """Make the write. `attic undo` takes it back."""
    draft = as_draft(find_draft(session.store, draft_id)[1])
    warnings: tuple[str, ...] = ()
    if not dry_run:
        warnings = drafting.apply(session.store, draft_id)[0].warnings
    elif obstacle := drafting.obstacle(session.store, draft):
        raise StaleEdit(obstacle)
    payload = {**_draft_json(draft), "applied": not dry_run, "warnings": warnings}
    session.reply(payload, "Would apply " if dry_run else "Applied ", *_headline(draft))
    session.warn(warnings)


@command("attic drafts reject 1798191000000000000")
@_draft_id
def reject(session: Session, draft_id: str) -> None:
    """Drop a draft."""
    if broken := find_damaged(session.store, draft_id):
        kept = str(drafting.set_aside(broken))
        payload = {"id": draft_id, "rejected": True, "keptAt": kept}
        session.reply(payload, f"Rejected the damaged draft {draft_id}. Its file is now {kept}.")
        return
    draft = drafting.reject(session.store, draft_id)
    session.reply({**_draft_json(draft), "rejected": True}, "Rejected ", *_headline(draft))


for _command in (list_drafts, show, apply, reject):
    drafts.add_command(_command)


def _headline(draft: Draft) -> tuple[str | Styled, ...]:
    slugs = Styled(", ".join(change.slug for change in draft.changes), "name")
    origin = Styled(f"  {draft.author or draft.via}, {local_time(draft.time)}", "muted")
    return draft.id, f"  {draft.action} ", slugs, origin


def _draft_json(draft: Draft) -> dict[str, object]:
    return {
        "id": draft.id,
        "time": iso_time(draft.time),
        "author": draft.author,
        "via": draft.via,
        "action": draft.action,
        "reason": draft.reason,
        "worktree": draft.worktree,
        "slugs": [change.slug for change in draft.changes],
    }
