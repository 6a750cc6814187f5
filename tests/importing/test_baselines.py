"""Citations are of the code as it stood, and never make a note look fresher than it is."""

import os
import time

import pytest

from attic.agents.hooks import answer
from attic.freshness.anchor import citations_of
from tests.support import Project

CODE = "def open_pool():\n    return 10\n\n\ndef close_pool():\n    return 0\n"
CHANGED = CODE.replace("10", "20")
DAY = 86400


def causes(project):
    notes = project.attic.notes().notes
    return {n.slug: v.cause for n, v in zip(notes, project.attic.judge(notes), strict=True)}


def cited(project, slug):
    return citations_of(project.attic.note(slug))


@pytest.fixture
def aged(repo):
    """One function changed after the note about it was committed."""
    notes = {"notes/open.md": "`open_pool` gives ten.", "notes/close.md": "`close_pool` is quick."}
    repo.commit(files={"src/db.py": CODE, **notes})
    repo.commit(files={"src/db.py": CHANGED})
    return repo


def test_each_note_is_judged_from_its_own_commit(aged, bring):
    aged.commit(files={"notes/later.md": "`open_pool` gives twenty."})
    plan = bring(aged)
    assert causes(aged) == {"close": "unchanged", "later": "unchanged", "open": "changed"}
    assert cited(aged, "open") == ("src/db.py::open_pool",)
    assert [each.note.slug for each in plan.stale] == ["open"]


def test_code_that_is_gone_is_still_found_by_name_lines_paste_link_and_script(repo, bring):
    notes = {
        "name": "`open_pool()`",
        "lines": "See db.py:5-6.",
        "paste": "```\ndef open_pool():\n    return 10\n\n\ndef close_pool():\n```",
        "link": "[it](../src/db.py)",
        "script": "Run `make-pool`.",
        "folder": "All in `src/`, says `README.md`.",
    }
    files = {f"notes/{slug}.md": body for slug, body in notes.items()}
    repo.commit(files={"src/db.py": CODE, "src/make-pool": "#!/bin/sh\ntrue\n", **files})
    repo.git("rm", "-rq", "src")
    repo.commit()
    bring(repo)
    assert causes(repo) == dict.fromkeys(notes, "outdated") | {"link": "missing"}
    assert {slug: cited(repo, slug) for slug in notes} == {
        "name": ("src/db.py::open_pool",),
        "lines": ("src/db.py:5-6",),
        "paste": ("src/db.py:1-5",),
        "link": ("src/db.py",),
        "script": ("src/make-pool",),
        "folder": ("README.md", "src"),
    }


def test_moving_a_source_does_not_make_it_younger(aged, bring):
    aged.git("mv", "notes", "old")
    aged.commit()
    aged.git("mv", "old", "docs")
    aged.commit()
    bring(aged, "docs")
    assert causes(aged) == {"close": "unchanged", "open": "changed"}


def test_a_source_from_a_branch_dates_from_there_and_not_from_the_merge(repo, bring):
    repo.commit(files={"src/db.py": CODE})
    repo.git("switch", "-qc", "side")
    repo.commit(files={"notes/open.md": "`open_pool` gives ten."})
    repo.git("switch", "-q", "main")
    repo.commit(files={"src/db.py": CHANGED})
    repo.git("merge", "-q", "--no-edit", "side")
    bring(repo, ".")
    assert causes(repo)["open"] == "changed"


def test_an_edited_source_keeps_its_commit_and_new_mentions_have_no_baseline(aged, bring):
    aged.commit(files={"src/new.py": "x = 1\n"})
    aged.write("notes/open.md", "`open_pool` gives ten!")
    aged.write("notes/close.md", "`close_pool` calls `src/new.py`.")
    assert "Changed since last committed" in bring(aged).warnings[0]
    assert causes(aged) == {"close": "no-baseline", "open": "changed"}


def test_a_source_outside_git_dates_from_the_commit_before_it(tmp_path, bring, monkeypatch):
    project, outside, now = Project(tmp_path / "p").init_git(), Project(tmp_path / "o"), time.time()
    for age, code in ((30, CODE), (10, CHANGED)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(now - age * DAY)} +0000")
        project.commit(files={"db.py": code})
    for slug, age in {"ancient": 40, "old": 20, "new": 5}.items():
        os.utime(outside.write(f"{slug}.md", f"`open_pool`, {slug}"), (now - age * DAY,) * 2)
    day = time.strftime("%Y-%m-%d", time.gmtime(now - 20 * DAY))
    outside.write("touched.md", f"---\nmodified: {day}\n---\n`open_pool`")
    bring(project, outside.path)
    expected = {
        "ancient": "no-baseline",
        "old": "changed",
        "new": "unchanged",
        "touched": "changed",
    }
    assert causes(project) == expected


def test_the_times_of_a_copied_folder_are_not_believed(repo, bring):
    repo.commit(files={"db.py": CODE})
    for number in range(5):
        repo.write(f"notes/{number}.md", f"`open_pool`, {number}")
    bring(repo)
    assert set(causes(repo).values()) == {"no-baseline"}


def test_a_shallow_clone_cannot_tell_until_it_has_its_history(aged, bring, tmp_path):
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "--depth=1", aged.path.as_uri(), ".")
    assert "--unshallow" in bring(clone).warnings[0]
    assert causes(clone) == {"close": "no-baseline", "open": "no-baseline"}
    clone.attic.stash("More.", slug="open")
    assert causes(clone)["open"] == "no-baseline"
    clone.git("fetch", "-q", "--unshallow")
    bring(clone)
    assert causes(clone) == {"close": "unchanged", "open": "changed"}


