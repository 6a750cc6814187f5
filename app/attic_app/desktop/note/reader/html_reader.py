"""Reads the library's safe HTML into paragraphs and tables. It runs off the UI thread."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from attic.text.markdown import DRAWN, pieces
from attic_app.desktop.note.reader.drawing import Request
from attic_app.desktop.note.reader.paragraphs import (
    BULLETS,
    FOLD,
    HEADINGS,
    Panel,
    Paragraph,
    Table,
    TextRun,
)
from attic_app.desktop.note.reader.pictures import Figure, Pictures, has_fonts_for

_INLINE = ("a", "code", "del", "em", "mark", "span", "strong", "sup")
_BARE_TAGS = re.compile(r"(?>(?:<(?:/?[a-z]|!--)[^<>]*+>\s*+)+)")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Part(NamedTuple):
    """As much of a note as is typeset in one turn of the event loop."""

    items: list[Paragraph | Table]
    cost: int
    """About its length in characters. Lists and tables count for more."""
    last: bool


def parts(
    markdown: str,
    pictures: Pictures,
    read: Callable[[str], str | None],
    toggled: Collection[str] | None = None,
) -> Iterator[Part]:
    """`toggled` holds the folds that are not as the note has them. With None, nothing folds."""
    reader = _Reader(pictures, toggled)
    rendered = pieces(markdown, read)
    piece = next(rendered, None)
    if piece is None:
        yield Part([], 0, True)
    while piece:
        items = reader.items_of(piece.html)
        cost, piece = piece.cost, next(rendered, None)
        yield Part(items, cost, piece is None)


class _Inline(NamedTuple):
    style: str
    link: str = ""
    tip: str = ""


class _Reader(HTMLParser):
    def __init__(self, pictures: Pictures, toggled: Collection[str] | None) -> None:
        super().__init__()
        self._pictures, self._toggled = pictures, toggled
        self._items: list[Paragraph | Table] = []
        self._boxes: list[str] = []
        self._panels: list[Panel] = []
        self._last_panels: dict[int, Panel] = {}
        self._inline: list[_Inline] = []
        self._item: dict[str, str] | None = None
        self._paragraph: Paragraph | None = None
        self._table = Table(())
        self._anchors: list[str] = []
        self._language = ""
        self._folds = 0

    def items_of(self, html: str) -> list[Paragraph | Table]:
        self._items = []
        self.feed(html)
        # A list reads in one direction, though an item may begin with a word of another script.
        for in_box, items in groupby(self._items, lambda item: item.boxes[:1]):
            for group in [list(items)] if in_box else ([item] for item in items):
                _set_direction(group)
        return self._items

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if anchor := values.get("data-anchor"):
            self._anchor(anchor)
        if tag in ("li", "blockquote"):
            self._begin_box(tag, values)
        elif tag in ("table", "tr", "td", "th"):
            self._in_table(tag, values)
        elif tag in ("p", *HEADINGS):
            self._begin("callout" if "class" in values else "text" if tag == "p" else tag, values)
        elif tag in ("pre", "hr"):
            self._begin_item()
            if caption := values.get("title"):
                self._begin("caption", {}).runs.append(TextRun(caption))
            self._begin("code" if tag == "pre" else "rule", values)
            self._language = values.get("data-language", "").lower()
        elif tag == "br":
            self._add("\u2028")
        elif tag == "img":
            self._picture(values)
        elif tag in _INLINE:
            self._begin_inline(tag, values)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("li", "blockquote"):
            self._begin_item()
            if self._boxes.pop() == "panel":
                self._panels.pop()
        elif tag in _INLINE:
            self._inline.pop()
        elif paragraph := self._paragraph:
            if tag == "pre" and self._language in DRAWN and not self._hidden:
                self._draw_code(paragraph)
            elif paragraph.role == "text" and not self._hidden:
                _mute_bare_tags(paragraph)
                self._items[-1:] = _around_formulas(paragraph)
            self._paragraph = None

    def handle_data(self, data: str) -> None:
        style = self._inline[-1].style if self._inline else ""
        if not self._paragraph:
            return
        if self._paragraph.role == "code":
            self._add(data.replace("\n", "\u2028"))
        elif style.startswith("maths"):
            self._formula(data, display="display" in style)
        else:
            runs = self._paragraph.runs
            text = data.replace("\n", " ")
            self._add(text.lstrip() if runs and runs[-1].text == "\u2028" else text)

    @property
    def _hidden(self) -> bool:
        """Whether a closed fold holds what is being read."""
        is_title = self._paragraph and self._paragraph.role == "callout"
        panels = self._panels[:-1] if is_title else self._panels
        return any(p.closed for p in panels) or any(each.style == "folded" for each in self._inline)

    def _begin(self, role: str, values: dict[str, str]) -> Paragraph:
        paragraph = Paragraph(role, boxes=tuple(self._boxes), line=int(values.get("data-line", -1)))
        paragraph.panels, paragraph.anchors = tuple(self._panels), tuple(self._anchors)
        if (item := self._item) is not None:
            bullet = BULLETS[(self._boxes.count("item") - 1) % len(BULLETS)]
            paragraph.marker = f"{item['value']}." if "value" in item else bullet
            paragraph.item_line = int(item.get("data-line", -1))
            if "task" in item.get("class", ""):
                paragraph.done = "done" in item["class"]
            elif item.get("class") == "footnote":
                paragraph.anchors += (f"^footnote:{item['value']}",)
                paragraph.marker_link = f"#^mark:{item['value']}"
        self._item, self._paragraph, self._anchors = None, paragraph, []
        if not self._hidden:
            self._items.append(paragraph)
        return paragraph

    def _begin_item(self) -> None:
        """An item that does not start with words still shows its marker."""
        if self._item is not None:
            self._begin("text", {})
            self._paragraph = None

    def _begin_box(self, tag: str, values: dict[str, str]) -> None:
        self._begin_item()
        continued, depth = values.get("class") == "continued", len(self._boxes)
        if kind := values.get("data-callout"):
            if not continued:
                fold = self._fold(values["data-fold"] == "-") if values["data-fold"] else ()
                self._last_panels[depth] = Panel(kind, depth, *fold)
            self._panels.append(self._last_panels[depth])
        self._boxes.append("panel" if kind else "item" if tag == "li" else "quote")
        self._item = values if tag == "li" and not continued else None

    def _begin_inline(self, tag: str, values: dict[str, str]) -> None:
        tip = "\n".join(filter(None, (values.get("title"), values.get("data-address"))))
        inline = _Inline(values.get("class") or tag, values.get("href", ""), tip)
        if tag == "a" and not inline.link:
            inline = inline._replace(style="address")
        elif inline.style == "comment":
            link, closed = self._fold(closed=True)
            if link and self._paragraph and not self._hidden:
                self._paragraph.runs.append(TextRun("comment", ("tag", "small"), link))
                self._add("" if closed else " ")
            inline = inline._replace(style="folded" if closed else "comment")
        self._inline.append(inline)

    def _fold(self, closed: bool) -> tuple[str, bool]:
        """The link of the next fold, and whether it is closed now."""
        if self._toggled is None:
            return "", False
        self._folds += 1
        link = f"{FOLD}{self._folds}"
        return link, closed != (link in self._toggled)

    def _anchor(self, name: str) -> None:
        if self._paragraph:
            self._paragraph.anchors += (name,)
        elif self._hidden and self._items and isinstance(title := self._items[-1], Paragraph):
            title.anchors += (name,)
        else:
            self._anchors.append(name)

    def _in_table(self, tag: str, values: dict[str, str]) -> None:
        if tag == "table":
            self._begin_item()
            self._table = table = Table(tuple(self._boxes), tuple(self._panels))
            self._items += [] if self._hidden else [table]
        elif tag == "tr":
            self._table.rows.append([])
        else:
            cell = Paragraph("cell", align=values.get("align", ""), panels=tuple(self._panels))
            self._paragraph, cell.anchors, self._anchors = cell, tuple(self._anchors), []
            self._table.rows[-1].append(cell)

    def _picture(self, values: dict[str, str]) -> None:
        if self._hidden:
            return
        source, words = values.get("src") or values.get("data-address", ""), values.get("alt", "")
        found = self._pictures.file(source, "class" in values, int(values.get("width", 0)))
        if isinstance(found, Figure):
            tip = "\n".join(filter(None, (words, values.get("title"))))
            self._add(words, figure=found, tip=tip)
        elif found:
            self._add(words or "…", "muted")
        else:
            name = unquote(source)[:300]
            self._add(f"Image not shown: {f'{words} ({name})' if words else name}", "muted")

    def _formula(self, tex: str, *, display: bool) -> None:
        if self._hidden:
            return
        request = Request("display" if display else "inline", tex, self._pictures.style)
        found, marks = self._pictures.drawing(request), "$$" if display else "$"
        figure = found if isinstance(found, Figure) else None
        self._add(f"{marks}{tex}{marks}", "display" if display else "", figure)

    def _draw_code(self, paragraph: Paragraph) -> None:
        source = "".join(run.text for run in paragraph.runs).replace("\u2028", "\n")
        is_diagram = self._language == "mermaid"
        if is_diagram and not has_fonts_for(source):
            return
        request = Request("mermaid" if is_diagram else "display", source, self._pictures.style)
        if isinstance(found := self._pictures.drawing(request), Figure):
            paragraph.role, paragraph.runs = "figure", [TextRun(source, figure=found)]

    def _add(self, text: str, style: str = "", figure: Figure | None = None, tip: str = "") -> None:
        if not self._paragraph or not (text or figure) or self._hidden:
            return
        styles = [*(name for each in self._inline for name in each.style.split()[:1]), style]
        unused = ("", "a", "code") if self._paragraph.role == "code" else ("", "a")
        link = next((each.link for each in self._inline if each.link), "")
        tip = tip or next((each.tip for each in self._inline if each.tip), "")
        kept = tuple(name for name in styles if name not in unused)
        self._paragraph.runs.append(TextRun(text, kept, link, figure, tip))


def _mute_bare_tags(paragraph: Paragraph) -> None:
    """HTML is shown as typed. READMEs have lines of nothing else, which should not stand out."""
    runs = paragraph.runs
    if _BARE_TAGS.fullmatch("".join(run.text for run in runs)):
        paragraph.runs = [run if run.styles else run._replace(styles=("muted",)) for run in runs]


def _around_formulas(paragraph: Paragraph) -> list[Paragraph]:
    """Each `$$formula$$` gets a paragraph of its own, whether or not it has been drawn."""
    if not any("display" in run.styles for run in paragraph.runs):
        return [paragraph]
    found: list[Paragraph] = []
    for is_formula, group in groupby(paragraph.runs, lambda run: "display" in run.styles):
        runs = list(group)
        while runs and not (runs[0].text.strip() or runs[0].figure):
            del runs[0]
        while runs and not (runs[-1].text.strip() or runs[-1].figure):
            del runs[-1]
        if runs:
            made = Paragraph(
                "text", boxes=paragraph.boxes, line=paragraph.line, panels=paragraph.panels
            )
            found.append(made := made if found else paragraph)
            made.runs, made.align = runs, "center" if is_formula and not made.marker else ""
    return found


def _set_direction(items: list[Paragraph | Table]) -> None:
    """From the right if a third of the letters are: such texts are full of Latin names."""
    cells = [cell for item in items if isinstance(item, Table) for row in item.rows for cell in row]
    paragraphs = [item for item in items if isinstance(item, Paragraph)] + cells
    runs = (run for each in paragraphs if each.role not in ("code", "figure") for run in each.runs)
    text = "".join(run.text for run in runs if not run.figure and "code" not in run.styles)
    if not text.isascii() and 3 * len(_RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text)):
        for item in (*items, *cells):
            item.rtl = True
