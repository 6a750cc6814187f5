import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QToolButton

from attic_app.desktop.note.evidence.citation_picker import CitationPicker


@pytest.fixture
def picker(services, show, code):
    picker = show(CitationPicker(services), 340, 160)
    picker.set_attic(code.attic)
    picker.setFocus()
    return picker


@pytest.fixture
def press(picker, qtbot, settle):
    """Keys go where the system would send them: to the list of completions while it is up."""

    def press(*keys):
        for key in keys:
            for each in key if isinstance(key, str) else [key]:
                qtbot.keyClick(QApplication.activePopupWidget() or picker.field, each)
            settle()

    return press


def offered(picker):
    return (
        [each.text for each in picker.field.completions] if picker.field.popup.isVisible() else []
    )


def test_a_path_and_then_a_symbol_are_completed(picker, press, code, qtbot):
    press("poo")
    assert offered(picker) == ["src/pool.py"]
    press(Qt.Key_Tab, Qt.Key_Tab, "r")
    assert offered(picker)[0] == "src/pool.py::release"
    with qtbot.waitSignal(picker.changed):
        press(Qt.Key_Return)
    assert (picker.citations(), picker.field.text()) == (("src/pool.py::release",), "")
    code.stash("cited", *picker.citations())
    assert code.verdict("cited").evidence[0].place.start == 12


def test_arrows_and_clicks_choose_and_escape_only_closes_the_list(picker, press, qtbot, settle):
    press("src/pool.py::", Qt.Key_Escape)
    assert (offered(picker), picker.field.text()) == ([], "src/pool.py::")
    press(Qt.Key_Down)
    names = offered(picker)
    press(Qt.Key_Down, Qt.Key_Return, "READ")
    popup = picker.field.popup
    place = popup.visualRect(popup.model().index(0, 0)).center()
    qtbot.mouseClick(popup.viewport(), Qt.LeftButton, pos=place)
    settle()
    assert picker.citations() == (names[1], "README.md")


@pytest.mark.parametrize(
    ("typed", "cited"),
    [("src/pool.py#L6-L9", "src/pool.py:6-9"), ("src/", "src"), ("src", "src")],
)
def test_what_is_typed_out_is_taken_as_typed_and_only_once(picker, press, typed, cited):
    press(typed, Qt.Key_Return, typed, Qt.Key_Return)
    assert (picker.citations(), picker.field.text()) == ((cited,), "")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("src/pool.py::aquire", "Did you mean acquire"),
        ("src/pool.py:6-900", "past the end"),
        ("src/pol.py", "src/pool.py"),
        ("../outside.py", "cannot be cited"),
    ],
)
def test_a_mistake_is_explained_in_place_and_its_text_is_kept(picker, press, services, typed, said):
    press(typed, Qt.Key_Return)
    assert said in picker.problem.text()
    assert (picker.field.text(), services.toasts) == (typed, [])
    press(Qt.Key_Backspace)
    assert not picker.problem.isVisible()


def test_citations_are_removed_by_click_or_by_backspace(picker, press, qtbot):
    with qtbot.assertNotEmitted(picker.changed):
        picker.set_citations(["README.md", "gone.py", "long/" * 40 + "name.py"])
    press()
    assert picker.minimumSizeHint().width() < 200
    remove = {each.accessibleName(): each for each in picker.findChildren(QToolButton)}
    qtbot.mouseClick(remove["Remove README.md"], Qt.LeftButton)
    press(Qt.Key_Backspace, Qt.Key_Backspace)
    assert picker.citations() == ("gone.py",)


def test_text_that_was_not_entered_is_not_dropped(picker, press):
    press("src/pool.py:6")
    assert picker.citations() == ("src/pool.py:6",)


def test_a_late_answer_does_not_join_the_next_note(picker, qtbot, settle):
    qtbot.keyClicks(picker.field, "README.md")
    qtbot.keyClick(picker.field, Qt.Key_Return)
    picker.set_citations(["src"])
    settle()
    assert picker.citations() == ("src",)
