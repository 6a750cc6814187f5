"""Paths and links as texts write them, and where each leads."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from attic.freshness.citation import folders_of
from attic.freshness.findings.statements import SHELLS, Statement

_LINK = re.compile(
    r"""\]\( *<?([^\s()<>#?]+)[^()]*\)|^ {0,3}\[[^\]^]+\]: +<?([^\s<>#?]+)"""
    r"""|\b(?:src|href)="([^"#?]+)"""
)
_PATH = re.compile(
    r"(?:(?<![\w./\\:$~<>{}*%)-])|(?<![\w/]\*\*)(?<=\*\*)(?!/))"
    r"@?(/?(?>(?:[\w.@+\[\]-]+(?:/|\\(?=\w)))*)[\w.+-]*+)(?![<{$])",
    re.ASCII,
)
_MAY_BE_A_PATH = re.compile(r"\w[/\\]|\.\w|[a-z]file")
_ENDING = re.compile(r"[\w\]-]\.[A-Za-z][A-Za-z\d]{0,9}$|^\.[a-z][\w.-]{3,}$|^[A-Z][a-z]+file$")
_BRANCH = re.compile(r"[\s│|]*(?:[├└][─-]*|[|+`]--+) *")
_MODULE = re.compile(r"(?:\*\*|`):?([a-z][\w-]{2,})(?:\*\*|`)")
_DOTTED = re.compile(
    r"(?:\b(?:from|import|package) |-m |^)([a-z_]\w*(?:\.[a-z_]\w*)+(?:\.[A-Z]\w+)?)(?=$|[ ;:])"
)
_SOURCE_ENDINGS = ("", ".py", ".java", ".kt", ".scala")
_UNUSUAL = re.compile(r"[^\s/]+(?:/[^/*?<>|]*[^\s/*?<>|])+\.[A-Za-z]{1,5}|[^\s/]+\.md")
_PRODUCTS = re.compile(
    r"(?i)(?:node|next|nuxt|vue|react|express|chart|three|d3)\.js|e\.g|i\.e|asp\.net"
)
_INSTALLER = re.compile(
    r"(?:^|[$&] )(npm(?= (?:ci|install|i) *(?:$|#|&))"
    r"|(?:yarn|pnpm|bun|poetry|pipenv|pdm|uv)(?= |$))"
)
LOCK_FILES = (
    {"npm": "package-lock.json", "yarn": "yarn.lock", "pnpm": "pnpm-lock.yaml", "bun": "bun.lock"},
    {"poetry": "poetry.lock", "pipenv": "Pipfile.lock", "pdm": "pdm.lock", "uv": "uv.lock"},
)
"""For each language, the file that shows which installer a project uses."""


class PathSaid(NamedTuple):
    line: int
    column: int
    text: str
    path: str
    """As meant: with forward slashes, and in a drawing of a tree with the folders above it."""
    form: Literal["written", "link", "drawn", "dotted", "module", "installer"] = "written"
    """A `module` is a marked word, such as a script's name. An `installer` implies a lock file."""
    top: str = ""
    """What stands above a drawing: a folder, or just the project's name."""
    in_sample: bool = False
    """In a block of code that is no command, where it may start from any file."""

    @property
    def is_guess(self) -> bool:
        return self.form in ("dotted", "module", "installer")


class Place(NamedTuple):
    path: str
    base: str | None
    """The folder that the words start from; None if they only end some path."""


class Listing:
    """The files and folders of one version of a project."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders = {folder for path in self.files for folder in folders_of(path)}
        self._by_name: dict[str, list[str]] = {}
        for path in sorted(self.files | self.folders):
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def places(self, said: PathSaid, folder: str) -> list[Place]:
        """Where the words lead from a text in that folder, the likeliest first."""
        if said.form == "dotted":
            ends = [f"/{said.path}{ending}" for ending in _SOURCE_ENDINGS]
            named = ((each, end) for end in ends for each in self.named(posixpath.basename(end)))
            return [Place(each, None) for each, end in named if f"/{each}".endswith(end)]
        is_word = said.form == "module" and "-" not in said.path
        among = self.folders if is_word else self
        if found := next((each for each in readings(said, folder) if each.path in among), None):
            return [found]
        if is_word or said.form in ("link", "installer") or said.path.startswith(("./", "../")):
            return []
        if (said.form == "drawn" and said.text.isalnum()) or re.fullmatch(r"/[^.]*[^/]", said.text):
            return []  # it may be a screen or a route
        parts = [part for part in said.path.split("/") if part.strip(".")]
        end = "/" + "/".join(parts[-2:] if said.form == "drawn" else parts)
        alike = self.named(parts[-1]) if parts else []
        return [Place(each, None) for each in alike if f"/{each}".endswith(end)]


def readings(said: PathSaid, folder: str) -> Iterator[Place]:
    """From the text's own folder, then from each above it."""
    bases = [""] if said.path.startswith("/") else [folder, *folders_of(folder)[::-1], ""]
    for top in dict.fromkeys((said.top, "")):
        for base in dict.fromkeys(bases):
            path = posixpath.normpath(posixpath.join(base, top, said.path.lstrip("/")))
            if not path.startswith(".."):
                yield Place(path, base)


def paths_in(statements: Sequence[Statement]) -> Iterator[PathSaid]:
    top, above = "", list[tuple[int, str]]()
    for statement in statements:
        text, line = statement.text, statement.line
        if statement.fence is not None and (branch := _BRANCH.match(text)):
            above = [each for each in above if each[0] < branch.end()]
            name = _PATH.match(text, branch.end())
            if (
                name
                and name[1].strip("./")
                and name[1][0] != "/"
                and not text.startswith(("*", "("), name.end())
            ):
                above.append((branch.end(), name[1].strip("/")))
                path = "/".join(part for _, part in above)
                yield PathSaid(line, name.start(1), name[1], path, "drawn", top)
            continue
        if statement.fence is None or text.strip(" │|"):
            label = _PATH.match(text.strip()) if statement.fence is not None else None
            top, above = label[1].strip("/") if label else "", []
        yield from _on_line(statement)


def _on_line(statement: Statement) -> Iterator[PathSaid]:
    text, line = statement.text, statement.line
    if _MAY_BE_A_PATH.search(text) or "]" in text:
        may_link = statement.fence is None and ("]" in text or '="' in text)
        links = list(_links(statement)) if may_link else []
        yield from links
        taken = {link.column for link in links}
        yield from (each for each in _written(statement) if each.column not in taken)
    for found in _MODULE.finditer(text) if statement.fence is None else ():
        yield PathSaid(line, found.start(1), found[1], found[1], "module")
    for at, code in statement.code:
        if "." in code and (name := _DOTTED.search(code)):
            yield PathSaid(line, at + name.start(1), name[1], name[1].replace(".", "/"), "dotted")
        is_unusual = not code.isascii() or " " in code
        if is_unusual and statement.fence is None and _UNUSUAL.fullmatch(code):
            yield PathSaid(line, at, code, code)
        if call := _INSTALLER.search(code):
            lock = next(each[call[1]] for each in LOCK_FILES if call[1] in each)
            yield PathSaid(line, at + call.start(1), call[1], lock, "installer")


def _links(statement: Statement) -> Iterator[PathSaid]:
    for found in _LINK.finditer(statement.text):
        at = found.lastindex or 0
        target = found[at].removeprefix("mdc:")
        if not re.match(r"\w+:|//|[{$]", target) and (path := unquote(target).rstrip("/")):
            column = found.end(at) - len(target)
            # The address of a repository has been blanked before a path from its top.
            path = f"/{path}" if statement.text[column - 2 : column] == "  " else path
            yield PathSaid(statement.line, column, target, path, "link")


def _paths_like(text: str) -> Iterator[re.Match[str]]:
    """Most words need no closer look."""
    end = 0
    while sign := _MAY_BE_A_PATH.search(text, end):
        start = text.rfind(" ", 0, sign.start()) + 1
        end = text.find(" ", sign.end()) % (len(text) + 1)  # the end of the text, if there is none
        yield from _PATH.finditer(text, start, end)


def _written(statement: Statement) -> Iterator[PathSaid]:
    spans = [range(at, at + len(code)) for at, code in statement.code]
    for found in _paths_like(statement.text):
        text = found[1].rstrip(".")
        text = text.lstrip("[") if text.count("[") > text.count("]") else text
        path = text.replace("\\", "/")
        if not _ENDING.search(path.rpartition("/")[2]):
            # In prose, and/or is no path.
            is_marked = path.endswith("/") or any(found.start(1) in span for span in spans)
            if path.lstrip("/").count("/") < (1 if is_marked else 2) or found[0].startswith("@"):
                continue
        if re.search("[A-Za-z]", path) and not _PRODUCTS.fullmatch(path):
            column = found.start(1) + found[1].index(text)
            in_sample = statement.fence not in (None, *SHELLS)
            yield PathSaid(statement.line, column, text, path.rstrip("/"), in_sample=in_sample)


def written_like(said: PathSaid, was: Place, now: str) -> str:
    """The new path in the manner of the old words."""
    is_link, base = said.form == "link", was.base
    if said.form == "dotted":
        root = posixpath.splitext(was.path)[0].removesuffix(said.path)
        return posixpath.splitext(now)[0].removeprefix(root).replace("/", ".")
    stays = posixpath.dirname(now) == posixpath.dirname(was.path)
    if base is None and "/" not in said.path and (stays or now.endswith(f"/{said.path}")):
        return posixpath.basename(now) + "/" * said.text.endswith("/")
    if base is None:
        shared = was.path.removesuffix(said.path.lstrip("/"))
        base = shared.rstrip("/") if now.startswith(shared) else ""
    climbs = is_link or said.path.startswith(("./", "../"))
    path = posixpath.relpath(now, base) if base and (climbs or now.startswith(f"{base}/")) else now
    start = next((each for each in ("/", "./") if said.text.startswith(each)), "")
    path = ("" if path.startswith("../") else start) + path + "/" * said.text.endswith("/")
    if is_link:
        return quote(path, safe="/@+[]") if re.search(r"[ ()]", path) or "%" in said.text else path
    return path.replace("/", "\\") if "\\" in said.text else path
