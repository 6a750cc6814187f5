"""model install, remove and status."""

from __future__ import annotations

import click

from attic import Attic
from attic.text.plain import counted
from attic_app.cli.session import PATH, Session, command, command_group
from attic_app.cli.terminal import Styled


@command("attic model install", "attic model install --from ~/models/all-MiniLM-L6-v2")
@click.option(
    "--from",
    "source",
    metavar="DIR",
    type=PATH,
    help="Take its files from this folder, and use no network.",
)
def install(session: Session, source: str | None) -> None:
    """Fetch the model from the model hub, once, and embed this project."""
    user = Attic.user(session.settings)
    with session.err.progress("Downloading, in kB") as report:
        is_new = user.install_model(
            session.path(source) if source else None,
            lambda done, total: report(done // 1000, total // 1000),
        )
    name = Styled(user.model_name, "name")
    session.out.line(*(("Installed ", name) if is_new else (name, " is already installed")), ".")
    embedded = 0
    for attic in _searched(session):
        with session.err.progress("Embedding") as progress:
            embedded += attic.finder.embed(progress)
    said = f"Embedded {counted(embedded, 'note')}. " if embedded else ""
    payload = {"model": user.model_name, "installed": True, "embedded": embedded}
    session.reply(payload, said, "Search now goes by meaning too.")


@command("attic model remove")
def remove(session: Session) -> None:
    """Delete the model and every project's vectors."""
    user = Attic.user(session.settings)
    said = "Removed the model." if user.remove_model() else "No model is installed."
    session.reply({"model": user.model_name, "installed": False}, said, " Search goes by words.")


@command("attic model status")
def status(session: Session) -> None:
    """Whether the model is in use, and how many of this project's notes wait for it."""
    user = Attic.user(session.settings)
    installed = user.has_model()
    waiting = sum(each.finder.unembedded() for each in _searched(session)) if installed else 0
    session.reply({"model": user.model_name, "installed": installed, "waiting": waiting})
    if installed:
        behind = f" {counted(waiting, 'note')} yet to embed." if waiting else ""
        session.out.line(Styled(user.model_name, "name"), " is installed.", behind)
    else:
        session.out.line("Search goes by words. `attic model install` adds search by meaning.")


def _searched(session: Session) -> list[Attic]:
    """Outside a project, nothing."""
    return [session.attic, session.attic.documents] if session.attic.exists() else []


model = command_group(
    "model",
    "Install or remove the small local model that searches by meaning.",
    install,
    remove,
    status,
)
