"""What the window asks of a project's notes."""

from attic.catalog.catalog import Catalog
from attic.catalog.snapshot import Snapshot


def test_a_link_by_alias_finds_its_note_unless_a_slug_or_title_is_the_same(folder):
    folder.attic.stash("See [[Neovim]] and [[vi]].", title="Setup")
    folder.attic.stash("The other one.", title="Vi")
    folder.write(
        ".attic/items/editor.md", "---\ntitle: Editor\naliases: Neovim, vi\n---\n\nOurs.\n"
    )
    entries = Catalog(folder.store).ask(lambda view: view.entries())
    snapshot = Snapshot({entry.key: entry for entry in entries})
    assert [snapshot.find(name).slug for name in ("Neovim", "vi")] == ["editor", "vi"]
    assert [entry.slug for entry in snapshot.backlinks(snapshot.find("editor"))] == ["setup"]
