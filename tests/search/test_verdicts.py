"""Whatever shows a note shows its verdict as of now."""

import json
import subprocess

import pytest

from attic.actions.search import Query
from attic.catalog.catalog import Catalog
from attic.catalog.view import View
from attic.user.preferences import remember_project
from tests.search.test_sources import add_worktree
from tests.support import ATTIC, Project

CODE = "def check(user):\n    return user.is_admin and user.active\n"
CHANGED = CODE.replace("and", "or")


@pytest.fixture
def cited(repo):
    repo.write("src/a.py", CODE)
    repo.commit()
    for slug in ("one", "two"):
        body = f"A walrus checks that each admin is active, says {slug}."
        repo.attic.stash(body, slug=slug, title="Walrus check", files=["src/a.py::check"])
    repo.commit()
    return repo


def causes(hits):
    return {hit.slug: hit.verdict.cause for hit in hits}


def run(project, *arguments):
    command = [ATTIC, *arguments, "--cwd", project.path]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_each_way_of_finding_follows_the_code(cited):
    finder = cited.attic.finder
    for code, cause in [(CODE, "unchanged"), (CHANGED, "changed"), (CODE, "unchanged")]:
        cited.write("src/a.py", code)
        assert causes(finder.search("walrus").hits) == {"one": cause, "two": cause}
        assert causes(finder.related("one").hits) == {"two": cause}
        assert causes(finder.duplicates("Walrus check", "")) == {"one": cause, "two": cause}
        assert [verdict.cause for _, verdict in finder.select(Query.of()).items] == [cause] * 2
        recalled = cited.attic.recall("walrus")
        assert [each.cause for each in recalled.alternative_verdicts.values()] == [cause]


def test_the_commands_show_the_verdict_that_recall_gives(cited):
    cited.write("src/a.py", CHANGED)
    assert "attic:one · Code changed · finding" in run(cited, "search", "walrus")
    assert "Also: two (Code changed)" in run(cited, "recall", "walrus")
    hit, other = json.loads(run(cited, "search", "walrus", "--json"))["results"]
    recalled = json.loads(run(cited, "recall", "walrus", "--json"))
    assert hit["freshness"] == recalled["freshness"]
    assert [other["freshness"]] == recalled["alternativeFreshness"]
    assert hit["freshness"]["cause"] == "changed"


def test_only_the_hits_that_are_shown_are_judged(cited):
    assert cited.attic.search("walrus", limit=1).total == 2
    assert Catalog(cited.store).ask(View.unchecked) == 1


def test_a_hit_from_elsewhere_is_judged_by_the_code_there(cited, tmp_path):
    agent = add_worktree(cited, "agent")
    agent.attic.stash("A walrus.", slug="theirs", files=["src/a.py::check"])
    assert causes(cited.attic.search("theirs").hits) == {"theirs": "unchanged"}
    agent.write("src/a.py", CHANGED)
    expected = {"one": "unchanged", "two": "unchanged", "theirs": "changed"}
    assert causes(cited.attic.search("walrus").hits) == expected
    assert causes(cited.attic.search("is:stale").hits) == {"theirs": "changed"}
    remember_project(cited.store.settings, agent.path)
    found = Project(tmp_path / "other").attic.finder.search("theirs", all_projects=True)
    assert causes(found.hits) == {"theirs": "changed"}


def test_the_file_filter_follows_moved_code(cited):
    def found(query):
        return cited.attic.search(query).total

    assert (found("file:src"), found("file:lib")) == (2, 0)
    cited.git("mv", "src", "lib")
    cited.commit()
    assert (found("file:src"), found("file:lib/*.py"), found("walrus -file:lib")) == (2, 2, 0)
    cited.git("mv", "lib", "app")
    assert (found("file:lib"), found("file:app")) == (0, 2)
