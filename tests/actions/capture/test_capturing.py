import pytest

from attic import Settings
from attic.actions.capture.api import capture, keep_text, kept_text
from attic.actions.capture.inbox import file_note, merge_note, move_note
from attic.actions.capture.places import Places, personal_folder
from attic.actions.undo import undo
from attic.errors import InvalidInput, NotFound
from attic.freshness.anchor import citations_of
from attic.user.preferences import load_preferences, remember_project
from tests.fake_tokens import token
from tests.support import Project

POOL = "def connect(address):\n    pool = Pool(address, size=10)\n    return pool.acquire()\n"
SETTINGS = Settings(via="test")


@pytest.fixture
def shop(repo):
    repo.commit("Add the pool", {"db.py": f"import os\n\n\n{POOL}"})
    return repo


def jot(project, text, **how):
    return capture(SETTINGS, text, Places(SETTINGS, (), project.path), **how).change.note


def test_plain_text_is_an_ordinary_note_in_the_inbox(shop):
    reply = shop.json("capture", "The", "pool", "is", "ten")
    note = shop.attic.note(reply["slug"])
    assert (note.title, note.tags, reply["inbox"]) == ("The pool is ten", ("inbox",), True)
    assert shop.json("validate")["ok"]
    assert shop.json("capture", "The pool is ten")["slug"] == "the-pool-is-ten-2"


def test_a_decision_goes_to_the_named_project_and_its_log(shop, folder):
    remember_project(SETTINGS, shop.path)
    reply = folder.json("capture", "decision: use a queue because writes burst #db @repo")
    assert (reply["project"], reply["tags"], reply["inbox"]) == (str(shop.path), ["db"], False)
    assert "use a queue · because writes burst" in shop.read(".attic/DECISIONS.md")
    assert not folder.attic.exists()


def test_with_no_project_it_goes_to_the_personal_attic(folder):
    done = folder.run("capture", stdin="\x1b[1;32mBuy a keyboard\x1b[0m\r\nA quiet one.\r\n")
    personal = personal_folder(SETTINGS)
    assert done.stdout == "Captured attic:buy-a-keyboard in the inbox of Personal\n"
    assert Project(personal).attic.note("buy-a-keyboard").body == "A quiet one."
    assert load_preferences(SETTINGS).projects == (personal,)
    assert list(folder.path.iterdir()) == []


def test_pasted_code_is_cited_and_judged(shop):
    reply = shop.json("capture", "Ten is too few", "-", stdin=POOL)
    note = shop.attic.note(reply["slug"])
    assert reply["cited"] == list(citations_of(note)) != []
    assert note.files == ("db.py",)
    shop.write("db.py", POOL.replace("10", "20"))
    (verdict,) = shop.attic.judge([note])
    assert (verdict.evidence[0].state, verdict.findings[0].rule) == ("changed", "snippet")


def test_a_paste_that_does_not_look_like_code_is_found_all_the_same(shop):
    pasted = "# Tuned under load\nlimits:\n  connections: ten\n  idle_seconds: thirty\n"
    shop.commit("Add limits", {"limits.yml": f"name: shop\n{pasted}"})
    note = jot(shop, f"Too low #db\nSeen twice today.\n{pasted}")
    assert citations_of(note) == ("limits.yml:2-5",)


def test_a_dismissed_citation_is_left_out(shop):
    (cited,) = citations_of(jot(shop, f"Pool\n{POOL}"))
    assert jot(shop, f"Pool\n{POOL}", dismissed={f"citation:{cited}"}).files == ()


def test_appending_keeps_the_kind_and_clears_no_alarm(shop):
    shop.attic.stash("Ten.", title="Pool", files=["db.py::connect"])
    shop.write("db.py", POOL.replace("10", "20"))
    note = jot(shop, "todo: look at `connect` in `db.py` #db", append_to="pool")
    assert (note.kind, note.tags) == ("finding", ("todo", "db"))
    assert note.body.endswith("To do: look at `connect` in `db.py`")
    assert shop.attic.judge([note])[0].cause == "changed"
    with pytest.raises(NotFound):
        jot(shop, "More", append_to="absent")


