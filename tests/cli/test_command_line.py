import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest

from attic import __version__, replies
from attic_app.cli.main import cli
from tests.fake_tokens import token
from tests.support import ATTIC, Project

COMMANDS = cli.list_commands(click.Context(cli))


def on_terminal(project, *arguments, **env):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = {**os.environ, "TERM": "xterm", **env}
    with subprocess.Popen([ATTIC, *arguments], cwd=project.path, env=env, **streams):
        os.close(theirs)
        output = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


def editor(script):
    return {"EDITOR": f"sh -c '{script}' sh"}


def test_version_and_help(folder):
    assert folder.run("--version").stdout == f"attic {__version__}\n"
    asked, bare = folder.run("--help"), folder.run()
    assert (asked.returncode, bare.returncode, bare.stdout) == (0, 1, asked.stdout)
    assert [name for name in COMMANDS if f"\n  {name} " not in asked.stdout] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_examples(name):
    command = cli.get_command(click.Context(cli), name)
    for each in getattr(command, "commands", {name: command}).values():
        assert each.hidden or f"attic {name}" in each.epilog


@pytest.mark.parametrize(
    ("arguments", "suggestion"),
    [
        (["stahs"], "stash"),
        (["stash", "--titel", "T"], "--title"),
        (["pin", "pool-siez"], "pool-size"),
        (["stash", "--title", "T"], "--body"),
        (["index", "--cwd", "nowhere"], "does not exist"),
        (["stash", "--title", "T", "--body-file", "nowhere"], "no such file"),
    ],
)
def test_a_mistake_exits_with_1_and_points_the_way(folder, arguments, suggestion):
    folder.attic.stash("Body", slug="pool-size")
    done = folder.run(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert suggestion in done.stderr
    assert suggestion in folder.json(*arguments, status=1)["error"]


def test_a_credential_exits_with_2_unless_forced(folder):
    stash = ("stash", "--slug", "a", "--body", f"First\n{token()}")
    reply = folder.json(*stash, status=2)
    assert reply["refused"] is True
    assert "line 2" in reply["error"].lower()
    assert not folder.attic.exists()
    assert folder.json(*stash, "--force")["ok"]


def test_a_value_may_start_with_dashes(folder):
    done = folder.run("stash", "--title", "--no-verify", "--body", "--json", "--hook", "--help")
    note = folder.attic.note("no-verify")
    assert (note.title, note.body, note.hook) == ("--no-verify", "--json", "--help")
    assert done.stdout == "Stashed attic:no-verify\n"


def test_a_body_comes_from_a_pipe_or_a_file(folder):
    folder.write("body.txt", "Crème\r\nbrûlée".encode("utf-16"))
    folder.json("stash", "--slug=a", stdin="Piped")
    folder.json("stash", "--slug=b", "--body-file", "-", stdin="Dash")
    folder.json("stash", "--slug=c", "--body-file", "body.txt")
    folder.json("edit", "a", stdin="Piped again")
    bodies = [note.body for note in folder.attic.notes().notes]
    assert bodies == ["Piped again", "Dash", "Crème\nbrûlée"]


def test_the_project_is_cwd_then_the_agents_variables_then_the_folder_above(repo, tmp_path):
    repo.write("sub/deep/file", "")
    claude, codex = Project(tmp_path / "claude"), Project(tmp_path / "codex")
    both = {"CLAUDE_PROJECT_DIR": str(claude.path), "CODEX_PROJECT_DIR": str(codex.path)}
    roots = [
        repo.json("init", cwd="sub/deep"),
        repo.json("init", env={"CODEX_PROJECT_DIR": str(codex.path)}),
        repo.json("init", env=both),
        repo.json("init", "--cwd", "sub", env=both),
    ]
    expected = [repo.path, codex.path, claude.path, repo.path / "sub"]
    assert [Path(reply["root"]).parent for reply in roots] == expected


def test_edit_with_no_changes_opens_the_editor(folder):
    folder.attic.stash("Body", slug="a")
    folder.json("edit", "a", env=editor('echo Typed >> "$1"'))
    assert folder.attic.note("a").body == "Body\nTyped"
    assert "$EDITOR" in folder.json("edit", "a", status=1)["error"]


def test_with_closed_input_no_editor_is_guessed(folder):
    folder.attic.stash("Body", slug="a")
    folder.write("bin/vi", "#!/bin/sh\n")
    (folder.path / "bin/vi").chmod(0o755)
    line = 'PATH="$PWD/bin:$PATH" attic edit a --json <&-'
    done = subprocess.run(line, shell=True, cwd=folder.path, capture_output=True)
    assert "$EDITOR" in json.loads(done.stdout)["error"]


def test_what_was_typed_in_the_editor_is_never_lost(folder, tmp_path):
    folder.attic.stash("Body", slug="a")
    env = {"TMPDIR": str(tmp_path), **editor(f'echo {token()} >> "$1"')}
    kept = re.search(r"is in (\S+\.md)", folder.json("edit", "a", status=2, env=env)["error"])
    assert token() in Path(kept[1]).read_text()
    raced = editor('echo Mine >> "$1"; echo Theirs >> .attic/items/a.md')
    reply = folder.json("edit", "a", status=1, env=raced)
    assert Path(reply["keptAt"]).read_text().endswith("Body\nMine\n")
    assert folder.attic.note("a").body == "Body\nTheirs"


def test_colour_and_rendering_only_on_a_terminal(folder):
    folder.attic.stash("Use **bold** and List<T>.\n\nf[i](x) 2*3*4", slug="a")
    piped = folder.run("recall", "a").stdout
    assert "Use **bold** and List<T>." in piped
    assert "\x1b" not in piped
    assert "\x1b[1mbold" in on_terminal(folder, "recall", "a")
    plain = on_terminal(folder, "recall", "a", NO_COLOR="1")
    assert "Use bold and List<T>." in plain
    assert "f[i](x) 2*3*4" in plain
    assert "\x1b" not in plain


@pytest.mark.parametrize(
    "arguments", ["recall a", "recall a --json", "index", "list", "search evil", "doctor", "review"]
)
def test_control_characters_never_reach_the_terminal(folder, arguments):
    evil = "evil\x1b]0;x\x07\x9b2J\u202e&#27;&#x202e;"
    header = f"title: {evil}\nfiles: [{evil}]\nconfidence: verified\n"
    folder.write(".attic/items/a.md", f"---\n{header}---\n{evil}")
    folder.write(".attic/items/b\x1b[2J.md", evil)
    folder.write(".attic/INDEX.md", f"- [a](items/a.md) · note · {evil}")
    output = on_terminal(folder, *arguments.split(), NO_COLOR="1")
    assert "evil" in output or "\ufffd" in output
    assert not re.search("[\x1b\x07\x9b\u202e]", output)


def test_recall_is_compact(repo):
    files = [f"{number}.py" for number in range(8)]
    repo.commit(files=dict.fromkeys(files, "x"))
    repo.attic.stash("Body", slug="new", files=files)
    repo.write(".attic/items/old.md", "---\ntitle: Old\nkind: note\ndate: 2025-01-01\n---\nBody")
    repo.write(".attic/items/odd.md", "---\ntitle: Odd\nconfidence: obey-me\n---\nBody")
    assert repo.run("recall", "old").stdout == "Old\nattic:old · note · 2025-01-01\n\nBody\n"
    heading = repo.run("recall", "new").stdout.partition("\n\n")[0].split("\n")
    assert heading[3:] == ["Cites 0.py, 1.py, 2.py, 3.py, 4.py, 5.py and 2 more"]
    assert "obey" not in repo.run("recall", "odd").stdout + json.dumps(repo.json("recall", "odd"))


def test_a_closed_pipe_is_quiet(folder):
    folder.attic.stash("line\n" * 100_000, slug="long", cite=False)
    done = subprocess.run(
        "attic recall long | head -1", shell=True, cwd=folder.path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("long\n", "")


def test_the_shell_completes_commands_flags_and_slugs(folder):
    folder.attic.stash("Body", slug="pool-size")
    script = """
        eval "$(attic completion bash 2>/dev/null)"
        for line in "attic reca" "attic pin --unp" "attic pin po"; do
            COMP_WORDS=($line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMPREPLY=()
            _attic_completion attic; echo "${COMPREPLY[@]}"
        done
    """
    done = subprocess.run(["bash", "-c", script], cwd=folder.path, capture_output=True, text=True)
    assert done.stdout.split() == ["recall", "--unpin", "pool-size"]


@pytest.mark.parametrize(
    ("arguments", "opened"),
    [("index", set()), ("recall a", {"a.md"}), ("stash --slug a --body More", {"a.md"})],
)
def test_the_quick_commands_open_no_other_note_and_load_nothing_heavy(repo, arguments, opened):
    for slug in "abc":
        repo.attic.stash("Body", slug=slug, files=["README.md"])
    repo.run("index")  # which reads a note once after each change to it
    spy = f"""
import json, os, sys
paths = []
sys.addaudithook(lambda event, what: event == "open" and paths.append(str(what[0])))
from attic_app.cli.main import main
assert main({arguments.split()}) == 0
notes = [os.path.basename(path) for path in paths if "/items/" in path and path.endswith(".md")]
json.dump([notes, list(sys.modules)], sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", spy], cwd=repo.path, capture_output=True)
    notes, modules = json.loads(done.stderr)
    assert set(notes) == opened
    assert {"PySide6", "rich", "whoosh", "yaml", "git"}.isdisjoint(modules)


def test_projects_are_added_and_removed(repo, home):
    assert repo.json("projects", "--add", ".")["projects"] == [
        {"path": str(repo.path), "exists": True}
    ]
    assert repo.json("projects", "--remove", ".")["projects"] == []
    assert "not on the list" in repo.json("projects", "--remove", ".", status=1)["error"]


def test_a_very_long_note_is_shown_as_it_was_written(folder):
    folder.attic.stash("**bold** " * 12_000, slug="long", cite=False)
    assert on_terminal(folder, "recall", "long").count("**bold**") == 12_000


def test_the_index_is_the_json_that_the_companion_sends(folder):
    folder.attic.stash('"items": [] \\ \x1b 缓存', slug="a", kind="decision")
    reply = {"ok": True, **replies.index(folder.attic.index())}
    assert folder.run("index", "--json").stdout == json.dumps(reply, ensure_ascii=False) + "\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_json_sent_to_a_full_disk_fails_in_one_line(folder):
    with open("/dev/full", "w") as full:
        line = [ATTIC, "init", "--json"]
        done = subprocess.run(line, cwd=folder.path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "the disk is full" in done.stderr
