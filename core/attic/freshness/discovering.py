"""Citations that a note's text makes by itself. What could mean two things is left alone."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from posixpath import basename, dirname, splitext

from attic.errors import InvalidInput
from attic.freshness.citation import Citation, is_within
from attic.freshness.git import GitFailed
from attic.freshness.grammars import DECLARATION, FUNCTION, MODULE, TYPE, grammar_for, may_define
from attic.freshness.mentions import mentions_in
from attic.freshness.resolving import checked, read_citation
from attic.freshness.source import LEAST_PASTED, Source
from attic.freshness.workspace import Workspace
from attic.freshness.worktree import FILE, CannotRead
from attic.store.layout import FOLDER

MOST_FOUND = 20
_MOST_PARSED = 12
"""Files that may define one name. Past this it counts as ambiguous."""
_LARGEST_FOLDER = 100
_NOT_THE_PRODUCT = re.compile(
    r"(?:^|[/_.-])(?:tests?|spec|conftest|mocks?|examples?|vendor|third_party)[/_.-]"
)
_EVERYDAY = frozenset(
    {
        *("main", "test", "tests", "self", "this", "true", "false", "none", "null", "default"),
        *("error", "string", "data", "name", "type", "value", "init", "config", "list", "dict"),
        *("file", "path", "time", "open", "close", "read", "write", "index", "async", "await"),
    }
)


def discover(workspace: Workspace, body: str, base: Path | None) -> list[Citation]:
    mentions = mentions_in(body)
    files, parts = [], []
    with suppress(GitFailed, CannotRead):
        written = {each.path: _path(workspace, each.path, base) for each in mentions.paths}
        for mention in mentions.paths:
            if path := written[mention.path]:
                files.append(path)
                with suppress(InvalidInput):
                    parts.append(checked(workspace, mention._replace(path=path)))
        names = [name for name in mentions.names if not written.get(name) and len(name) > 2]
        parts += _symbols(workspace, names, files, body)
        parts += filter(None, (_pasted(workspace, block) for block in mentions.blocks[:MOST_FOUND]))
    # "`open` in `pool.py`" is about the function: the file only says where it is.
    parts = list(dict.fromkeys(each for each in parts if not each.whole))
    whole = [Citation(path) for path in files if all(each.path != path for each in parts)]
    return list(dict.fromkeys([*parts, *whole]))[:MOST_FOUND]


def _path(workspace: Workspace, written: str, base: Path | None) -> str | None:
    """The one path that is, or ends in, what was written."""
    if not written.strip("./\\"):
        return None
    with suppress(InvalidInput):
        path = read_citation(workspace, written, base).path
        if kind := workspace.tree.kind(path):
            meant = kind == FILE or "/" in written
            return path if meant and _is_shared(workspace, path, kind) else None
    matches = workspace.tree.paths_ending(written)
    return matches[0] if len(matches) == 1 and workspace.tree.peek(matches[0]) else None


def _is_shared(workspace: Workspace, path: str, kind: str) -> bool:
    """An ignored file would be gone in every other clone, and a big folder is always changing."""
    if FOLDER in path.split("/"):
        return False
    if kind == FILE and workspace.past.head and workspace.past.entry(workspace.past.head, path):
        return True
    return 0 < sum(is_within(each, path) for each in workspace.tree.paths) <= _LARGEST_FOLDER


def _symbols(
    workspace: Workspace, names: list[str], named_files: list[str], body: str
) -> list[Citation]:
    sources = list(filter(None, map(workspace.tree.peek, dict.fromkeys(named_files))))
    near = {name: _definitions(sources, name, sure=True) for name in names}
    rest = [name for name in names if not near[name] and name.lower() not in _EVERYDAY]
    words = {name: name.rpartition(".")[2] for name in rest}
    hits = workspace.tree.lines_holding(words.values(), whole_words=True)
    for name, word in words.items():
        paths = [
            path
            for path, lines in hits.items()
            if grammar_for(path) and any(may_define(path, line, word.encode()) for line in lines)
        ]
        if len(paths) <= _MOST_PARSED:
            found = _definitions(filter(None, map(workspace.tree.peek, paths)), name, sure=False)
            # `sleep` is the real thing, not what a test has in its place; `sleep()` may be either.
            is_word = _is_plain(name) and f"`{name}(" not in body
            if not (is_word and all(_NOT_THE_PRODUCT.search(each.path) for each in found)):
                near[name] = found
    return [found[0] for found in near.values() if len(found) == 1 and found[0].symbol]


def _definitions(sources: Iterable[Source], name: str, *, sure: bool) -> list[Citation]:
    """A citation with no symbol stands for a definition too doubtful to cite."""
    found, declared = [], []
    owner, _, last = name.rpartition(".")
    for source in sources:
        if last.encode() not in source.text:
            continue
        module = (splitext(basename(source.path))[0], basename(dirname(source.path)))
        meant = source.names_ending(name)
        if not meant and owner.rpartition(".")[2] in module and last in source.names:
            meant = [last]
        for symbol in meant:
            kind = next(each.kind for each in source.symbols if each.name == symbol)
            spans = source.names[symbol]
            cited = Citation(source.path, spans[0][0], spans[-1][1], symbol)
            # A plain word such as `timeout` may be a setting, or just a word.
            word = _is_plain(name) and not sure and kind not in (FUNCTION, TYPE)
            doubtful = kind == MODULE or word
            if kind == DECLARATION:
                declared.append(cited._replace(symbol="") if doubtful else cited)
            elif not _is_constructor(symbol):
                found.append(cited._replace(symbol="") if doubtful else cited)
    return found or declared


def _is_plain(name: str) -> bool:
    return name.isalpha() and name.islower()


def _is_constructor(symbol: str) -> bool:
    *owners, last = symbol.split(".")
    return owners[-1:] == [last]


def _pasted(workspace: Workspace, block: str) -> Citation | None:
    words = block.split()
    if sum(map(len, words)) < LEAST_PASTED:
        return None
    paths = workspace.tree.lines_holding([max(words, key=len)[:200]], whole_words=False)
    places = (
        Citation(source.path, *span)
        for source in filter(None, map(workspace.tree.peek, paths))
        for span in source.places_of(block)
    )
    found = list(islice(places, 2))
    return found[0] if len(found) == 1 else None
