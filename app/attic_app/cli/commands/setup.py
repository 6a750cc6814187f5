"""init, demo, projects, completion and desktop install."""

from __future__ import annotations

import os

import click

from attic import Attic
from attic.errors import InvalidInput, NotFound
from attic_app.cli.session import COMPLETION_VARIABLE, PATH, Session, command, command_group
from attic_app.cli.terminal import Styled, as_typed


@command("attic init", "attic init --cwd services/billing")
def init(session: Session) -> None:
    """Create the project's .attic folder."""
    verb = "There is already an attic in " if session.attic.exists() else "Made an attic in "
    root = str(session.attic.init())
    session.reply({"root": root}, verb, Styled(root, "name"))


@command("attic demo ~/attic-demo")
@click.argument("folder", metavar="DIR", type=PATH)
def demo(session: Session, folder: str) -> None:
    """Build a small git repository with notes in every state."""
    project, tour = Attic.user(session.settings).build_demo(session.path(folder))
    session.reply({"project": str(project)}, "Built the demo in ", Styled(str(project), "name"))
    session.out.line(f"\n  cd {as_typed(os.path.expanduser(folder))}")
    for line, purpose in tour:
        session.out.line(f"  {line:<44}", Styled(f"# {purpose}", "muted"))


@command("attic projects", "attic projects --add .", "attic projects --remove ~/old/shop")
@click.option("--add", metavar="DIR", type=PATH, help="Add this project to the list.")
@click.option("--remove", metavar="DIR", type=PATH, help="Take it off. Its notes stay.")
def projects(session: Session, add: str | None, remove: str | None) -> None:
    """List the projects that the window and a search of all projects know."""
    user = Attic.user(session.settings)
    if add:
        user.remember_project(Attic.find(session.path(add)).project)
    if remove:
        folder = session.path(remove).resolve()
        if folder not in user.preferences().projects:
            raise NotFound(f"{folder} is not on the list. `attic projects` shows it.")
        user.forget_project(folder)
    known = user.preferences().projects
    session.reply({"projects": [{"path": str(p), "exists": p.is_dir()} for p in known]})
    for project in known:
        session.out.line(str(project), Styled("" if project.is_dir() else "  (gone)", "warning"))
    if not known:
        session.out.line("No projects yet. Add this one with `attic projects --add .`")


@command(
    'eval "$(attic completion bash)"      # in ~/.bashrc',
    'eval "$(attic completion zsh)"       # in ~/.zshrc, after compinit',
    "attic completion fish | source       # in ~/.config/fish/config.fish",
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(session: Session, shell: str) -> None:
    """Print the script that completes commands, flags and slugs."""
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    writer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    root = click.get_current_context().find_root().command
    script = writer(root, {}, "attic", COMPLETION_VARIABLE).source()
    session.reply({"script": script}, script)


@command(
    "attic desktop install",
    "attic desktop install --start-at-login",
    "attic desktop install --remove",
)
@click.option("--remove", is_flag=True, help="Take it all away again. Notes and settings stay.")
@click.option("--start-at-login", is_flag=True, help="Also start, with no window, at each login.")
def install(session: Session, remove: bool, start_at_login: bool) -> None:
    """Add the launcher, icon and attic: link handler for this user."""
    if remove and start_at_login:
        raise InvalidInput("Give --remove or --start-at-login, not both.")
    here = Attic.user(session.settings).desktop()
    changed = here.remove() if remove else here.install()
    if start_at_login:
        changed = list(dict.fromkeys(changed + here.set_start_at_login(True)))
    summary = "Attic is in your launcher, and opens attic: links."
    if remove:
        summary = "Removed the launcher and the link handler." if changed else "Nothing to remove."
    state = {"installed": here.is_installed(), "startsAtLogin": here.starts_at_login()}
    session.reply({**state, "changed": changed}, summary)
    for place in changed:
        session.out.line(Styled(f"  {place}", "muted"))


desktop = command_group("desktop", "Add Attic's window to this computer's launcher.", install)
