"""Headers in YAML, TOML and JSON, as other tools and people write them."""

import pytest

from attic.importing.front_matter import read_front_matter


@pytest.mark.parametrize(
    "header",
    [
        "---\ntitle: Pool size\ndate: 2024-03-04\ntags: [db]\ndraft: true\nx:\n  n: 1.5\n...",
        '+++\ntitle = "Pool size"\ndate = 2024-03-04T10:00:00Z\ndraft = true\nx.n = 1.5\n'
        '[taxonomies]\ntags = ["db"]\n+++',
        '{\n "title": "Pool size", "date": "2024-03-04", "tags": ["db"], "draft": true,\n'
        ' "x": {"n": 1.5}\n}',
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_format_gives_the_same_note(folder, bring, header, end):
    folder.write(
        "notes/a.md", f"\ufeff\n{header}\n\nTen.\n\n---\n\nMore.".replace("\n", end).encode()
    )
    bring(folder)
    note = folder.attic.note("a")
    assert (note.title, note.date, note.tags) == ("Pool size", "2024-03-04", ("db",))
    assert (note.meta["draft"], note.meta["x_n"], note.body) == (
        "true",
        "1.5",
        "Ten.\n\n---\n\nMore.",
    )


@pytest.mark.parametrize(
    "value",
    [
        "Use this: not that",
        "See PR #12",
        "`code` first",
        "*bold*",
        "007",
        "no",
        "[[Pool]]",
        "[WIP] pool",
        "{{date}}",
        "!important",
        "&more",
    ],
)
def test_a_value_that_yaml_would_refuse_or_change_is_kept_as_written(value):
    assert read_front_matter(f"---\na: {value}\nb: [x]\n---\nB") == ({"a": value, "b": ("x",)}, "B")


@pytest.mark.parametrize(
    "text",
    [
        "---\nProse between rules.\n---\nB",
        "+++\nnot toml\n+++\nB",
        "+++\na = 1\nB",
        f"+++\n{'a.' * 50_000}a = 1\n+++\nB",
        "{\nnot json\n}\nB",
        f'{{\n"a": {"[" * 50_000}\n}}\nB',
    ],
    ids=range(6),
)
def test_what_is_no_header_stays_in_the_body(text):
    assert read_front_matter(text) == ({}, text)


def test_a_header_that_was_never_closed():
    assert read_front_matter("---\ntitle: A\n\nB") == ({"title": "A"}, "B")


def test_a_strangers_yaml_expands_no_alias_and_builds_no_object(tmp_path):
    bomb = "".join(f"  l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(20))
    values, _ = read_front_matter(
        f"---\nbomb:\n  l0: &l0 x\n{bomb}"
        f"run:\n  a: !!python/object/apply:os.mkdir [{tmp_path}/ran]\n"
        f"deep:\n  {'- ' * 8000}x\n---\n"
    )
    assert list(values) == ["bomb", "run_a", "deep"]
    assert "*l19" in values["bomb"]
    assert not (tmp_path / "ran").exists()
