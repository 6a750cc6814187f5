"""Serves the attic to one agent over standard input and output."""

from __future__ import annotations

import gc
import threading
from contextlib import suppress
from pathlib import Path

import click

from attic import Attic, Settings
from attic.errors import AtticError
from attic_app.mcp.project import Project

_EXIT_USAGE, _EXIT_INTERRUPTED = 1, 130
_SECONDS_FOR_THE_HANDSHAKE = 1.0


@click.command(
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="\b\nExamples:\n  attic mcp\n  attic mcp --read-only --cwd ~/code/shop",
)
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@click.option("--agent", metavar="NAME", help="The author in the log. Else the client's name.")
@click.option("--cwd", metavar="DIR", help="The project folder, exactly.")
@click.option("--workspace", metavar="DIR", help="Where to start looking for the project.")
def serve(read_only: bool, agent: str | None, cwd: str | None, workspace: str | None) -> None:
    """Serve the notes over the Model Context Protocol. `attic connect` sets this up."""
    if workspace and "${" in workspace:
        workspace = None  # an editor with no folder open leaves its variable as it is
    start = (
        Path(workspace).absolute()
        if workspace and not cwd
        else Attic.named(cwd, Settings()).project
    )
    project = Project(start, exact=bool(cwd), author=agent or "")
    project.attic()  # a wrong folder fails now, where the user sees it
    # A client waits only so long before its first request, and the SDK makes many objects.
    gc.disable()
    from attic_app.mcp.server import build_server

    server = build_server(project, read_only=read_only)
    gc.freeze()
    gc.enable()
    warming = threading.Timer(_SECONDS_FOR_THE_HANDSHAKE, _warm_up, [project])
    warming.daemon = True
    warming.start()
    server.run()


def _warm_up(project: Project) -> None:
    """So that the first search need not build the index. No hook builds a large one."""
    with suppress(AtticError, OSError):
        project.attic().finder.prepare()


def main(arguments: list[str]) -> int:
    try:
        serve.main(arguments, "attic mcp", standalone_mode=False)
    except click.Abort:
        return _EXIT_INTERRUPTED
    except (click.ClickException, AtticError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"attic: {message}", err=True)
        return _EXIT_USAGE
    return 0
