import shlex

from tests.fake_tokens import token
from tests.freshness.helpers import POOL, change, stash, status


def test_verify_takes_the_fingerprint_that_review_gave(repo):
    head = repo.commit(files={"pool.py": POOL})
    stash(repo, "pool.py::connect")
    change(repo, "pool.py", "flush", "drop")
    seen = repo.json("review")["items"][0]["fingerprint"]
    change(repo, "pool.py", "drop", "wait")
    assert (
        "after it was shown"
        in repo.json("verify", "note", "--fingerprint", seen, status=1)["error"]
    )
    change(repo, "pool.py", "wait", "drop")
    done = repo.json("verify", "note", "--fingerprint", seen)
    assert (done["confidence"], done["revision"], done["flagged"]) == ("verified", head, False)


def test_flagging_and_refusals(repo):
    stash(repo)
    assert repo.json("verify", "note", "--note", token(), status=2)["refused"]
    assert repo.json("verify", "nope", status=1)["candidates"] == ["note"]
    assert repo.run("verify", "--slug", "note", "--stale").stdout == "Flagged attic:note\n"


def test_the_command_that_cite_suggests_can_be_run(repo):
    repo.commit(files={"my src/pool.py": POOL})
    stash(repo, "my src/pool.py", body="`drain` empties it.")
    change(repo, "my src/pool.py", "flush", "drop")
    command = shlex.split(repo.run("cite", "note", "--suggest").stdout.splitlines()[-1])
    assert status(repo) == "possibly-stale"
    done = repo.json(*command[1:], cwd="my src")
    assert done["citations"] == ["my src/pool.py::Pool.drain"]
    assert done["freshness"]["status"] == "current"
