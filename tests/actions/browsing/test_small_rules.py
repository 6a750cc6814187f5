import pytest

from attic.text.ages import age
from attic.text.matching import best_named
from attic_app.desktop.model.navigation import Trail


@pytest.mark.parametrize(
    ("date", "said"),
    [
        ("2026-06-10", "today"),
        ("2026-06-09", "yesterday"),
        ("2026-06-04", "6 d"),
        ("2026-06-03", "3 Jun"),
        ("2026-06-11", "11 Jun"),
        ("2024-05-12", "12 May 2024"),
        ("0000-01-01", ""),
        ("", ""),
    ],
)
def test_age(date, said):
    assert age(date, "2026-06-10") == said


@pytest.mark.parametrize(
    ("typed", "places"),
    [("pin", [2, 1, 0]), ("NOTE new", [3]), ("gtp", [1]), ("c++ (", []), ("", [0, 1, 2, 3])],
)
def test_best_named(typed, places):
    assert best_named(typed, ["unpin", "go to pinned", "pin", "new note"], 10) == places


def test_going_somewhere_new_forgets_what_was_ahead():
    trail = Trail()
    trail.leave("a")
    trail.leave("b")
    assert (trail.back("c"), trail.back("b"), trail.back("a")) == ("b", "a", None)
    assert trail.forward("a") == "b"
    trail.leave("b")
    assert trail.forward("d") is None
