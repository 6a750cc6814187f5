import pytest

from attic.actions.stash import StashRequest, stash
from attic.errors import InvalidInput
from attic.insights.weekly import digest, week_of
from tests.fake_tokens import token

TASKS = "- [ ] Tell support\n- [x] Ship\n  - [ ] Write it up\n\n```\n- [ ] only an example\n```"


@pytest.fixture
def march(repo, monkeypatch):
    """Things happen in the week of 2 to 8 March 2026, and on either side of it."""

    def commit(day, files):
        for who in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{who}_DATE", f"2026-{day}T12:00:00Z")
        repo.commit(f"Work of {day}", files)

    def note(day, title, body="Text.", **fields):
        stash(repo.store, StashRequest(title=title, body=body, date=f"2026-{day}", **fields))

    commit("02-01", {"a.py": "a = 1\n", "b.py": "b = 1\n", "c.py": "c = 1\n"})
    for name in "abc":
        note("02-02", f"About {name}", files=(f"{name}.py",))
    commit("02-20", {"a.py": "a = 2\n"})
    commit("03-04", {"a.py": "a = 3\n", "b.py": "b = 2\n"})
    repo.write("c.py", "c = 2\n")
    note("03-01", "Sunday before", TASKS)
    note("03-02", "Monday")
    note("03-08", "Sunday")
    note("03-09", "Monday after", "- [ ] Later")
    for day in ("02-10", "03-05", "04-01"):
        note(day, "Appended")
    note("03-03", "Use Postgres", kind="decision", why="we know it")
    note("02-25", "Call finance", tags=("inbox",))
    return repo


def slugs(lines):
    return [line.slug for line in lines]


def test_a_week_holds_what_happened_in_it(march):
    week = digest(march.store, week_of("2026-03-04"))
    assert slugs(week.learned) == ["monday", "appended", "sunday"]
    assert [(x.slug, x.detail) for x in week.decided] == [("use-postgres", "because we know it")]
    assert (slugs(week.went_stale), week.others_to_review) == (["about-b"], 2)
    assert "Work of 03-04" in week.went_stale[0].detail
    assert slugs(week.inbox) == ["call-finance"]
    assert [line.detail for line in week.tasks] == ["Tell support", "Write it up"]


def test_flags_and_uncommitted_changes_belong_to_this_week(march):
    march.attic.verify("monday", stale=True)
    assert slugs(digest(march.store, week_of(None)).went_stale) == ["about-c", "monday"]


def test_a_gone_file_a_folder_and_no_git_at_all(repo, folder):
    for project in (repo, folder):
        project.write("src/a.py", "a = 1\n")
        project.write("b.py", "b = 1\n")
    repo.commit()
    for project in (repo, folder):
        project.attic.stash("Text.", title="Folder", files=["src"])
        project.attic.stash("Text.", title="Gone", files=["b.py"])
        project.write("src/new/c.py", "c = 1\n")
        (project.path / "b.py").unlink()
    assert slugs(digest(repo.store, week_of(None)).went_stale) == ["folder", "gone"]
    undated = digest(folder.store, week_of(None))
    assert (undated.went_stale, undated.others_to_review) == ((), 2)


def test_saving_keeps_one_note_a_week_that_feeds_no_digest(march):
    arguments = ("digest", "--week", "2026-W10")
    before = march.json(*arguments)
    assert (before["from"], before["to"], before["saved"]) == ("2026-03-02", "2026-03-08", None)
    assert march.json(*arguments, "--save")["saved"]["slug"] == "digest-2026-w10"
    saved = march.attic.note("digest-2026-w10")
    assert saved.body in march.run(*arguments).stdout
    assert saved.files == ()
    assert march.json(*arguments) == before
    march.attic.archive("monday")
    assert "Replaced" in march.run(*arguments, "--save").stderr
    assert "[[monday]]" not in march.attic.note("digest-2026-w10").body
    march.json("undo")
    assert march.attic.note("digest-2026-w10").body == saved.body


def test_saving_spreads_no_credential_and_overwrites_no_other_note(folder):
    folder.attic.stash(f"- [ ] Revoke {token()}", title="Leak", force=True)
    slug = folder.json("digest", "--save")["saved"]["slug"]
    assert token() not in folder.attic.note(slug).body
    folder.attic.edit(slug, tags=[], body="Mine now.")
    assert "left as it is" in folder.json("digest", "--save", status=1)["error"]


@pytest.mark.parametrize(
    ("text", "name", "first"),
    [
        ("2026-01-01", "2026-W01", "2025-12-29"),
        ("2021-01-03", "2020-W53", "2020-12-28"),
        ("8 March 2026", "2026-W10", "2026-03-02"),
        ("2026-w10", "2026-W10", "2026-03-02"),
    ],
)
def test_weeks(text, name, first):
    assert (week_of(text).name, week_of(text).first) == (name, first)


@pytest.mark.parametrize(
    "text", ["", "soon", "01/02/2026", "2026-02-30", "2025-W53", "9999-12-31", "2999-01-01"]
)
def test_what_is_no_week_is_refused(text):
    with pytest.raises(InvalidInput, match="Give"):
        week_of(text)
