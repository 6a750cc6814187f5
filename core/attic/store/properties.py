"""Header values that mean nothing to Attic, and something to the author: aliases, an owner."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from attic.store.fields import FIELDS
from attic.store.header_values import Value, as_text, read_list
from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug, web_address
from attic.text.markdown.prose import without_markup
from attic.text.naming import ATTACHMENT_PREFIX, HANDLE_PREFIX, LINK_START

ALIASES = ("aliases", "alias")
KEPT_AS = "source_"
"""Put before another tool's key that has a meaning here."""
_BOOKKEEPING = frozenset({*FIELDS, "imported", "imported_from", "header_lines", "continues"})
_LONGEST = 2000
_LINK = (
    rf"!?{WIKI_LINK}|!?\[(?P<words>[^\[\]]{{0,300}})\]\((?P<address>(?>(?:[^\s()]|\([^\s()]*\))+))\)"
    rf"|(?P<web>https?://[^\s<>]*[^\s<>.,;])|{HANDLE}"
)


class Property(NamedTuple):
    key: str
    value: str
    """As it is written, links and all."""

    @property
    def label(self) -> str:
        own = self.key.removeprefix(KEPT_AS)
        return (own if own in FIELDS else self.key).replace("_", " ").capitalize()

    @property
    def text(self) -> str:
        return "".join(words for words, _ in self.parts())

    def parts(self) -> Iterator[tuple[str, str]]:
        """Its words, each run with where it leads, if anywhere."""
        value, at = self.value[:_LONGEST], 0
        for found in re.finditer(_LINK, value) if "[" in value or ":" in value else ():
            yield _plain(value[at : found.start()]), ""
            yield _link(found)
            at = found.end()
        yield _plain(value[at:]), ""


def properties_in(header: Mapping[str, Value]) -> list[Property]:
    """Aliases first. What is empty, or only repeats the title, is left out."""
    own = ((key, value) for key, value in header.items() if key not in _BOOKKEEPING)
    found = (Property(key, _text(key, value)) for key, value in own)
    shown = [each for each in found if each.value not in ("", "null", header.get("title"))]
    return sorted(shown, key=lambda each: each.key not in ALIASES)


def aliases_in(header: Mapping[str, Value]) -> list[str]:
    written = (_text(key, header[key]) for key in ALIASES if key in header)
    names = (name for each in written for name in each.split("; " if "; " in each else ","))
    return [name.strip() for name in names if name.strip()]


def _text(key: str, value: Value) -> str:
    """An editor writes a list in brackets, or one entry a line."""
    if isinstance(value, str) and re.fullmatch(r'\[(?!\[)(?>(?:"[^"]*"|[^"\[\]])*)\]', value):
        value = read_list(key, value)
    return as_text(value)


def _plain(text: str) -> str:
    core = without_markup(text)
    return f"{' ' * text[:1].isspace()}{core}{' ' * bool(core and text[-1].isspace())}"


def _link(found: re.Match[str]) -> tuple[str, str]:
    if name := found["target"] or found["handle"]:
        return found["label"] or name, HANDLE_PREFIX + link_slug(name)
    address = found["address"] or found["web"]
    if address.startswith(LINK_START):
        link = ATTACHMENT_PREFIX + address.removeprefix(LINK_START)
    else:
        link = address if address.startswith(HANDLE_PREFIX) else web_address(address) or ""
    return _plain(found["words"] or "") or address, link
