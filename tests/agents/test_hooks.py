import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from attic.agents.clients import in_our_words
from attic.agents.conversation import conversations_folder
from attic.agents.hooks import EVENTS, answer
from attic.agents.levels import read_switch
from attic.user import usage
from attic.user.settings import Settings, cache_home
from tests.support import ATTIC, Project, needs_linux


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
    assert "- pool-size · finding · The pool is fixed at ten" in briefing
    assert hook("user-prompt", prompt="Why is the sky blue?") == ""
    assert "level is now ultra" in hook("user-prompt", prompt="/attic ultra")
    rules = hook("subagent-start", agent_id="a1", agent_type="general-purpose")
    assert "level ultra" in rules
    assert "pool-size" not in rules
    for kind in ("Explore", "my-reviewer"):
        reading = hook("subagent-start", agent_id=kind, agent_type=kind)
        assert "attic search" in reading
        assert "stash" not in reading and "three lines" not in reading  # noqa: PT018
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


def test_damaged_notes_and_caches_hide_nothing_else(shop):
    assert "pool-size" in start(shop, session_id="one")
    shop.write(".attic/items/binary.md", b"\x00\x01\x02" * 50)
    shop.write(".attic/INDEX.md", b"\x00\xff" * 3 + b"\x00\x00\x00")
    for file in cache_home(Settings()).rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes()[:-5] + b"\xff" * 3)
    assert "- pool-size · finding" in start(shop, session_id="one")


@needs_linux
def test_an_unwritable_cache_is_only_slower(shop, home, tool, tmp_path, monkeypatch):
    (home / "blocked").write_text("")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "blocked"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert "pool-size" in start(shop)
    assert "pool-size" in tool("Read")
    assert tool("Read") == ""


def test_conversations_are_kept_in_the_users_cache():
    assert os.path.dirname(conversations_folder()) == str(cache_home(Settings()))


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
    ("event", "name"), [("session-start", ""), ("post-tool-use", "Read"), ("stop", "")]
)
def test_a_warm_hook_runs_no_git_and_imports_nothing_heavy(shop, event, name):
    def run(session):
        given = {"file_path": str(shop.path / "src/db.py")}
        payload = json.dumps({"session_id": session, "tool_name": name, "tool_input": given})
        command = [sys.executable, "-c", SPY, event, "--agent", "claude"]
        done = subprocess.run(
            command, input=payload, cwd=shop.path, capture_output=True, encoding="utf-8"
        )
        assert ("pool-size" in done.stdout) is (event != "stop")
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
    assert [line.split()[1][6:] for line in lines[3:6]] == ["pool-size", "later-3", "later-2"]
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
        ("Bash", 'cd src && nl -ba "db.py" | head -9', "notes that cite"),
        ("Bash", 'cd src && nl -ba "db.py" | head -5', None),
        ("Bash", "sed -n '1,3p;12,$p' src/db.py 2>/dev/null", None),
        ("Bash", "sed -n 7,+2p src/db.py", "notes that cite"),
        ("Bash", "tail -n 3 src/db.py", None),
        ("Bash", "tail -7 src/db.py", "notes that cite"),
        ("Bash", "tail -n +12 src/db.py; head -1 src/db.py", None),
        ("Bash", "cat <<END > src/db.py\nx\nEND", "re-check"),
        ("Bash", "cat <<END\nx\nEND\ncat src/db.py", "notes that cite"),
        ("Bash", "perl -pi -e s/a/b/ src/db.py", "re-check"),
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
    assert "pool-size" in tool("Read", "README.md", session="later")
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


@pytest.mark.parametrize("shifted", [False, True])
def test_reminders_go_by_the_lines_read_and_remember_notes(shop, tool, change_code, shifted):
    shop.attic.stash("Three.", slug="retries", files=["src/db.py::retry", "README.md"])
    shop.attic.stash("All.", slug="whole", files=["src/db.py"])
    time.sleep(0.03)
    shop.attic.review()
    if shifted:
        change_code("SIZE = 10\n", "SIZE = 10\n" + "# more\n" * 4)

    def read(offset, limit=2):
        given = {"file_path": "src/db.py", "offset": offset + 4 * shifted, "limit": limit}
        return tool("Read", tool_input=given)

    assert read(4) == "`attic about src/db.py` lists 1 on that file as a whole."
    assert read(4) == ""
    assert re.findall(r"attic:(\S+)", read(13) + read(9) + read(9)) == ["retries", "pool-size"]
    assert tool("Read", "README.md") == ""
    assert re.findall(r"attic:(\S+)", tool("Read")) == ["whole"]


