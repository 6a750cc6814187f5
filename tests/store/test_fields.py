import pytest

from attic.errors import InvalidInput
from attic.sharing.driver import merge_headers
from attic.store.checks import check_choices
from attic.store.document import Document
from attic.store.fields import FIELDS, Field
from attic.store.reading import parse_note


def with_risk(word):
    return Document.from_text(f"---\ntitle: Pool\nmine: x\nrisk: {word}\n---\n\nText\n")


def test_one_line_declares_a_field(monkeypatch):
    monkeypatch.setitem(FIELDS, "risk", Field("word", ("low", "mid", "high"), merge="lowest"))
    assert parse_note("items/a.md", with_risk("High # sure").to_bytes()).value("risk") == "high"
    assert parse_note("items/a.md", with_risk("huge").to_bytes()).value("risk") is None
    with pytest.raises(InvalidInput, match="Use low, mid, high"):
        check_choices(risk="huge")
    merged = merge_headers(with_risk("mid"), with_risk("high"), with_risk("low"), ("a", "b"))
    assert merged.clean
    assert merged.document.values()["risk"] == "low"
    moved = with_risk("low").with_values({"risk": None}).with_values({"risk": "low"})
    assert list(moved.values()) == ["title", "risk", "mine"]
