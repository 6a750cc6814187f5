import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QColor, QDesktopServices, QGuiApplication, QImage

from attic.search.query import Query
from attic.search.searcher import Searcher
from tests.desktop.pane_support import SHIFT

LONG = "\n\n".join(f"## Part {n}\n\n" + "Some words of filler. " * 30 for n in range(20))


@pytest.fixture
def browser(qapp):
    class Browser(QObject):
        @Slot(QUrl)
        def open(self, url):
            opened.append(url.toString())

    opened, handler, schemes = [], Browser(), ("https", "file", "mailto")
    for scheme in schemes:
        QDesktopServices.setUrlHandler(scheme, handler, "open")
    yield opened
    for scheme in schemes:
        QDesktopServices.unsetUrlHandler(scheme)


def test_markup_in_any_field_is_shown_as_text(desk):
    desk.read("List<T> and <script>x()</script>", title="<b>Bold</b>", why="<i>so</i>")
    text = desk.page.toPlainText()
    assert all(words in text for words in ("<b>Bold</b>", "<i>so</i>", "<script>x()</script>"))


def test_a_click_ticks_the_task_in_the_file_and_undo_takes_it_back(desk):
    desk.read(f"{LONG}\n\n- [x] first\n  - [ ] second")
    desk.click_text("☐")
    assert desk.on_disk().body.endswith("- [x] first\n  - [x] second")
    assert "☐" not in desk.page.toPlainText()
    assert desk.page.verticalScrollBar().value() > 1000
    desk.services.undo()
    desk.settle()
    assert desk.on_disk().body.endswith("- [ ] second")


def test_a_task_is_ticked_by_keyboard(desk):
    desk.read("- [ ] only")
    desk.pane.focus_content()
    desk.key(Qt.Key.Key_Tab)
    desk.key(Qt.Key.Key_Return)
    assert desk.on_disk().body == "- [x] only"


def test_a_task_that_is_gone_from_the_file_ticks_no_other(desk):
    desk.read("- [ ] first\n- [ ] second")
    desk.project.attic.edit("pool", body="- [ ] second")
    desk.click_text("☐")
    assert desk.on_disk().body == "- [ ] second"
    assert "changed in the file" in desk.services.toasts[-1].text


def test_code_and_commands_are_copied_as_typed(desk):
    desk.read("- a\n  ```make\n  all:\n  \tcc\xa0a.c\n  ```", commands=["touch ran"])
    desk.press("Copy code", 0)
    assert QGuiApplication.clipboard().text() == "all:\n\tcc\xa0a.c"
    desk.press("Copy code", 1)
    assert QGuiApplication.clipboard().text() == "touch ran"
    desk.press("Copy handle")
    assert QGuiApplication.clipboard().text() == "attic:pool"


@pytest.mark.parametrize("link", ["[[other]]", "[[Other|the other]]", "attic:other"])
def test_a_link_opens_its_note_and_the_backlink_leads_back(desk, link):
    desk.add("Elsewhere.", title="Other")
    desk.read(link)
    desk.click_text("the other" if "|" in link else "Other")
    assert desk.pane.note.slug == "other"
    assert "Linked from\nPool" in desk.page.toPlainText()
    desk.click_text("Pool")
    assert desk.pane.note.slug == "pool"


def test_a_backlink_shows_its_verdict_and_follows_it(desk):
    desk.add("See [[pool]].", title="Other")
    desk.read("Ten.")
    assert "Linked from\nOther · No evidence" in desk.page.toPlainText()
    flagged = desk.project.attic.verify("other", stale=True).note
    desk.pane.refresh_links()
    assert f"Other · {desk.project.attic.judge([flagged])[0].label}" in desk.page.toPlainText()
    assert "No evidence" not in desk.page.toPlainText()


def test_a_link_to_a_heading_scrolls_there_and_coming_back_finds_the_place(desk):
    desk.add(LONG, title="Other")
    desk.read("[[other#Part 12|there]]")
    desk.click_text("there")
    desk.pane.toggle_outline()
    assert desk.pane.reader.outline.currentItem().text() == "Part 12"
    place = desk.page.verticalScrollBar().value()
    desk.open("pool")
    assert desk.page.verticalScrollBar().value() == 0
    desk.open("other")
    assert desk.page.verticalScrollBar().value() == place


def test_a_link_to_no_note_offers_to_write_it(desk):
    desk.read("[[not-yet]]")
    desk.click_text("not-yet")
    desk.services.toasts[-1].action[1]()
    assert desk.editor.fields.title.text() == "Not yet"


def test_only_web_links_leave_the_app(desk, browser):
    desk.read("[file](file:///a.sh) [mail](mailto:a@b.test) [web](https://a.test/?q=a%20b#c)")
    for words in ("file", "mail", "web"):
        desk.click_text(words)
    assert browser == ["https://a.test/?q=a b#c"]


def test_a_tag_searches(desk, qtbot):
    desk.read("Text.", tags=["c++"])
    with qtbot.waitSignal(desk.pane.search_requested) as asked:
        desk.click_text("#c++")
    assert asked.args == ["tag:c++"]


@pytest.mark.parametrize(("source", "shown"), [("in.png", True), ("{}", False), ("svg.png", False)])
def test_only_a_picture_in_the_project_is_drawn(desk, source, shown):
    (red := QImage(3000, 300, QImage.Format.Format_RGB32)).fill(QColor("red"))
    outside = desk.project.path.parent / "out.png"
    assert red.save(str(outside))
    assert red.save(str(desk.project.path / "in.png"))
    desk.project.write(
        "svg.png", '<svg width="900" height="90"><rect fill="red" width="900" height="90"/></svg>'
    )
    desk.read(f"![chart]({source.format(outside)})")
    page = desk.page.grab().toImage()
    assert any(page.pixelColor(300, y) == QColor("red") for y in range(page.height())) == shown
    assert ("Image not shown" in desk.page.toPlainText()) != shown


