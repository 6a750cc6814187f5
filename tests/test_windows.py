"""Where Windows differs: open files, consoles and junctions. Most of it holds everywhere."""

import ast
import errno
import itertools
import os
import subprocess
import sys
import threading
from pathlib import Path

import platformdirs
import pytest

import attic
import attic_app
from attic import Attic, Settings, StorageError, files, processes
from attic.user.settings import cache_home, config_home, data_home
from tests.support import ATTIC, needs_windows

WRITER = """
import sys, attic
for number in range(8):
    done = attic.Attic(".").stash("Body.", title=f"Note {sys.argv[1]} {number}")
    assert not done.warnings, done.warnings
"""
DYING_WRITER = """
import os, attic
from attic import files
def replace(source, target, replace=os.replace):
    if str(target).endswith("first.md"):
        raise PermissionError
    replace(source, target)
def die(path, data):
    path.write_bytes(data[:9])
    os._exit(9)
os.replace, files._fill, files.OPEN_FILES_BLOCK, files.PATIENCE = replace, die, True, 0
attic.Attic(".").edit("first", body="The new text.")
"""
IN_A_CONSOLE = """
import ctypes, msvcrt, sys
from attic_app.cli.terminal import Terminal
kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
with open("CONOUT$", "w") as console, open("NUL", "w") as nothing:
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(console.fileno()))
    assert kernel.SetConsoleMode(handle, 3)
    colours = Terminal(console).colour, Terminal(nothing).colour
    kernel.GetConsoleMode(handle, ctypes.byref(mode))
print(*colours, mode.value & 4, kernel.GetConsoleWindow())
"""


def leftovers(project):
    return [*project.path.rglob(f"*{files.TEMPORARY_MARK}*"), *project.path.rglob("*.bak")]


def test_every_folder_of_the_user_is_in_the_scratch_home(home):
    folders = [each(Settings()) for each in (cache_home, config_home, data_home)]
    folders += [Path(os.environ["APPDATA"]), Path.home(), platformdirs.user_state_path()]
    assert all(folder.is_relative_to(home) for folder in folders)


def test_three_writers_beside_readers_lose_nothing(folder):
    folder.attic.stash("Body.", title="First")
    done, seen = threading.Event(), []

    def read():
        while not done.wait(0.002):
            seen.append(len(folder.attic.notes().notes))
            assert files.read_text(folder.path / ".attic/INDEX.md").startswith("#")

    reader = threading.Thread(target=read)
    reader.start()
    command = [sys.executable, "-c", WRITER]
    writers = [subprocess.Popen([*command, name], cwd=folder.path) for name in "abc"]
    statuses = [writer.wait() for writer in writers]
    done.set()
    reader.join()
    assert (statuses, seen) == ([0, 0, 0], sorted(seen))
    assert folder.read(".attic/INDEX.md").count("](items/") == 25
    assert len(folder.json("list")["items"]) == 25
    assert not leftovers(folder)


def test_a_write_succeeds_beside_a_program_that_keeps_its_files_open(folder, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 0.05)
    folder.attic.stash("A first text, which is the longer one.", title="First")
    with open(folder.path / ".attic/INDEX.md"), open(folder.path / ".attic/items/first.md"):
        assert not folder.attic.stash("Body.", title="Second").warnings
        folder.attic.edit("first", body="Short.")
    assert "items/second.md" in folder.read(".attic/INDEX.md")
    assert folder.read(".attic/items/first.md").endswith("\nShort.\n")
    assert not leftovers(folder)


def test_a_refused_rename_is_tried_again_and_looks_again_before_it_writes(tmp_path, monkeypatch):
    def refuse(*_):
        looks.append("refused")
        raise PermissionError

    def look():
        if looks.count("refused") == 2:
            raise StorageError("It was saved meanwhile.")

    looks, file = [], tmp_path / "note.md"
    file.write_bytes(b"theirs")
    monkeypatch.setattr(files, "OPEN_FILES_BLOCK", True)
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(StorageError):
        files.write_atomic(file, b"ours", before_rename=look)
    assert file.read_bytes() == b"theirs"
    monkeypatch.setattr(files, "PATIENCE", 0)
    files.write_atomic(file, b"ours")
    assert (file.read_bytes(), os.listdir(tmp_path)) == (b"ours", ["note.md"])


