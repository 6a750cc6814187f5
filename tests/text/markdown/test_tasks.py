import pytest

from attic.errors import InvalidInput
from attic.text.markdown.tasks import with_task

BODY = "```\n- [ ] example\n```\n> 1. [ ] same [ ]\n\n- [x] twin\n  - [ ] inner\n- [x] twin"


def test_only_the_box_changes():
    assert with_task(BODY, 3, True) == BODY.replace("1. [ ]", "1. [x]")
    assert with_task(BODY, 7, False) == BODY.removesuffix("[x] twin") + "[ ] twin"


def test_a_box_in_code_is_no_task():
    with pytest.raises(InvalidInput):
        with_task(BODY, 1, True)


def test_a_task_is_found_again_after_lines_were_added():
    now = f"New first line.\n\n{BODY}"
    assert with_task(now, 7, False, seen=BODY) == now.removesuffix("[x] twin") + "[ ] twin"


def test_twins_that_can_no_longer_be_told_apart_are_left_alone():
    with pytest.raises(InvalidInput, match="changed in the file"):
        with_task(f"- [ ] twin\n\n{BODY}", 7, False, seen=BODY)