@pytest.mark.parametrize(
    ("name", "given", "output", "expected"),
    [
        ("Bash", "grep -rn Pool .", "./src/db.py:4:class Pool:\n./src/db.py:10:  x", True),
        ("Bash", "grep -rn Pool .", "./src/db.py:4:class Pool:", False),
        ("Bash", "git grep -n -A1 x | head", "src/db.py-9-def connect():", True),
        ("Bash", "rg 'def c'", "src/db.py:def connect():", True),
        ("Bash", "rg -l connect", "src/db.py\nREADME.md", False),
        ("Bash", "rg --heading -n connect", "src/db.py\n9:def connect():", True),
        ("Bash", "grep -n def src/db.py", "5:    def open(self):", False),
        ("Bash", "cat src/db.py | grep conn", "def connect():", True),
        ("Bash", "pytest", "src/db.py:10: failed", False),
        ("grep_search", "", "Found 1 match\n---\nFile: src/db.py\nL9: def connect():", True),
        ("grep", "", "Found 1 matches\nsrc/db.py:\n  Line 9: def connect():", True),
    ],
)
def test_a_search_reminds_of_the_lines_that_it_printed(tool, name, given, output, expected):
    told = tool(name, tool_input={"command": given}, tool_response={"stdout": output})
    assert ("pool-size" in told) is expected


def test_a_prompt_brings_the_notes_that_answer_it_once(shop, tool, change_code):
    tried = "Raise the connection limit. " * 20
    shop.attic.stash(tried, title="Sharding ends no lock timeouts", type="failed-approach")
    change_code()
    assert prompt(shop, "please rename this variable and run the tests") == ""
    told = prompt(shop, "Why do jobs wait in a queue for a connection?")
    assert "- attic:pool-size (finding) The pool is fixed at ten [Code changed]\n  > Jobs" in told
    assert prompt(shop, "Why do jobs wait in a queue for a connection?") == tool("Read") == ""
    told = prompt(shop, "Would sharding end the lock timeouts?")
    assert "(failed approach) Sharding" in told
    assert "Raise" not in told


def stop(project, **more):
    return answer("stop", {"cwd": str(project.path), "session_id": "one", **more})


def test_stop_asks_once_about_what_the_agents_own_edits_made_stale(shop, tool, change_code):
    for slug, cited in (("before", "src/db.py::retry"), ("users", "README.md")):
        shop.attic.stash("So.", slug=slug, files=[cited])
    shop.attic.stash("So.", slug="drafted", files=["src/db.py::connect"])
    change_code("range(3)", "range(4)")
    prompt(shop, "Go on.")
    assert stop(shop) == ""
    change_code()
    shop.write("README.md", "The user's change")
    assert "attic:before" not in tool("Edit", agent_id="a subagent")
    shop.json("verify", "drafted", "--draft")
    assert re.findall(r"attic:(\S+).*\[(.*)\]", stop(shop)) == [("pool-size", "Code changed")]
    tool("Edit")
    assert stop(shop) == ""


def test_cursors_forms(shop, change_code):
    def cursor(event, **fields):
        payload = {"conversation_id": "c", "workspace_roots": [str(shop.path)], **fields}
        done = shop.run("hook", event, "--agent", "cursor", stdin=json.dumps(payload), cwd="..")
        return json.loads(done.stdout or "null")

    assert "pool-size" in cursor("session-start")["additional_context"]
    assert cursor("user-prompt", prompt="Why do jobs wait in a queue?") == {"continue": True}
    change_code()
    edit = {"tool_name": "Write", "tool_input": {"file_path": "src/db.py"}}
    assert "may answer this prompt" in cursor("post-tool-use", **edit)["additional_context"]
    assert cursor("post-tool-use", **edit) is None
    assert "pool-size" in cursor("stop", status="completed", loop_count=0)["followup_message"]


def test_cursors_folder_on_windows():
    payload = {"conversation_id": "c", "workspace_roots": ["/c:/code/shop"]}
    assert in_our_words(payload)["cwd"] == "c:/code/shop"


@pytest.mark.parametrize("form", ['"{}"', "<hook_context>The briefing</hook_context>\n\n{}"])
def test_a_prompt_is_read_as_it_was_typed(shop, form):
    assert "attic:pool-size" in prompt(shop, form.format("Why do jobs queue for a connection?"))
