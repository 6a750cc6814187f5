"""connect."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from attic import Attic, replies
from attic.agents.api import CONNECTED, TARGETS, Connection, state_label
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled


@command(
    "attic connect                  # how each agent stands",
    "attic connect claude",
    "attic connect codex --project --dry-run",
    "attic connect cursor --remove",
    "attic connect browser",
)
@click.argument(
    "name",
    required=False,
    metavar="[NAME]",
    type=click.Choice([target.name for target in TARGETS], case_sensitive=False),
)
@click.option("--project", is_flag=True, help="In the project's files, not in your own.")
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@click.option("--remove", is_flag=True, help="Take it out again.")
def connect(session: Session, name: str | None, project: bool, dry_run: bool, remove: bool) -> None:
    """Give a coding agent, or the browser, the use of the attic.

    NAME is claude, codex, cursor, gemini, opencode or browser.
    """
    folder = session.attic.project if project else None
    if not name:
        if remove:
            raise click.UsageError("Name what to remove, as in `attic connect claude --remove`.")
        _show_standings(session, folder)
        return
    agents = Attic.agents(session.settings)
    done = agents.connect(name, folder, remove=remove, dry_run=dry_run)
    if done.target.is_agent and not remove:
        done = replace(done, notices=(*done.notices, *agents.obstacles(session.attic.project)))
    asked = {"name": name, "scope": _scope(folder), "remove": remove, "dryRun": dry_run}
    session.reply({**asked, **replies.connected(done)})
    for step in done.steps:
        session.out.line(f"{step.message:<25}", Styled(str(step.path), "muted"))
    if done.target.is_agent or dry_run or not done.steps:
        session.out.line(_outcome(done, remove, dry_run, " in this project" * project))
    for notice in done.notices:
        session.out.line(notice)
    if project and done.steps and not (remove or dry_run):
        session.out.line(
            "Commit these to share them. Where `attic` is absent they do nothing, "
            "though the agent will say that the MCP server did not start."
        )


def _outcome(done: Connection, remove: bool, dry_run: bool, where: str) -> str:
    title = done.target.title
    if not done.steps:
        return "There was nothing to remove." if remove else f"{title} is connected{where} already."
    if dry_run:
        return "That was a dry run: nothing was changed."
    if remove:
        return f"{title} is disconnected{where}."
    return f"{title} is connected{where}, from its next start."


def _scope(folder: Path | None) -> str:
    return "project" if folder else "user"


def _show_standings(session: Session, folder: Path | None) -> None:
    agents, here = Attic.agents(session.settings), session.attic.project
    found = agents.standings(folder, here=here)
    obstacles = agents.obstacles(here) if any(each.state == CONNECTED for each in found) else []
    listed = list(map(replies.standing, found))
    session.reply({"scope": _scope(folder), "agents": listed, "notices": obstacles})
    for each in found:
        tone = "good" if each.state == CONNECTED else "muted"
        state = Styled(state_label(each.state), tone)
        session.out.line(
            Styled(f"{each.target.name:<10}", "name"), state, " in this project" * each.in_project
        )
        for notice in each.notices:
            session.out.line(f"          {notice}")
    for obstacle in obstacles:
        session.out.line(obstacle)
