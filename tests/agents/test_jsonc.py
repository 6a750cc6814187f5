import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.agents.connecting.json_config import Jsonc

GAPS = ["", " ", "\n  ", "\n\t", " /* , } */ ", ' // a, ] "b\n', "\n\n"]
SCALARS = st.sampled_from([1, None, "http://x/*y*/", 'a"},', "é"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)


def spelled(value, draw):
    if not isinstance(value, dict | list):
        return json.dumps(value)
    is_object = isinstance(value, dict)
    pairs = value.items() if is_object else enumerate(value)
    items = [
        draw(GAPS)
        + (f'"{key}":{draw(GAPS)}' if is_object else "")
        + spelled(each, draw)
        + draw(GAPS)
        for key, each in pairs
    ]
    inside = ",".join(items) + (draw(["", ","]) if items else "") + draw(GAPS)
    return f"{{{inside}}}" if is_object else f"[{inside}]"


@settings(max_examples=200, deadline=None, database=None)
@given(
    st.dictionaries(st.sampled_from("abc"), VALUES, min_size=1), st.randoms(use_true_random=True)
)
def test_what_is_added_reads_back_and_comes_out_without_a_trace(value, random):
    text = spelled(value, random.choice)
    document = Jsonc(text)
    assert document.get(()) == value
    document.add((), "ours", {"args": ["mcp"]})
    assert Jsonc(document.text).get(()) == {**value, "ours": {"args": ["mcp"]}}
    document.remove(("ours",))
    assert document.text == text
    first, *rest = value
    document.remove((first,))
    assert Jsonc(document.text).get(()) == {key: value[key] for key in rest}


@pytest.mark.parametrize("text", ['{"a": 1 "b": 2}', '{"a"}', "{a: 1}", "{} {}", '{"a": [', "{,}"])
def test_broken_text_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        Jsonc(text)
