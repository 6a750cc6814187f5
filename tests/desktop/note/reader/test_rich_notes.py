"""Callouts, embeds, drawings and right-to-left text, on the page."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage

from attic_app.desktop.note.reader import pictures
from attic_app.desktop.note.reader.drawing import Request, Style, draw
from attic_app.desktop.note.reader.picture_window import PictureWindow
from attic_app.desktop.runtime.theme.tokens import DARK

FILLER = "Some words.\n\n" * 60
STYLE = Style(DARK, 16, 1, "DejaVu Sans", "DejaVu Sans Mono")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" {}>{}</svg>'


def in_sight(desk, words):
    top = desk.page.cursorRect(desk.page.document().find(words)).top()
    return 0 <= top < desk.page.viewport().height()


def colours(image):
    points = ((x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3))
    return {image.pixelColor(x, y).name() for x, y in points}


def test_a_fold_opens_by_a_click_and_for_find(desk):
    desk.read("> [!warning]- Careful\n> | a |\n> |---|\n> | inside |\n\nText %%aside%%")
    assert desk.services.theme.tokens.tint("warning") in colours(desk.page.grab().toImage())
    for shown in (False, True, False):
        assert ("inside" in desk.page.toPlainText()) == shown
        desk.click_text("Careful")
    assert "aside" not in desk.page.toPlainText()
    desk.pane.find()
    desk.type("aside")
    desk.settle()
    assert desk.marked() == ["aside"]


def test_footnotes_headings_and_blocks_are_reached_by_their_links(desk):
    desk.add(f"{FILLER}Wanted ^abc123\n\n{FILLER}", title="Other")
    desk.read(f"Claim[^x] [[#End|down]]\n\n{FILLER}# End\n[[other#^abc123|there]]\n\n[^x]: Proof")
    desk.page.follow(desk.page.document().find("Claim1").charFormat().anchorHref())
    assert in_sight(desk, "Proof")
    desk.click_text("1.")
    assert in_sight(desk, "Claim")
    desk.click_text("down")
    assert in_sight(desk, "there")
    desk.click_text("there")
    assert in_sight(desk, "Wanted")
    assert "abc123" not in desk.page.toPlainText()


def test_an_embedded_note_follows_its_file_and_its_tasks_tick_nothing(desk):
    desk.add("- [ ] theirs", title="Other")
    desk.read("![[other]]\n\n- [ ] mine")
    desk.click_text("☐")
    assert (desk.on_disk("other").body, desk.on_disk().body[-8:]) == ("- [ ] theirs", "[ ] mine")
    desk.project.attic.edit("other", body="Rewritten.")
    desk.pane.refresh_links()
    desk.settle()
    assert "Rewritten." in desk.page.toPlainText()


def test_what_can_be_drawn_is_and_the_rest_shows_as_its_source(desk):
    desk.project.write(
        "a/wide.svg",
        SVG.format('viewBox="0 0 2000 90"', '<rect fill="red" width="100%" height="90"/>'),
    )
    diagrams = "```mermaid\ngraph LR; A-->B\n```\n```mermaid\nno diagram\n```"
    desk.read(f"$x^2$ and $\\nosuch{{y}}$\n\n![[wide.svg]]\n\n{diagrams}")
    assert desk.page.toPlainText().endswith("\ufffc and $\\nosuch{y}$\n\ufffc\n\ufffc\nno diagram")
    assert "#ff0000" in colours(desk.page.grab().toImage())
    desk.page.selectAll()
    desk.page.copy()
    assert "$x^2$ and $\\nosuch{y}$\n\ngraph LR; A-->B" in QGuiApplication.clipboard().text()
    desk.page.follow("picture:1")
    assert desk.page.findChild(PictureWindow).width() > desk.page.width()


def test_a_drawing_that_takes_too_long_is_ended_and_shows_as_its_source(desk, monkeypatch):
    monkeypatch.setattr(pictures, "TIME_LIMIT", 0.001)
    desk.read("$a$ $b$ $c$ $d$ $e$")
    assert desk.page.toPlainText().endswith("$a$ $b$ $c$ $d$ $e$")
    assert desk.services.background.idle


@pytest.mark.parametrize(
    "element",
    [
        '<image href="{}" width="30" height="30"/>',
        '<image x:href="{}" width="30" height="30"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="9" height="9" filter="url(#f)"/>',
        '<image style="href:{}" width="30" height="30"/>',
    ],
)
def test_an_svg_loads_no_file(qapp, tmp_path, element):
    (red := QImage(30, 30, QImage.Format.Format_RGB32)).fill(QColor("red"))
    assert red.save(str(tmp_path / "outside.png"))
    svg = SVG.format('width="30" height="30"', element.format(tmp_path / "outside.png"))
    assert colours(QImage.fromData(draw(Request("svg", svg.encode(), STYLE)).png)) == {"#ffffff"}


@pytest.mark.filterwarnings("ignore:path is deprecated")  # as ziamath finds its font
def test_empty_rows_do_not_cut_a_formula_short(qapp):
    def height(tex):
        return QImage.fromData(draw(Request("display", tex, STYLE)).png).height()

    assert height(r"\begin{cases} a \\ \\ \text{b < c} \\ \end{cases}") > 2 * height("b")


def test_a_list_from_the_right_keeps_its_markers_and_nesting(desk):
    desk.read("- ראשון ארוך\n  1. Git מקונן\n     - עמוק יותר")

    def start(words):
        found = desk.page.document().find(words)
        found.setPosition(found.selectionStart())
        return desk.page.cursorRect(found).left()

    assert (
        desk.page.document().find("Git").block().textDirection() == Qt.LayoutDirection.RightToLeft
    )
    em = desk.page.look.em
    assert desk.page.viewport().width() > start("•") > start("ראשון") + em / 2
    assert start("ראשון") - start("עמוק") == pytest.approx(3.2 * em, abs=3)


def test_properties_show_under_the_title_and_their_links_lead_on(desk):
    desk.add("Theirs.", title="Robin Quill")
    more = "".join(f"key_{n}: value {n}\n" for n in range(8))
    header = f'title: Pool\nowner: "[[robin-quill|Robin]]"\n{more}aliases: [Pond, "Lake"]'
    desk.project.write(".attic/items/pool.md", f"---\n{header}\n---\nTen.")
    desk.open()
    assert "Aliases\tPond, Lake\nOwner\tRobin\n" in desk.page.toPlainText()
    desk.click_text("4 more")
    assert "value 7" in desk.page.toPlainText()
    desk.click_text("Robin")
    assert desk.pane.note.slug == "robin-quill"
