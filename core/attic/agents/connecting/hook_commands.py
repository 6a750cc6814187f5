"""The command line of a hook, for the shell in which each agent runs it.

On Windows that is PowerShell, perhaps 5.1, which has no `||` and no /dev/null. Claude Code alone
prefers Git Bash there. Every form exits 0, even if `attic` has been removed.
"""

from __future__ import annotations

import re
import shlex

from attic.user.agent_files import CLAUDE, CODEX, CURSOR, GEMINI


def user_commands(agent: str, event: str, program: str, *, on_windows: bool) -> dict[str, str]:
    """For the user's own files, by the key that each goes under. `program` is a full path."""
    arguments = f"hook {event} --agent {agent}"
    posix = _for_sh(agent, f"{shlex.quote(program)} {arguments} 2>/dev/null")
    windows = f"{_quoted_for_windows(program)} {arguments} ; exit 0"
    if agent == CODEX:
        return {"command": posix, "commandWindows": windows}
    return {"command": windows if on_windows else posix}


def project_commands(agent: str, event: str) -> dict[str, str]:
    """For a project's files, which are the same on every system.

    A teammate may have no `attic`, or that of 1.6, whose complaint must not reach the model.
    """
    call = f"attic hook {event} --agent {agent} --shared 2>/dev/null"
    posix = _for_sh(agent, f"""out=$({call}) && printf '%s' "$out\"""")
    # Git runs an alias in its own `sh` on every system, and this line reads the same in any shell.
    anywhere = f'git -c "alias.attic-hook=!{call} | grep ^{{ || true" attic-hook'
    if agent == CODEX:
        return {"command": posix, "commandWindows": anywhere}
    return {"command": anywhere if agent in (CURSOR, GEMINI) else posix}


def is_our_command(command: str, event: str) -> bool:
    """In any of these forms, or in those of an earlier release."""
    return bool(re.search(rf"""(?i)attic(\.\w+)?['"]? hook {event} --agent """, command))


def _for_sh(agent: str, command: str) -> str:
    # Cursor, which runs Claude Code's hooks too, appends the input as a here-document. Without the
    # braces, `true` would get it.
    return f"{{ {command} || true; }}" if agent in (CLAUDE, CURSOR) else f"{command} || true"


def _quoted_for_windows(program: str) -> str:
    """As in `C:/"Program Files/attic.exe"`, which PowerShell and Git Bash both run.

    PowerShell takes a line that starts with a quotation mark for a string, and not for a command.
    """
    if re.fullmatch(r"[\w./:-]+", program):
        return program
    drive, slash, rest = program.partition("/")
    rest = re.sub("[$`“”„]", lambda special: f"\"'{special[0]}'\"", rest)
    return f'{drive}{slash}"{rest}"'
