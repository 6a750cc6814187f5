from attic.freshness.code.workspace import Workspace


def test_touched_between_counts_both_sides_and_changes_that_were_taken_back(repo):
    repo.commit(files={"same": "1", "undone": "1"})
    repo.git("switch", "-c", "topic")
    old = repo.commit(files={"left": "1", ".attic/items/a.md": "a"})
    repo.git("switch", "main")
    repo.commit(files={"undone": "2"})
    repo.git("switch", "-c", "side")
    repo.commit(files={"a b/é": "1"})
    repo.git("switch", "main")
    repo.commit(files={"undone": "1"})
    repo.git("merge", "side", "--no-edit")
    with Workspace(repo.store) as workspace:
        assert workspace.past.touched_between(old, "HEAD") == {"left", "undone", "a b/é"}
        assert workspace.past.touched_between(old, old) == set()
        assert workspace.past.touched_between("1" * 40, old) is None
