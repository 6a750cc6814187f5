import pytest

from attic_app.desktop.model.markdown_keys import next_cell

HEAD = "| a | b |\n|---|---|\n"


def tabbed(text, back=False):
    """`^` is the cursor."""
    before, _, after = text.partition("^")
    lines, row = (before + after).split("\n"), before.count("\n")
    if not (step := next_cell(lines, row, len(before.rpartition("\n")[2]), back=back)):
        return None
    line = lines[step.row] + step.added
    lines[step.row] = f"{line[: step.column]}^{line[step.column :]}"
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (HEAD + "| one^ | two |", HEAD + "| one | two^ |"),
        (HEAD + "| one^ |  |", HEAD + "| one | ^ |"),
        ("| a | b^ |\n|---|---|\n| one | two |", HEAD + "| one^ | two |"),
        (HEAD + "| x \\| y `a|b`^ | two |", HEAD + "| x \\| y `a|b` | two^ |"),
        ("a | b\n--|--\none^ | two", "a | b\n--|--\none | two^"),
    ],
)
def test_tab_goes_to_the_next_cell_and_shift_tab_comes_back(before, after):
    assert tabbed(before) == after
    assert tabbed(after, back=True) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (HEAD + "| one | two^ |", HEAD + "| one | two |\n| ^ |  |"),
        (HEAD + "| one | two^", HEAD + "| one | two |\n| ^ |  |"),
        (HEAD + "| one^", HEAD + "| one | ^ |"),
        (HEAD + "|^", HEAD + "| ^ |"),
        ("| a | b |\n|---|---|^", HEAD + "| ^ |  |"),
        ("| Name^", "| Name | ^ |"),
        ("> | a |\n> |---|\n> | one^ |", "> | a |\n> |---|\n> | one |\n> | ^ |"),
    ],
)
def test_tab_adds_the_cell_or_row_that_is_missing(before, after):
    assert tabbed(before) == after


def test_shift_tab_stays_in_the_first_cell():
    assert tabbed("| a^ | b |\n|---|---|", back=True) == "| a^ | b |\n|---|---|"


@pytest.mark.parametrize("text", ["- run ls | wc^", "either^ | or\n" + HEAD + "| 1 | 2 |"])
def test_a_pipe_in_prose_is_no_table(text):
    assert tabbed(text) is None
