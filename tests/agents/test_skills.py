import re
import subprocess

import pytest
import yaml

from attic import __version__
from attic.actions.drafts import pending
from attic.agents.connecting.skills import packaged_skills
from tests import fake_tokens
from tests.support import needs_sh

SKILLS = packaged_skills()
PAGES = {
    f"{s}/{name}": data.decode() for s, files in SKILLS.items() for name, data in files.items()
}
REVIEW = "attic-review/SKILL.md"  # run by its own test
BLOCK = re.compile(r"```sh\n(.*?)```", re.DOTALL)


def run_page(project, page):
    script = "".join(BLOCK.findall(PAGES[page]))
    done = subprocess.run(
        ["sh", "-exc", script], cwd=project.path, input="", capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr + done.stdout


def test_there_are_the_thirteen():
    others = "stash recall index sweep pin prune review fail doctor git stats help"
    assert set(SKILLS) == {"attic", *(f"attic-{name}" for name in others.split())}


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_is_short_portable_and_versioned(name):
    _, front, body = PAGES[f"{name}/SKILL.md"].split("---\n", 2)
    header = yaml.safe_load(front)
    assert header.keys() == {"name", "description", "metadata"}
    assert (header["name"], header["metadata"]) == (name, {"version": __version__})
    assert len(header["description"]) <= 80  # every conversation pays for it
    assert len(body) <= 1700
    assert set(re.findall(r"\]\((.*?)\)", body)) == SKILLS[name].keys() - {"SKILL.md"}


@pytest.mark.parametrize("page", PAGES)
def test_commands_stand_only_where_the_next_test_runs_them(page):
    assert not re.search(r"`attic [a-z-]|```", BLOCK.sub("", PAGES[page]))


@needs_sh
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(PAGES[page]) and page != REVIEW]
)
def test_every_command_shown_works(page, shop, change_code):
    change_code()
    if "redact" in PAGES[page]:
        shop.attic.stash(f"Use {fake_tokens.token()}", slug="deploy-steps", force=True)
        shop.attic.pin("pool-size")
    run_page(shop, page)


@needs_sh
def test_a_review_only_proposes(shop, change_code):
    change_code()
    before = shop.attic.note("pool-size")
    run_page(shop, REVIEW)
    assert shop.attic.note("pool-size") == before
    assert [draft.action for draft in pending(shop.store)] == ["verify", "edit", "archive"]
