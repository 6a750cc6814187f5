import os
import time

import pytest

from attic.actions.browsing import figures, views
from attic.actions.browsing.catalog import Catalog
from attic.actions.browsing.checkup import check_up
from attic.actions.browsing.decisions import has_note, timeline
from attic.actions.browsing.marks import mark_notes, saved_marks
from attic.actions.browsing.mending import relink
from attic.actions.browsing.survey import fingerprints, saved_entries, survey, survey_keys
from attic.actions.browsing.views import ALL, View
from attic.errors import NotFound


def surveyed(project, catalog=None):
    catalog = catalog or Catalog()
    catalog.apply(survey(project.store, fingerprints(catalog.entries.values())))
    return catalog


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
def catalogs(notes):
    catalog = surveyed(notes)
    catalog.mark(dict(mark_notes(notes.store)))
    return {str(notes.path): catalog}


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
def test_views(catalogs, view, sort, expected):
    assert titles(views.listed(view, sort, catalogs)) == expected


def test_figures_leave_the_archive_out(catalogs):
    counted = figures.count(catalogs)
    assert (counted.live, counted.archived, counted.pinned, counted.attention) == (3, 1, 1, 1)
    assert counted.tags == (("x", 2), ("y", 1))
    assert [badge.label for badge, _ in counted.badges] == [
        "Current",
        "Code changed",
        "No evidence",
    ]


def test_links(notes):
    catalog = surveyed(notes)
    assert titles(catalog.backlinks("items/alpha.md", "alpha")) == ["Beta", "Gamma"]
    assert catalog.backlinks("archive/gamma.md", "gamma") == []
    assert catalog.find("attic:Gamma").key == "archive/gamma.md"
    assert catalog.find("omega") is None


def test_the_timeline_joins_the_log_to_the_notes(notes):
    notes.attic.edit("delta", title="Delta, renamed")
    notes.write(
        ".attic/items/plain.md", "---\ntitle: Plain\nkind: decision\ndate: 2021-01-01\n---\nx"
    )
    notes.write(".attic/DECISIONS.md", notes.read(".attic/DECISIONS.md") + "- 2020-01-01 · Lost\n")
    found = timeline({str(notes.path): surveyed(notes)})
    assert [(entry.title, entry.why, has_note(entry)) for entry in found] == [
        ("Delta, renamed", "it is fast", True),
        ("Plain", "", True),
        ("Lost", "", False),
    ]


def test_a_survey_sees_a_same_size_edit_and_a_hook_changed_in_the_index(notes, monkeypatch):
    later = time.time_ns() + 10**10
    monkeypatch.setattr(time, "time_ns", lambda: later)  # so that stamps are trusted
    catalog = surveyed(notes)
    assert survey(notes.store, fingerprints(catalog.entries.values())).changed == ()
    time.sleep(0.02)  # one tick of the file system's clock
    file = notes.path / ".attic/items/beta.md"
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"Beta", b"Bete"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    notes.write(".attic/INDEX.md", notes.read(".attic/INDEX.md").replace("Chosen.", "Picked."))
    (notes.path / ".attic/items/alpha.md").unlink()
    surveyed(notes, catalog)
    assert sorted(titles(catalog.entries.values())) == ["Bete", "Delta", "Gamma"]
    assert catalog.entries["items/delta.md"].hook == "Picked."


def test_a_few_keys_are_surveyed_alone(notes):
    found = survey_keys(notes.store, ["items/beta.md", "items/gone.md"])
    assert (titles(found.changed), found.removed) == (["Beta"], ("items/gone.md",))


def test_the_cache_gives_entries_and_badges_until_it_is_damaged(notes, catalogs):
    (catalog,) = catalogs.values()
    assert sorted(saved_entries(notes.store)) == sorted(catalog.entries.values())
    assert saved_marks(notes.store)["items/beta.md"].badge.label == "Code changed"
    file = notes.store.cache_dir / "catalog"
    whole = file.read_bytes()
    for damaged in (b"", whole[:30], whole[:-1], whole.replace(b"Beta", b"Bete")):
        file.write_bytes(damaged)
        assert saved_entries(notes.store) is None
    assert surveyed(notes).entries == catalog.entries


def test_an_unwritable_cache_is_only_slower(notes):
    notes.store.cache_dir.parent.mkdir(parents=True, exist_ok=True)
    if not notes.store.cache_dir.exists():
        notes.store.cache_dir.write_text("in the way")
    else:
        (notes.store.cache_dir / "catalog").mkdir()
    assert len(surveyed(notes).entries) == 4
    assert saved_entries(notes.store) is None


def test_a_verdict_on_an_older_text_is_not_taken(notes):
    marks = dict(mark_notes(notes.store))
    notes.attic.edit("beta", body="Rewritten.")
    catalog = surveyed(notes)
    catalog.mark(marks)
    assert catalog.unjudged() == ["items/beta.md"]


def test_a_title_cannot_reorder_or_flood_the_list(folder):
    folder.write(".attic/items/odd.md", f"---\ntitle: a\u202eb{'c' * 5000}\n---\nx")
    (entry,) = surveyed(folder).entries.values()
    assert entry.title.startswith("a\ufffdb")
    assert len(entry.title) <= 300


def test_relinking_keeps_labels_and_code(notes):
    notes.attic.stash("[[alpah|A]], attic:alpah and `[[alpah]]`.", title="Typo")
    assert [each.likely for each in check_up([notes.store]) if each.problem.target] == ["alpha"]
    change = relink(notes.store, "items/typo.md", "alpah", "alpha")
    assert change.note.body == "[[alpha|A]], attic:alpha and `[[alpah]]`."
    with pytest.raises(NotFound):
        relink(notes.store, "items/typo.md", "alpah", "alpha")