def test_a_write_in_place_that_fails_leaves_the_old_text_or_copies_of_both(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    def failing(times):
        def fill(path, data):
            if next(turns) >= times:
                return whole(path, data)
            path.write_bytes(data[:2])
            raise OSError(errno.EIO, "Input/output error")

        turns = itertools.count()
        monkeypatch.setattr(files, "_fill", fill)

    file, whole = tmp_path / "CLAUDE.md", files._fill
    file.write_bytes(b"old text")
    monkeypatch.setattr(files, "OPEN_FILES_BLOCK", True)
    monkeypatch.setattr(files, "PATIENCE", 0)
    monkeypatch.setattr(os, "replace", refuse)
    failing(1)
    with pytest.raises(OSError, match="Input/output"):
        files.write_atomic(file, b"new text")
    assert (file.read_bytes(), os.listdir(tmp_path)) == (b"old text", ["CLAUDE.md"])
    failing(2)
    with pytest.raises(OSError, match=r"beside it.*\.bak"):
        files.write_atomic(file, b"new text")
    files.write_atomic(file, b"a later text")
    assert sorted(map(Path.read_bytes, tmp_path.glob("*.bak"))) == [b"new text", b"old text"]


def test_a_process_that_dies_while_it_writes_in_place_leaves_both_texts(folder):
    folder.attic.stash("The old text.", title="First")
    assert subprocess.run([sys.executable, "-c", DYING_WRITER], cwd=folder.path).returncode == 9
    folder.attic.stash("Body.", title="Second")
    folder.run("doctor", "--fix")
    new, old = sorted(folder.path.glob(".attic/items/first.md.*.bak"))
    assert ("The new text." in new.read_text(), "The old text." in old.read_text()) == (True, True)


@needs_windows
def test_a_note_that_another_program_holds_is_not_moved_and_the_error_says_why(folder, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 0.05)
    folder.attic.stash("Body.", title="First")
    refused = pytest.raises(StorageError, match="another program has it open")
    with open(folder.path / ".attic/items/first.md"), refused:
        folder.attic.organising.rename("first", "second")
    folder.attic.organising.rename("first", "second")
    assert [(note.slug, note.body) for note in folder.attic.notes().notes] == [("second", "Body.")]


def test_our_reading_keeps_nobody_from_renaming_or_deleting(folder):
    file = folder.write("ünï 文.txt", "a\r\n\x1ab")
    with files.open_to_read(file) as opened:
        file.rename(file.with_name("other")).unlink()
        assert opened.read() == b"a\r\n\x1ab"


def test_the_cache_can_be_removed_while_a_search_holds_its_index(folder):
    folder.attic.stash("Body.", title="First")
    reader = Attic(folder.path)
    assert reader.search("first").hits
    assert list(folder.store.cache_dir.rglob("*.seg"))
    files.remove_folder(folder.store.cache_dir)
    assert reader.search("first").hits


def test_a_fix_keeps_the_line_ends_and_slashes_of_a_checkout_on_windows(repo):
    text = "# Guide\r\n\r\nSee `src\\pool.py` and [it](src/pool.py).\r\n"
    repo.git("config", "core.autocrlf", "true")
    code = "".join(f"def drain_{number}(pool):\r\n    pool.close()\r\n" for number in range(9))
    repo.commit("Add", {"src/pool.py": code, "CLAUDE.md": text})
    repo.git("mv", "src", "lib")
    repo.commit("Move")
    named = "claude.MD" if os.name == "nt" else "CLAUDE.md"
    assert "CLAUDE.md:3" in repo.run("check", f".{os.sep}{named}").stdout
    assert repo.run("check", "--fix").returncode == 0
    assert repo.read("CLAUDE.md") == text.replace("src", "lib")


def test_a_reader_that_leaves_early_is_no_error(folder):
    folder.attic.stash("A line of text.\n" * 20_000, title="Long")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([ATTIC, "recall", "long"], cwd=folder.path, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_only_one_module_starts_processes():
    """A process that is started elsewhere would flash a console. A terminal's editor needs one."""
    starters = {"Popen", "run", "call", "check_call", "check_output", "system", "popen"}
    starting = {
        file.name
        for package in (attic, attic_app)
        for file in Path(package.__file__).parent.rglob("*.py")
        if "subprocess" in (source := file.read_text("utf-8")) or "os.system" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if node.func.attr in starters and ast.unparse(node.func.value) in ("subprocess", "os")
    }
    assert starting == {"processes.py", "bodies.py"}


@needs_windows
def test_a_child_has_no_console_window_and_a_console_is_told_to_take_colours():
    command = [sys.executable, "-c", IN_A_CONSOLE]
    with processes.start(command, stdout=subprocess.PIPE, start_new_session=True) as child:
        assert child.stdout.read().split() == [b"True", b"False", b"4", b"0"]
