import pytest

from attic import CredentialRefused, InvalidInput, StorageError
from attic.store.attachments import ATTACHMENT_LIMIT

GIF = b"GIF89a\1\0\1\0\0\0\0;"


def stored(project):
    return sorted(path.name for path in project.path.glob(".attic/attachments/*"))


def problems(project):
    return [(each.code, each.fixable) for each in project.attic.health.examine()]


def test_attaching_is_one_write_and_undoing_it_leaves_nothing_to_commit(repo, tmp_path):
    repo.attic.stash("Slow.\n\n```\nopen fence", slug="pool")
    repo.commit()
    (chart := tmp_path / "Load [chart].GIF").write_bytes(GIF)
    (name,) = repo.json("attach", "pool", chart)["attachments"]
    assert repo.attic.note("pool").body.endswith(f"\n```\n\n![Load chart](../attachments/{name})")
    assert (stored(repo), problems(repo)) == ([name], [])
    assert repo.attic.organising.attach("pool", [chart]).event is None
    (undone,) = repo.attic.undo()
    assert repo.git("status", "--porcelain") == ""
    repo.attic.undo(undone.event)
    assert repo.attic.image(f"../attachments/{name}") == GIF
    assert stored(repo) == [name]


def test_a_pasted_picture_enters_the_store_only_with_its_note(repo):
    link = repo.attic.organising.keep_attachments([("shot.gif", GIF)])
    assert not repo.attic.exists()
    assert repo.attic.image(link[link.index("(") + 1 : -1]) == GIF
    note = repo.attic.stash(f"It jumps.\n\n{link}", title="Layout").note
    assert (stored(repo), note.files, note.hook) == ([*note.attachments], (), "It jumps.")


def test_doctor_finds_missing_and_unused_ones_and_its_repair_loses_none(folder):
    attic = folder.attic
    attic.stash("Write `![](../attachments/example.png)`.", slug="pool")
    body = attic.organising.attach("pool", [("run.log", b"ok\n")]).note.body
    attic.archive("pool")
    assert problems(folder) == []
    attic.edit("pool", body="Nothing.")
    assert problems(folder) == [("unused-attachment", True)]
    assert attic.health.repair().remaining == ()
    assert stored(folder) == []
    folder.write(".attic/archive/pool.md", folder.read(".attic/archive/pool.md") + body)
    assert ("missing-attachment", True) in problems(folder)
    attic.health.repair()
    assert len(stored(folder)) == 1
    attic.edit("pool", body=f"{body} ![](../attachments/lost.png)")
    assert problems(folder) == [("missing-attachment", False)]


def test_what_cannot_be_attached_is_refused_and_nothing_is_written(folder, tmp_path):
    folder.attic.stash("Slow.", slug="pool")
    attach = folder.attic.organising.attach
    secret = ("run.log", b'{"password": "hunter2hunter2"}')
    with pytest.raises(CredentialRefused):
        attach("pool", [("ok.gif", GIF), secret])
    with pytest.raises(InvalidInput, match="10 MB"):
        attach("pool", [("film.mp4", bytes(ATTACHMENT_LIMIT + 1))])
    with pytest.raises(InvalidInput, match="not a file"):
        attach("pool", [tmp_path])
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (folder.path / ".attic/attachments").symlink_to(elsewhere)
    with pytest.raises(StorageError, match="symbolic link"):
        attach("pool", [secret], force=True)
    assert (folder.attic.note("pool").body, [*elsewhere.iterdir()]) == ("Slow.", [])
