import pytest

from attic.freshness.anchors.mentions import mentions_in
from attic.store.note import has_conflict_markers
from attic.text.markdown.blocks import ScanState, scan_line, scan_lines, unclosed_fence
from attic.text.markdown.links import links_in
from attic.text.markdown.prose import first_paragraph, without_markup

FENCES = [
    "```\n{}\n```",
    "````md\n```\n{}\n```\n````",
    "~~~\n```\n{}\n~~~",
    "```\n```sh\n{}\n```",
    "- ```sh\n  {}\n  ```",
    "1. Run:\n\n   ```sh\n{}\n   ```",
    "1. ```sh\n   {}\n   ```",
    "> - ```\n>   {}\n>   ```",
    "> ```\n> {}",
]


@pytest.mark.parametrize("fence", FENCES)
def test_every_reader_sees_the_same_fence(fence):
    body = fence.format("[[inside]] `in.py`") + "\n\n[[outside]] `out.py`"
    mentions = mentions_in(body)
    assert links_in(body) == ("outside",)
    assert [cited.path for cited in mentions.paths] == ["out.py"]
    assert "[[inside]] `in.py`" in mentions.blocks[0].split("\n")
    assert not unclosed_fence(body)
    state = ScanState()
    for line in scan_lines(body):
        kind, state = scan_line(state, line.text)
        assert kind == line.kind


def test_each_line_has_a_kind():
    text = "Title\n===\n\n## Two\nwords\n\n    code\n\n```\n# no heading\n```\n``` a ``` b"
    kinds = "heading heading prose heading prose prose indented indented "
    kinds += "opening fenced closing prose"
    assert [line.kind for line in scan_lines(text)] == kinds.split()


def test_markers_in_a_nested_fence_are_an_example():
    markers = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs"
    assert not has_conflict_markers(f"````md\n```\n{markers}\n```\n````")
    assert has_conflict_markers(f"- ```sh\n  make\n  ```\n{markers}")


def test_the_opening_prose_reads_without_callout_marks_comments_and_footnotes():
    body = ">[!tip] Title\n>==Pool== size[^1]^[In line] %%ask%% is ![[a.png]] [[#Ten]] ^37066d"
    body += "\n>\n>Later"
    assert without_markup(first_paragraph(body)).split() == ["Pool", "size", "is", "Ten"]


def test_a_fence_left_open_in_a_list_is_closed_in_the_list():
    assert unclosed_fence("- ~~~~\n  make") == "  ~~~~"
