"""capture."""

from __future__ import annotations

from pathlib import Path

import click

from attic import Attic, replies
from attic.actions.capture.api import Places
from attic.errors import InvalidInput
from attic_app.cli.bodies import piped_body
from attic_app.cli.options import complete_slug, force_option
from attic_app.cli.session import Session, command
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
    typed = " ".join(word for word in words if word != "-")
    piped = piped_body() if "-" in words or not typed.strip() else None
    if not (text := "\n\n".join(filter(None, (typed, piped)))):
        raise InvalidInput('Give the text to capture, or pipe it in: attic capture "…".')
    known = Attic.user(session.settings).preferences().projects
    places = Places(session.settings, known, _here(session))
    done = Attic.captures(session.settings).capture(text, places, append_to=append, force=force)
    where = f" in {'the inbox of ' if done.in_inbox else ''}{places.names[done.route.project]}"
    verb = "Added to " if done.change.previous else "Captured "
    payload = replies.captured(done, done.project == places.personal)
    session.reply(payload, verb, Styled(done.change.note.handle, "name"), where)
    if done.cited:
        session.out.line(Styled("Cites: ", "muted"), ", ".join(done.cited))
    session.warn(done.warnings)


def _here(session: Session) -> Path | None:
    """A folder with no attic and no repository is no project, unless `--cwd` says so."""
    attic = session.attic
    return attic.project if session.cwd or attic.exists() or attic.in_repository else None
