import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QFont, QGuiApplication, QTextCursor

from attic_app.desktop.note.editor.markdown_edit import MarkdownEdit
from tests.desktop.pane_support import CONTROL, SHIFT
from tests.fake_tokens import private_key, token

KEYS = {"⏎": Qt.Key.Key_Return, "⇥": Qt.Key.Key_Tab, "⇤": Qt.Key.Key_Backtab}
KEYS |= {"↑": Qt.Key.Key_Up, "↓": Qt.Key.Key_Down, "⎋": Qt.Key.Key_Escape, "⇲": Qt.Key.Key_End}


@pytest.fixture
def edit(services, show, qtbot):
    edit = show(MarkdownEdit(services), 600, 400)
    edit.notes = lambda: [("pool-size", "How large"), ("key-order", "Pool of keys")]

    def press(keys):
        for key in keys:
            qtbot.keyClick(edit, KEYS.get(key, key))

    edit.press = press
    yield edit
    QGuiApplication.clipboard().clear()


def copy(text, html=None):
    data = QMimeData()
    data.setText(text)
    if html:
        data.setHtml(html)
    QGuiApplication.clipboard().setMimeData(data)


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("- a⏎b⏎⏎c", "- a\n- b\n\nc"),
        ("9) a⏎b", "9) a\n10) b"),
        ("- [x] a⏎b", "- [x] a\n- [ ] b"),
        ("> - a⏎b⏎⏎c", "> - a\n> - b\n> c"),
        ("> a⏎⏎b", "> a\n\nb"),
        ("1. a⏎⇥b⏎c⏎⏎d", "1. a\n   1. b\n   2. c\n2. d"),
        ("- a⏎⇥b⏎⇤c", "- a\n  - b\n- c"),
        ("1. a⏎c↑⇲⏎b", "1. a\n2. b\n3. c"),
        ("```⏎- a⏎⇥b⏎c", "```\n- a\n    b\n    c"),
        ("- ```sh⏎ls⏎```", "- ```sh\n  ls\n  ```"),
        ("a⏎⏎⏎b", "a\n\n\nb"),
        ("- - -⏎a", "- - -\na"),
        ("[[poo⏎.", "[[pool-size]]."),
        ("[[poo↓⇥", "[[key-order]]"),
        ("[[how l⏎", "[[pool-size]]"),
        ("[[poo⎋⏎", "[[poo\n"),
        ("[[zzz⏎", "[[zzz\n"),
        ("```⏎[[poo⏎", "```\n[[poo\n"),
    ],
)
def test_typing(edit, keys, text):
    edit.press(keys)
    assert edit.text() == text


def test_odd_spaces_survive_an_edit_elsewhere(edit):
    edit.set_text("a\xa0b\u2028c 😀\td")
    edit.press("x")
    assert edit.text() == "xa\xa0b\u2028c 😀\td"


def test_markdown_is_coloured_but_not_inside_a_fence(edit):
    edit.set_text("😀 **bold** plain\n```\n**code**\n```")
    block = edit.document().firstBlock()
    bold = [r for r in block.layout().formats() if r.format.fontWeight() == QFont.Weight.DemiBold]
    assert [(each.start, each.length) for each in bold] == [(5, 4)]
    (code,) = block.next().next().layout().formats()
    assert code.format.fontFamilies() == [edit.services.theme.mono_family]


def test_rich_text_is_pasted_as_markdown_and_undo_gives_the_plain_text(edit, qtbot, settle):
    copy("Docs one", '<h2><a href="https://a.test">Docs</a></h2><ul><li>one</li></ul>')
    qtbot.keyClick(edit, Qt.Key.Key_V, CONTROL)
    settle()
    assert edit.text() == "## [Docs](https://a.test)\n\n- one"
    qtbot.keyClick(edit, Qt.Key.Key_Z, CONTROL)
    assert edit.text() == "Docs one"


@pytest.mark.parametrize(
    ("html", "keys"),
    [("<b>a * b</b>", CONTROL | SHIFT), ("<div><span>a * b</span></div>", CONTROL)],
)
def test_plain_paste_and_code_from_an_editor_stay_as_they_are(edit, qtbot, settle, html, keys):
    copy("  a * b\r\n", html)
    qtbot.keyClick(edit, Qt.Key.Key_V, keys)
    settle()
    assert edit.text() == "  a * b\n"


def test_an_address_pasted_over_words_links_them(edit, qtbot):
    edit.set_text("docs")
    edit.selectAll()
    copy("https://a.test")
    qtbot.keyClick(edit, Qt.Key.Key_V, CONTROL)
    assert edit.text() == "[docs](https://a.test)"


def test_a_paste_that_would_stall_the_editor_is_refused(edit, qtbot, services):
    copy("x" * 1_000_000)
    qtbot.keyClick(edit, Qt.Key.Key_V, CONTROL)
    assert (edit.text(), services.toasts[-1].tone) == ("", "warning")


def test_bold_and_italic_go_on_and_off(edit):
    edit.set_text("😀 word here")
    edit.setTextCursor(edit.cursor_over(4, 4))
    seen = []
    for mark in ("**", "*", "**", "*"):
        edit.wrap(mark)
        seen.append(edit.text()[2:-5])
    assert seen == ["**word**", "***word***", "*word*", "word"]


@pytest.mark.parametrize(
    ("text", "mark", "wanted"),
    [
        ("**a b**", "**", "a b"),
        ("`a`", "`", "a"),
        ("***a***", "*", "**a**"),
        ("**a**", "*", "***a***"),
        ("`a` or `b`", "**", "**`a` or `b`**"),
    ],
)
def test_marks_that_are_selected_with_their_words_come_off(edit, text, mark, wanted):
    edit.set_text(text)
    edit.selectAll()
    edit.wrap(mark)
    assert edit.text() == wanted


def test_bold_is_switched_on_and_off_while_typing(edit):
    for words in ("one", "two"):
        edit.press(words)
        edit.wrap("**")
    edit.press(" three")
    assert edit.text() == "one**two** three"


def test_each_credential_has_a_button_on_its_line(edit, qtbot, settle):
    edit.set_text(f"😀 first\n{token()} here\n{private_key()}")
    settle()
    first, second = edit.credentials.buttons
    line = edit.cursorRect(QTextCursor(edit.document().findBlockByNumber(1)))
    assert (
        first.geometry().top() < edit.viewport().y() + line.center().y() < first.geometry().bottom()
    )
    assert edit.extraSelections()[0].cursor.selectedText() == token()
    qtbot.mouseClick(second, Qt.MouseButton.LeftButton)
    settle()
    assert token() in edit.text()
    assert private_key().split("\n")[1] not in edit.text()
    assert len(edit.credentials.buttons) == 1
