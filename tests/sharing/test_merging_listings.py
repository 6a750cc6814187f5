import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.sharing.driver import merge_listing


def index(spec):
    """`a b=new !typed`: two notes, the second with its own hook, and a typed line."""
    lines = ["# Attic index", ""]
    for word in spec.split():
        slug, _, hook = word.partition("=")
        typed = word.startswith("!")
        lines.append(word[1:] if typed else f"- [{slug}](items/{slug}.md) · note · {hook or slug}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a", "a b", "a c", "a b c"),
        ("a b", "b", "a b c", "b c"),
        ("a b", "b", "b a=new", "b"),
        ("a b", "b a=new", "b", "b"),
        ("a b", "a b c", "b a=new", "b c a=new"),
        ("a b", "a=mine b", "a=theirs b", "a=mine b"),
        ("a", "a x=mine", "a x=theirs", "a x=mine"),
        ("a b", "a b c !mine", "!top a !middle b", "!top a !middle b c !mine"),
        ("!old a", "a", "!old a b", "a b"),
        ("a b c", "a c", "a !typed b c", "a !typed c"),
    ],
)
def test_index(base, ours, theirs, merged):
    assert merge_listing(index(base), index(ours), index(theirs)) == index(merged)


def test_two_branches_that_each_made_the_store():
    assert (
        merge_listing("", index("a"), index("b").replace("\n", "\r\n")).split()
        == index("a b").split()
    )


def test_decisions():
    base, mine, theirs = "# Decisions\n\n", "- 1 · A · because a\n", "- 2 · B · because b"
    assert merge_listing(base, base + mine, base + theirs) == f"{base}{mine}{theirs}\n"


SLUGS = st.lists(st.sampled_from("abcdefg"), unique=True)


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@given(SLUGS, SLUGS, SLUGS)
def test_each_surviving_note_is_listed_once(base, ours, theirs):
    merged = merge_listing(*(index(" ".join(side)) for side in (base, ours, theirs)))
    surviving = ({*ours, *theirs} - {*base}) | ({*ours} & {*theirs})
    assert sorted(merged.splitlines()) == sorted(index(" ".join(surviving)).splitlines())
