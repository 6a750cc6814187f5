import unicodedata

import pytest

from attic.search.highlighting import SNIPPET_LENGTH
from attic.search.query import Query
from tests.search.notes import marked

FILLING = "Other matters are discussed in this sentence. "


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("velmi", "Je to Veľmi pomalé", ["Veľmi"]),
        ("velmi", unicodedata.normalize("NFD", "to veľmi"), ["vel\u030cmi"]),
        ("rotate ", "🙂 Rotation, rotated; rota", ["Rotation", "rotated"]),
        ("die possibility ", "dying possibilities", ["dying", "possibilities"]),
        ("rot", "a carrot in rotation", ["rotation"]),
        ("user by id", "getUserById by hand", ["User", "Id"]),
        ("getUserById", "get_user_by_id, a user", ["get_user_by_id"]),
        ("session.py", "src/session.py and a session", ["session.py"]),
        ("--no-verify", "git push --no-verify, no less", ["--no-verify"]),
        ('"the pool"', "the end, the\n pool, a pool", ["the\n pool"]),
        ("github", "on GitHub", ["GitHub"]),
        ("缓存", "先存，再清除缓存。", ["缓存"]),
        ("fucntion", "two functions", ["functions"]),
        ("why is the pool slow", "Why the pool is slow", ["pool", "slow"]),
        ("pool -redis kind:finding", "pool finding", ["pool"]),
        ("pool", "spool pool spool pool", ["pool", "pool"]),
    ],
)
def test_what_is_highlighted(notes, query, text, expected):
    notes.put("1", text)
    assert marked(text, notes.searcher().search(query).highlights(text)) == expected


def test_a_snippet_is_cut_where_most_of_the_query_is(notes):
    notes.put(
        "1", f"A pool. {FILLING * 20}The pool timeout is short. {FILLING * 20}", title="Pools"
    )
    (hit,) = notes.search("pool timeout").hits
    assert hit.snippet.startswith("…The pool timeout is short. Other")
    assert hit.snippet.endswith("…")
    assert len(hit.snippet) <= SNIPPET_LENGTH + 2
    assert marked(hit.snippet, hit.snippet_ranges) == ["pool", "timeout"]
    assert marked(hit.title, hit.title_ranges) == ["Pools"]


@pytest.mark.parametrize("query", ["pool timeout", "pool ti", "timeoutPool"])
def test_every_match_inside_a_snippet_is_marked(notes, query):
    stretch = "One pool has a timeout. " * 12
    notes.put("1", f"A pool. {'Nobody cares. ' * 20}{stretch}")
    ranking = notes.searcher().search(Query.of(query, typing=True))
    hit = ranking.hit(ranking.ids[0])
    assert hit.snippet.startswith("…One pool has a timeout.")
    assert hit.snippet_ranges == ranking.highlights(hit.snippet)


def test_a_snippet_is_one_line_without_markup(notes):
    notes.put("1", "## Cause\n\n- The **pool** of `f(**kwargs)`\n\n```python\nx = 2 ** 3\n```")
    assert notes.search("pool").hits[0].snippet == "Cause The pool of f(**kwargs) x = 2 ** 3"


def test_a_match_outside_the_body_shows_the_hook_or_the_start(notes):
    notes.put("1", "It is small.", title="Pool", hook="ten connections")
    assert notes.search("pool").hits[0].snippet == "It is small."
    assert notes.search("connections").hits[0].snippet == "ten connections"


@pytest.mark.parametrize("filling", [FILLING, "很长的句子没有空格"])
def test_a_match_at_the_end_of_a_long_note_is_shown(notes, filling):
    notes.put("1", f"{filling * 2000} walrus")
    (hit,) = notes.search("walrus").hits
    assert hit.snippet.startswith("…")
    assert marked(hit.snippet, hit.snippet_ranges) == ["walrus"]


def test_a_note_deleted_after_the_search_still_has_a_row(notes):
    file = notes.put("1", "pool", title="Pool")
    ranking = notes.searcher().search("pool")
    file.unlink()
    assert (ranking.hit("items/1.md").title, ranking.hit("items/1.md").snippet) == ("Pool", "")
