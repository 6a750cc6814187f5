"""capture."""

from __future__ import annotations

from pathlib import Path

import click

from attic.actions.capture.places import INBOX, Places
from attic.errors import InvalidInput
from attic.user.preferences import load_preferences
from attic_app.cli.bodies import piped_body
from attic_app.cli.session import Session, command, complete_slug, force_option
from attic_app.cli.terminal import Styled


@command(
    'attic capture "The pool is fixed at ten #db"',
    'attic capture "decision: use a queue because writes come in bursts @shop"',
    'pytest -q 2>&1 | tail | attic capture "failed: running the tests in parallel" -',
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--append", metavar="SLUG", shell_complete=complete_slug, help="Add it to that note.")
@force_option
def capture(session: Session, words: tuple[str, ...], append: str | None, force: bool) -> None:
    """Save a thought in one line, routed by what it says.

    The first line is the title. #tag, @project and a leading decision:, failed:, workaround: or
    todo: route it; with none of them it waits in the inbox. Outside a project it goes to your
    personal attic. With no TEXT, or with - after it, the text is read from standard input.
    """
    from attic.actions.capture import saving

    typed = " ".join(word for word in words if word != "-")
    piped = piped_body() if "-" in words or not typed.strip() else None
    if not (text := "\n\n".join(filter(None, (typed, piped)))):
        raise InvalidInput('Give the text to capture, or pipe it in: attic capture "…".')
    places = Places(session.settings, load_preferences(session.settings).projects, _here(session))
    store, change, route, cited = saving.capture(
        session.settings, text, places, append_to=append, force=force
    )
    note, warnings = change.note, (*route.warnings, *change.warnings)
    in_inbox = INBOX in note.tags
    payload = {
        "slug": note.slug,
        "handle": note.handle,
        "file": note.file,
        "version": note.version,
        "project": str(store.project),
        "personal": store.project == places.personal,
        "title": note.title,
        "kind": note.kind,
        "type": note.type,
        "tags": note.tags,
        "inbox": in_inbox,
        "appended": change.previous is not None,
        "cited": cited,
        "sourceUrl": note.source_url,
        "decisionLine": change.decision_line,
        "warnings": warnings,
    }
    where = f" in {'the inbox of ' if in_inbox else ''}{places.names[route.project]}"
    verb = "Added to " if change.previous else "Captured "
    session.reply(payload, verb, Styled(note.handle, "name"), where)
    if cited and not session.json:
        session.out.line(Styled("Cites: ", "muted"), ", ".join(cited))
    session.warn(warnings)


def _here(session: Session) -> Path | None:
    """A folder with no attic and no repository is no project, unless `--cwd` says so."""
    store = session.store
    is_named = click.get_current_context().params["cwd"]
    return store.project if is_named or store.exists() or store.repository else None
