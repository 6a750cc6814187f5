import pytest

from attic.actions.capture.inbox import move_note
from attic.actions.capture.places import open_place, personal_folder
from attic.actions.history import versions
from attic.actions.redact import redact
from attic.actions.snooze import snooze
from attic.errors import StaleEdit
from attic.user import usage
from tests.fake_tokens import token
from tests.support import Project, propose


def holding(secret, *tops):
    """The files that have it in their name or content, in either case."""
    paths = [path for top in tops for path in top.rglob("*") if path.is_file()]
    held = {path: f"{path.name} {path.read_text('latin-1')}".lower() for path in paths}
    return [path for path, text in held.items() if secret.lower() in text]


@pytest.mark.parametrize("lead", ["Use", "A title so long that the slug is cut in the"])
def test_a_secret_in_the_title_leaves_names_links_and_user_data(repo, home, lead):
    secret = token()
    made = repo.attic.stash("Body", title=f"{lead} {secret}", why="so", tags=[secret], force=True)
    old = made.note
    repo.attic.stash(f"See [[{old.slug}|this]] and attic:{old.slug}.", slug="other")
    repo.attic.edit(old.slug, body="Edited")
    with pytest.raises(StaleEdit):
        repo.attic.edit(old.slug, body="Late", version=old.version)
    propose(repo.store, lambda attic: attic.edit(old.slug, body="Proposed"), author="agent")
    usage.record(repo.store, [old.slug], usage.RECALLED)
    snooze(repo.store, [(old, repo.attic.judge([old])[0])])
    repo.attic.search("edited")
    new = redact(repo.store, old.slug).change.note
    assert holding(secret[4:12], repo.path, home) == []
    assert (new.title, new.slug[-9:]) == (f"{lead} REDACTED", "-redacted")
    assert repo.attic.note("other").body == f"See [[{new.slug}|this]] and attic:{new.slug}."
    assert [each.note.body for each in versions(repo.store, new.slug)] == ["Edited", "Body"]
    assert usage.counts(repo.store)[new.slug].recalled == 1
    assert repo.json("doctor")["problems"] == []


def test_a_short_password_goes_from_its_note_but_not_from_innocent_text(folder):
    folder.attic.stash("The password is Winter2024", title="Try Winter2024", force=True)
    folder.attic.stash("Released as Winter2024.", title="The Winter2024 release")
    done = redact(folder.store, "try-winter2024")
    assert (done.change.note.slug, done.change.note.title) == ("try-redacted", "Try REDACTED")
    assert folder.attic.note("the-winter2024-release").body == "Released as Winter2024."


def test_a_name_that_an_earlier_redaction_left_is_found(folder):
    slug = f"use-{token().lower().replace('_', '-')}"
    folder.attic.stash("Body", slug=slug, title="Use REDACTED")
    folder.attic.stash("Body", slug="use-the-deploy-key", title="Use REDACTED")
    (problem,) = folder.json("doctor", status=3)["problems"]
    assert problem["slug"] == slug
    redact(folder.store, slug)
    assert holding(token()[4:], folder.path) == []


def test_the_inbox_and_the_project_that_a_capture_came_from_are_cleaned(repo, home):
    settings = repo.store.settings
    personal = Project(open_place(settings, personal_folder(settings)).project)
    personal.attic.stash(f"Also {token()}", slug="stays", force=True)
    personal.attic.stash(f"Key {token()}", slug="leak", force=True)
    move_note(personal.store, "leak", repo.path)
    redact(repo.store, "leak")
    assert holding(token()[4:], repo.path, home) == []
    assert personal.attic.note("stays").body == "Also REDACTED"


def test_a_note_that_only_the_history_has(folder, home):
    note = folder.attic.stash("Body", title=f"Use {token()}", force=True).note
    (folder.store.root / note.key).unlink()
    assert redact(folder.store, note.slug).copies == 1
    assert holding(token()[4:], folder.path, home) == []
