"""Another tool's header as flat text values, which is all that Attic 1.6 keeps unharmed."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from itertools import islice
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from attic.store.document import Document, trim_body
from attic.store.fields import field_of
from attic.store.header_values import Value, read_value
from attic.text.naming import free_slug, slugify

STRAY = "header_lines"
"""The key for comments, and lines that are no `key: value`, and a header of too many keys."""
_LONGEST_YAML = 16_384
_MOST_KEYS = 300
_MOST_NESTED = 200
_STRINGS_ONLY = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # a tag builds no object
_KEY = r"""\w[\w .-]*+|"[^"\n]++"|'[^'\n]++'"""
_LINES_BELOW = r"(?>(?:\n(?>(?:(?:#.*+)?\n)*)[ \t\]}-].*+)*)"
_ENTRY = re.compile(rf"(?m)^(?:({_KEY})[ \t\xa0]*+:(.*+{_LINES_BELOW})|.++)")


class _Yaml(YAMLHandler):
    """Loads each key by itself: many a header is not valid YAML as a whole."""

    FM_BOUNDARY = re.compile(r"(?m)^(?:---|\.\.\.)[ \t]*$")

    def load(self, fm: str, **_: object) -> Any:
        """Pairs and not a dict, as a key may be repeated."""
        entries = list(_ENTRY.finditer(fm))
        if entries and not any(each[1] for each in entries):
            raise ValueError("prose between two horizontal rules")
        if len(entries) > _MOST_KEYS:
            return [(STRAY, fm)]
        pairs = [(each[1], self._value(each[1], each[2])) for each in entries if each[1]]
        stray = "\n".join(each[0] for each in entries if not each[1]).strip()
        return [*pairs, (STRAY, stray)] if stray else pairs

    def _value(self, key: str, written: str) -> object:
        first, *more = written.rstrip().splitlines(keepends=True) or [""]
        key = key.strip().lower()
        # To YAML, `PR #12` ends in a comment, `[[Pool]]` is a list and `tags: a, b` is not.
        if key == "title" or field_of(key).is_list:
            return read_value(key, first.strip(), more)
        if more or not re.search(r"\s#|^\s*(?:\[\[|[!&])", first):
            with suppress(yaml.YAMLError, RecursionError, ValueError, AttributeError):
                if _is_bounded(text := f"value:{written}"):
                    (value,) = super().load(text, Loader=_STRINGS_ONLY).values()
                    return value
        return written if more else read_value("", first.strip())


class _Toml(BaseHandler):
    """The library's own needs a package that Python's `tomllib` has replaced."""

    FM_BOUNDARY = re.compile(r"(?m)^\+\+\+[ \t]*$")

    def load(self, fm: str) -> dict[str, Any]:
        if any(line.count(".") > _MOST_NESTED for line in fm.split("\n")):
            raise ValueError("a dotted key costs the square of its length")
        return tomllib.loads(fm, parse_float=str)


_HANDLERS = (_Yaml(), _Toml(), JSONHandler(re.compile(r"(?m)^[{}][ \t]*$")))


def read_front_matter(text: str) -> tuple[dict[str, Value], str]:
    """The header's values and the body. What cannot be read as a header stays in the body.

    A nested key is joined to its parent's with `_`. A repeated key is numbered.
    """
    try:
        start = text.lstrip()
        if not (handler := frontmatter.detect_format(start, _HANDLERS)):
            return {}, trim_body(text)
        header, body = _split(handler, start)
        loaded = handler.load(header)
        trees = loaded.items() if isinstance(loaded, dict) else loaded
        flat = (pair for key, tree in trees for pair in _flattened(key, tree))
        pairs = list(islice(flat, _MOST_KEYS + 1))
    except (ValueError, RecursionError):
        return {}, trim_body(text)
    values: dict[str, Value] = {}
    for key, value in pairs if len(pairs) <= _MOST_KEYS else [(STRAY, header.strip())]:
        name = free_slug(slugify(key) or "key", lambda each: each.replace("-", "_") in values)
        values[name.replace("-", "_")] = value
    return values, trim_body(body)


def _split(handler: BaseHandler, text: str) -> tuple[str, str]:
    try:
        return handler.split(text)
    except ValueError:
        # A header that was never closed ends where it would in a note of ours.
        if not (document := Document.from_text(text)).has_header:
            raise
        return document.header_text, document.body


def _is_bounded(text: str) -> bool:
    """Aliases can expand without bound, and deep nesting overflows the parser's stack."""
    nesting = text.count("[") + text.count("{") + max(map(len, re.findall(r"[-?: ]+", text)))
    if len(text) > _LONGEST_YAML or nesting > _MOST_NESTED:
        return False
    tokens = yaml.scan(text, _STRINGS_ONLY) if "*" in text else ()
    return not any(isinstance(token, yaml.AliasToken) for token in tokens)


def _flattened(key: str, tree: object) -> Iterator[tuple[str, Value]]:
    if isinstance(tree, dict) and tree:
        for name, branch in tree.items():
            yield from _flattened(f"{key} {name}", branch)
    elif not isinstance(tree, list | tuple):
        yield key, _text(tree)
    elif any(isinstance(entry, dict | list) for entry in tree):
        for number, branch in enumerate(tree, 1):
            yield from _flattened(f"{key} {number}", branch)
    else:
        yield key, tuple(map(_text, tree))


def _text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float):
        return str(value).lower()
    # An escape can spell half a surrogate pair, which no encoding can write.
    return value.strip().encode(errors="replace").decode() if isinstance(value, str) else ""
