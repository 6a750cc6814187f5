import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from attic.agents.conversation import hooks_folder
from attic.agents.hooks import EVENTS, answer
from attic.agents.levels import read_switch
from attic.user import usage
from attic.user.settings import Settings, cache_home
from tests.support import ATTIC, Project


@pytest.fixture
def tool(shop):
    """Answers a tool call in this process, which is quicker than the command."""

    def call(name, path="src/db.py", session="one", **more):
        given = {"file_path": str(shop.path / path)}
        payload = {"session_id": session, "cwd": str(shop.path), "tool_input": given}
        return answer("post-tool-use", {**payload, "tool_name": name, **more})

    return call


def start(project, **fields):
    return answer("session-start", {"cwd": str(project.path), **fields})


def prompt(project, text, session="one"):
    return answer("user-prompt", {"cwd": str(project.path), "session_id": session, "prompt": text})


def test_each_hook_answers_its_documented_payload(shop, hook):
    briefing = hook("session-start", source="startup")
    assert "level full" in briefing
    assert "- pool-size · finding · Jobs wait in a queue" in briefing
    assert hook("user-prompt", prompt="Why do jobs wait?") == ""
    assert "level is now ultra" in hook("user-prompt", prompt="/attic ultra")
    rules = hook("subagent-start", agent_id="a1", agent_type="Explore")
    assert "level ultra" in rules
    assert "pool-size" not in rules
    call = {"tool_name": "Read", "tool_input": {"file_path": str(shop.path / "src/db.py")}}
    told = hook("post-tool-use", **call, tool_use_id="t1", tool_response={"type": "text"})
    assert "- attic:pool-size (finding; connect) The pool is fixed at ten" in told


GARBAGE = [
    b"",
    b"\xff\x00{not json",
    b"[" * 100_000,
    b'{"cwd": 3, "session_id": [], "prompt": {}, "tool_name": [], "tool_input": "x"}',
    b'{"cwd": "\\u0000", "session_id": "../\\ud800", "tool_name": "Read"}',
]


@pytest.mark.parametrize("event", EVENTS)
def test_garbage_exits_zero(shop, event):
    for data in GARBAGE:
        done = subprocess.run(
            [ATTIC, "hook", event], input=data, cwd=shop.path, capture_output=True
        )
        assert (done.returncode, done.stderr) == (0, b"")
        assert not done.stdout or json.loads(done.stdout)["hookSpecificOutput"]


@pytest.mark.parametrize("arguments", [[], ["pre-compact"], ["--json"]])
def test_a_wrong_command_line_exits_zero_and_tells_the_model_nothing(shop, arguments):
    done = shop.run("hook", *arguments)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Usage: attic hook" in done.stderr


def test_a_reader_that_has_gone_is_no_failure(shop):
    reading, writing = os.pipe()
    os.close(reading)
    command = [ATTIC, "hook", "session-start"]
    assert subprocess.run(command, input=b"", stdout=writing, cwd=shop.path).returncode == 0
    os.close(writing)


@pytest.mark.parametrize("event", EVENTS)
def test_silent_with_no_attic(repo, event):
    given = {"file_path": str(repo.path / "README.md")}
    payload = {"cwd": str(repo.path), "session_id": "one", "prompt": "/attic ultra"}
    assert answer(event, {**payload, "tool_name": "Read", "tool_input": given}) == ""
    assert not (repo.path / ".attic").exists()


def test_silent_where_the_folder_is_not_ours(repo):
    repo.write(".attic/old_module.py", "retired")
    done = repo.run("hook", "session-start")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_damaged_notes_and_caches_hide_nothing_else(shop, home):
    assert "pool-size" in start(shop, session_id="one")
    shop.write(".attic/items/binary.md", b"\x00\x01\x02" * 50)
    shop.write(".attic/INDEX.md", b"\x00\xff" * 3 + b"\x00\x00\x00")
    for file in (home / ".cache").rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes()[:-5] + b"\xff" * 3)
    assert "- pool-size · finding" in start(shop, session_id="one")


def test_an_unwritable_cache_is_only_slower(shop, home, tool, tmp_path, monkeypatch):
    (home / "blocked").write_text("")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "blocked"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert "pool-size" in start(shop)
    assert "pool-size" in tool("Read")
    assert tool("Read") == ""


def test_the_hooks_folder_is_in_the_users_cache():
    assert os.path.dirname(hooks_folder()) == str(cache_home(Settings()))


