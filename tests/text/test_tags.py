import pytest

from attic.actions.browsing.views import View, count, within
from attic.actions.capture.pasted_code import TextLine
from attic.actions.capture.routing import marks_in
from attic.catalog.entry import summarise
from attic.catalog.snapshot import Snapshot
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


def test_a_parent_counts_and_lists_its_children_and_takes_them_along(folder):
    folder.attic.stash("Text", slug="a", tags=["db/pool", "db/locks", "dbt"])
    folder.attic.organising.rename_tag("db", "data")
    assert folder.attic.note("a").tags == ("data/pool", "data/locks", "dbt")
    entry = summarise(folder.store, folder.attic.note("a"), 0)
    assert dict(count({"": Snapshot({entry.key: entry})}).tags)["data"] == 1
    assert within(View("tag", "data"), [entry], {}) == [entry]
