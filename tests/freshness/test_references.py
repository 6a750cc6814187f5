"""Citing by a bare symbol or a permalink, and what the words of a note lead to."""

import pytest

from attic.actions.evidence import Words
from attic.errors import InvalidInput
from tests.fake_tokens import token as fake_token

POOL = """\
class Pool:
    def acquire(self):
        return self.free.pop()


def drain_all(pool):
    pool.free.clear()
"""
HOST = "https://github.com/acme/shop"


@pytest.fixture
def shop(repo):
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    twice = "def set_up():\n    return 1\n"
    repo.first = repo.commit("Add", {"src/pool.py": POOL, "a/one.py": twice, "b/one.py": twice})
    return repo


def cited(shop, text):
    return str(shop.attic.evidence.check_citation(text))


@pytest.mark.parametrize("name", ["acquire", "Pool.acquire", "Pool::acquire", "Pool#acquire()"])
def test_a_bare_symbol_is_cited_in_its_file(shop, name):
    assert cited(shop, name) == "src/pool.py::Pool.acquire"


def test_commands_take_a_bare_symbol_but_guess_at_nothing(shop):
    shop.json("stash", "--title", "Pool", "--body", "Last in, first out.", "--files", "acquire")
    shop.json("cite", "pool", "--add", "drain_all", "--remove", "acquire")
    (verdict,) = shop.attic.judge([shop.attic.note("pool")])
    assert [str(each.citation) for each in verdict.evidence] == ["src/pool.py::drain_all"]
    with pytest.raises(InvalidInput, match=r"a/one\.py::set_up or b/one\.py::set_up"):
        cited(shop, "set_up")
    shop.write("drain_all", "#!/bin/sh\n")
    assert cited(shop, "drain_all") == "drain_all"


def test_a_permalink_is_followed_to_where_its_lines_are_now(shop):
    link = f"https://github.com/fork/shop/blob/{shop.first}/src/pool.py"
    shop.git("checkout", "-qb", "topic/a")
    shop.commit("Shift", {"src/pool.py": f"import os\n\n\n{POOL}"})
    assert cited(shop, f"{link}?plain=1#L6C1-L7C9") == "src/pool.py:9-10"
    assert cited(shop, f"{HOST}/blob/topic/a/src/pool.py#L9") == "src/pool.py:9"
    assert cited(shop, f"{HOST}/tree/main/src/") == "src"
    shop.git("mv", "src", "lib")
    shop.commit("Move")
    assert (cited(shop, link), cited(shop, f"{link}#L6-L7")) == ("lib/pool.py", "lib/pool.py:9-10")
    shop.git("rm", "lib/pool.py")
    with pytest.raises(InvalidInput, match="gone now"):
        cited(shop, f"{link}#L6-L7")


@pytest.mark.parametrize(
    ("link", "why"),
    [
        ("https://github.com/other/shop/blob/main/src/pool.py", "not in this repository"),
        (f"{HOST}/blob/{'ab12' * 10}/src/pool.py#L2", "does not have"),
        (f"{HOST}/blob/main/..%2Foutside.py", "outside the project"),
        (f"{HOST}/issues/12", "no link to a file"),
    ],
)
def test_a_link_that_cannot_be_cited_says_why(shop, link, why):
    with pytest.raises(InvalidInput, match=why):
        shop.attic.stash("Text.", title="Linked", files=[link])


def found_in(shop, *words, body="Text."):
    note = shop.attic.note("n") if shop.attic.exists() else shop.attic.stash(body, slug="n").note
    found = shop.attic.evidence.references(note, shop.attic.judge([note])[0], words)
    return {w.text[start:end]: to for w, located in found.items() for start, end, to in located}


def test_words_lead_to_one_place_or_to_none(shop):
    shop.write("../outside.py", "x = 1\n")
    found = found_in(
        shop,
        Words(f"See src/pool.py:6, and/or one.py, since {shop.first} but not 1234abc.", "prose"),
        *(Words(code, "code") for code in ("pool.py", "drain_all()", "set_up", "src/", "len")),
        *(Words(link, "link") for link in ("../../src/pool.py#L2-L3", "../../../outside.py")),
    )
    assert {words: str(to.place or to.kind) for words, to in found.items()} == {
        "src/pool.py:6": "src/pool.py:6",
        shop.first: "commit",
        "pool.py": "src/pool.py",
        "drain_all()": "src/pool.py::drain_all",
        "src/": "src",
        "../../src/pool.py#L2-L3": "src/pool.py:2-3",
    }


def test_words_say_what_became_of_their_code(shop):
    words = ("a/one.py", "src/pool.py:6-7", "Pool.acquire")
    shop.attic.stash(" and ".join(f"`{each}`" for each in words), slug="n")
    shop.commit("Note")
    shop.git("mv", "a", "c")
    shop.commit("Change", {"src/pool.py": "import os\n" + POOL.replace("pop()", "pop(0)")})
    found = found_in(shop, *(Words(each, "code") for each in words), Words("/a/one.py", "link"))
    assert found["/a/one.py"] == found["a/one.py"]
    assert [(str(found[each].place), found[each].tone) for each in words] == [
        ("c/one.py", "danger"),
        ("src/pool.py:7-8", ""),
        ("src/pool.py::Pool.acquire", "warning"),
    ]


def test_a_preview_shows_no_credential(shop):
    token = fake_token()
    commit = shop.commit(f"Use {token}", {"keys.py": f'TOKEN = "{token}"\n'})
    found = found_in(shop, Words(f"keys.py in {commit}", "prose"))
    previews = [repr(shop.attic.evidence.preview(each, most_diffs=1)) for each in found.values()]
    assert [("TOKEN = " in each, token in each) for each in previews] == [(True, False)] * 2
