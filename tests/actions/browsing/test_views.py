import pytest

from attic.actions.browsing import views
from attic.actions.browsing.views import ALL, View, has_note, timeline
from attic.actions.health.doctor import check_up, relink
from attic.errors import NotFound
from tests.catalog.following import Heard


def snapshot_of(project):
    with Heard(project) as heard:
        return heard.until(lambda snapshot: snapshot.loaded)


def titles(entries):
    return [entry.title for entry in entries]


@pytest.fixture
def notes(repo):
    repo.commit("Code", {"a.py": "a = 1\n", "b.py": "b = 1\n"})
    attic = repo.attic
    attic.stash("See [[beta]].", title="alpha", files=["a.py"], tags=["x", "y"])
    attic.stash("Back to attic:alpha, and `[[gamma]]`.", title="Beta", files=["b.py"], tags=["x"])
    attic.stash("Old, like [[alpha]].", title="Gamma", tags=["z"])
    attic.stash("Chosen.", title="Delta", kind="decision", why="it is fast")
    attic.archive("gamma")
    attic.pin("alpha")
    repo.write("b.py", "b = 2\n")
    return repo


@pytest.fixture
def snapshots(notes):
    return {str(notes.path): snapshot_of(notes)}


@pytest.mark.parametrize(
    ("view", "sort", "expected"),
    [
        (ALL, "relevance", ["alpha", "Delta", "Beta"]),
        (ALL, "title", ["alpha", "Beta", "Delta"]),
        (ALL, "urgency", ["Beta", "Delta", "alpha"]),
        (View("pinned"), "date", ["alpha"]),
        (View("archive"), "date", ["Gamma"]),
        (View("review"), "date", ["Beta"]),
        (View("tag", "x"), "title", ["alpha", "Beta"]),
        (View("tag", "z"), "title", []),
        (View("kind", "decision"), "date", ["Delta"]),
        (View("badge", "Current"), "date", ["alpha"]),
    ],
)
def test_views(snapshots, view, sort, expected):
    assert titles(views.listed(view, sort, snapshots)) == expected


def test_figures_leave_the_archive_out(snapshots):
    counted = views.count(snapshots)
    assert (counted.live, counted.archived, counted.pinned, counted.attention) == (3, 1, 1, 1)
    assert counted.tags == (("x", 2), ("y", 1))
    assert [badge.label for badge, _ in counted.badges] == [
        "Current",
        "Code changed",
        "No evidence",
    ]


def test_links(notes):
    snapshot = snapshot_of(notes)
    assert titles(snapshot.backlinks(snapshot.find("alpha"))) == ["Beta", "Gamma"]
    assert snapshot.backlinks(snapshot.find("gamma")) == []
    assert snapshot.find("attic:Gamma").key == "archive/gamma.md"
    assert snapshot.find("omega") is None


def test_the_timeline_joins_the_log_to_the_notes(notes):
    notes.attic.edit("delta", title="Delta, renamed")
    notes.write(
        ".attic/items/plain.md", "---\ntitle: Plain\nkind: decision\ndate: 2021-01-01\n---\nx"
    )
    notes.write(".attic/DECISIONS.md", notes.read(".attic/DECISIONS.md") + "- 2020-01-01 · Lost\n")
    found = timeline({str(notes.path): snapshot_of(notes)})
    assert [(entry.title, entry.why, has_note(entry)) for entry in found] == [
        ("Delta, renamed", "it is fast", True),
        ("Plain", "", True),
        ("Lost", "", False),
    ]


def test_a_title_cannot_reorder_or_flood_the_list(folder):
    folder.write(".attic/items/odd.md", f"---\ntitle: a\u202eb{'c' * 5000}\n---\nx")
    (entry,) = snapshot_of(folder).entries.values()
    assert entry.title.startswith("a\ufffdb")
    assert len(entry.title) <= 300


def test_relinking_keeps_labels_and_code(notes):
    notes.attic.stash("[[alpah|A]], attic:alpah and `[[alpah]]`.", title="Typo")
    assert [each.likely for each in check_up(notes.store) if each.problem.target] == ["alpha"]
    change = relink(notes.store, "items/typo.md", "alpah", "alpha")
    assert change.note.body == "[[alpha|A]], attic:alpha and `[[alpah]]`."
    with pytest.raises(NotFound):
        relink(notes.store, "items/typo.md", "alpah", "alpha")
