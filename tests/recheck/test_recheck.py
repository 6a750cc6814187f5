import subprocess
import threading
import time
from dataclasses import replace

import psutil
import pytest

from attic.actions.drafts import apply, pending, reject
from attic.recheck.agent import PRESETS, Limits
from attic.recheck.api import JournalEntry, recheck
from tests.fake_tokens import private_key, token
from tests.recheck.stand_in import StandIn
from tests.support import ATTIC

LIMITS = Limits(notes=10, minutes=5, dollars=5)
HOLDS = {"answer": "holds", "reasons": "Still a pool.", "quote": "return 20"}
EDIT = {"answer": "edit", "reasons": "It grew.", "quote": "+    return 20", "body": "Twenty."}
OBSOLETE = {"answer": "obsolete", "reasons": "No pool now."}
UNSURE = {"answer": "unsure", "reasons": "Cannot say."}


@pytest.fixture
def agent(tmp_path):
    return StandIn(tmp_path / "agent")


def stale(repo, slugs="a", body="A pool."):
    repo.commit(files={"pool.py": "def size(limit):\n    return 10\n"})
    for slug in slugs:
        repo.attic.stash(body, slug=slug, files=["pool.py::size"])
    repo.commit(files={"pool.py": "def size():\n    return 20\n"})
    return repo


def answers(run):
    return [outcome.answer for outcome in run.outcomes]


def wait_for_calls(agent, count):
    while len(agent.calls) < count:
        time.sleep(0.02)


def test_nothing_is_sent_until_the_user_names_an_agent(repo, agent):
    stale(repo).write(".attic/settings.toml", f'recheck_agent = "{agent.plays(HOLDS)}"')
    assert "nothing was sent" in repo.json("recheck", status=1)["error"]
    assert "no program" in repo.json("recheck", "--use", "no-such-agent", status=1)["error"]
    repo.json("recheck", "--use", agent.path)
    (item,) = repo.json("recheck", "--dry-run")["items"]
    assert agent.calls == []
    assert repo.json("recheck", "a")["items"][0]["answer"] == "holds"
    (call,) = agent.calls
    assert call["prompt"].startswith(item["prompt"])
    assert "A pool." in call["prompt"]
    assert "-    return 10\n+def size():\n+    return 20" in call["prompt"]
    assert not call["folder"].startswith(str(repo.path))


def test_each_answer_becomes_a_draft_and_nothing_is_applied(repo, agent):
    run = recheck([stale(repo, "abcd").store], agent.plays(HOLDS, EDIT, OBSOLETE, UNSURE), LIMITS)
    assert answers(run) == ["holds", "edit", "obsolete", "unsure"]
    assert repo.git("status", "--porcelain") == ""
    drafts = pending(repo.store)
    assert [draft.reason for draft in drafts] == ["Still a pool.", "It grew.", "No pool now."]
    a, b, c = (apply(repo.store, draft.id)[0].note for draft in drafts)
    assert (repo.attic.judge([a])[0].status, b.body, c.archived) == ("current", "Twenty.", True)


@pytest.mark.parametrize(
    ("preset", "flags", "cost"),
    [("claude", ["--tools", "", "--safe-mode", "5.00"], 0.4), ("codex", ["read-only"], 0)],
)
def test_the_presets_are_read_only(repo, agent, preset, flags, cost):
    command = PRESETS[preset].replace(preset, agent.plays(HOLDS), 1)
    run = recheck([stale(repo).store], command, LIMITS)
    assert (answers(run), run.cost) == (["holds"], cost)
    assert set(flags) <= set(agent.calls[0]["arguments"])


@pytest.mark.parametrize(
    "bad",
    [
        "no JSON at all",
        {**HOLDS, "answer": "yes"},
        {**HOLDS, "reasons": ["a list"]},
        {**HOLDS, "quote": "made_up()"},
        {**EDIT, "body": "A pool."},
        {**EDIT, "body": token()},
    ],
)
def test_a_bad_answer_is_repaired(repo, agent, bad):
    assert answers(recheck([stale(repo).store], agent.plays(bad, bad, EDIT), LIMITS)) == ["edit"]
    assert ["was refused" in call["prompt"] for call in agent.calls] == [False, True, True]


def test_it_is_repaired_twice_at_most(repo, agent):
    run = recheck([stale(repo, "ab").store], agent.plays({}, {}, {}, HOLDS), LIMITS)
    assert (answers(run), len(agent.calls)) == (["failed", "holds"], 4)


def test_the_mechanical_check_overrules_the_model(repo, agent):
    stale(repo, "a", "Pass `limit` to `size`.")
    repo.commit(files={"gone.py": "def other():\n    return 20\n", "same.py": "x = 1\n"})
    repo.attic.stash("Body", slug="b", files=["gone.py::other"])
    repo.attic.stash("Body", slug="c", files=["same.py"])
    repo.git("rm", "gone.py")
    run = recheck([repo.store], agent.plays(HOLDS, HOLDS, OBSOLETE), LIMITS, "abc")
    assert answers(run) == ["unsure"] * 3
    assert [each.overruled for each in run.outcomes] == ["holds", "holds", "obsolete"]
    assert "`limit`" in run.outcomes[0].reasons
    assert pending(repo.store) == []


