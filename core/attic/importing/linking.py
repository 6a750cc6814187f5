"""Rewrites a source's links so that they still lead somewhere from inside the attic."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from attic.freshness.anchors.mentions import is_picture
from attic.importing.walking import is_markdown
from attic.store.layout import ITEMS, Store
from attic.text.markdown.blocks import FENCE_KINDS, scan_lines
from attic.text.markdown.prose import CODE_SPAN, folded
from attic.text.naming import HANDLE_PREFIX

_ADDRESS = r"<[^<>\n]{1,1000}>|(?>(?:[^\s()]|\([^\s()]{0,200}\)){1,1000})"
_MEMORY = r"mem:(?P<memory>\w(?:[\w./-]{0,250}\w)?)"
_LINK = re.compile(
    rf"{CODE_SPAN}"
    r"|(?P<embed>!?)\[\[(?P<target>[^\[\]|#\n]{1,255}?)(?P<part>#[^\[\]|\n]{0,255}?)?"
    r"(?:\\?\|(?P<label>[^\[\]\n]{1,255}))?\]\]"
    rf"|(?P<lead>\]\( *|^ {{0,3}}\[[^\]^\n]{{1,255}}\]: *)(?P<address>{_ADDRESS})"
    rf"|(?<![\w/.-]){_MEMORY}"
)


class Linked(NamedTuple):
    body: str
    files: tuple[str, ...]
    """The other files of the project that it links to, from the code root."""


class Links:
    """Every note and attachment that a link may lead to."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store, self._root = store, root
        self._slugs: dict[str, str] = {}
        self._endings: dict[str, list[Path]] = defaultdict(list)
        self._names: dict[str, Path] = {}

    def add(self, path: Path, slug: str = "", names: Iterable[str] = ()) -> None:
        """An attachment has no slug."""
        if slug:
            self._slugs[folded(str(path))] = slug
        parts = (*path.parts[:-1], path.stem if slug else path.name)
        for start in range(1, len(parts)):
            self._endings[folded("/".join(parts[start:]))].append(path)
        for name in filter(None, names):
            self._names.setdefault(folded(name), path)

    def slug_at(self, path: Path) -> str | None:
        return self._slugs.get(folded(str(path)))

    def rewrite(self, text: str, source: Path) -> Linked:
        if "[" not in text and "mem:" not in text:
            return Linked(text, ())
        files: list[str] = []

        def replace(found: re.Match[str]) -> str:
            if found["target"]:
                return self._wiki(found, source) or found[0]
            if found["address"]:
                address = self._address(found["address"].strip("<>"), source, files)
                return found["lead"] + (address or found["address"])
            memory = re.fullmatch(_MEMORY, found["code"] or found[0])
            path = memory and self._named(memory["memory"], source)
            if path and (slug := self.slug_at(path)):
                return f"`{HANDLE_PREFIX}{slug}`" if found["code"] else HANDLE_PREFIX + slug
            return found[0]

        lines = (
            _LINK.sub(replace, line)
            if kind not in FENCE_KINDS and ("]" in line or "mem:" in line)
            else line
            for kind, line, _ in scan_lines(text)
        )
        return Linked("\n".join(lines), tuple(files))

    def _wiki(self, found: re.Match[str], source: Path) -> str | None:
        target, part, label = found["target"].strip(), found["part"] or "", found["label"]
        if not (path := self._named(target, source)):
            return None
        if not (slug := self.slug_at(path)):
            mark = found["embed"] if is_picture(path.name) else ""
            address = self._from_items(path)
            size = re.search(r"(?:^|\|) *(\d+)(?:x\d+)? *$", label or "")
            bar = "\\|" if found.string.lstrip("> ").startswith("|") else "|"
            words = path.name + (bar + size[1] if size else "") if mark else label or target
            return address and f"{mark}[{words}]({address})"
        label = label or ("" if target == slug else target)
        if label and found.string.lstrip().startswith("|"):  # in a table, a bar ends the cell
            return f"[{label}]({HANDLE_PREFIX}{slug}{quote(part, safe='#')})"
        return f"{found['embed']}[[{slug}{part}{f'|{label}' if label else ''}]]"

    def _address(self, address: str, source: Path, files: list[str]) -> str | None:
        written, mark, part = address.partition("#")
        if not written or re.match(r"[a-zA-Z][\w+.-]*:|//", written):
            return None
        name = unquote(written).replace("\\", "/")
        starts = (self._store.code_root, self._root)
        places = [
            Path(os.path.normpath(start / name.lstrip("/")))
            for start in (starts if name.startswith("/") else (source.parent, *starts))
        ]
        for place in places:
            if slug := self.slug_at(place) or self._slugs.get(folded(f"{place}.md")):
                return f"{HANDLE_PREFIX}{slug}{mark}{part.replace(' ', '%20')}"
        inside = [place for place in places if place.is_relative_to(self._store.code_root)]
        place = next(filter(os.path.lexists, inside), places[0])
        named = None if os.path.lexists(place) and place in inside else self._named(name, source)
        if named and (slug := self.slug_at(named)):
            return f"{HANDLE_PREFIX}{slug}{mark}{part.replace(' ', '%20')}"
        if not (moved := self._from_items(place)):
            return None
        # As written too: a file that is gone now can only be looked for in the past.
        for each in dict.fromkeys([place, *inside] if not os.path.lexists(place) else [place]):
            lines = mark + part if re.fullmatch(r"L\d+(?:-L?\d+)?", part) else ""
            files.append(each.relative_to(self._store.code_root).as_posix() + lines)
        return moved + mark + part

    def _named(self, name: str, source: Path) -> Path | None:
        """As Obsidian reads a name: beside the source, else the shallowest path that ends so."""
        name = name.rpartition(".")[0] if is_markdown(name) else name
        beside = Path(os.path.normpath(source.parent / f"{name}.md"))
        if self.slug_at(beside):
            return beside
        # They were added shallowest first.
        ending = self._endings.get(folded(name.strip("/")))
        return ending[0] if ending else self._names.get(folded(name))

    def _from_items(self, path: Path) -> str | None:
        if not path.is_relative_to(self._store.code_root):
            return None
        relative = os.path.relpath(path, self._store.root / ITEMS).replace(os.sep, "/")
        return quote(os.fsencode(relative))
