import pytest

from attic.actions.search import select_notes
from attic.catalog.catalog import Catalog
from attic.errors import InvalidInput
from attic.search.query import Query
from attic.text.dates import today
from tests.search.notes import Notes, slugs


@pytest.fixture
def mixed(notes):
    notes.put("a", "pool", tags=("db", "c++"), files=("src/db/pool.py",), pinned="true")
    notes.put("b", "pool", kind="decision", type="decision", tags=("db",), date="2026-03-01")
    notes.put("c", "queue", type="workaround", tags=("Café",), files=("docs/",), date="2025-06-30")
    notes.put("d", "pool", kind="plan", place="archive", files=("my dir/x.py",), date="2024-01-01")
    notes.put("e", "queue", kind="note", date="")
    return notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "bacde"),
        ("kind:decision", "b"),
        ("KIND:Plan", "d"),
        ("kind:plan kind:note", "de"),
        ("kind:plan,decision", "bd"),
        ("-kind:finding -kind:note", "bd"),
        ("type:workaround", "c"),
        ("tag:db", "ba"),
        ("tag:db tag:C++", "a"),
        ("tag:#cafe", "c"),
        ("tag:c++ OR kind:plan", "ad"),
        ("tag:d", ""),
        ("file:pool.py", "a"),
        ("file:ool.py", ""),
        ("file:src/db/", "a"),
        ("file:.\\src\\db", "a"),
        ("file:docs/index.md", "c"),
        ("file:*.py", "ad"),
        ('file:"my dir/x.py"', "d"),
        ("is:pinned", "a"),
        ("is:archived", "d"),
        ("pool -is:archived", "ab"),
        ("before:2026-01-15", "cd"),
        ("after:2026-01-15", "ba"),
        ("after:2025 before:2026-02", "ac"),
        ("poo tag:db", "ab"),
        ("pool OR queue kind:finding", "ac"),
        ("kind:nonsense", ""),
    ],
)
def test_filters_in_text(mixed, text, expected):
    assert "".join(mixed.slugs(text)) == expected


def test_a_date_may_be_an_age(notes):
    notes.put("new", date=today())
    notes.put("old", date="2020-01-01")
    assert notes.slugs("after:7d") == notes.slugs("after:yesterday") == ["new"]
    assert notes.slugs("before:1y") == ["old"]


def test_fields_make_the_same_query_as_text():
    fields = Query.of(kinds=["plan", "note"], tags=["a,b"], after="2026-03", pinned=False)
    text = Query.of("kind:plan,note tag:a tag:b after:2026-03-01 -is:pinned")
    assert fields.filters == text.filters


def test_the_text_overrides_a_default_state(mixed):
    assert selected(mixed.store, Query.of("pool", archived=False)) == [
        "items/a.md",
        "items/b.md",
    ]
    assert selected(mixed.store, Query.of("is:archived", archived=False)) == ["archive/d.md"]


@pytest.mark.parametrize(
    ("fields", "way_out"),
    [
        ({"kinds": ["idea"]}, "finding, decision"),
        ({"before": "01/02/2026"}, "2026-03-01"),
        ({"tags": ["!"]}, "names no tag"),
    ],
)
def test_a_bad_field_is_refused(fields, way_out):
    with pytest.raises(InvalidInput, match=way_out):
        Query.of(**fields)


def test_facets_count_every_match_not_just_those_shown(mixed):
    assert mixed.search("pool", limit=1, facets=True).facets == {
        "kind": {"decision": 1, "finding": 1, "plan": 1},
        "tag": {"db": 2, "c++": 1},
        "type": {"decision": 1},
        "file": {"my dir/x.py": 1, "src/db/pool.py": 1},
        "is": {"archived": 1, "pinned": 1, "stale": 1},  # the file that `a` cites is missing
    }


def test_stale_follows_the_code_unless_verdicts_are_given(repo):
    repo.commit("Add", {"a.py": "a = 1\n", "b.py": "b = 1\n"})
    for name in "ab":
        repo.attic.stash("pool", slug=name, files=[f"{name}.py"])
    notes = Notes(repo)
    assert notes.slugs("is:stale") == []
    repo.write("a.py", "a = 2\n")
    assert notes.slugs("pool is:stale") == ["a"]
    assert notes.slugs("pool -is:stale") == ["b"]

    (stale,) = Catalog(repo.store).ask(lambda view: view.entries(["items/a.md"]))
    searcher = notes.searcher()
    assert slugs(searcher.search("is:stale", {"items/b.md": stale})) == ["b"]
    assert searcher.search("pool", {"items/b.md": stale}).facets()["is"] == {"stale": 1}


def selected(store, query):
    return [note.key for note, _ in select_notes(store, query).items]


def test_a_limited_selection_counts_every_match_and_names_every_unreadable_file(folder):
    for title in "abc":
        folder.attic.stash("Body", title=title)
    (folder.store.root / "items/broken.md").write_bytes(bytes(range(256)))
    for _ in ("cold", "warm"):
        notes, total, (warning,) = select_notes(folder.store, Query.of(), 1)
        assert (len(notes), total) == (1, 3)
        assert "broken.md" in warning
