import pytest

from attic.actions.capture.routing import TextLine, marks_in
from attic.text.naming import clean_tag


@pytest.mark.parametrize(
    "tag",
    [
        "a/b/c",
        "🌱",
        "🗃️/12-garden",
        "👩🏽‍💻",
        "🇺🇦",
        "1️⃣",
        "↔️",
        "हिन्दी",
        "می‌خواهم",
        "ジョン・ドー",
        "c++",
    ],
)
def test_a_tag_stays_whole_when_given_captured_and_read_back(folder, tag):
    folder.attic.stash("Text", slug="a", tags=[f"#{tag}"])
    marks = marks_in(TextLine(0, f"An idea #{tag}。", "prose"), first=True)
    assert folder.attic.note("a").tags == (tag,) == tuple(mark.value for mark in marks)
    assert folder.attic.search(f"tag:{tag.partition('/')[0]}").total == 1


def test_a_tag_that_an_earlier_release_flattened_is_still_found(folder):
    folder.attic.stash("Text", slug="a", tags=["ci-cd"])
    assert folder.attic.search("tag:CI/CD").total == 1
    assert clean_tag(" /My Work// to_do/") == "my-work/to-do"
