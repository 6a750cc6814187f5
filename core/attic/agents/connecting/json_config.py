"""An agent's JSON files, with or without comments and trailing commas, edited by splicing.

Every byte outside an edit stays, and `remove` takes out exactly what `add` put in.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from attic.agents.connecting.plan import ConfigPlan
from attic.errors import StorageError
from attic.text.plain import BOM, line_end

Pointer = tuple[str | int, ...]
_GAP = re.compile(rf"(?>(?:[\s{BOM}]++|//[^\r\n]*+|/\*.*?\*/)*)", re.DOTALL)
_STRICT = json.JSONDecoder()
_CLOSERS = {"{": "}", "[": "]"}
_EMPTY = "{}\n"


class _Item(NamedTuple):
    key: str | int
    value: Any
    start: int
    """Of its key, where it has one."""
    value_start: int
    end: int
    comma: int | None
    """The one that follows it."""


class Jsonc:
    """Raises json.JSONDecodeError for text that cannot be read."""

    def __init__(self, text: str) -> None:
        self.text = text
        if self._skip(self._root().end) != len(text):
            raise json.JSONDecodeError("Extra data", text, self._skip(self._root().end))

    def get(self, pointer: Pointer) -> Any:
        """None where there is nothing."""
        item = self._find(pointer)
        return item.value if item else None

    def source(self, pointer: Pointer) -> str:
        item = self._require(pointer)
        return self.text[item.value_start : item.end]

    def set_source(self, pointer: Pointer, source: str) -> None:
        item = self._require(pointer)
        self._splice(item.value_start, item.end, source)

    def add(self, pointer: Pointer, key: str | None, value: Any) -> None:
        """As the last item of the object, or with no key the array, at `pointer`."""
        box, text = self._require(pointer), self.text
        items, _ = self._items(box.value_start)
        at = len(text[: box.end - 1].rstrip())
        written = "" if key is None else f"{json.dumps(key)}: "
        one_line = "\n" not in text[box.value_start : box.end]
        if one_line and (items or ("\n" not in text.strip() and pointer)):
            written = " " + written + json.dumps(value, ensure_ascii=False)
        else:
            unit, outer = self._indent_unit(), "\n" + self._margin(box.start)
            inner = "\n" + self._margin(items[-1].start) if items else outer + unit
            written += json.dumps(value, indent=unit, ensure_ascii=False)
            written = inner + written.replace("\n", inner) + (outer if one_line else "")
        last = items[-1] if items else None
        trailing = "," if last and last.comma is not None else ""
        self._splice(at, at, written.replace("\n", line_end(text)) + trailing)
        if last and last.comma is None:
            self._splice(last.end, last.end, ",")

    def remove(self, pointer: Pointer) -> None:
        box = self._require(pointer[:-1])
        items, _ = self._items(box.value_start)
        place = max(n for n, item in enumerate(items) if item.key == pointer[-1])
        item, text = items[place], self.text
        if item.comma is not None:
            self._splice(item.comma, item.comma + 1, "")
        start = len(text[: item.start].rstrip())
        rest = self.text[item.end :].partition("\n")[0]
        # A line break stays if it ends a comment that would otherwise swallow what follows.
        gap = text[items[place - 1].end if place else box.value_start : start]
        keep = "//" in gap.rpartition("\n")[2] and rest.strip()
        self._splice(item.start if keep else start, item.end, "")
        if item.comma is None and place and (comma := items[place - 1].comma) is not None:
            self._splice(comma, comma + 1, "")

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _indent_unit(self) -> str:
        found = re.search(r'\n([ \t]+)"', self.text)
        return found[1] if found else "  "

    def _require(self, pointer: Pointer) -> _Item:
        item = self._find(pointer)
        assert item, pointer
        return item

    def _find(self, pointer: Pointer) -> _Item | None:
        item = self._root()
        for key in pointer:
            is_box = isinstance(item.value, dict | list)
            inside = {each.key: each for each in self._items(item.value_start)[0]} if is_box else {}
            if key not in inside:
                return None
            item = inside[key]
        return item

    def _root(self) -> _Item:
        start = self._skip(0)
        value, end = self._value(start)
        return _Item("", value, start, start, end, None)

    def _skip(self, position: int) -> int:
        gap = _GAP.match(self.text, position)
        return gap.end() if gap else position

    def _value(self, start: int) -> tuple[Any, int]:
        try:
            return _STRICT.raw_decode(self.text, start)
        except json.JSONDecodeError:
            if self.text[start : start + 1] not in _CLOSERS:
                raise
        items, end = self._items(start)
        values = {item.key: item.value for item in items}
        return values if self.text[start] == "{" else list(values.values()), end

    def _items(self, start: int) -> tuple[list[_Item], int]:
        text, closer = self.text, _CLOSERS[self.text[start]]
        items: list[_Item] = []
        at = self._skip(start + 1)
        while not text.startswith(closer, at):
            if items and items[-1].comma is None:
                raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
            key, value_start = (len(items), at) if closer == "]" else self._key(at)
            value, end = self._value(value_start)
            after = self._skip(end)
            comma = after if text.startswith(",", after) else None
            items.append(_Item(key, value, at, value_start, end, comma))
            at = after if comma is None else self._skip(comma + 1)
        return items, at + 1

    def _key(self, start: int) -> tuple[str, int]:
        key, end = _STRICT.raw_decode(self.text, start)
        colon = self._skip(end)
        if not isinstance(key, str) or not self.text.startswith(":", colon):
            raise json.JSONDecodeError("Expecting a name in quotes and ':'", self.text, start)
        return key, self._skip(colon + 1)


class JsonConfig:
    def __init__(self, plan: ConfigPlan, path: Path) -> None:
        self.path = path
        self._plan = plan
        self._before = plan.read_text(path)
        self._blank = not (self._before or "").strip()
        try:
            self._json = Jsonc(_EMPTY if self._blank else self._before or "")
        except json.JSONDecodeError as error:
            raise self._broken(f"{error.msg.lower()} on line {error.lineno}") from None
        except (RecursionError, ValueError):
            raise self._broken("it is nested too deeply, or holds a number too long") from None
        if not isinstance(self._json.get(()), dict):
            raise self._broken("it is not a JSON object")
        self._changed = False

    def get(self, *pointer: str | int) -> Any:
        return self._json.get(pointer)

    def add(self, pointer: Pointer, key: str | None, value: Any) -> None:
        """Into the container at `pointer`, which is made if need be. No key means an array."""
        found, kind = self._json.get(pointer), list if key is None else dict
        around = self._json.get(pointer[:-1])
        if found is None and not (isinstance(around, dict) and pointer[-1] in around):
            self.add(pointer[:-1], str(pointer[-1]), [value] if key is None else {key: value})
            return
        if not isinstance(found, kind):
            name = ".".join(map(str, pointer))
            raise self._broken(f"{name} is not {'an array' if key is None else 'an object'}")
        if not found and self._before is not None:
            blank_file = self._blank and not pointer
            was = self._before if blank_file else self._json.source(pointer)
            self._plan.as_found[self._name(pointer)] = was
        self._json.add(pointer, key, value)
        self._changed = True

    def replace(self, pointer: Pointer, value: Any) -> None:
        if self._json.get(pointer) != value:
            self._json.set_source(pointer, json.dumps(value, ensure_ascii=False))
            self._changed = True

    def remove(self, pointer: Pointer) -> None:
        """And then each container around it that held nothing else."""
        self._json.remove(pointer)
        self._changed = True
        box = pointer[:-1]
        if not box or not self._is_bare(box):
            return
        was = self._plan.as_found.pop(self._name(box), None)
        if was is None:
            self.remove(box)
        else:
            self._json.set_source(box, was)

    def save(self) -> bool:
        """Returns whether anything changed."""
        if not self._changed:
            return False
        text: str | None = self._json.text
        if self._is_bare(()):
            was = self._plan.as_found.pop(self._name(()), None)
            if was and was.strip():
                self._json.set_source((), was)
                text = self._json.text
            elif "/" not in self._json.text and not (was is None and self.path.is_symlink()):
                text = was
        Jsonc(self._json.text)  # never write what cannot be read back
        return self._plan.put_text(self.path, text)

    def _is_bare(self, pointer: Pointer) -> bool:
        """Empty, and without a comment."""
        return not self._json.source(pointer)[1:-1].strip()

    def _name(self, pointer: Pointer) -> str:
        return f"{self.path}#{'/'.join(map(str, pointer))}"

    def _broken(self, cause: str) -> StorageError:
        return StorageError(f"Cannot use {self.path}: {cause}. Mend it; nothing was changed.")
