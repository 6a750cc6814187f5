import json
import shutil

import pytest

from tests.support import Project

DB = """\
SIZE = 10


class Pool:
    def open(self):
        return SIZE


def connect():
    return Pool().open()


def retry(work):
    for _ in range(3):
        work()
"""


@pytest.fixture(scope="session")
def first_shop(tmp_path_factory):
    """Where the first test leaves its repository for the others to copy."""
    return tmp_path_factory.mktemp("shop") / "repo"


@pytest.fixture
def shop(first_shop, tmp_path):
    """A repository with code, and one note that cites a symbol of it."""
    if not first_shop.exists():
        first = Project(first_shop).init_git()
        first.commit("Start", {"README.md": "# Project\n"})
        first.commit("Add the pool", {"src/db.py": DB})
    skipped = shutil.ignore_patterns("*.sample", "*.lock")
    repo = Project(shutil.copytree(first_shop, tmp_path / "shop", ignore=skipped))
    repo.attic.stash(
        "Jobs wait in a queue for a connection once ten connections are taken.",
        slug="pool-size",
        title="The pool is fixed at ten",
        tags=["db"],
        files=["src/db.py::connect"],
    )
    return repo


@pytest.fixture
def change_code(shop):
    def change(old="return Pool().open()", new="return Pool().open() * 2"):
        assert old in shop.read("src/db.py")
        shop.write("src/db.py", shop.read("src/db.py").replace(old, new))

    return change


@pytest.fixture
def hook(shop):
    """Runs the real command on an event, and returns the context that it adds."""
    names = {
        "session-start": "SessionStart",
        "user-prompt": "UserPromptSubmit",
        "subagent-start": "SubagentStart",
        "post-tool-use": "PostToolUse",
    }

    def run(event, *flags, env=None, **fields):
        payload = {"session_id": "one", "transcript_path": None, "cwd": str(shop.path)}
        payload |= {"hook_event_name": names[event], **fields}
        env = {"ATTIC_DEBUG": "1", **(env or {})}
        done = shop.run("hook", event, *flags, stdin=json.dumps(payload), env=env)
        assert (done.returncode, done.stderr) == (0, "")
        if not done.stdout:
            return ""
        output = json.loads(done.stdout)
        context = output["hookSpecificOutput"]["additionalContext"]
        expected = {"hookEventName": names[event], "additionalContext": context}
        assert output == {"hookSpecificOutput": expected}
        return context

    return run
