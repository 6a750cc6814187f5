import pytest

from attic.actions.drafts import apply, pending
from attic.actions.history import log
from attic.agents.choices import OPERATIONS, choices_path, choose, load_choices
from attic.errors import StorageError
from attic.user.agent_files import shell_agent
from attic.user.settings import Settings

WRITES = {
    "new": lambda attic: attic.stash("New.", slug="new"),
    "append": lambda attic: attic.stash("More.", slug="pool-size"),
    "edit": lambda attic: attic.edit("pool-size", title="Other"),
    "verify": lambda attic: attic.verify("pool-size"),
    "archive": lambda attic: attic.archive("pool-size"),
}


def texts(project):
    return {file: file.read_bytes() for file in (project.path / ".attic").rglob("*.md")}


def verdict(project, slug="pool-size"):
    return project.attic.judge([project.attic.note(slug)])[0]


def allow_all_but(*held):
    choose(Settings(), policy={op: "draft" if op in held else "apply" for op in OPERATIONS})


@pytest.mark.parametrize("operation", WRITES)
def test_by_default_only_new_notes_and_appends_apply(shop, operation):
    before = texts(shop)
    outcome = shop.attic.write_as_agent(WRITES[operation])
    applies = operation in ("new", "append")
    assert (outcome.draft is None, texts(shop) != before) == (applies, applies)


@pytest.mark.parametrize("operation", WRITES)
def test_the_policy_decides_each_operation(shop, operation):
    allow_all_but(operation)
    assert shop.attic.write_as_agent(WRITES[operation]).draft
    allow_all_but(*(set(OPERATIONS) - {operation}))
    assert not shop.attic.write_as_agent(WRITES[operation]).draft


QUIETENING = {
    "dropping it": lambda a: a.edit("pool-size", files=[]),
    "swapping it": lambda a: a.edit("pool-size", files=["src/db.py::retry"]),
    "archiving": WRITES["archive"],
}  # fmt: skip


@pytest.mark.parametrize("way", QUIETENING)
def test_nothing_that_applies_at_once_clears_an_alarm(shop, change_code, way):
    allow_all_but("verify")
    change_code()
    outcome = shop.attic.write_as_agent(QUIETENING[way])
    assert "alarm" in outcome.held_because
    assert verdict(shop).cause == "changed"
    apply(shop.store, outcome.draft.id)
    assert not verdict(shop).needs_attention


def test_an_alarm_hidden_behind_a_flag_is_kept_too(shop, change_code):
    allow_all_but("verify")
    change_code()
    shop.attic.verify("pool-size", stale=True)
    assert shop.attic.write_as_agent(QUIETENING["swapping it"]).draft


def test_words_alone_cannot_lower_an_alarm(shop, change_code):
    shop.attic.stash("All of it matters.", slug="whole", files=["src/db.py"])
    change_code()
    outcome = shop.attic.write_as_agent(lambda a: a.stash("It is in `retry`.", slug="whole"))
    assert (outcome.draft, verdict(shop, "whole").cause) == (None, "changed")


def test_a_workaround_cannot_be_edited_out_of_review(shop):
    shop.attic.edit("pool-size", type="workaround")
    shop.attic.verify("pool-size", stale=True)
    allow_all_but("verify")
    assert shop.attic.write_as_agent(lambda a: a.edit("pool-size", type="finding")).draft


def test_appends_that_leave_the_alarm_standing_apply(shop, change_code):
    assert not shop.attic.write_as_agent(
        lambda a: a.stash("x", slug="pool-size", files=["src/db.py::connect"])
    ).draft
    change_code()
    for files in ([], ["src/db.py::retry"]):
        outcome = shop.attic.write_as_agent(
            lambda a, f=files: a.stash("On `connect`.", slug="pool-size", files=f)
        )
        assert not outcome.draft
    assert verdict(shop).cause == "changed"


def test_an_append_is_no_way_to_edit_or_restore(shop):
    assert shop.attic.write_as_agent(lambda a: a.stash("x", slug="pool-size", hook="New")).draft
    shop.attic.archive("pool-size")
    assert shop.attic.write_as_agent(WRITES["append"]).draft


@pytest.mark.parametrize(
    "text", ["[policy", 'policy = "apply"', '[policy]\nnew = "no"', '[policy]\nnwe = "draft"']
)
def test_a_mistake_in_the_policy_allows_nothing(shop, text):
    path = choices_path(Settings())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    with pytest.raises(StorageError, match=r"agents\.toml"):
        shop.attic.write_as_agent(WRITES["new"])


def test_choosing_keeps_comments():
    path = choices_path(Settings())
    path.parent.mkdir(parents=True)
    path.write_text('# mine\n[policy]\nnew = "draft"  # for now\n')
    choose(Settings(), default_level="lite", policy={"edit": "apply"})
    assert "# mine" in path.read_text()
    assert 'new = "draft"  # for now' in path.read_text()
    found = load_choices(Settings())
    assert (found.default_level, found.at_once) == ("lite", {"append", "edit"})


def test_an_agents_shell_is_bound_too_and_logged_under_its_name(shop, change_code, tmp_path):
    def agent(*arguments, status=0):
        return shop.json(*arguments, status=status, env={"CODEX_THREAD_ID": "1"})

    change_code()
    assert "draft" not in agent("stash", "--slug", "new", "--body", "New.")
    assert log(shop.store, 1)[0].author == "codex"
    before = texts(shop)
    for command in ("verify", "archive", "record", "pin"):
        assert agent(command, "pool-size")["applied"] is False
    draft = agent("cite", "pool-size", "--remove", "src/db.py::connect")["draft"]
    assert {each.author for each in pending(shop.store)} == {"codex"}
    (tmp_path / "other").mkdir()
    for command in (
        ["drafts", "apply", draft],
        ["undo"],
        ["move", "new", "--to", tmp_path / "other"],
    ):
        assert "agent's shell" in agent(*command, status=1)["error"]
    theirs = shop.json("archive", "new", "--draft")["draft"]
    assert "its own" in agent("drafts", "reject", theirs, status=1)["error"]
    assert texts(shop) == before
    assert not list((tmp_path / "other").rglob("new.md"))
    shop.json("drafts", "apply", draft)
    assert not verdict(shop).needs_attention


def test_a_person_at_an_editors_terminal_is_no_agent(monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert (shell_agent(at_a_terminal=True), shell_agent(at_a_terminal=False)) == ("", "claude")
