import json
import pickle

import pytest

from attic.agents.hooks import answer
from attic.insights.report import HandleUse, Reported, Reread
from attic.insights.stats import stats
from attic.insights.transcripts import lines
from tests.insights.transcripts import Claude, Codex
from tests.support import Project, needs_posix

POOL = "size = 10\n" * 4000


@pytest.fixture
def shop(repo):
    repo.commit("Code", {"pool.py": POOL, "src/jobs.py": "x = 1\n"})
    repo.attic.stash("Ten suffice.", title="Pool size", files=["pool.py"])
    return repo


@pytest.fixture
def claude(home):
    return home / ".claude"


@pytest.fixture
def codex(home):
    return home / ".codex"


def activity(project):
    return stats(project.store).activity


def test_a_response_counts_once_over_its_lines_and_its_copies(shop, claude):
    first = Claude(shop.path).say("See attic:pool-size.", usage=(1, 20, 300, 4000))
    first.save(claude)
    resumed = Claude(shop.path)
    resumed.lines += first.lines
    resumed.say("attic:pool-size again, and attic:unknown.", usage=(1, 0, 0, 2)).save(claude)
    Claude(shop.path).say("Done.", usage=(5, 0, 0, 5)).save(claude, parent=first)
    found = activity(shop)
    assert found.reported == (Reported("Claude Code", 2, 3, 7, 20, 300, 4007),)
    assert found.handles == (HandleUse("pool-size", 2, 2),)


def test_codex_totals_are_not_summed_nor_cached_input_counted_twice(shop, codex):
    first = Codex(shop.path).spend(1000, 0, 10).say("attic:pool-size").spend(1500, 900, 20)
    first.save(codex)
    Codex(shop.path, fork_of=first).spend(100, 50, 1).save(codex)
    Codex(shop.path).spend(1000, 0, 10).save(codex)
    Codex(shop.path.parent).spend(9999, 0, 9).save(codex)
    found = activity(shop)
    assert found.reported == (Reported("Codex", 3, 4, 2650, 0, 950, 41),)
    assert found.handles == (HandleUse("pool-size", 1, 1),)


def test_worktrees_and_subfolders_count_and_other_projects_do_not(shop, claude, tmp_path):
    shop.git("worktree", "add", "--quiet", tmp_path / "feature")
    nested = Project(shop.path / "vendor/other").init_git()
    Claude(shop.path).read("pool.py", "x" * 800).save(claude)
    Claude(tmp_path / "feature").read("pool.py", "x" * 400).save(claude)
    Claude(shop.path / ".claude/worktrees/removed").read("pool.py", "x" * 400).save(claude)
    Claude(shop.path / "src").say("Here.").save(claude)
    for elsewhere in (f"{shop.path}-src", nested.path, tmp_path):
        Claude(elsewhere).say("Not here.").save(claude)
    found = activity(shop)
    assert found.conversations == 4
    assert found.rereads == (Reread("pool.py", 3, 200, ("pool-size",)),)


@needs_posix  # its path is over the usual limit of Windows
def test_moved_roots_long_paths_and_lines_without_a_folder(tmp_path, monkeypatch):
    project = Project(tmp_path / ("é.x" * 35) / ("é.x" * 35))
    project.attic.stash("Text.", title="A note")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "one"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "two"))
    Claude(project.path).say("Hello.").save(tmp_path / "one")
    bare = Claude(project.path).say("Hello.")
    bare.lines = [{"type": "assistant", "message": each["message"]} for each in bare.lines]
    bare.save(tmp_path / "one")
    Codex(project.path).spend(5, 0, 5).save(tmp_path / "two")
    assert [each.conversations for each in activity(project).reported] == [2, 1]


def test_a_read_before_an_edit_is_no_reread(shop, claude, codex):
    Claude(shop.path).read("src/jobs.py", "x" * 400).read("../secret", "x").save(claude)
    edit = {"file_path": str(shop.path / "src/jobs.py")}
    Claude(shop.path).read("src/jobs.py", "x" * 400).call("Edit", edit, "ok").save(claude)
    assert activity(shop).rereads == ()
    Codex(shop.path / "src").run("sed -n 1,9p jobs.py", "x" * 200).save(codex)
    assert activity(shop).rereads == (Reread("src/jobs.py", 2, 50, ()),)


def test_repeats_need_the_same_output_and_large_outputs_are_named(shop, claude, codex):
    log = Claude(shop.path).run("make docs", "d" * 40_000)
    for n in range(3):
        log.run("git grep pool", "g" * 400).run("pytest", f"{n}" * 400).run("pwd", "/")
    log.call("Read", {"file_path": "a.png"}, [{"type": "image", "source": {"data": "i" * 99_999}}])
    path = log.save(claude)
    for _ in range(2):
        Codex(shop.path).run("rg pool", "r" * 400).save(codex)
    found = activity(shop)
    repeats = [(each.tool, each.times, each.tokens) for each in found.repeats]
    assert repeats == [("Bash", 3, 200), ("exec_command", 2, 100)]
    (large,) = found.oversized
    assert (large.tokens, large.transcript, large.line) == (10_000, str(path), 1)


