from pathlib import Path

import pytest

from attic.actions.health.doctor import examine
from attic.store import history
from tests.support import propose


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-5], lambda data: b"x" + data, lambda data: data + b"x"],
)
def test_a_damaged_draft_is_reported_until_it_is_set_aside(folder, damage):
    folder.attic.init()
    draft = propose(folder.store, lambda attic: attic.stash("Proposed text", slug="d"))
    (file,) = history.kept_files(folder.store, history.DRAFTS)
    file.write_bytes(left := damage(file.read_bytes()))
    listed = folder.run("drafts", "list")
    assert (listed.stdout, f"{draft.id} is damaged" in listed.stderr) == ("", True)
    assert folder.json("drafts", "list")["damaged"] == [{"id": draft.id, "file": str(file)}]
    assert str(file) in folder.json("drafts", "apply", draft.id, status=1)["error"]
    assert [problem.code for problem in examine(folder.store)] == ["damaged-draft"]
    assert Path(folder.json("drafts", "reject", draft.id)["keptAt"]).read_bytes() == left
    assert examine(folder.store) == []
