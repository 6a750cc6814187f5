"""Citations that a note's text makes by itself. What could mean two things is left alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from posixpath import basename, dirname, splitext

from attic.errors import InvalidInput
from attic.freshness.anchors.mentions import is_picture, mentions_in
from attic.freshness.anchors.resolving import checked, read_citation
from attic.freshness.citation import Citation, is_within, word_of
from attic.freshness.code.grammar import DECLARATION, EXTENSION, FUNCTION, MODULE, TYPE, VALUE
from attic.freshness.code.languages import grammar_for, may_define, seems_to_define
from attic.freshness.code.source import LEAST_PASTED, Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import FILE, CannotRead
from attic.git.runner import GitFailed
from attic.store.layout import FOLDER

_MOST_PARSED = 12
"""Files that may define one name. Past this it counts as ambiguous."""
_LARGEST_FOLDER = 100
_MOST_NAMED = 5
_WORD = re.compile(rb"\w+")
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


def discover(
    workspace: Workspace, body: str, base: Path | None, warnings: list[str] | None = None
) -> list[Citation]:
    """`warnings` is told of code that the text names, but that could not be cited."""
    mentions = mentions_in(body)
    warnings = [] if warnings is None else warnings
    files, parts = [], []
    vague: list[str] = []
    try:
        spelled = dict.fromkeys(each.path for each in mentions.paths)
        written = {each: _path(workspace, each, base, vague) for each in spelled}
        for mention in mentions.paths:
            if path := written[mention.path]:
                files.append(path)
                with suppress(InvalidInput):
                    parts.append(checked(workspace, mention._replace(path=path)))
        names = [name for name in mentions.names if not written.get(name) and len(name) > 2]
        parts += _symbols(workspace, names, files, body, vague)
        parts += _pasted(workspace, mentions.blocks)
    except (GitFailed, CannotRead) as error:
        warnings.append(f"Not all that the note names could be cited: {error}.")
    if vague:
        more = f" and {len(vague) - _MOST_NAMED:,} more" if len(vague) > _MOST_NAMED else ""
        warnings.append(
            f"Not cited, as each could mean several places: {', '.join(vague[:_MOST_NAMED])}"
            f"{more}. `attic cite --add` takes the one that you mean."
        )
    # "`open` in `pool.py`" is about the function: the file only says where it is.
    parts = [each for each in parts if not each.whole]
    narrowed = {each.path for each in parts}
    return list(dict.fromkeys([*parts, *(Citation(p) for p in files if p not in narrowed)]))


def _path(workspace: Workspace, written: str, base: Path | None, vague: list[str]) -> str | None:
    """The one path that is, or ends in, what was written."""
    if not written.strip("./\\") or is_picture(written):
        return None
    with suppress(InvalidInput):
        path = read_citation(workspace, written, base).path
        # `Setup` is a name, even beside a script called `setup`.
        is_a_name = written.isidentifier() and not path.endswith(written)
        if not is_a_name and (kind := workspace.tree.kind(path)):
            meant = (kind == FILE or "/" in written) and FOLDER not in path.split("/")
            held = _shared_files(workspace, path, kind) if meant else 0
            # Some file in a big folder is always changing.
            vague += [written] if held > _LARGEST_FOLDER else []
            return path if 0 < held <= _LARGEST_FOLDER else None
    matches = workspace.tree.paths_ending(written)
    vague += [written] if len(matches) > 1 else []
    return matches[0] if len(matches) == 1 and workspace.tree.peek(matches[0]) else None


def _shared_files(workspace: Workspace, path: str, kind: str) -> int:
    """An ignored file would be gone in every other clone."""
    if kind == FILE and workspace.past.head and workspace.past.entry(workspace.past.head, path):
        return 1
    return sum(is_within(each, path) and not is_picture(each) for each in workspace.tree.paths)


def _symbols(
    workspace: Workspace, names: list[str], named_files: list[str], body: str, vague: list[str]
) -> list[Citation]:
    cited = []
    for name, found in definitions_of(workspace, names, named_files, body, vague).items():
        meant = one_thing(workspace, found)
        cited += [each for each in meant if each.symbol]
        vague += [name] if not meant and sum(bool(each.symbol) for each in found) > 1 else []
    return cited


def definitions_of(
    workspace: Workspace, names: list[str], named_files: list[str], body: str, vague: list[str]
) -> dict[str, list[Citation]]:
    """In the named files, else in the project. `vague` is told of a name with too many."""
    sources = list(filter(None, map(workspace.tree.peek, dict.fromkeys(named_files))))
    near = {name: _definitions(sources, name, sure=True) for name in names}
    rest = [name for name in names if not near[name] and name.lower() not in _EVERYDAY]
    words = {name: word_of(name) for name in rest}
    hits = workspace.tree.lines_holding(words.values(), whole_words=True)
    lines = _by_word({path: found for path, found in hits.items() if grammar_for(path)})
    for name, word in words.items():
        holding = lines.get(max(_WORD.findall(word.encode()), key=len, default=b""), [])
        paths = _likely_homes(workspace, name, holding)
        if len(paths) > _MOST_PARSED:
            vague.append(name)
            continue
        found = _definitions(filter(None, map(workspace.tree.peek, paths)), name, sure=False)
        # `sleep` is the real thing, not what a test has in its place; `sleep()` may be either.
        only_in_tests = found and all(_NOT_THE_PRODUCT.search(each.path) for each in found)
        if not (only_in_tests and _is_plain(name) and f"`{name}(" not in body):
            near[name] = found
    return near


def _likely_homes(workspace: Workspace, name: str, lines: list[tuple[str, bytes]]) -> list[str]:
    """The files that may define the name; if those are many, the ones that seem to."""
    word, owner = word_of(name).encode(), _loosely(name.rpartition(".")[0])
    paths = list(dict.fromkeys(path for path, line in lines if may_define(path, line, word)))
    if len(paths) > _MOST_PARSED:
        paths = list(dict.fromkeys(p for p, line in lines if seems_to_define(p, line, word)))
    if len(paths) > _MOST_PARSED and owner:
        paths = [path for path in paths if owner in map(_loosely, re.split("[/.+]", path))]
    return paths


def one_thing(workspace: Workspace, found: list[Citation]) -> list[Citation]:
    """Of a name's definitions, the one that is meant, or all the parts of one type; else none."""
    if len(found) < 2:
        return found
    sources = {each: workspace.tree.peek(each.path) for each in found if each.symbol}
    kinds = {each: source.kinds[each.symbol] for each, source in sources.items() if source}
    types = [each for each in kinds if TYPE in kinds[each]]
    # A property is often named after its type.
    if not types or any(each != {VALUE} and TYPE not in each for each in kinds.values()):
        return []
    if len(types) == 1:
        return types
    # A partial or reopened class is at home in the files that are named after it.
    name, grammar = types[0].symbol, grammar_for(types[0].path)
    homes = [e for e in types if _loosely(basename(e.path).partition(".")[0]) == _loosely(name)]
    is_one = len({each.symbol for each in types}) == len({dirname(e.path) for e in homes}) == 1
    return homes if is_one and grammar and grammar.reopens else []


