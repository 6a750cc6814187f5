import os
from pathlib import Path

import pytest

from attic import Attic, CredentialRefused, InvalidInput, NotFound, Settings, StaleEdit
from attic.actions.drafts import apply, obstacle, pending
from attic.actions.history import log
from attic.actions.rebuild import rebuild
from attic.actions.undo import undo
from tests.fake_tokens import token
from tests.support import propose


@pytest.fixture
def noted(repo):
    repo.commit(files={"pool.py": "SIZE = 10\n"})
    repo.attic.stash("Ten.", slug="pool", files=["pool.py"])
    repo.commit(files={"pool.py": "SIZE = 20\n"})
    return repo


def live(project):
    return {path: path.read_bytes() for path in (project.path / ".attic").rglob("*.md")}


@pytest.mark.parametrize(
    "write",
    [
        "stash --slug new --kind decision --body Why",
        "stash --slug pool --body More",
        "edit pool --body Twenty.",
        "verify pool",
        "cite pool --add README.md",
        "pin pool",
        "archive pool",
    ],
)
def test_a_draft_touches_nothing_and_applying_it_equals_the_write(noted, write):
    before = live(noted)
    draft = noted.json(*write.split(), "--draft")["draft"]
    assert noted.json("drafts", "apply", draft, "--dry-run")["applied"] is False
    assert live(noted) == before
    noted.json("drafts", "apply", draft)
    applied = live(noted)
    assert applied != before
    assert pending(noted.store) == []
    noted.git("checkout", ".")
    noted.git("clean", "-fd")
    noted.json(*write.split())
    assert live(noted) == applied


def test_a_draft_is_shown_as_a_diff_and_can_be_rejected(noted):
    draft = propose(noted.store, lambda attic: attic.edit("pool", body="Twenty."), reason="It grew")
    shown = noted.run("drafts", "show", draft.id).stdout
    assert "It grew" in shown
    assert "-Ten.\n+Twenty.\n" in shown
    assert [each["id"] for each in noted.json("drafts", "list")["drafts"]] == [draft.id]
    noted.json("drafts", "reject", draft.id)
    assert "no draft" in noted.json("drafts", "apply", draft.id, status=1)["error"]


def test_a_draft_passes_the_checks_of_a_write(noted):
    with pytest.raises(CredentialRefused):
        propose(noted.store, lambda attic: attic.edit("pool", body=token()))
    with pytest.raises(InvalidInput, match="change nothing"):
        propose(noted.store, lambda attic: attic.pin("pool", False))
    with pytest.raises(InvalidInput, match="cannot be a draft"):
        propose(noted.store, lambda attic: rebuild(attic._store))
    assert pending(noted.store) == []


def test_the_same_proposal_waits_once_and_creates_no_store(folder):
    ids = {propose(folder.store, lambda attic: attic.stash("Body", slug="a")).id for _ in range(2)}
    assert [draft.id for draft in pending(folder.store)] == list(ids)
    assert not folder.attic.exists()


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        (lambda project: project.attic.pin("pool"), "The note pool changed"),
        (lambda project: project.write("pool.py", "SIZE = 30\n"), "The code that it cites"),
    ],
)
def test_a_draft_is_refused_once_its_note_or_evidence_has_moved_on(noted, meanwhile, cause):
    draft = propose(noted.store, lambda attic: attic.verify("pool"))
    meanwhile(noted)
    assert cause in obstacle(noted.store, draft)
    with pytest.raises(StaleEdit, match=cause):
        apply(noted.store, draft.id)
    assert noted.attic.note("pool").verified_at is None
    assert pending(noted.store) == [draft]


def test_applying_is_logged_with_its_author_and_can_be_undone(noted):
    draft = propose(noted.store, lambda attic: attic.edit("pool", body="Twenty."), author="codex")
    apply(noted.store, draft.id)
    entry = log(noted.store)[0]
    assert (entry.action, entry.author, entry.from_draft) == ("edit", "codex", True)
    assert undo(noted.store)[0].note.body == "Ten."


def test_a_crash_before_the_draft_is_removed_does_not_apply_it_twice(noted, monkeypatch):
    draft = propose(noted.store, lambda attic: attic.stash("More", slug="pool"))
    unlink = os.unlink

    def dying(path, **options):
        if Path(path).parent.name == "drafts":
            raise SystemExit
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", dying)
        with pytest.raises(SystemExit):
            apply(noted.store, draft.id)
    with pytest.raises(NotFound, match="applied already"):
        apply(noted.store, draft.id)
    assert noted.attic.note("pool").body.count("More") == 1
    assert pending(noted.store) == []


def test_a_sandboxed_agent_can_propose(noted, tmp_path):
    (tmp_path / "file").touch()
    sandboxed = Attic(noted.path, Settings(data_dir=tmp_path / "file/data"))._store
    draft = propose(sandboxed, lambda attic: attic.archive("pool"))
    assert noted.git("status", "--porcelain") == ""
    assert apply(noted.store, draft.id)[0].note.archived