def test_no_credential_and_no_ignored_file_is_sent(repo, agent):
    key = private_key()
    source = f'KEY = """\n{key}\n"""\nTOKEN = "{token()}"\nSIZE = 10\n'
    repo.commit(files={".gitignore": "local.ini\n", "local.ini": "private=1\n", "conf.py": source})
    (repo.path / "link.ini").symlink_to("local.ini")
    repo.attic.stash("Body", slug="a", files=["conf.py:4-5", "conf.py", "local.ini", "link.ini"])
    repo.attic.stash("Body", slug="b", files=["local.ini"])
    repo.attic.stash(token(seed=1), slug="c", files=["conf.py"], force=True)
    repo.write("local.ini", "private=2\n")
    repo.write("conf.py", source.replace("SIZE = 10", "SIZE = 20"))
    run = recheck([repo.store], agent.plays({**HOLDS, "quote": "SIZE = 20"}), LIMITS)
    assert answers(run) == ["unsure", "skipped", "skipped"]
    (call,) = agent.calls
    secrets = [token(), "private=", *key.split("\n")[1:-2]]
    assert [secret for secret in secrets if secret in call["prompt"]] == []


def test_limits_stop_a_run_and_the_next_goes_on(repo, agent):
    store, command = stale(repo, "abcde").store, f"{agent.plays(HOLDS)} -p"
    assert "1 note was" in recheck([store], command, replace(LIMITS, notes=1)).stopped
    assert "$0.70" in recheck([store], command, replace(LIMITS, dollars=0.7)).stopped
    assert "minutes" in recheck([store], command, replace(LIMITS, minutes=0)).stopped
    assert len(agent.calls) == 3
    reject(store, pending(store)[0].id)
    run = recheck([store], command, LIMITS)
    assert [each.earlier for each in run.outcomes] == [True] * 3 + [False] * 2
    assert (len(agent.calls), len(pending(store))) == (5, 4)


def test_a_note_that_is_not_sent_uses_none_of_the_limit(repo, agent):
    repo.commit(files={".gitignore": "local.ini\n", "local.ini": "private=1\n"})
    repo.attic.stash("Body", slug="a", files=["local.ini"])
    stale(repo, "b").write("local.ini", "private=2\n")
    run = recheck([repo.store], agent.plays(HOLDS), replace(LIMITS, notes=1), "ab")
    assert answers(run) == ["skipped", "holds"]


def test_a_dry_run_shows_only_what_a_run_would_send(repo, agent):
    recheck([stale(repo, "abc").store], agent.plays(HOLDS), replace(LIMITS, notes=1))
    items = repo.json("recheck", "--dry-run", "--limit", "1")["items"]
    assert [bool(item["prompt"]) for item in items] == [False, True, False]
    assert repo.json("recheck", "--dry-run", "--again")["items"][0]["prompt"]


def test_a_repeated_error_stops_the_run(repo, agent):
    run = recheck([stale(repo, "abcd").store], agent.plays("fail"), LIMITS)
    assert "Not logged in" in run.stopped
    assert len(agent.calls) == 2


def test_cancelling_ends_the_agent(repo, agent):
    cancel = threading.Event()
    threading.Thread(target=lambda: (wait_for_calls(agent, 1), cancel.set()), daemon=True).start()
    assert recheck([stale(repo).store], agent.plays("hang"), LIMITS, cancel=cancel).stopped
    assert not psutil.pid_exists(agent.calls[0]["pid"])


def test_a_killed_run_resumes_without_asking_or_drafting_twice(repo, agent):
    stale(repo, "ab").json("recheck", "--use", agent.plays(HOLDS, "hang", EDIT))
    with subprocess.Popen([ATTIC, "recheck"], cwd=repo.path, stdout=subprocess.DEVNULL) as first:
        wait_for_calls(agent, 2)
        assert "running already" in repo.json("recheck", status=1)["error"]
        first.terminate()
    assert not psutil.pid_exists(agent.calls[1]["pid"])
    # As if the kill had come between making the first draft and noting that down.
    note = repo.attic.note("a")
    entry = JournalEntry(repo.store, note, repo.attic.judge([note])[0])
    entry.save(entry.answer, finished=False)
    assert [item["answer"] for item in repo.json("recheck")["items"]] == ["holds", "edit"]
    assert (len(agent.calls), len(pending(repo.store))) == (3, 2)


def test_an_answer_about_code_that_has_moved_on_makes_no_draft(repo, agent):
    stale(repo)
    command = f"""sh -c '{agent.plays(HOLDS)}; echo "    pass" >> {repo.path}/pool.py'"""
    assert answers(recheck([repo.store], command, LIMITS)) == ["failed"]
    assert pending(repo.store) == []


def test_an_outdated_note_is_sent_with_its_findings_and_cannot_hold(repo, agent):
    repo.commit(files={"limits.py": "MAX_RETRIES = 12\n"})
    repo.attic.stash("`MAX_RETRIES` is 12.", slug="a", cite=False)
    repo.commit(files={"limits.py": "MAX_RETRIES = 5\n"})
    run = recheck([repo.store], agent.plays({**HOLDS, "quote": "MAX_RETRIES = 5"}), LIMITS)
    assert "-MAX_RETRIES = 12\n+MAX_RETRIES = 5" in agent.calls[0]["prompt"]
    assert (answers(run), run.outcomes[0].overruled) == (["unsure"], "holds")


@pytest.mark.parametrize(
    "output",
    [
        {"is_error": True, "result": "401 bad key", "total_cost_usd": 0, "usage": "x" * 999},
        {"type": "turn.failed", "error": {"message": "401 bad key"}},
    ],
)
def test_a_failure_shows_the_agents_own_error(repo, agent, output):
    run = recheck([stale(repo).store], agent.plays({"ends_with": output}), LIMITS)
    assert run.outcomes[0].reasons.endswith(": 401 bad key")