def test_refusals_write_nothing(shop):
    refused = shop.json("capture", stdin=f"Deploy\n\nkey {token()}", status=2)
    assert "line 3" in refused["error"]
    assert token() not in refused["error"]
    assert "nothing to capture" in shop.json("capture", "todo: #db", status=1)["error"]
    assert "Give the text" in shop.json("capture", status=1)["error"]
    assert not shop.attic.exists()
    assert shop.json("capture", "--force", f"Deploy\n{token()}")["ok"]


def test_text_put_aside_is_kept_without_its_credentials():
    keep_text(SETTINGS, f"Déjà vu\n{token()}")
    assert kept_text(SETTINGS) == "Déjà vu\nREDACTED"
    keep_text(SETTINGS, " ")
    assert kept_text(SETTINGS) == ""


def test_filing_takes_the_tag_off(shop):
    file_note(shop.store, jot(shop, "Pool").key, ["db"])
    assert shop.attic.note("pool").tags == ("db",)


def test_moving_cites_the_new_project_and_overwrites_nothing(shop, folder):
    shop.attic.stash("Another.", title="Pool")
    key = jot(folder, f"Pool\nFrom https://a.org/x\n{POOL}").key
    move_note(folder.store, key, shop.path)
    moved = shop.attic.note("pool-2")
    assert (moved.tags, moved.files, moved.source_url) == ((), ("db.py",), "https://a.org/x")
    assert shop.attic.note("pool").body == "Another."
    assert list(folder.path.rglob("*.md")) == []
    assert shop.json("validate")["ok"]


def test_a_moved_capture_leaves_nothing_to_commit_and_can_be_brought_back(shop, folder):
    shop.attic.stash("Another.", title="Limits")
    shop.commit()
    note = shop.attic.stash("Private.", title="Salary", why="of the review", tags=["inbox"]).note
    move_note(shop.store, note.key, folder.path)
    assert shop.git("status", "--porcelain") == ""
    assert "of the review" in folder.read(".attic/DECISIONS.md")
    undo(shop.store)
    assert shop.attic.note("salary").version == note.version
    assert "of the review" in shop.read(".attic/DECISIONS.md")
    assert list(folder.path.rglob("*.md")) == []


def test_merging_is_one_write_and_keeps_the_baseline_of_each_citation(shop):
    shop.attic.stash("Read me.", title="Limits", files=["README.md"], tags=["db"])
    key = jot(shop, f"Ten is too few\n{POOL}").key
    shop.commit("Grow", {"db.py": POOL.replace("10", "20")})
    merge_note(shop.store, key, shop.path, "limits")
    merged = shop.attic.note("limits")
    assert "Ten is too few\n\n```\ndef connect" in merged.body
    assert (merged.tags, merged.files) == (("db",), ("README.md", "db.py"))
    assert shop.attic.judge([merged])[0].changed_files == ("db.py",)
    assert shop.attic.note("ten-is-too-few").archived
    undo(shop.store)
    assert shop.attic.note("limits").body == "Read me."
    assert not shop.attic.note("ten-is-too-few").archived
    with pytest.raises(InvalidInput, match="itself"):
        merge_note(shop.store, key, shop.path, key)


def test_merging_across_projects_removes_only_once_the_text_has_arrived(shop, folder):
    shop.attic.stash("Read me.", title="Limits")
    key = jot(folder, "Ten is too few").key
    with pytest.raises(NotFound):
        merge_note(folder.store, key, shop.path, "absent")
    merge_note(folder.store, key, shop.path, "limits")
    assert shop.attic.note("limits").body.count("Ten is too few") == 1
    assert list(folder.path.rglob("*.md")) == []
    undo(folder.store)
    assert shop.attic.note("limits").body == "Read me."
    assert folder.attic.note("ten-is-too-few").tags == ("inbox",)