def _loosely(name: str) -> str:
    """Alike for a type, a variable that is named after it, and its file."""
    return name.rpartition(".")[2].replace("_", "").lower()


def _by_word(hits: Mapping[str, list[bytes]]) -> dict[bytes, list[tuple[str, bytes]]]:
    """So that each name is tried on its own lines, not on those of every name."""
    lines = defaultdict(list)
    for path, found in hits.items():
        for line in found:
            for word in set(_WORD.findall(line)):
                lines[word].append((path, line))
    return lines


def _definitions(sources: Iterable[Source], name: str, *, sure: bool) -> list[Citation]:
    """A citation with no symbol stands for a definition too doubtful to cite."""
    found, declared = [], []
    owner, _, last = name.rpartition(".")
    for source in sources:
        if word_of(name).encode() not in source.text:
            continue
        module = (splitext(basename(source.path))[0], basename(dirname(source.path)))
        meant = source.names_ending(name)
        if not meant and owner.rpartition(".")[2] in module and last in source.names:
            meant = [last]
        elif not meant and owner and owner not in _EVERYDAY:  # `user.save` is `User.save`
            members = source.names_ending(last)
            meant = [m for m in members if _loosely(m.rpartition(".")[0]) == _loosely(owner)]
        for symbol in meant:
            kinds = [e.kind for e in source.symbols if e.name == symbol and e.kind != EXTENSION]
            if not kinds:
                continue
            kind = kinds[0]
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


def _pasted(workspace: Workspace, blocks: Sequence[str]) -> Iterator[Citation]:
    """One search of the project serves them all."""
    long = [block for block in blocks if sum(map(len, block.split())) >= LEAST_PASTED]
    telling = {block: max(block.split(), key=len)[:200] for block in long}
    hits = workspace.tree.lines_holding(telling.values(), whole_words=False)
    texts = {path: b"\n".join(lines) for path, lines in hits.items()}
    for block, word in telling.items():
        paths = (path for path, text in texts.items() if word.encode(errors="replace") in text)
        places = (
            Citation(source.path, *span)
            for source in filter(None, map(workspace.tree.peek, paths))
            for span in source.places_of(block)
        )
        if len(found := list(islice(places, 2))) == 1:
            yield found[0]
