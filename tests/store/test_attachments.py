"""Which files of `.attic/attachments/` are in use."""

import pytest

from attic.actions.health.doctor import examine, repair


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("Pasted image 1.png", "![[Pasted image 1.png|300]]"),
        ("my chart.png", "![](<../attachments/my chart.png>)"),
        ("shot (1).png", "![](../attachments/shot%20(1).png)"),
        ("chart.png", "![](.attic/attachments/chart.png)"),
    ],
)
def test_a_file_that_another_editor_attached_is_not_taken_out_of_the_store(folder, name, link):
    folder.attic.stash(f"See it: {link}", title="First", cite=False)
    used, spare = (folder.write(f".attic/attachments/{each}", b"\0") for each in (name, "x.png"))
    assert [each.file for each in examine(folder.store)] == ["attachments/x.png"]
    repair(folder.store)
    assert (used.exists(), spare.exists()) == (True, False)
