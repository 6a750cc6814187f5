import os
from pathlib import Path

import pytest

from attic.errors import InvalidInput, NotFound
from attic.executables import find_program
from attic.user.programs import editor_arguments

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the editor here is a shell script")


@pytest.fixture
def code(home, monkeypatch):
    """An editor in a folder that a launcher's PATH lacks."""
    monkeypatch.setenv("PATH", "/nowhere")
    program = home / ".local/bin/code"
    program.parent.mkdir(parents=True)
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    return str(program)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("", ["--goto", "/p/a b; c.py:7"]),
        ("code -n", ["-n", "--goto", "/p/a b; c.py:7"]),
        ("code +{line} '{file}'", ["+7", "/p/a b; c.py"]),
    ],
)
def test_the_file_is_always_one_argument(code, command, arguments):
    assert editor_arguments(command, Path("/p/a b; c.py"), 7) == [code, *arguments]


@pytest.mark.parametrize(("command", "error"), [("no-such-editor", NotFound), ("'", InvalidInput)])
def test_a_bad_command_is_refused(command, error):
    with pytest.raises(error):
        editor_arguments(command, Path("a.py"), 1)


def test_a_program_is_never_taken_from_the_working_directory(tmp_path, monkeypatch):
    (planted := tmp_path / "my-editor").write_text("#!/bin/sh\n")
    planted.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.pathsep}/bin")
    assert find_program("my-editor") is None
    assert find_program(str(planted)) == str(planted)
