"""Where a note's text comes from: a flag, a file, a pipe or the user's editor."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from attic import Attic
from attic.errors import AtticError, HeldForUser, InvalidInput, StaleEdit, storage_errors
from attic.text.plain import decode, without_terminal_codes

Saved = TypeVar("Saved")


def given_body(body: str | None, body_file: str | None) -> str | None:
    if body is not None and body_file is not None:
        raise InvalidInput("Give --body or --body-file, not both.")
    if body_file is None:
        return body and without_terminal_codes(body)
    if body_file == "-":
        return Attic.read_body(sys.stdin.buffer, "The input") if sys.stdin else ""
    with storage_errors(f"read {body_file}"), open(os.path.expanduser(body_file), "rb") as file:
        return Attic.read_body(file, body_file)


def piped_body() -> str | None:
    if sys.stdin is None or sys.stdin.isatty():
        return None
    return given_body(None, "-") or None


def through_editor(name: str, text: str, save: Callable[[str], Saved]) -> Saved:
    """Let the user edit a copy of `text`, then `save` it. If that fails, the copy stays."""
    import shutil
    import tempfile

    editor = _editor()
    copy = Path(tempfile.mkdtemp(prefix="attic-"), f"{name}.md")
    copy.write_bytes(text.encode())
    try:
        _run_editor(editor, copy)
        saved = save(_edited_text(copy))
    except AtticError as error:
        is_kept_elsewhere = isinstance(error, StaleEdit | HeldForUser)
        if is_kept_elsewhere or not copy.exists() or copy.read_bytes() == text.encode():
            shutil.rmtree(copy.parent)
            raise
        raise type(error)(f"{error} What you typed is in {copy}.") from error
    shutil.rmtree(copy.parent)
    return saved


def _editor() -> str:
    if named := os.environ.get("VISUAL") or os.environ.get("EDITOR"):
        return named
    import shutil

    usual = ("notepad",) if os.name == "nt" else ("sensible-editor", "nano", "vi")
    found = next(filter(shutil.which, usual), None)
    if not found or sys.stdin is None or not sys.stdin.isatty():
        raise InvalidInput("Say what to change, such as --title or --body, or set $EDITOR.")
    return found


def _run_editor(editor: str, file: Path) -> None:
    import subprocess

    # As in git, the setting is a shell command, so it may have arguments of its own.
    if os.name == "nt":
        # Or cmd would look for the editor in the working directory first.
        careful = {**os.environ, "NoDefaultCurrentDirectoryInExePath": "1"}
        status = subprocess.call(f'{editor} "{file}"', shell=True, env=careful)
    else:
        status = subprocess.call(["sh", "-c", f'{editor} "$1"', "editor", str(file)])
    if status:
        raise InvalidInput(f"The editor ({editor}) ended with status {status}. Nothing was saved.")


def _edited_text(file: Path) -> str:
    try:
        with storage_errors(f"read {file}"):
            return decode(file.read_bytes())[0]
    except ValueError as error:
        raise InvalidInput(f"What the editor saved cannot be read: {error}.") from None
