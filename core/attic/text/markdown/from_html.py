"""HTML from a clipboard or a web page, as the markdown someone would have typed."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import urljoin

import nh3
from markdownify import MarkdownConverter

from attic.errors import InvalidInput
from attic.text.markdown.blocks import fence
from attic.text.markdown.links import web_address

HTML_LIMIT = 2 * 1024 * 1024
# The parsers take time in proportion to depth times length.
_MOST_TAGS = 40_000
_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "button", "select"}


def to_markdown(html: str, *, base_url: str = "") -> str:
    """Relative links start at `base_url`. Raises InvalidInput for a page too large or deep."""
    if len(html) > HTML_LIMIT or html.count("<") > _MOST_TAGS:
        raise InvalidInput("That page is too large to turn into markdown. Select a part of it.")
    clean = nh3.clean(
        html,
        tags=(nh3.ALLOWED_TAGS | {"input"}) - _UNSEEN,
        clean_content_tags=_UNSEEN,
        attributes={
            "*": {"class", "style"},
            "a": {"href"},
            "img": {"src", "alt"},
            "input": {"type", "checked"},
            "ol": {"start"},
            "td": {"colspan"},
            "th": {"colspan"},
        },
    )
    try:
        return str(_Converter(base_url).convert(clean)).replace("\xa0", " ").strip("\n").rstrip()
    except RecursionError:
        raise InvalidInput("That page is nested too deeply. Select a part of it.") from None


def is_formatted(html: str) -> bool:
    """False for the coloured spans that terminals and code editors copy: their text is better."""
    return bool(re.search(r"(?i)<(?:a|h[1-6]|li|table|blockquote|b|strong|em|code|img)[\s>]", html))


class _Converter(MarkdownConverter):
    def __init__(self, base_url: str) -> None:
        super().__init__(
            heading_style="atx",
            bullets="-",
            escape_underscores=False,
            table_infer_header=True,
            code_language_callback=_language,
        )
        self._base_url = base_url

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        address, label = self._address(el.get("href")), text.strip()
        if label in ("", "¶", "#") and el.get("href", "").startswith("#"):
            return ""  # a heading's link to itself
        if not address or not label or "_noformat" in parent_tags:
            return text
        link = address if label == address else f"[{' '.join(label.split())}]({address})"
        return text.replace(label, link, 1)

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        address, label = self._address(el.get("src")), " ".join(el.get("alt", "").split())
        return f"![{label}]({address})" if address and "a" not in parent_tags else label

    def convert_input(self, el: Any, text: str, parent_tags: set[str]) -> str:
        if el.get("type") != "checkbox" or "li" not in parent_tags:
            return ""
        gap = "" if str(el.next_sibling).startswith(" ") else " "
        return f"[{'x' if el.has_attr('checked') else ' '}]{gap}"

    def convert_b(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # Google Docs wraps all that it copies in a <b> that is not bold.
        if re.search(r"font-weight:\s*normal", el.get("style", "")):
            return text
        return str(super().convert_b(el, text, parent_tags))  # type: ignore[misc]

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = text.strip("\n")
        return f"\n\n{fence(code, _language(el))}\n\n" if code else ""

    def _address(self, given: str | None) -> str | None:
        try:
            address = web_address(urljoin(self._base_url, (given or "").replace(" ", "%20")))
        except ValueError:
            return None
        return address.replace("(", "%28").replace(")", "%29") if address and given else None


def _language(pre: Any) -> str:
    near = (pre.find("code"), pre, pre.parent, pre.parent and pre.parent.parent)
    classes = " ".join(name for element in near if element for name in element.get("class") or ())
    found = re.search(r"\b(?:language|lang|highlight-source|highlight)-([\w+#]+)", classes)
    return found[1] if found and found[1] not in ("default", "text", "none") else ""