def test_it_says_when_the_attic_costs_more_than_it_gives(shop, claude):
    briefing = answer("session-start", {"cwd": str(shop.path)})
    log = Claude(shop.path).hook(briefing).run("attic recall pool-size", "Ten suffice.")
    log.read("pool.py", POOL).save(claude)
    balance = activity(shop).balance
    assert (balance.briefings, balance.assumed_briefings) == (round(len(briefing) / 4), 0)
    assert (balance.recalls, balance.spared_at_most) == (1, 0)
    assert "The attic costs more than it gives" in shop.run("stats").stdout

    asked = {"slug": "how many connections"}
    Claude(shop.path).call("mcp__attic__recall", asked, "attic:pool-size").save(claude)
    assert activity(shop).balance.spared_at_most == len(POOL) / 4
    printed = shop.run("stats").stdout
    assert "may be paying its way" in printed
    assert "Tokens used (reported by the provider)" in printed
    assert "What the attic cost and spared (estimated)" in printed


def test_a_briefing_that_no_transcript_shows_is_charged_only_if_hooks_ran(shop, claude):
    Claude(shop.path).run("ls attic docs && echo attic recall", "x").save(claude)
    assert activity(shop).balance.cost == 0
    assert "did not use the attic" in shop.run("stats").stdout
    briefing = answer("session-start", {"cwd": str(shop.path)})
    balance = activity(shop).balance
    assert (balance.assumed_briefings, balance.costs_more) == (1, True)
    assert balance.cost == pytest.approx(len(briefing) / 4, rel=0.2)


def test_no_text_is_kept_and_no_transcript_is_touched(shop, home, claude, codex):
    private = "zebrafish"
    log = (
        Claude(shop.path).say(f"{private} attic:{private}").run(f"attic recall {private}", private)
    )
    for _ in range(2):
        log.run(f"echo {private}", private * 9000).read(f"{private}.txt", private * 99)
    paths = [log.save(claude), Codex(shop.path).run(private, private * 9000).save(codex)]
    before = [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths]
    reply = shop.json("stats")
    assert len(reply["transcripts"]["estimated"]["oversized"]) == 3
    assert private not in json.dumps(reply) + shop.run("stats").stdout
    others = [
        p for top in (home, shop.path) for p in top.rglob("*") if p.is_file() and p not in paths
    ]
    kept = [pickle.dumps(stats(shop.store)), *(path.read_bytes() for path in others)]
    assert not any(private.encode() in data for data in kept)
    assert [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths] == before


def test_damaged_lines_are_counted_and_the_rest_is_read(shop, claude, codex, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 50_000)
    path = Claude(shop.path).say("Hello.", usage=(1, 2, 3, 4)).save(claude)
    odd = [
        {"type": "assistant", "message": {"usage": {"input_tokens": "n/a", "output_tokens": -1}}},
        {
            "type": "assistant",
            "message": {"id": [], "content": [3, {"type": "tool_use", "id": "x"}]},
        },
        {"type": ["user"], "message": None, "timestamp": 7, "payload": {"type": "function_call"}},
        {
            "payload": {
                "type": "token_count",
                "info": {"total_token_usage": {"input_tokens": 1e999}},
            }
        },
    ]
    damaged = [b"\xff\x00", b"[1]", b"[" * 40_000, b"x" * 120_000, b'{"type": "assist']
    rest = b"\r\n".join([*(json.dumps(each).encode() for each in odd), b"", *damaged])
    for file in (path, Codex(shop.path).spend(5, 0, 5).save(codex)):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes() + rest)
    (path.parent / "folder.jsonl").mkdir()
    found = activity(shop)
    assert found.reported == (
        Reported("Claude Code", 1, 1, 1, 2, 3, 4),
        Reported("Codex", 1, 1, 5, 0, 0, 5),
    )
    assert found.skipped_lines == 10


def test_an_unknown_format_is_not_taken_for_having_no_transcripts(shop, claude):
    assert "No transcript" in shop.run("stats").stdout
    Claude(shop.path).add("reply", tokens=5).save(claude)
    assert "Found 1 transcript, but no reply" in shop.run("stats").stdout
    Claude(shop.path).say("Hello.", usage=("1", "2", "3", "4")).save(claude)
    assert activity(shop).reported == (Reported("Claude Code", 1, 1, 1, 2, 3, 4),)


def test_calls_that_codex_makes_from_a_script(shop, codex):
    shell = {"type": "CommandExecution", "cwd": (shop.path / "src").as_uri(), "exit_code": 0}
    read = {**shell, "command": ["/bin/bash", "-lc", "cat jobs.py"], "aggregated_output": "x" * 400}
    recall = {"type": "McpToolCall", "server": "attic", "tool": "recall"}
    recall |= {"arguments": {"slug": "pool-size"}, "result": {"content": [{"text": "Ten."}]}}
    by_command = {**shell, "command": ["/bin/bash", "-lc", "attic recall pool-size"]}
    edit = {"type": "FileChange", "changes": {str(shop.path / "pool.py"): {}}}
    Codex(shop.path).script(read, recall).save(codex)
    Codex(shop.path).script(read, by_command, edit).save(codex)
    found = activity(shop)
    assert (found.balance.recalls, found.balance.spared_at_most) == (2, len(POOL) // 4)
    assert [each.path for each in found.rereads] == ["src/jobs.py"]


def test_nothing_is_concluded_from_calls_that_were_not_understood(shop, codex):
    briefing = answer("session-start", {"cwd": str(shop.path)})
    Codex(shop.path).say(briefing, "developer").script({"type": "NewKind"}).save(codex)
    said = shop.run("stats").stdout
    assert "cannot say" in said
    assert "costs more" not in said