SPY = """
import sys
sys.addaudithook(lambda event, _: event.startswith(("subprocess", "os.posix_spawn", "os.system"))
                 and print("started a process", file=sys.stderr))
before = set(sys.modules)
from attic_app.hooks.main import main
main(sys.argv[1:])
heavy = {"typing", "pathlib", "dataclasses", "hashlib", "platformdirs", "attic.store", "git"}
print(*sorted(heavy & set(sys.modules) - before), file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("event", "name"), [("session-start", ""), ("post-tool-use", "Read"), ("user-prompt", "")]
)
def test_a_warm_hook_runs_no_git_and_imports_nothing_heavy(shop, event, name):
    def run(session):
        given = {"file_path": str(shop.path / "src/db.py")}
        payload = json.dumps({"session_id": session, "tool_name": name, "tool_input": given})
        command = [sys.executable, "-c", SPY, event, "--agent", "claude"]
        done = subprocess.run(command, input=payload, cwd=shop.path, capture_output=True, text=True)
        assert ("pool-size" in done.stdout) is (event != "user-prompt")
        return done.stderr.strip()

    shop.write(".attic/items/.DS_Store", "not a note")
    time.sleep(0.03)  # or its stamp would rightly be doubted
    assert "attic.store" in run("cold")
    assert run("warm") == ""
    shop.attic.stash("More.", slug="pool-size")
    time.sleep(0.03)
    shop.attic.review()
    assert run("after another way in has synced") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/attic lite", ("lite", False)),
        ("  $attic ULTRA\n", ("ultra", False)),
        ("/attic:attic off", ("off", False)),
        ("/attic full, then fix the bug", ("full", False)),
        ("/attic default lite", ("lite", True)),
        ("Stop attic.", ("off", False)),
        ("/attic", ("", False)),
        ("/attic default", ("", False)),
        ("/attic loud", ("", False)),
        ("/attic what is known of the pool", None),
        ("/attic-stash off", None),
        ("/attical off", None),
        ("don't stop attic", None),
        ("stop attic from citing tests", None),
        ("what does /attic off do?", None),
    ],
)
def test_prompts_that_switch(text, expected):
    assert read_switch(text) == expected


def test_levels_are_kept_per_conversation(shop, tool):
    prompt(shop, "/attic lite", session="one")
    prompt(shop, "stop attic", session="two")
    assert "level lite" in start(shop, session_id="one", source="compact")
    assert start(shop, session_id="two", source="resume") == tool("Read", session="two") == ""
    assert "level full" in start(shop, session_id="three")
    for session, gets_rules in (("one", False), ("two", False), ("three", True)):
        payload = {"cwd": str(shop.path), "session_id": session, "agent_id": "a"}
        assert bool(answer("subagent-start", payload)) is gets_rules
    assert "- pool-size" in prompt(shop, "/attic full", session="two")


def test_the_default_level_persists_and_the_variable_overrides_it(shop, monkeypatch):
    start(shop, session_id="running")
    prompt(shop, "/attic default ultra")
    assert "level ultra" in start(shop, session_id="new")
    assert "level full" in start(shop, session_id="running", source="compact")
    monkeypatch.setenv("ATTIC_DEFAULT_MODE", "lite")
    assert "level lite" in start(shop, session_id="newer")


def test_a_file_is_told_of_once_failed_approaches_first(shop, tool):
    shop.attic.stash("No.", slug="bigger-pool", type="failed-approach", files=["src/db.py:1-1"])
    for number in range(5):
        shop.attic.stash("Yes.", slug=f"later-{number}", files=["src/db.py"])
    shop.attic.archive("later-4")
    lines = tool("Read").splitlines()
    assert lines[2] == "- attic:bigger-pool (failed approach; lines 1) bigger pool"
    assert [line.split()[1] for line in lines[3:6]] == [f"attic:later-{n}" for n in (3, 2, 1)]
    assert lines[7:] == ["`attic about src/db.py` lists these and 2 more."]
    assert usage.counts(shop.store)["bigger-pool"].cited == 1
    assert tool("Read") == tool("Read", "README.md") == tool("Read", "/etc/hostname") == ""
    assert tool("Read", session="two")
    assert tool("Read", agent_id="a subagent")
    start(shop, session_id="one", source="compact")
    assert tool("Read")


def test_parallel_reads_are_told_once(shop, hook):
    call = {"tool_name": "Read", "tool_input": {"file_path": str(shop.path / "src/db.py")}}
    with ThreadPoolExecutor(4) as pool:
        told = list(pool.map(lambda _: hook("post-tool-use", **call), range(4)))
    assert sum(map(bool, told)) == 1


def test_a_folders_note_is_named_with_its_first_file_only(shop, tool):
    shop.commit("More", {"src/a.py": "a = 1\n", "src/b.py": "b = 1\n", "srcs/c.py": "c = 1\n"})
    shop.attic.stash("Flat.", slug="layout", files=["src"])
    assert tool("Read", "srcs/c.py") == ""
    assert "attic:layout" in tool("Read", "src/a.py")
    assert tool("Read", "src/b.py") == ""


def test_an_edit_names_only_the_notes_whose_code_it_changed(shop, tool, change_code):
    shop.attic.stash("Three.", slug="retries", files=["src/db.py::retry"])
    shop.attic.stash("Ten.", slug="size", files=["src/db.py:1-1"])
    shop.attic.stash("All.", slug="whole", files=["src/db.py"])
    tool("Read")

    def named():
        return [line.split()[1] for line in tool("Edit").splitlines() if line.startswith("- ")]

    change_code()
    assert named() == ["attic:whole", "attic:pool-size"]
    change_code("class Pool:", "import os\n\n\nclass Pool:")
    assert named() == []
    change_code("        work()\n", "        work()\n\n    work()\n")
    assert named() == ["attic:retries"]
    change_code("SIZE = 10", "SIZE = 100")
    assert named() == ["attic:size"]


@pytest.mark.parametrize(
    ("name", "command", "expected"),
    [
        ("Bash", "sed -n '1,40p' src/db.py", "notes that cite"),
        ("Bash", 'cd src && nl -ba "db.py" | head -5', "notes that cite"),
        ("Bash", ["bash", "-lc", "cat src/db.py"], "notes that cite"),
        ("Bash", "/bin/zsh -lc 'cd src; cat db.py'", "notes that cite"),
        ("Bash", "sed -i s/10/20/ src/db.py", "re-check"),
        ("Bash", "echo x >> src/db.py", "re-check"),
        ("apply_patch", "*** Begin Patch\n*** Update File: src/db.py\n@@\n-a\n+b\n", "re-check"),
        ("Bash", "git add src/db.py", None),
        ("Bash", "cat > notes.txt <<END\ncat src/db.py\nEND", None),
    ],
)
def test_shell_commands_and_patches(tool, change_code, name, command, expected):
    change_code()
    told = tool(name, tool_input={"command": command})
    assert expected in told if expected else told == ""


def test_a_project_in_a_subfolder_and_a_linked_path(repo, tmp_path):
    inner = Project(repo.path / "web")
    inner.write("app/main.js", "start()\n")
    inner.attic.stash("Starts.", slug="entry", files=["app/main.js"])
    (tmp_path / "link").symlink_to(inner.path)
    given = {"file_path": str(tmp_path / "link/app/main.js")}
    payload = {"cwd": str(tmp_path / "link/app"), "tool_name": "Read", "tool_input": given}
    assert "cite web/app/main.js" in answer("post-tool-use", payload)
    assert start(repo) == ""


def test_a_nearer_store_is_found_once_it_exists(shop):
    inner = Project(shop.path / "src")
    assert "pool-size" in start(inner)
    inner.attic.stash("Its own.", slug="inner")
    assert "- inner" in start(inner)
    assert "pool-size" not in start(inner)


def test_notes_that_change_by_other_means_are_followed(shop, tool):
    shop.commit("Notes")
    assert tool("Read", "README.md") == ""
    note = shop.path / ".attic/items/pool-size.md"
    note.write_text(note.read_text().replace("fixed at ten", "fixed at six"))  # in place
    assert "fixed at six" in tool("Read")
    note.write_text(note.read_text().replace("files: [", "files: [README.md, "))
    prompt(shop, "Go on.")
    assert "pool-size" in tool("Read", "README.md")
    shop.write(".attic/items/pulled.md", "---\ntitle: From a teammate\nfiles: [x.py]\n---\n\nHi\n")
    assert "From a teammate" in tool("Read", "x.py")
    shop.git("clean", "--force", "--quiet")
    shop.git("checkout", ".")
    assert tool("Read", "x.py", session="two") == tool("Read", "README.md", session="two") == ""


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("files: [README.md, src/db.py]", "utf-8"),
        ("files:\r\n  - './src/db.py'\r", "utf-8-sig"),
        ("files: [src\\db.py]", "utf-16"),
        ("files: [src/]", "utf-8"),
        ("files: [.]", "utf-8"),
    ],
)
def test_a_note_that_arrives_between_prompts_is_named_at_once(shop, tool, header, encoding):
    time.sleep(0.03)
    start(shop)
    shop.attic.stash("Unrelated.", slug="other", files=["README.md"])
    assert "pool-size" in tool("Read")
    time.sleep(0.02)
    shop.write(".attic/items/pulled.md", f"---\n{header}\n---\n\nHi\n".encode(encoding))
    assert "attic:pulled" in tool("Read", session="two")
    shop.attic.archive("pulled")
    assert "attic:pulled" not in tool("Read", session="three")


def test_quiet_while_the_old_plugin_or_the_users_own_hook_speaks(shop, home):
    def speaks(event="session-start", **how):
        given = {"file_path": str(shop.path / "src/db.py")}
        payload = {"cwd": str(shop.path), "tool_name": "Read", "tool_input": given}
        return bool(answer(event, payload, "claude", **how))

    assert speaks(shared=True)
    shop.json("connect", "claude")
    assert speaks()
    assert not speaks(shared=True)
    shop.write(".claude/settings.json", '{"enabledPlugins": {"attic@attic": true}}')
    assert not speaks()
    assert speaks("post-tool-use")
    shop.write(".claude/settings.local.json", '{"enabledPlugins": {"attic@attic": false}}')
    assert speaks()
