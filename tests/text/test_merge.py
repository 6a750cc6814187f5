import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.text.diff import changes
from attic.text.merge import merge_text

SEEDED = settings(max_examples=300, derandomize=True, database=None, deadline=None)
LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n", "```\n", "- d\n"]), max_size=10)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
        ("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"),
        ("a\nb\nc\n", "a\nc\n", "a\nb\nc\nd\n", "a\nc\nd\n"),
        ("a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"),
        ("a", "a\n\nmine", "a\n\ntheirs", "a\n\nmine\n\ntheirs"),
        ("a", "A", "a\n\n## Update\n\nb", "A\n\n## Update\n\nb"),
        ("a\n", "a\nx\n", "a\nx\ny\n", "a\nx\ny\n"),
        ("- a\n\nz\n", "- a\n- b\n\nz\n", "- a\n- c\n\nz\n", "- a\n- b\n- c\n\nz\n"),
        ("a\nb\n", "a\r\nb\r\n", "a\nB\n", "a\r\nB\r\n"),
        ("a\x0cb\nc\n", "a\x0cb\nC\n", "z\na\x0cb\nc\n", "z\na\x0cb\nC\n"),
    ],
)
def test_clean_merges(base, ours, theirs, merged):
    assert merge_text(base, ours, theirs) == (merged, True)


def test_appends_that_end_like_the_base_stay_whole():
    base = "```\nold\n```\n"
    ours, theirs = (f"\n## Update\n\n```\n{word}\n```\n" for word in ("mine", "theirs"))
    merged = merge_text("x\n" + base, "X\n" + base + ours, "x\n" + base + theirs)
    assert merged == ("X\n" + base + ours + theirs, True)


def test_a_section_that_both_sides_have_is_there_once():
    shared, mine, theirs = (f"\n## Update\n\n{word}\n" for word in ("shared", "mine", "theirs"))
    merged = merge_text("a\n", "a\n" + mine + shared, "a\n" + shared + theirs)
    assert merged.text == "a\n" + mine + shared + theirs


@pytest.mark.parametrize(("ours", "theirs"), [("8\n", "16\n"), ("", "16\n")])
def test_a_conflict_keeps_both_sides(ours, theirs):
    merged = merge_text("a\n4\nz", f"a\n{ours}z", f"a\n{theirs}end\nz", ("editor", "disk"))
    assert not merged.clean
    assert "<<<<<<< editor\n" in merged.text
    assert ">>>>>>> disk\n" in merged.text
    assert set(f"{ours}{theirs}".split()) <= set(merged.text.split())


@SEEDED
@given(LINES, LINES)
def test_changes_turn_one_version_into_the_other(old, new):
    rebuilt = list(old)
    for hunk in reversed(changes(old, new)):
        rebuilt[hunk.start : hunk.end] = hunk.lines
    assert rebuilt == new


@SEEDED
@given(LINES, st.data())
def test_no_new_line_is_lost_or_doubled(base, data):
    def edited(side):
        lines = list(base)
        for number in range(data.draw(st.integers(0, 3))):
            at = data.draw(st.integers(0, len(lines)))
            lines[at : at + data.draw(st.integers(0, 2))] = [f"{side}{number}\n"]
        return lines

    ours, theirs = edited("ours"), edited("theirs")
    merged = merge_text(*map("".join, (base, ours, theirs))).text.splitlines(keepends=True)
    assert all(merged.count(line) == 1 for line in ours + theirs if line not in base)


def test_a_long_repetitive_text_merges():
    base = [f"{number}\n" if number % 50 == 0 else "ok\n" for number in range(100_000)]
    ours, theirs = list(base), list(base)
    ours[10::1000], theirs[510::1000] = ["mine\n"] * 100, ["theirs\n"] * 100
    merged = merge_text(*map("".join, (base, ours, theirs)))
    assert merged.clean
    assert [merged.text.count(word) for word in ("mine", "theirs", "\n")] == [100, 100, 100_000]
