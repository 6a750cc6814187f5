"""Finds our own commands, and starts the user's editor."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

from attic import processes
from attic.errors import InvalidInput, NotFound, storage_errors
from attic.executables import find_program

# Editors with a window of their own, and how each is told a line. There is no falling back on the
# system's handler for a file, because for a script that may be to run it.
_EDITORS = {
    **dict.fromkeys(("code", "cursor", "codium"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("zed", "subl"), ("{file}:{line}",)),
    **dict.fromkeys(("idea", "pycharm", "kate"), ("--line", "{line}", "{file}")),
    **dict.fromkeys(("gnome-text-editor", "gedit", "gvim", "emacs"), ("+{line}", "{file}")),
    **dict.fromkeys(("mousepad", "notepad"), ("{file}",)),
}
_READ_BY_CMD = frozenset('&|<>^%"!')


def own_program(name: str) -> str:
    """The full path of `attic` or `attic-desktop`, from this installation if it has one."""
    file = f"{name}.exe" if os.name == "nt" else name
    folders = (*map(os.path.dirname, (sys.executable, sys.argv[0])), sysconfig.get_path("scripts"))
    beside_us = (os.path.join(folder, file) for folder in folders if os.path.isabs(folder))
    if found := next(filter(os.path.isfile, beside_us), None) or find_program(name):
        return os.path.abspath(found)
    raise NotFound(f"The `{name}` command was not found. Put it on the PATH and try again.")


def default_editor() -> str:
    """The command used when Settings names none; empty if no known editor is installed."""
    wishes = (
        Path(os.environ.get(name, "").partition(" ")[0]).stem for name in ("VISUAL", "EDITOR")
    )
    for name in (*wishes, *_EDITORS):
        if name in _EDITORS and find_program(name):
            return " ".join((name, *_EDITORS[name]))
    return "open -t {file}" if sys.platform == "darwin" else ""


def program_arguments(command: str, role: str) -> list[str]:
    """A command from Settings as words, with the program's full path first."""
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise InvalidInput(f"The {role} command cannot be read: {str(error).lower()}.") from None
    if not words:
        raise NotFound(f"No {role} was found. Name one in Settings, under {role.title()} command.")
    name, *rest = (word.strip("\"'") if os.name == "nt" else word for word in words)
    if not (program := find_program(name)):
        raise NotFound(f"There is no program called {name}. Give its full path.")
    return [os.path.abspath(program), *rest]


def editor_arguments(command: str, file: Path, line: int) -> list[str]:
    """The command is split before the file goes in, so no file name can add an argument."""
    program, *rest = program_arguments(command.strip() or default_editor(), "editor")
    if not any("{file}" in word for word in rest):
        rest += _EDITORS.get(Path(program).stem, ("{file}",))
    path = os.path.abspath(file)
    if program.lower().endswith((".cmd", ".bat")) and _READ_BY_CMD.intersection(path):
        raise InvalidInput(f"Windows would read part of {file.name} as a command. Open it by hand.")
    return [program, *(word.replace("{line}", str(line)).replace("{file}", path) for word in rest)]


def open_in_editor(command: str, file: Path, line: int = 1) -> None:
    arguments, nothing = editor_arguments(command, file, line), subprocess.DEVNULL
    with storage_errors(f"start {arguments[0]}"):
        process = processes.start(
            arguments, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
        )
    threading.Thread(target=process.wait, daemon=True).start()
