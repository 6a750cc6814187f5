import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.store.document import PIN_WINDOW, Document
from attic.store.note import has_conflict_markers
from attic.text.dates import read_date
from attic.text.plain import one_line

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
awkward = st.sampled_from([*"[]{},:#\"'\\ -|>&*!%@`?=~.", "true", "no", "1", "e", "2026-01-01"])
texts = st.lists(awkward | st.text(st.characters(codec="utf-8"), max_size=4), min_size=1)
phrases = texts.map(lambda parts: one_line("".join(parts))).filter(bool)


def values(header):
    return Document.from_text(f"---\n{header}\n---\n\nBody\n").values()


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("title: Fix: cache miss", {"title": "Fix: cache miss"}),
        ("title: Bug #12", {"title": "Bug #12"}),
        ("title: [WIP] a [b]", {"title": "[WIP] a [b]"}),
        ('title: "one" or "two"', {"title": '"one" or "two"'}),
        ('title: "Fix: \\"it\\""', {"title": 'Fix: "it"'}),
        ("title: 'It''s fixed'", {"title": "It's fixed"}),
        ("title: >-\n  Folded over\n  two lines", {"title": "Folded over two lines"}),
        ("title: Wrapped by\n  an editor", {"title": "Wrapped by an editor"}),
        ("revision: 0012e45", {"revision": "0012e45"}),
        ("Title: Upper\nKIND: Plan  ", {"title": "Upper", "kind": "plan"}),
        ("kind: plan # for now", {"kind": "plan"}),
        ("pinned: True", {"pinned": "true"}),
        ("date: '2026/1/5'", {"date": "2026-01-05"}),
        ("tags: a, b", {"tags": ("a", "b")}),
        ("tags: #a #b", {"tags": ("a", "b")}),
        ("tags:", {"tags": ()}),
        ("tags: [\"a\", 'b', c#] # why", {"tags": ("a", "b", "c#")}),
        ("tags:\n  - a\n  # gone\n  - 'b'", {"tags": ("a", "b")}),
        ("tags:\n- a\n- b", {"tags": ("a", "b")}),
        ("tags: [\n  a,\n  b\n]", {"tags": ("a", "b")}),
        ("files: [app/[id]/page.tsx, it's.py]", {"files": ("app/[id]/page.tsx", "it's.py")}),
        ("commands: cut -d, -f1,3", {"commands": ("cut -d, -f1,3",)}),
        ('commands: ["$X" run, ls]', {"commands": ('"$X" run', "ls")}),
        ("other: [a, b]", {"other": "[a, b]"}),
        ("owner:\n  title: nested\nkind: note", {"owner": "title: nested", "kind": "note"}),
    ],
)
def test_reads_flat_headers_and_yaml(header, expected):
    assert values(header) == expected


@pytest.mark.parametrize(
    ("key", "value", "line"),
    [
        ("title", "Plain words, with a comma", "title: Plain words, with a comma"),
        ("title", "[WIP] a [b]", 'title: "[WIP] a [b]"'),
        ("title", "Fix: cache", 'title: "Fix: cache"'),
        ("revision", "0012e45", "revision: 0012e45"),
        ("date", "2026-01-05", "date: 2026-01-05"),
        ("files", ("a [1].py", "b,c.py"), 'files: [a [1].py, "b\\u002cc.py"]'),
        ("commands", ("cut -d, -f1", "ls -a"), 'commands: ["cut -d\\u002c -f1", ls -a]'),
    ],
)
def test_quotes_only_what_a_reader_would_misread(key, value, line):
    assert Document().with_values({key: value}).header_text == line + "\n"


@seeded
@given(title=phrases, commands=st.lists(phrases, max_size=3), files=st.lists(phrases, max_size=3))
def test_any_values_round_trip_for_flat_and_yaml_readers(title, commands, files):
    given = {"title": title, "commands": tuple(commands), "files": tuple(files)}
    document = Document().with_values(given).with_body("Body")
    assert Document.from_bytes(document.to_bytes()).values() == given
    title_line, files_line, commands_line, _ = document.header_text.split("\n")
    assert yaml.safe_load(f"{title_line}\n{commands_line}") == {
        "title": title,
        "commands": commands,
    }
    assert files_line.count(",") == max(len(files) - 1, 0)
    assert not title_line.startswith("title: [")


@seeded
@given(
    lines=st.lists(st.tuples(st.sampled_from(["", "a: ", "tags: ", "  ", "- ", "# "]), texts)),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_header_survives_pin_and_unpin(lines, end):
    header = "".join(start + one_line("".join(parts)) + end for start, parts in lines)
    source = f"---{end}title: T{end}{header}---{end}Body"
    document = Document.from_text(source)
    assert document.to_text() == source
    pinned = Document.from_text(document.with_values({"pinned": "true"}).to_text())
    assert pinned.values() == {**document.values(), "pinned": "true"}
    assert pinned.with_values({"pinned": None}).to_text() == source


def test_the_pin_stays_where_attic_1_6_looks_for_it():
    document = Document().with_values({"title": "Short", "tags": (), "pinned": "true"})
    assert b"pinned: true" in document.with_values({"title": "ü" * 400}).to_bytes()[:PIN_WINDOW]


def test_prose_between_two_rules_is_no_header():
    assert Document.from_text("---\nJust words.\n---\nMore").body == "---\nJust words.\n---\nMore"


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026-12-25", "2026/12/25", "2026.12.25", "20261225", "2026-12-25T09:30:00Z"),
        *("25.12.2026", "25/12/2026", "12/25/2026", "25 Dec 2026", "December 25th, 2026"),
        *("Fri, 25 Dec 2026 09:30:00 +0000", "2026年12月25日"),
    ],
)
def test_reads_a_date_that_means_one_day(spelling):
    assert read_date(spelling) == "2026-12-25"


@pytest.mark.parametrize("spelling", ["01/02/2026", "2026-02-30", "soon", "", "12/25/26"])
def test_does_not_guess_a_date(spelling):
    assert read_date(spelling) is None


def test_conflict_markers_count_outside_code_only():
    conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"
    assert has_conflict_markers(conflict)
    assert not has_conflict_markers(f"```\n{conflict}```\n")
    assert not has_conflict_markers("Heading\n=======\n<<<<<<< alone")