def test_a_document_finds_its_pictures_from_its_own_folder(desk):
    desk.project.write("my docs/README.md", "![chart](chart.png)\n")
    for folder, colour in (("my docs", "red"), (".", "blue")):
        (image := QImage(40, 40, QImage.Format.Format_RGB32)).fill(QColor(colour))
        assert image.save(str(desk.project.path / folder / "chart.png"))
    desk.open_document("my docs/README.md")
    desk.press("Edit")
    desk.press("Live preview")
    for view in (desk.page, desk.editor.preview):
        (picture,) = view.setter.pictures
        assert picture.figure.image.pixelColor(0, 0) == QColor("red")


def test_a_paragraph_of_nothing_but_html_tags_recedes(desk):
    desk.read('<div align="center">\n\nUse <b> here\n\n`<span>`\n\n</div>\n<br />')
    muted = QColor(desk.services.theme.tokens.muted)
    found = (desk.page.document().find(words) for words in ("<div", "<b>", "<span", "<br"))
    recede = [each.charFormat().foreground().color() == muted for each in found]
    assert recede == [True, False, False, True]


def test_find_counts_steps_and_scrolls(desk):
    desk.read(f"😀 Needle\n\n{LONG}\n\n`needle`")
    desk.pane.find()
    desk.type("needle")
    bar = desk.pane.reader.find_bar
    assert (bar.count.text(), desk.marked()) == ("1 of 2", ["Needle", "needle"])
    desk.key(Qt.Key.Key_Return, SHIFT)
    assert bar.count.text() == "2 of 2"
    assert desk.page.verticalScrollBar().value() > 1000
    desk.key(Qt.Key.Key_Escape)
    assert (bar.isVisible(), desk.marked(), desk.page.hasFocus()) == (False, [], True)


def test_search_matches_are_marked_and_scrolled_to(desk):
    desk.add(f"{LONG}\n\n😀 veľmi **rotated**")
    (searcher := Searcher([desk.project.store])).refresh()
    desk.open(highlights=searcher.search(Query.of("velmi rotate"), {}).highlights)
    assert desk.marked() == ["veľmi", "rotated"]
    assert desk.page.verticalScrollBar().value() > 1000
    desk.open()
    assert desk.marked() == []


def test_related_notes_follow_the_text(desk, qtbot):
    for title in ("Logging", "Routing", "Signals", "Caching"):
        desk.add(f"{title} stands apart.", title=title)
    desk.add("The pgbouncer connection pool is exhausted by idle workers.", title="Idle workers")
    desk.read("Raise the pgbouncer connection pool before adding workers.")
    qtbot.waitUntil(lambda: "Related\nIdle workers" in desk.page.toPlainText())


def test_the_outline_moves_by_arrow_keys(desk):
    desk.read(LONG)
    desk.press("Outline")
    for _ in range(3):
        desk.key(Qt.Key.Key_Down)
    assert desk.pane.reader.outline.currentItem().text() == "Part 3"
    assert 0 < desk.page.cursorRect(desk.page.document().find("Part 3")).top() < 30


def test_zoom_enlarges_the_text_within_bounds(desk):
    desk.read(LONG)
    before = desk.page.document().size().height()
    for _ in range(20):
        desk.pane.zoom_in()
    desk.settle()
    assert (desk.pane.zoom, desk.page.document().size().height() > 2 * before) == (8, True)
    desk.pane.zoom_reset()
    desk.settle()
    assert desk.page.document().size().height() == before


def test_a_table_too_wide_for_the_pane_becomes_a_list(desk):
    desk.read("| Setting " * 6 + "|\n" + "|---" * 6 + "|\n" + "| identifier " * 6 + "|")
    assert len(desk.page.document().rootFrame().childFrames()) == 1
    desk.pane.resize(380, 600)
    desk.settle()
    assert desk.page.toPlainText().count("Setting: identifier") == 6


def test_a_huge_note_is_shown_a_part_at_a_time(desk):
    desk.read("\n\n".join(f"Paragraph {n}. " + "word " * 200 for n in range(250)))
    assert "Paragraph 249." not in desk.page.toPlainText()
    desk.click_text("Show more of it")
    assert desk.page.toPlainText().count("Paragraph ") == 250
    assert "Show more" not in desk.page.toPlainText()


def test_the_card_of_a_stale_note_sits_between_its_title_and_its_text(desk, qtbot):
    desk.project.commit(files={"a.py": "x = 1\n"})
    desk.add("About x.", files=["a.py"])
    desk.project.commit(files={"a.py": "x = 2\n"})
    desk.open()
    card, found = desk.pane.reader.card, desk.page.document().find
    qtbot.waitUntil(lambda: card.height() > 100)
    assert desk.page.cursorRect(found("Pool")).bottom() < card.y()
    assert card.geometry().bottom() < desk.page.cursorRect(found("About x")).top()


def test_nothing_in_the_pane_is_wider_than_a_small_window_allows(desk):
    desk.edit("x" * 500, title="T" * 200, tags=["t" * 60], hook="h" * 99)
    desk.type("more")
    desk.key(Qt.Key.Key_Escape)
    desk.pane.show_history()
    desk.settle()
    assert desk.pane.minimumSizeHint().width() <= 360
