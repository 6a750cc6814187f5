"""Finds the command, runs it, and presents every failure in one way."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

import click

from attic import __version__, replies
from attic.errors import (
    AtticError,
    CredentialRefused,
    HeldForUser,
    InvalidInput,
    StorageError,
    describe_os_error,
)
from attic_app.cli.session import COMPLETION_VARIABLE, EXIT_CREDENTIAL, EXIT_USAGE, print_json
from attic_app.cli.terminal import Styled, Terminal

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Section of the help, then command, then its module under `commands`.
COMMANDS = {
    "Write": {
        "stash": "write",
        "capture": "capture",
        "edit": "write",
        "pin": "write",
        "archive": "write",
        "drafts": "drafts",
    },
    "Find": {"recall": "recall", "search": "search", "list": "search", "index": "index"},
    "Keep true": {
        "check": "check",
        "review": "review",
        "diff": "review",
        "verify": "verify",
        "cite": "verify",
        "record": "verify",
        "about": "review",
        "watch": "watch",
        "recheck": "recheck",
    },
    "Organise": dict.fromkeys(
        ("rename", "merge", "supersede", "extract", "move", "tag", "attach"), "organise"
    ),
    "Reflect": {"stats": "insights", "digest": "insights"},
    "Move": {"import": "transfer", "export": "transfer"},
    "Recover": {"history": "history", "undo": "history", "redact": "history"},
    "Maintain": {"doctor": "upkeep", "validate": "upkeep", "rebuild": "upkeep", "prune": "upkeep"},
    "Set up": {
        "init": "setup",
        "demo": "setup",
        "projects": "setup",
        "git": "git",
        "connect": "connect",
        "model": "model",
        "desktop": "setup",
        "completion": "setup",
    },
}
# `launch.py` starts these before this module is loaded; they are here to be listed.
OTHER_WAYS_IN = {
    "hook": "Answer a coding agent's event.",
    "mcp": "Serve the attic to a coding agent over MCP.",
    "serve": "Run the companion that the browser clipper talks to.",
}
_MODULES = {name: module for section in COMMANDS.values() for name, module in section.items()}
EXIT_INTERRUPTED = 130


class LazyGroup(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"attic_app.cli.commands.{_MODULES[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        others = [
            (name, what) for name, what in OTHER_WAYS_IN.items() if name.startswith(incomplete)
        ]
        ours = super().shell_complete(ctx, incomplete)
        return [*ours, *(CompletionItem(name, help=what) for name, what in others)]

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = get_close_matches(args[0].lower(), [*_MODULES, *OTHER_WAYS_IN], n=2)
            guess = f" Did you mean {' or '.join(near)}?" if near else ""
            raise click.UsageError(f"There is no command {args[0]!r}.{guess}", ctx)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in COMMANDS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(n.ljust(10), c.get_short_help_str(120)) for n, c in commands.items() if c]
            with formatter.section(title):
                formatter.write_dl(rows)
        with formatter.section("For other programs"):
            formatter.write_dl([(name.ljust(10), what) for name, what in OTHER_WAYS_IN.items()])


@click.group(
    "attic",
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with `attic demo DIR`. `attic COMMAND --help` shows examples.",
)
@click.version_option(__version__, message="attic %(version)s")
def cli() -> None:
    """Keep what you learn about a codebase, and see when the code it cites has changed."""


def main(arguments: Sequence[str]) -> int:
    try:
        status = _run(list(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            # The reader has what it wanted. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        place = f"{error.filename}: " if error.filename else ""
        return _fail(StorageError(f"{place}{describe_os_error(error)}."), "--json" in arguments)
    return status


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (on_windows and not sys.stdout.isatty())


def _run(arguments: list[str]) -> int:
    as_json = "--json" in arguments
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        from click.shell_completion import shell_complete

        return shell_complete(cli, {}, "attic", COMPLETION_VARIABLE, instruction)
    try:
        if (first := "".join(arguments[:1]).partition("=")[0]) in ("--json", "--cwd"):
            raise InvalidInput(f"{first} goes after the command, as in `attic index {first}`.")
        with cli.make_context("attic", [*arguments] or ["--help"]) as context:
            return int(cli.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code if arguments else EXIT_USAGE
    except click.ClickException as error:
        context_of = error.ctx if isinstance(error, click.UsageError) else None
        hint = f" See `{context_of.command_path} --help`." if context_of else ""
        return _fail(InvalidInput(error.format_message() + hint), as_json)
    except CredentialRefused as error:
        _fail(error, as_json)
        return EXIT_CREDENTIAL
    except HeldForUser as held:
        return _report_draft(held, as_json)
    except AtticError as error:
        return _fail(error, as_json)


def _report_draft(held: HeldForUser, as_json: bool) -> int:
    if as_json:
        print_json(replies.held(held))
    else:
        Terminal(sys.stdout).line(str(held))
    return 0


def _fail(error: AtticError, as_json: bool) -> int:
    if as_json:
        print_json(replies.failure(error))
    else:
        Terminal(sys.stderr).line(Styled("attic: ", "danger"), str(error))
    return EXIT_USAGE
