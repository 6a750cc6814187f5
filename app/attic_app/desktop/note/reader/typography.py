"""The type and spacing of a page, for one theme and zoom."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QTextCharFormat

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
    "rule": Role(above=0.4, below=0.4),
    "code": Role("body", 0.94, above=1.5, below=1.5),
    "cell": Role("body", leading=1.4, below=0),
    "h1": Role(scale=1.36, bold=True, leading=1.3, above=1.5, below=0.5),
    "h2": Role(scale=1.2, bold=True, leading=1.3, above=1.4, below=0.45),
    "h3": Role(scale=1.05, bold=True, leading=1.3, above=1.2, below=0.35),
    **dict.fromkeys(("h4", "h5", "h6"), Role(bold=True, colour="muted", above=1.0, below=0.25)),
    "title": Role("title", bold=True, leading=1.25, below=0.5),
    "meta": Role("small", colour="muted", leading=1.9, below=0.9),
    "gap": Role(below=0),
    "section": Role("small", bold=True, colour="muted", above=1.4, below=0.35),
    "entry": Role("body", below=0.25),
}


class Typography:
    def __init__(self, theme: Theme, zoom: int = 0) -> None:
        self.tokens = theme.tokens
        self._theme, self._scale = theme, 1.1**zoom
        self._formats: dict[tuple[str, tuple[str, ...]], QTextCharFormat] = {}
        self._leading: dict[str, float] = {}
        body = self.font("text")
        self.em = float(QFontInfo(body).pixelSize())
        self.column = round(QFontMetricsF(body).horizontalAdvance("n") * _COLUMN)
        self.code_padding = round(self.em * 0.8)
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
        widths = (1.6 if box == "item" else 1.1 for box in boxes)
        return round(sum(w if n < 5 else 0.4 for n, w in enumerate(widths)) * self.em)

    def letters(self, role: str, styles: tuple[str, ...] = ()) -> QTextCharFormat:
        if (role, styles) not in self._formats:
            self._formats[role, styles] = self._letters(role, styles)
        return self._formats[role, styles]

    def _letters(self, role: str, styles: tuple[str, ...]) -> QTextCharFormat:
        tokens, letters = self.tokens, QTextCharFormat()
        font = self.font(role, mono="code" in styles)
        font.setItalic("em" in styles)
        font.setStrikeOut("del" in styles)
        if "strong" in styles:
            font.setWeight(QFont.Weight.DemiBold)
        if "spaced" in styles:
            font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, self.em * 0.25)
        letters.setFont(font)
        colours = {"link": tokens.accent, "unseen": "transparent", **tokens.syntax}
        colours |= dict.fromkeys(("muted", "del", "missing", "tag"), tokens.muted)
        colours |= {tone: tokens.tone(tone) for tone in ("good", "warning", "danger")}
        own = getattr(tokens, ROLES[role].colour)
        letters.setForeground(QColor(next((colours[s] for s in styles[::-1] if s in colours), own)))
        if "missing" in styles:
            letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
        elif "web" in styles:
            letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
            letters.setUnderlineColor(QColor(tokens.edge("accent")))
        return letters
