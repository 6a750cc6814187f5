"""What every command shares: `--json`, `--cwd`, the project, and the two output streams."""

from __future__ import annotations

import functools
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attic import Attic, replies
from attic.errors import (
    CredentialRefused,
    InvalidInput,
    NotFound,
    describe_os_error,
    storage_errors,
)
from attic.text.plain import UNSAFE
from attic_app.cli.terminal import Styled, Terminal, name_of

if TYPE_CHECKING:
    from attic import Change, Note

EXIT_USAGE = 1
EXIT_CREDENTIAL = 2
EXIT_CHECK_FAILED = 3
COMPLETION_VARIABLE = "_ATTIC_COMPLETE"
PATH = click.Path(readable=False)
"""Lets the shell complete a path. What is wrong with one is for the library to say."""


class Session:
    def __init__(
        self,
        *,
        as_json: bool = False,
        cwd: str | None = None,
        draft: bool = False,
        docs: bool = False,
    ) -> None:
        self.json = as_json
        self.settings = Attic.shell_settings(at_a_terminal=os.isatty(0))
        self.out = Terminal(io.StringIO() if as_json else sys.stdout)
        """For a person, so silent with `--json`."""
        self.err = Terminal(sys.stderr)
        self.cwd = cwd and os.path.expanduser(cwd)
        self.docs = docs
        self.drafting = draft

    @functools.cached_property
    def base(self) -> Path:
        """Where relative paths start."""
        with storage_errors("use the working directory"):
            return Path(self.cwd or "").absolute()

    @functools.cached_property
    def attic(self) -> Attic:
        attic = Attic.named(self.cwd, self.settings)
        if self.docs and self.drafting:
            raise InvalidInput("A change to a project document cannot be a draft.")
        if self.docs:
            return attic.documents
        return attic.rehearsal() if self.drafting else attic

    def path(self, typed: str) -> Path:
        """The shells of Windows leave a `~` as it is, and so does bash in `--to=~/shop`."""
        return self.base / os.path.expanduser(typed)

    def citations(self, lists: Iterable[str]) -> tuple[str, ...]:
        return self.attic.split_paths(lists, self.base)

    def file_of(self, note: Note) -> str:
        """Its path from where the user is, with forward slashes on every system."""
        file = self.attic.project / note.file
        with suppress(ValueError):  # on another drive
            file = Path(os.path.relpath(file, os.path.realpath(self.base)))
        return file.as_posix()

    def reply(self, payload: Mapping[str, object], *summary: str | Styled) -> None:
        """`{"ok": true, …payload}` with `--json`; otherwise the summary, if there is one."""
        if self.json:
            print_json({"ok": True, **payload})
        elif summary:
            self.out.line(*summary)

    def reply_change(self, change: Change, verb: str, **extra: object) -> None:
        payload = {**replies.written(change), **extra}
        if self.drafting:
            draft = payload["draft"] = self.attic.drafts.keep().id
            verb = f"Proposed draft {draft} for"
        self.reply(payload, f"{verb} ", Styled(name_of(change.note), "name"))
        self.warn(change.warnings)

    def warn(self, warnings: Iterable[str]) -> None:
        """On stderr. With `--json` they belong in the payload, and nothing is printed."""
        for warning in () if self.json else warnings:
            self.out.flush()  # keeps the order where both streams go to one file
            self.err.line(Styled("warning: ", "warning"), warning)


def print_json(payload: Mapping[str, object]) -> None:
    text = json.dumps(payload, ensure_ascii=False, check_circular=False)
    if not text.isprintable():
        text = re.sub(UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", text)
    try:
        print(text, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        # A failure is printed as JSON too, so this one cannot be reported in the usual way.
        sys.stdout = None
        sys.exit(f"attic: Cannot print the answer: {describe_os_error(error)}.")


def command(
    *examples: str, name: str | None = None, draftable: bool = False, docs: bool = False
) -> Callable[..., click.Command]:
    """Make a command of a function that takes the Session first and may return an exit status.

    A `draftable` command takes `--draft`, and must answer through `Session.reply_change`.
    With `docs` it takes `--docs`.
    """

    def decorate(function: Callable[..., int | None]) -> click.Command:
        @functools.wraps(function)
        def run(**options: Any) -> int | None:
            shared = {
                n: options.pop(n) for n in ("as_json", "cwd", "draft", "docs") if n in options
            }
            session = Session(**shared)
            try:
                return function(session, **options)
            except CredentialRefused as error:
                if "force" in options:
                    raise CredentialRefused(f"{error} If it is no secret, pass --force.") from None
                raise
            except NotFound:
                name = options.get("name")
                if docs and name and (way_out := _way_out_for_document(session, name)):
                    raise NotFound(way_out) from None
                raise

        epilog = "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)
        made = click.command(name, epilog=epilog)(run)
        if draftable:
            purpose = "Only propose it; `attic drafts` applies or rejects."
            made.params.append(click.Option(["--draft"], is_flag=True, help=purpose))
        if docs:
            purpose = "The project's own documents, such as CLAUDE.md, in place of the notes."
            made.params.append(click.Option(["--docs"], is_flag=True, help=purpose))
        made.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
            click.Option(["--cwd"], metavar="DIR", type=PATH, help="The project folder, exactly."),
        ]
        return made

    return decorate


def _way_out_for_document(session: Session, name: str) -> str:
    """Empty unless the name was not found because `--docs` is missing, or is in the way."""
    is_document = session.attic.documents.find_key(name)
    if is_document and not session.docs:
        return f"{name} is a project document, not a note. Add --docs."
    if session.docs and not is_document:
        return (
            f"There is no project document {name!r}. Give its path from the project folder, "
            "as `attic list --docs` shows it."
        )
    return ""


def command_group(name: str, summary: str, *commands: click.Command) -> click.Group:
    """Such as `attic drafts`, which is followed by one of its commands."""

    @click.group(
        name,
        help=summary,
        commands=commands,
        invoke_without_command=True,
        subcommand_metavar="COMMAND [ARGS]...",
    )
    @click.pass_context
    def group(context: click.Context) -> None:
        if not context.invoked_subcommand:
            example = f"attic {name} {commands[0].name}"
            raise click.UsageError(f"Say what to do, such as `{example}`.", context)

    return group
