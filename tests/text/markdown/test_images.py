import pytest

from attic.store.images import image_path


@pytest.mark.parametrize("source", ["docs/a b.png", "/docs/a%20b.png", "../../docs/a b.png"])
def test_a_picture_in_the_project_may_load(repo, source):
    repo.attic.init()
    picture = repo.write("docs/a b.png", b"")
    assert image_path(repo.store, source) == picture


def test_nothing_else_may(repo):
    outside = repo.path.parent / "outside.png"
    outside.write_bytes(b"")
    (repo.path / "link.png").symlink_to(outside)
    repo.write("a.svg", "<svg/>")
    sources = ["../outside.png", "%2e%2e/outside.png", "link.png", str(outside), outside.as_uri()]
    sources += ["a.svg", "https://a.test/a.png", "//a.test/a.png", "\\\\a.test\\a.png", "a%00.png"]
    assert [image_path(repo.store, source) for source in sources] == [None] * len(sources)
