"""Each hook's command line, run in the way that its agent runs it. PowerShell is used if found."""

import os
import shutil
import subprocess

import pytest

from attic.agents.connecting.hook_commands import is_our_command, project_commands, user_commands
from tests.support import needs_posix

pytestmark = needs_posix
POWERSHELL = shutil.which("pwsh")
INPUT = '{"a": 1}'
WAYS = {
    "sh": lambda line: (["sh", "-c", line], INPUT),
    "here-document": lambda line: (["sh", "-c", f"{line} <<'END'\n{INPUT}\nEND"], ""),
    "powershell": lambda line: ([POWERSHELL, "-NoProfile", "-Command", line], INPUT),
    "pipeline": lambda line: (
        [POWERSHELL, "-NoProfile", "-Command", f"'{INPUT}' | & {{ $input | {line} }}"],
        "",
    ),
}
# Claude Code's own hooks are also run by Cursor, and in Git Bash on Windows.
ON_POSIX = [
    *((agent, "sh") for agent in ("claude", "codex", "cursor", "gemini")),
    *((agent, "here-document") for agent in ("claude", "cursor")),
]
ON_WINDOWS = [("claude", "sh"), ("codex", "powershell"), ("gemini", "powershell")]
ON_WINDOWS += [("cursor", "pipeline")]
CASES = [(*each, False) for each in ON_POSIX] + [(*each, True) for each in ON_WINDOWS]


@pytest.fixture
def program(tmp_path):
    """In an awkward folder. It answers with its input."""
    path = tmp_path / "Jo O'Neil’s $HOME (x86)" / "attic"
    path.parent.mkdir()
    path.write_text('#!/bin/sh\n[ "$1 $2 $3" = "hook stop --agent" ] && cat\n')
    path.chmod(0o755)
    return path


def run(commands, way, on_windows, program):
    if way in ("powershell", "pipeline") and not POWERSHELL:
        pytest.skip("needs PowerShell")
    line = (on_windows and commands.get("commandWindows")) or commands["command"]
    assert is_our_command(line, "stop")
    assert way not in ("powershell", "pipeline") or "||" not in line.split('"')[-1]  # not in 5.1
    words, given = WAYS[way](line)
    env = os.environ | {"PATH": f"{program.parent}:{os.path.dirname(shutil.which('git'))}:/bin"}
    env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    done = subprocess.run(words, input=given, env=env, capture_output=True, text=True)
    assert done.returncode == 0
    return (done.stdout + done.stderr).strip()


@pytest.mark.parametrize(("agent", "way", "on_windows"), CASES)
def test_the_users_hook_gets_its_input(program, agent, way, on_windows):
    commands = user_commands(agent, "stop", str(program), on_windows=on_windows)
    assert run(commands, way, on_windows, program) == INPUT


@pytest.mark.parametrize(("agent", "way", "on_windows"), CASES)
def test_a_projects_hook_is_silent_without_our_attic(program, agent, way, on_windows):
    commands = project_commands(agent, "stop")
    assert run(commands, way, on_windows, program) == INPUT
    program.write_text("#!/bin/sh\necho unknown command; exit 1\n")
    assert run(commands, way, on_windows, program) == ""
    program.unlink()
    assert run(commands, way, on_windows, program) == ""


def test_windows_may_spell_the_program_in_capitals():
    assert is_our_command("C:/bin/attic.EXE hook stop --agent claude ; exit 0", "stop")
