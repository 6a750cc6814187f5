"""What every command shares: `--json`, `--cwd`, the project, and the two output streams."""

from __future__ import annotations

import functools
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attic import Attic, replies
from attic.errors import AtticError, InvalidInput, describe_os_error, storage_errors
from attic.text.plain import UNSAFE
from attic_app.cli.terminal import Styled, Terminal

if TYPE_CHECKING:
    from attic import Change

EXIT_USAGE = 1
EXIT_CREDENTIAL = 2
EXIT_CHECK_FAILED = 3
COMPLETION_VARIABLE = "_ATTIC_COMPLETE"

force_option = click.option(
    "--force", is_flag=True, help="Save what looks like a credential but is none."
)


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
        self._cwd = cwd
        self._docs = docs
        self.drafting = draft

    @functools.cached_property
    def base(self) -> Path:
        """Where relative paths start."""
        with storage_errors("use the working directory"):
            return Path(self._cwd or "").absolute()

    @functools.cached_property
    def attic(self) -> Attic:
        attic = Attic.named(self._cwd, self.settings)
        if self._docs and self.drafting:
            raise InvalidInput("A change to a project document cannot be a draft.")
        if self._docs:
            return attic.documents
        return attic.rehearsal() if self.drafting else attic

    def paths(self, lists: Iterable[str]) -> tuple[str, ...]:
        return self.attic.split_paths(lists, self.base)

    def reply(self, payload: Mapping[str, object], *summary: str | Styled) -> None:
        """`{"ok": true, …payload}` with `--json`; otherwise the summary, if there is one."""
        if self.json:
            print_json({"ok": True, **payload})
        elif summary:
            self.out.line(*summary)

    def reply_change(self, change: Change, verb: str, **extra: object) -> None:
        note = change.note
        payload = {**replies.written(change), **extra}
        if self.drafting:
            draft = payload["draft"] = self.attic.drafts.keep().id
            verb = f"Proposed draft {draft} for"
        self.reply(payload, f"{verb} ", Styled(note.handle, "name"))
        self.warn(change.warnings)

    def warn(self, warnings: Iterable[str]) -> None:
        """On stderr. With `--json` they belong in the payload, and nothing is printed."""
        for warning in () if self.json else warnings:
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
            return function(Session(**shared), **options)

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
            click.Option(
                ["--cwd"],
                metavar="DIR",
                type=click.Path(readable=False),
                help="The project folder, exactly.",
            ),
        ]
        return made

    return decorate


def complete_slug(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """For `shell_complete=` on an argument that names a note."""
    try:
        slugs = Session(cwd=context.params.get("cwd")).attic.slugs()
    except AtticError:
        return []
    return [slug for slug in slugs if slug.startswith(typed) and slug.isprintable()]