@pytest.mark.parametrize("with_git", [False, True])
def test_with_no_commit_at_all_nothing_is_current(folder, bring, with_git):
    if with_git:
        folder.init_git()
    folder.write("db.py", CODE)
    folder.write("notes/open.md", "`open_pool`")
    bring(folder)
    assert (cited(folder, "open"), causes(folder)) == (("db.py",), {"open": "no-baseline"})


def test_a_project_below_the_top_of_its_repository(repo, bring):
    repo.commit(files={"app/db.py": CODE, "db.py": "x = 1\n", "app/notes/a.md": "`db.py`"})
    repo.commit(files={"app/db.py": CHANGED})
    app = Project(repo.path / "app")
    bring(app)
    assert (cited(app, "a"), causes(app)) == (("app/db.py",), {"a": "changed-elsewhere"})


@pytest.mark.parametrize("text", ["`open_pool` gives ten!", "`open_pool` gives twenty."])
def test_a_changed_source_keeps_its_alarm_until_the_note_is_verified(aged, bring, text):
    bring(aged)
    aged.commit(files={"notes/open.md": text})
    bring(aged)
    assert causes(aged)["open"] == "changed"


def test_an_update_keeps_an_alarm_for_gone_code_and_citations_changed_here(repo, bring):
    code = {name: f"{name[0]} = 1\n" for name in ("a.py", "b.py", "c.py", "d.py", "e.py")}
    repo.commit(files={**code, "notes/n.md": "`a.py` `b.py` `c.py`"})
    bring(repo)
    repo.attic.edit("n", files=["a.py", "c.py", "README.md"])
    repo.git("rm", "-q", "a.py")
    repo.commit(files={"notes/n.md": "`a.py` `b.py` `d.py`"})
    bring(repo)
    assert (cited(repo, "n"), causes(repo)) == (("a.py", "README.md", "d.py"), {"n": "outdated"})


def test_a_verification_outlasts_the_next_import(aged, bring):
    bring(aged)
    aged.attic.verify("open")
    assert bring(aged).writes == []
    assert causes(aged)["open"] == "unchanged"


def test_committing_an_old_source_for_the_first_time_clears_no_alarm(repo, bring, monkeypatch):
    with monkeypatch.context() as past:
        past.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        repo.write("db.py", CODE)
        repo.git("add", ".")
        repo.git("commit", "--amend", "-qm", "Start")
    repo.commit(files={"db.py": CHANGED})
    repo.write("notes/open.md", "Date: 2021-01-01\n\n`open_pool`")
    bring(repo)
    repo.commit()
    bring(repo)
    assert causes(repo) == {"open": "changed"}


def test_a_plain_word_is_not_taken_for_a_helper_of_the_tests(repo, bring):
    notes = {"word": "It runs `git`.", "file": "`test_a.py` runs `git`.", "call": "See `git()`."}
    files = {f"notes/{slug}.md": body for slug, body in notes.items()}
    repo.commit(files={"tests/test_a.py": "def git():\n    pass\n", **files})
    bring(repo)
    expected = [(), ("tests/test_a.py",), ("tests/test_a.py::git",)]
    assert [cited(repo, slug) for slug in notes] == expected


def test_an_agent_hears_of_the_stale_ones_with_no_review_between(repo, bring):
    repo.commit("Note", {"src/a.py": "a = 1\n", "notes/n.md": "See `a` in `src/a.py`.\n"})
    repo.commit("Change", {"src/a.py": "a = 2\n"})
    bring(repo)
    assert "May be stale: n [" in answer("session-start", {"cwd": str(repo.path)})


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        ("Intro.\n\n`open_pool` returns ten in all cases.", "changed"),
        ("Intro.\n\n* **`open_pool`** retruns ten\n  in all cases", "changed"),
        ("Other words.\n\n`open_pool` retruns ten in all cases. `close_pool` too.", "changed"),
        ("Intro.\n\n`open_pool` returns twenty in all cases.", "unchanged"),
    ],
)
def test_each_sentence_is_dated_by_itself(repo, bring, later, cause):
    first = "Intro.\n\n`open_pool` retruns ten in all cases."
    repo.commit(files={"db.py": CODE, "notes/n.md": first})
    repo.commit(files={"db.py": CHANGED})
    repo.commit(files={"notes/n.md": later})
    repo.commit(files={"notes/n.md": f"{later}\n\nThe end."})
    bring(repo)
    assert causes(repo) == {"n": cause}


def test_code_that_went_before_a_typo_was_fixed_is_still_cited(repo, bring):
    repo.commit(files={"db.py": CODE, "notes/n.md": "`open_pool` retruns ten."})
    repo.commit(files={"db.py": "x = 1\n", "notes/n.md": "`open_pool` returns ten."})
    bring(repo)
    assert causes(repo) == {"n": "outdated"}


def test_code_that_moved_and_changed_before_a_typo_was_fixed(repo, bring):
    repo.commit(files={"db.py": CODE, "notes/n.md": "`open_pool` retruns ten."})
    repo.commit(files={"db.py": "", "net.py": CHANGED, "notes/n.md": "`open_pool` returns ten."})
    bring(repo)
    assert (cited(repo, "n"), causes(repo)) == (("net.py::open_pool",), {"n": "changed"})
