import pytest

from attic import NotFound
from attic.actions.recall import answers

PADDING = " lorem ipsum dolor sit amet" * 12


@pytest.fixture
def shop(notes):
    notes.put("cookie", "The key list is reversed.", title="Session cookies use the oldest key")
    notes.put("tests", "Run the tests, then fix each error and commit.", title="Before a merge")
    notes.put_all(["Retries stop after twelve.", "The pool is fixed at ten."])
    return notes


def test_words_scattered_through_a_long_note_are_no_answer(shop):
    question = "why does the invoice exporter round tax twice"
    words = ["invoice", "exporter", "round", "tax", "twice"]
    shop.put("long", PADDING.join(words))
    assert answers(shop.store, question) == ([], ["items/long.md"])
    shop.put("long", PADDING * 5 + " " + " ".join(words) + PADDING * 5)
    assert answers(shop.store, question).sure == ["items/long.md"]


@pytest.mark.parametrize("chore", ["please run the tests and fix the error", "commit", "continue"])
def test_an_everyday_request_has_no_answer(shop, chore):
    assert answers(shop.store, chore).sure == []


@pytest.mark.parametrize("keywords", ["cookies", "retries", "oldest key", "when do retries stop"])
def test_keywords_name_a_note(shop, keywords):
    assert len(answers(shop.store, keywords).sure) == 1


def test_a_passing_mention_does_not_answer_a_short_request(shop):
    shop.put("long", f"We deploy on Fridays. {PADDING[:100]} The parser is new. {PADDING}")
    for request in ("deploy the parser", "fix the parser", "deploy"):
        assert answers(shop.store, request, in_hook=True).sure == [], request
    assert answers(shop.store, "deploy").sure == ["items/long.md"]


def test_recall_names_the_closest_notes_when_it_is_unsure(shop):
    question = "how big is the swimming pool at the hotel"
    with pytest.raises(NotFound, match=r"No note surely answers.*closest.*: 1 \(") as raised:
        shop.project.attic.recall(question)
    assert raised.value.candidates == ("1",)
    assert shop.project.json("recall", question, status=1)["candidates"] == ["1"]


def test_a_hook_sees_new_notes_and_no_archived_ones(shop):
    question = "why do session cookies get the oldest key?"
    assert answers(shop.store, question, in_hook=True).sure == ["items/cookie.md"]
    shop.project.attic.archive("cookie")
    assert answers(shop.store, question, in_hook=True).sure == []
    assert answers(shop.store, question).sure == ["archive/cookie.md"]
    for slug in "abcd":
        shop.put(slug, title="Session cookies use the oldest key")
    assert len(answers(shop.store, question, in_hook=True).sure) == 3
