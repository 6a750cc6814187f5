import pytest

from attic.store.images import image_named, image_path


@pytest.mark.parametrize("source", ["docs/a b.png", "/docs/a%20b.png", "../../docs/a b.png"])
def test_a_picture_in_the_project_may_load(repo, source):
    repo.attic.init()
    picture = repo.write("docs/a b.png", b"")
    assert image_path(repo.store, source) == picture


def test_an_embedded_picture_is_found_by_the_end_of_its_path(repo):
    repo.write("a/b/img/Chart [1].svg", b"")
    shallow = repo.write("z/img/Chart [1].svg", b"")
    assert image_named(repo.store, "img/chart [1].svg") == shallow
    assert image_named(repo.store, "*.svg") is None


def test_nothing_else_may(repo):
    outside = repo.path.parent / "outside.png"
    outside.write_bytes(b"")
    (repo.path / "link.png").symlink_to(outside)
    repo.write("a.txt", "words")
    sources = ["../outside.png", "%2e%2e/outside.png", "link.png", str(outside), outside.as_uri()]
    sources += ["a.txt", "https://a.test/a.png", "//a.test/a.png", "\\\\a.test\\a.png", "a%00.png"]
    assert [image_path(repo.store, source) for source in sources] == [None] * len(sources)
