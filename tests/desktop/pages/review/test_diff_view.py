import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from attic_app.desktop.note.evidence.code_painter import margins, wrap
from attic_app.desktop.note.evidence.code_view import DiffView
from attic_app.desktop.note.evidence.loading import NoteCitation, changes, load_code
from attic_app.desktop.note.evidence.rows import Row, text_rows

LINES = [f"line {number}" for number in range(1, 41)]


def edited(**replacements):
    return "\n".join(replacements.get(line.replace(" ", ""), line) for line in LINES)


def marked(row):
    return [row.text[start:end] for start, end in row.marks]


def coloured(row):
    return {row.text[start:end].strip(): role for start, end, role in row.colours}


def test_lines_keep_the_numbers_of_their_own_side_and_distant_ones_are_counted():
    rows = text_rows(edited(), edited(line2="new\nline 2", line30="line thirty"))
    changed = [(row.kind, row.old, row.new) for row in rows if row.changed]
    assert changed == [("+", None, 2), ("-", 30, None), ("+", None, 31)]
    assert [row.text for row in rows if not row.is_code] == ["22 unchanged lines"]


def test_words_are_marked_against_the_like_line_and_not_the_next_one():
    before = "limit = compute(size, 10)\n"
    rows = text_rows(before, "import os\nlimit = compute(size, 20)\n", "a.py")
    assert [marked(row) for row in rows] == [["10"], [], ["20"]]


@pytest.mark.parametrize(
    ("path", "opening", "closing", "role"),
    [("a.py", '"""', '"""', "Literal.String"), ("a.go", "/*", "*/", "Comment")],
)
def test_a_hunk_that_starts_inside_a_long_comment_is_coloured_rightly(path, opening, closing, role):
    text = "\n".join([opening, *["if only"] * 9, closing, "return 1"])
    rows = text_rows(text, text.replace("return 1", "return 2"), path)
    assert coloured(rows[0]) == {"if only": role}
    assert coloured(rows[-1])["return"] == "Keyword"


def test_the_change_that_names_what_the_note_names_comes_first_and_none_is_lost(code):
    code.repo.commit("Add", {"a.py": edited()})
    code.stash("size", "a.py", body="Among other things, `MAX_SIZE` is 1.")
    code.repo.commit(
        "Edit", {"a.py": edited(line5="other things", line20="MAX_SIZE = 2", line35="x")}
    )
    verdict = code.verdict("size")
    rows, focus = load_code(
        NoteCitation(code.attic, verdict, *verdict.evidence, code.note("size"))
    ).diff
    assert focus == changes(rows)[0]
    assert [row.text for row in rows if row.kind == "+"] == ["MAX_SIZE = 2", "other things", "x"]
    assert [row.text for row in rows if not row.is_code] == [
        "Earlier in this file",
        "Later in this file",
    ]
    printed = code.repo.run("diff", "size").stdout
    assert (
        printed.index("| Among other things, `MAX")
        < printed.index("+MAX_SIZE")
        < printed.index("+other")
    )


def test_hidden_characters_show_and_huge_texts_say_that_they_are_cut():
    assert text_rows("", "a\u202eb\x1b")[0].text == "a\ufffdb\ufffd"
    assert text_rows("", "x" * 100_000)[0].text.endswith("x…")
    rows = text_rows("", "\n".join(map(str, range(20_000))), "a.py")
    assert len(rows) < 5000
    assert "too long" in rows[-1].text
    assert [row.text for row in text_rows("same\r\n", "same\n")] == ["No difference"]


@settings(max_examples=60, deadline=None, database=None)
@given(*[st.lists(st.text("ab \t", max_size=3), max_size=3)] * 2)
def test_a_diff_holds_both_of_its_texts(old, new):
    rows = text_rows(*("".join(f"{line}\n" for line in side) for side in (old, new)))
    if old != new:
        assert [row.text for row in rows if row.kind in " -"] == old
        assert [row.text for row in rows if row.kind in " +"] == new


@settings(max_examples=60, deadline=None, database=None)
@given(st.text("ab (\t字", max_size=120), st.integers(12, 40))
def test_wrapping_drops_nothing_but_shared_indentation(text, columns):
    rows = [Row(" ", text)]
    pieces = [text[line.start : line.end] for line in wrap(rows, columns, margins(rows))]
    assert "".join(pieces).lstrip() == text.lstrip()
    assert all(len(piece) <= columns for piece in pieces)


def test_dragging_selects_and_copying_gives_the_code_as_it_is_written(services, show, qtbot):
    view = show(DiffView(services.theme), 300, 400)
    long = "\tfirst = " + " + ".join(["term"] * 20)
    view.show_rows(text_rows("", f"{long}\n\tsecond\n\tthird\n", "a.py"))
    code = view.code
    assert code.top_of(1) - code.top_of(0) > 2 * (code.top_of(2) - code.top_of(1))
    qtbot.mousePress(code, Qt.LeftButton, pos=QPoint(2, code.top_of(0) + 3))
    qtbot.mouseMove(code, QPoint(280, code.top_of(1) + 3))
    qtbot.mouseRelease(code, Qt.LeftButton, pos=QPoint(280, code.top_of(1) + 3))
    qtbot.keyClick(code, Qt.Key_C, Qt.ControlModifier)
    assert QGuiApplication.clipboard().text() == f"{long}\n\tsecond"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_removed_lines_are_red_and_added_ones_green_in_each_theme(services, show, theme):
    view = show(DiffView(services.theme), 400, 200)
    view.show_rows(text_rows("old", "new", "note.md"))
    services.set_preferences(theme=theme)
    image = view.code.grab().toImage()
    removed, added = (image.pixelColor(350, view.code.top_of(row) + 5) for row in (0, 1))
    assert removed.red() > removed.green()
    assert added.green() > added.red()
    assert (added.lightness() < 128) == (theme == "dark")
