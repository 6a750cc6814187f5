"""Formulas, diagrams and SVG as PNG. This runs in a worker process, and imports no Qt.

A note may be a stranger's: the process can be ended, and what it draws can name no file.
"""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from html import escape
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from attic_app.desktop.runtime.theme.tokens import LIGHT, Tokens, mix

_MOST_PIXELS = 8_000_000
_MOST_MEMORY = 2 << 30
_SVG = "http://www.w3.org/2000/svg"
_OWN_DATA = re.compile(r"#[\w:-]++\Z|data:image/(?:png|jpe?g|gif|webp);base64,")
_UNITS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 3.78, "cm": 37.8, "in": 96, "em": 16}
_THEMED = re.compile(r"(?m)^\s*(?:graph|flowchart|(?:sequence|class|state|er)Diagram)")
_OWN_COLOURS = re.compile(r"\b(?:fill|color|theme\w*)['\"]?\s*:|\brgba?\(|(?m:^\s*box\b)")


class Style(NamedTuple):
    tokens: Tokens
    em: float
    ratio: float
    """The screen's pixels to one of the page's."""
    family: str
    mono_family: str


class Request(NamedTuple):
    kind: Literal["inline", "display", "mermaid", "svg"]
    source: str | bytes
    style: Style
    width: int = 0
    """That the note asks for."""


class Drawn(NamedTuple):
    png: bytes = b""
    """Empty if it cannot be drawn."""
    width: float = 0
    depth: float = 0
    """How far it reaches below the baseline."""


