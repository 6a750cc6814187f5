"""Rewrites a source's links so that they still lead somewhere from inside the attic."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from attic.importing.attaching import Attacher
from attic.importing.formats import LOGSEQ, OBSIDIAN, Formats
from attic.importing.logseq import UUID, block_mark
from attic.importing.walking import Walk, files_under, is_markdown
from attic.store.layout import ITEMS, Store
from attic.text.dates import read_date
from attic.text.markdown.blocks import FENCE_KINDS, scan_lines
from attic.text.markdown.prose import CODE_SPAN, folded
from attic.text.markdown.spans import is_picture_name
from attic.text.naming import HANDLE_PREFIX, LINK_START, PICTURES

_ATTACHED = (
    *PICTURES,
    *(".avif", ".pdf", ".canvas", ".base", ".csv", ".zip", ".docx", ".xlsx", ".pptx"),
    *(".mp3", ".wav", ".m4a", ".ogg", ".flac", ".3gp", ".mp4", ".webm", ".ogv", ".mov", ".mkv"),
)
_ENDING = "|".join(map(re.escape, (".md", *_ATTACHED)))
_ADDRESS = (
    rf"<[^<>\n]{{1,1000}}>|[^()<>\"\n]{{1,300}}?(?i:{_ENDING})(?=\))"
    r"|(?>(?:[^\s()]|\([^\s()]{0,200}\)){1,1000})"
)
_MEMORY = r"mem:(?P<memory>\w(?:[\w./-]{0,250}\w)?)"
_LINK = re.compile(
    rf"{CODE_SPAN}"
    rf"|\[(?P<words>[^\[\]|\n]{{1,255}})\]\(\(\((?P<named>{UUID})\)\)\)|!?\(\((?P<block>{UUID})\)\)"
    r"|(?P<embed>!?)\[\[(?P<target>[^\[\]|#\n]{1,255}?)(?P<part>#[^\[\]|\n]{0,255}?)?"
    r"(?:\\?\|(?P<label>[^\[\]\n]{1,255}))?\]\]"
    rf"|(?P<lead>\]\( *|^ {{0,3}}\[[^\]^\n]{{1,255}}\]: *)(?P<address>{_ADDRESS})"
    rf"|(?P<picture><img [^<>]{{1,1000}}>)|(?<![\w/.-]){_MEMORY}"
)
# Both tools embed a video or a PDF as they do a picture. Here it is a link.
_NO_PICTURE = re.compile(
    rf"!(?=\[[^\[\]]{{0,255}}\]\({re.escape(LINK_START)}[\w-]++"
    rf"(?!(?:{'|'.join(map(re.escape, PICTURES))})\b)\.)"
)
_MAY_LINK = re.compile(r"\]|mem:|\(\(|<img ")


class Linked(NamedTuple):
    body: str
    files: tuple[str, ...]
    """The other files of the project that it links to, from the code root."""


class Links:
    """Every note and attachment that a link may lead to."""

    def __init__(self, store: Store, root: Path, known: Formats, attacher: Attacher) -> None:
        self._store, self._root, self._known, self._attacher = store, root, known, attacher
        self.notes: list[Path] = []
        self._slugs: dict[str, str] = {}
        self._files: dict[str, Path] = {}
        self._endings: dict[str, list[Path]] = defaultdict(list)
        self._names: dict[str, Path] = {}
        self._blocks: dict[str, tuple[str, str]] = {}

    def add(self, path: Path, slug: str = "", title: str = "") -> None:
        """An attachment has no slug."""
        if slug:
            self._slugs[folded(str(path))] = slug
            self._names.setdefault(folded(title), path)
            self.notes.append(path)
        else:
            self._files[folded(str(path))] = path
        parts = (*path.parts[:-1], path.stem if slug else path.name)
        for start in range(1, len(parts)):
            self._endings[folded("/".join(parts[start:]))].append(path)

    def add_names(self, path: Path, names: Iterable[str], blocks: Mapping[str, str]) -> None:
        """After all the notes, since a title wins over an alias."""
        for name in filter(None, names):
            self._names.setdefault(folded(name), path)
        slug = self.slug_at(path) or ""
        self._blocks |= {uuid: (slug, words) for uuid, words in blocks.items()}

    def add_attachments(self, found: Walk, is_one_file: bool) -> None:
        """Of the folder and, as its tool would look there, of the rest of its vault."""
        others, vault = list(found.others), self._known.vault(found.root)
        if vault and (is_one_file or vault.top != found.root):
            others += (each for each in files_under(vault.top) if _is_attached(each.name))
        elif is_one_file and not found.root.is_relative_to(self._store.code_root):
            others += (each for each in files_under(found.root) if is_picture_name(each.name))
        for path in dict.fromkeys(others):
            self.add(path)

    def note_named(self, name: str, source: Path) -> Path | None:
        return path if (path := self._named(name, source)) and self.slug_at(path) else None

    def slug_at(self, path: Path) -> str | None:
        return self._slugs.get(folded(str(path)))

    def rewrite(self, text: str, source: Path) -> Linked:
        if not _MAY_LINK.search(text):
            return Linked(text, ())
        files: list[str] = []

        def replace(found: re.Match[str]) -> str:
            if found["target"]:
                return self._wiki(found, source) or found[0]
            if found["address"]:
                address = self._address(found["address"].strip("<>"), source, files)
                return found["lead"] + (address or found["address"])
            if found["block"] or found["named"]:
                return self._block(found) or found[0]
            if found["picture"]:
                return self._picture(found[0], source) or found[0]
            memory = re.fullmatch(_MEMORY, found["code"] or found[0])
            path = memory and self._named(memory["memory"], source)
            if path and (slug := self.slug_at(path)):
                return f"`{HANDLE_PREFIX}{slug}`" if found["code"] else HANDLE_PREFIX + slug
            return found[0]

        lines = (
            _LINK.sub(replace, line) if kind not in FENCE_KINDS and _MAY_LINK.search(line) else line
            for kind, line, _ in scan_lines(text)
        )
        return Linked(_NO_PICTURE.sub("", "\n".join(lines)), tuple(files))

    def _wiki(self, found: re.Match[str], source: Path) -> str | None:
        target, part, label = found["target"].strip(), found["part"] or "", found["label"]
        path = self._named(target, source)
        if not path and (is_picture_name(target) or not _is_attached(target)):
            return None
        if not path or not (slug := self.slug_at(path)):
            # A missing attachment keeps its name as its address, so as not to show as a note.
            address = (path and self._file_address(path)) or quote(target)
            name = path.name if path else target
            mark = found["embed"] if is_picture_name(name) else ""
            size = re.search(r"(?:^|\|) *(\d+)(?:x\d+)? *$", label or "")
            bar = "\\|" if found.string.lstrip("> ").startswith("|") else "|"
            label = (label or "")[: size.start() if size else None].rstrip("\\")
            words = (label or name) + (bar + size[1] if size else "") if mark else label or target
            return f"{mark}[{words}]({address})"
        label = label or ("" if target == slug else target)
        if label and found.string.lstrip().startswith("|"):  # in a table, a bar ends the cell
            return f"[{label}]({HANDLE_PREFIX}{slug}{quote(part, safe='#')})"
        return f"{found['embed']}[[{slug}{part}{f'|{label}' if label else ''}]]"

    def _block(self, found: re.Match[str]) -> str | None:
        """Logseq shows the block's own words in the place of a reference to it."""
        if (uuid := found["block"] or found["named"]) not in self._blocks:
            return None
        slug, words = self._blocks[uuid]
        target = f"{slug}#{block_mark(uuid)}"
        if found[0].startswith("!"):
            return f"![[{target}]]"
        return f"[[{target}|{found['words'] or words or slug}]]"

    def _picture(self, tag: str, source: Path) -> str | None:
        """HTML shows as text here, so a picture that can be found is written as markdown."""
        given = {key: value for key, _, value in re.findall(r"""(\w+)=(["'])(.*?)\2""", tag)}
        if not is_picture_name(src := given.get("src", "")):
            return None
        address = self._address(src, source, [])
        width = re.fullmatch(r"(\d+)(?:px)?", given.get("width", ""))
        words = re.sub(r"[\[\]|]", "", given.get("alt", "")) + (f"|{width[1]}" if width else "")
        return address and f"![{words}]({address})"

    def _address(self, address: str, source: Path, files: list[str]) -> str | None:
        """The new address, or None to leave it. A file of the project is added to `files`."""
        written, mark, part = address.partition("#")
        if not written or re.match(r"[a-zA-Z][\w+.-]*:|//", written):
            return None
        name = unquote(written.removesuffix("?raw=true")).replace("\\", "/")
        starts = (self._store.code_root, self._root)
        places = [
            Path(os.path.normpath(start / name.lstrip("/")))
            for start in (starts if name.startswith("/") else (source.parent, *starts))
        ]
        fragment = mark + part.replace(" ", "%20")
        for place in places:
            if slug := self.slug_at(place) or self._slugs.get(folded(f"{place}.md")):
                return HANDLE_PREFIX + slug + fragment
        file = self._attachment(name, source, places)
        if file and not file.is_relative_to(self._store.code_root):
            return self._attacher.link(file)
        places = [file] if file else places
        inside = [place for place in places if place.is_relative_to(self._store.code_root)]
        place = next(filter(os.path.lexists, inside), places[0])
        named = None if os.path.lexists(place) and place in inside else self._named(name, source)
        if named and (slug := self.slug_at(named)):
            return HANDLE_PREFIX + slug + fragment
        if not (moved := self._from_items(place)):
            return None
        # As written too: a file that is gone now can only be looked for in the past.
        for each in dict.fromkeys([place, *inside] if not os.path.lexists(place) else [place]):
            lines = mark + part if re.fullmatch(r"L\d+(?:-L?\d+)?", part) else ""
            files.append(each.relative_to(self._store.code_root).as_posix() + lines)
        return moved + mark + part

    def _attachment(self, name: str, source: Path, places: list[Path]) -> Path | None:
        """At one of the `places`, or else wherever Obsidian would find it."""
        for place in places:
            if file := self._files.get(folded(str(place))):
                return file
            if place.is_relative_to(self._store.code_root) and os.path.lexists(place):
                return None
        if not (is_picture_name(name) or (self._known.vault(source.parent) and _is_attached(name))):
            return None
        return self._named(re.sub(r"^(?:\.\.?/)+", "", name), source)

    def _named(self, name: str, source: Path) -> Path | None:
        """As its tool reads a name: by its path, else the nearest whose path ends so."""
        name = name.rpartition(".")[0] if is_markdown(name) else name
        vault = self._known.vault(source.parent)
        if vault and vault.tool == LOGSEQ:  # its links give a page's title, or a journal's day
            is_day = re.fullmatch(r"(?:\w+,? )?(?:[\w/.-]+,? ){0,2}[\d/._-]{4,10}", name)
            day = is_day and read_date(name.replace("_", "-"))
            if page := self._names.get(folded(name)) or self._names.get(day or "\0"):
                return page
        starts = [source.parent]
        if vault and vault.tool == OBSIDIAN and not name.startswith("."):
            starts.insert(0, vault.top)
        for place in (os.path.normpath(start / name.lstrip("/")) for start in starts):
            if self.slug_at(note := Path(f"{place}.md")):
                return note
            if file := self._files.get(folded(place)):
                return file
        # They were added shallowest first.
        ending = self._endings.get(folded(name.strip("/")), [])
        near = (source.parent, vault.attachments, vault.top) if vault and ending[1:] else ()
        nearest = (path for folder in near if folder for path in ending if folder in path.parents)
        return next(nearest, ending[0] if ending else self._names.get(folded(name)))

    def _file_address(self, path: Path) -> str | None:
        """A file of the project stays where it is, and any other is attached."""
        return self._from_items(path) or self._attacher.link(path)

    def _from_items(self, path: Path) -> str | None:
        if not path.is_relative_to(self._store.code_root):
            return None
        relative = os.path.relpath(path, self._store.root / ITEMS).replace(os.sep, "/")
        return quote(os.fsencode(relative))


def _is_attached(name: str) -> bool:
    return name.lower().endswith(_ATTACHED)
