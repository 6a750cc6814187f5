"""The type and spacing of a page, for one theme and zoom."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QFontMetricsF, QTextCharFormat

from attic_app.desktop.note.reader.drawing import Style
from attic_app.desktop.runtime.theme.theme import Size, Theme
from attic_app.desktop.runtime.theme.tokens import mix

ZOOM_STEPS = range(-3, 9)
_COLUMN = 72


class Role(NamedTuple):
    """`above` and `below` are in ems of the body; of two that meet, the larger counts."""

    size: Size = "large"
    scale: float = 1.0
    bold: bool = False
    colour: str = "text"
    leading: float = 1.5
    above: float = 0.0
    below: float = 0.8


ROLES = {
    "text": Role(),
    "figure": Role(above=1.0, below=1.0),
    "caption": Role("small", colour="muted", above=1.0, below=0),
    "callout": Role(bold=True, below=0.3),
    "rule": Role(above=0.4, below=0.4),
    "code": Role("body", 0.94, above=1.5, below=1.5),
    "cell": Role("body", leading=1.4, below=0),
    "h1": Role(scale=1.36, bold=True, leading=1.3, above=1.5, below=0.5),
    "h2": Role(scale=1.2, bold=True, leading=1.3, above=1.4, below=0.45),
    "h3": Role(scale=1.05, bold=True, leading=1.3, above=1.2, below=0.35),
    **dict.fromkeys(("h4", "h5", "h6"), Role(bold=True, colour="muted", above=1.0, below=0.25)),
    "title": Role("title", bold=True, leading=1.25, below=0.5),
    "meta": Role("small", colour="muted", leading=1.9, below=0.9),
    "property": Role("small", below=0.3),
    "gap": Role(below=0),
    "section": Role("small", bold=True, colour="muted", above=1.4, below=0.35),
    "entry": Role("body", below=0.25),
}

CALLOUTS = {
    "note": ("accent", "info"),
    "abstract": ("accent", "list"),
    "todo": ("accent", "circle"),
    "important": ("accent", "flag"),
    "tip": ("good", "finding"),
    "success": ("good", "check-circle"),
    "question": ("warning", "help"),
    "warning": ("warning", "warning"),
    "danger": ("danger", "alert"),
    "example": ("muted", "stack"),
    "quote": ("muted", "note"),
    "comment": ("muted", "edit"),
    "embed": ("muted", "link"),
}
"""The tone and icon of each kind of panel."""
# Mermaid makes its boxes for letters as narrow as these.
_DIAGRAM_FAMILIES = ("Trebuchet MS", "Arial", "Liberation Sans", "Arimo", "Nimbus Sans")


class Typography:
    def __init__(self, theme: Theme, zoom: int = 0, ratio: float = 1) -> None:
        """`ratio` is the screen's device pixel ratio."""
        self.tokens, self.ratio = theme.tokens, ratio
        self._theme, self._scale = theme, 1.1**zoom
        self._formats: dict[tuple[str, tuple[str, ...]], QTextCharFormat] = {}
        self._leading: dict[str, float] = {}
        body = self.font("text")
        self.em = float(QFontInfo(body).pixelSize())
        self.column = round(QFontMetricsF(body).horizontalAdvance("n") * _COLUMN)
        self.tab_width = QFontMetricsF(self.font("code")).horizontalAdvance(" ") * 4
        self.code_padding = round(self.em * 0.8)
        self.panel_padding = round(self.em * 0.7)
        self.marker = mix(self.tokens.surface, self.tokens.fill("good"), 0.28)
        """Behind `==words==`. Yellow is taken by search."""
        self.chip = mix(self.tokens.inset, self.tokens.text, 0.035)
        self.faint = mix(self.tokens.surface, self.tokens.muted, 0.5)

    def font(self, role: str, *, mono: bool = False) -> QFont:
        spec = ROLES[role]
        font = self._theme.font(spec.size, bold=spec.bold, mono=mono or role == "code")
        font.setPointSizeF(font.pointSizeF() * spec.scale * self._scale * (0.88 if mono else 1))
        if mono or role == "code":
            font.setFeature(QFont.Tag("calt"), 0)  # `!=` must look as it is typed
        return font

    def leading(self, role: str) -> float:
        """The pixels to add below each line."""
        if role not in self._leading:
            font = self.font(role)
            wanted = QFontInfo(font).pixelSize() * ROLES[role].leading
            self._leading[role] = max(0.0, round(wanted - QFontMetricsF(font).height()))
        return self._leading[role]

    def indent(self, boxes: tuple[str, ...]) -> float:
        """Deep levels get less, so that they leave room for words."""
        widths = ({"item": 1.6, "panel": 0.9}.get(box, 1.1) for box in boxes)
        return round(sum(w if n < 5 else 0.4 for n, w in enumerate(widths)) * self.em)

    def margins(self, boxes: tuple[str, ...], rtl: bool) -> tuple[float, float]:
        """On the left and on the right."""
        near, far = self.indent(boxes), self.indent(("panel",) * boxes.count("panel"))
        return (far, near) if rtl else (near, far)

    @cached_property
    def drawing_style(self) -> Style:
        family, mono = (QFontInfo(self.font(role)).family() for role in ("text", "code"))
        family = next(filter(QFontDatabase.hasFamily, _DIAGRAM_FAMILIES), family)
        return Style(self.tokens, self.em, self.ratio, family, mono)

    def letters(self, role: str, styles: tuple[str, ...] = ()) -> QTextCharFormat:
        """`role` is the paragraph's, from ROLES. Of the styles with a colour, the last wins."""
        if (role, styles) not in self._formats:
            self._formats[role, styles] = self._letters(role, styles)
        return self._formats[role, styles]

    def _letters(self, role: str, styles: tuple[str, ...]) -> QTextCharFormat:
        tokens, letters = self.tokens, QTextCharFormat()
        font = self.font(role, mono="code" in styles or "maths" in styles)
        font.setItalic("em" in styles or "comment" in styles)
        if "small" in styles or "block-id" in styles:
            font.setPointSizeF(font.pointSizeF() * 0.8)
        font.setStrikeOut("del" in styles or "retired" in styles)
        if "strong" in styles:
            font.setWeight(QFont.Weight.DemiBold)
        if "spaced" in styles:
            font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, self.em * 0.25)
        letters.setFont(font)
        if "sup" in styles:
            letters.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
        colours = {"link": tokens.accent, "unseen": "transparent", **tokens.syntax}
        colours |= dict.fromkeys(
            ("muted", "del", "missing", "retired", "tag", "comment", "block-id"), tokens.muted
        )
        colours |= {tone: tokens.tone(tone) for tone in ("accent", "good", "warning", "danger")}
        own = getattr(tokens, ROLES[role].colour)
        letters.setForeground(QColor(next((colours[s] for s in styles[::-1] if s in colours), own)))
        if "missing" in styles:
            letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
        elif "address" in styles:
            letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        elif "web" in styles:
            letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
            letters.setUnderlineColor(QColor(tokens.edge("accent")))
        return letters