def draw_each(
    requests: Sequence[Request], seconds: float, progress: Callable[[Drawn], object]
) -> None:
    """Reports each in turn, and begins no other after that many `seconds`."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
            resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # should the window die first
    end = time.monotonic() + seconds
    for request in requests:
        try:
            drawn = draw(request)
        except Exception:  # these libraries raise anything at all for what they cannot read
            drawn = Drawn()
        progress(drawn)
        if time.monotonic() > end:
            return


def draw(request: Request) -> Drawn:
    if isinstance(request.source, bytes):
        return _picture(request.source, request.style, request.width)
    if request.kind == "mermaid":
        return _diagram(request.source, request.style)
    return _formula(request.source, request.style, request.kind == "inline")


def _formula(tex: str, style: Style, inline: bool) -> Drawn:
    from ziamath.zmath import Latex

    formula = Latex(_tidied(tex), size=style.em * 1.1, inline=inline)
    # It would spell out a command that it does not know, and leave out a letter that it lacks.
    words = "".join(formula.mathml.itertext())
    lacking = (c for c in words if c.isalnum() and not formula.font.glyphindex(c))
    if re.search(r"\\[A-Za-z]", words) or any(lacking):
        return Drawn()
    svg = formula.svgxml()
    _, top, _, height = map(float, svg.attrib["viewBox"].split())
    source = ElementTree.tostring(svg).replace(b'"black"', b'"currentColor"')
    if re.search(rb"\b(?:nan|inf)\b", source):
        return Drawn()
    svg = _self_contained(source)
    svg.set("fill", "currentColor")
    return _rasterised(svg, style)._replace(depth=top + height)


def _tidied(tex: str) -> str:
    """As ziamath draws it right: it measures an empty row as infinite, and numbers `align`."""
    tex = re.sub(r"\\not *=", r"\\neq ", re.sub(r"\\not *\\in\b", r"\\notin", tex))
    tex = re.sub(r"(?<!\\)\\!", "", tex)  # it steps back too far, and overprints
    tex = re.sub(r"(\\(?:begin|end)\{)(align|gather)\}", r"\1align*}", tex)
    tex = re.sub(r"(\\\\|\\begin\{[\w*]+\})(?:[\s&]*+\\\\)+", r"\1", tex)
    tex = re.sub(r"\\\\[\s&]*+(?=\\end\{|\Z)", "", tex)
    return re.sub(r"\\text\{[^{}]*\}", _as_words, tex)


def _as_words(text: re.Match[str]) -> str:
    """What `\\text` holds goes into MathML as it is."""
    return escape(re.sub(r"\\([_#%&])", r"\1", text[0]), quote=False)


def _diagram(source: str, style: Style) -> Drawn:
    import mmdr

    # An author's own fills were chosen to go with dark words, as were the colours of charts.
    if _OWN_COLOURS.search(source) or not _THEMED.search(source):
        paper = LIGHT.surface if style.tokens.dark else None
    else:
        theme = {"theme": "base", "themeVariables": _diagram_colours(style.tokens)}
        source, paper = f"{source}\n%%{{init: {json.dumps(theme)}}}%%\n", None
    svg = _self_contained(mmdr.render(source).svg().encode())
    svg.attrib.pop("style", None)  # which names a background
    return _rasterised(svg, style, _size(svg)[0] * style.em / 18, paper)


def _diagram_colours(tokens: Tokens) -> dict[str, object]:
    colours = {
        tokens.selection: "primaryColor",
        tokens.inset: "secondaryColor tertiaryColor clusterBkg rowEven",
        tokens.surface: "background edgeLabelBackground rowOdd",
        tokens.text: "textColor primaryTextColor tertiaryTextColor noteTextColor",
        tokens.muted: "lineColor",
        tokens.border: "clusterBorder",
        mix(tokens.surface, tokens.accent, 0.6): "primaryBorderColor",
        tokens.tint("warning"): "noteBkgColor",
        tokens.edge("warning"): "noteBorderColor",
    }
    named = {name: colour for colour, names in colours.items() for name in names.split()}
    return {"darkMode": tokens.dark, **named}


def _picture(data: bytes, style: Style, width: int) -> Drawn:
    svg = _self_contained(data)
    fallbacks = {child for switch in svg.iter(f"{{{_SVG}}}switch") for child in switch}
    for html in svg.iter(f"{{{_SVG}}}foreignObject"):
        if html not in fallbacks and "".join(html.itertext()).strip():
            return Drawn()  # only a browser can draw these words
    # One that does not take the page's colour was most likely drawn for white paper.
    paper = LIGHT.surface if style.tokens.dark and b"currentColor" not in data else None
    return _rasterised(svg, style, width, paper)


def _self_contained(data: bytes) -> ElementTree.Element:
    """`href` is the one way in which resvg can be led to a file."""
    svg = ElementTree.fromstring(data)
    for element in svg.iter():
        element.tag = element.tag if element.tag[0] == "{" else f"{{{_SVG}}}{element.tag}"
        for name, value in list(element.items()):
            if name.endswith("href") and not _OWN_DATA.match(value):
                del element.attrib[name]
    return svg


def _size(svg: ElementTree.Element) -> tuple[float, float]:
    given = (re.fullmatch(r"([\d.]+)([a-z]*)", svg.get(side, "")) for side in ("width", "height"))
    width, height = (float(found[1]) * _UNITS.get(found[2], 0) if found else 0 for found in given)
    if width and height:
        return width, height
    box = re.split(r"[\s,]+", svg.get("viewBox", "0 0 300 150").strip())
    scale = width / float(box[2]) or height / float(box[3]) or 1
    return float(box[2]) * scale, float(box[3]) * scale


def _rasterised(
    svg: ElementTree.Element, style: Style, wanted: float = 0, paper: str | None = None
) -> Drawn:
    import resvg_py

    width, height = _size(svg)
    wanted = wanted or width
    zoom = min(wanted / width * style.ratio, (_MOST_PIXELS / width / height) ** 0.5)
    svg.set("viewBox", svg.get("viewBox", f"0 0 {width} {height}"))
    svg.set("width", str(pixels := max(1, round(width * zoom))))
    svg.set("height", str(max(1, round(height * zoom))))
    svg.set("color", svg.get("color", style.tokens.text))
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(svg, encoding="unicode"),
        background=paper,
        dpi=96,
        skip_system_fonts=svg.find(f".//{{{_SVG}}}text") is None,
        font_family=style.family,
        serif_family=style.family,  # what it falls back on
        sans_serif_family=style.family,
        monospace_family=style.mono_family,
    )
    return Drawn(bytes(png), pixels / style.ratio if zoom >= style.ratio else wanted)
