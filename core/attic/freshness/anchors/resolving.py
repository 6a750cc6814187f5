"""From what someone typed to a citation of something that is there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attic.errors import InvalidInput
from attic.files import MEGABYTE
from attic.freshness.anchor import Anchor
from attic.freshness.citation import Citation, parse_citation
from attic.freshness.code.grammar import VALUE
from attic.freshness.code.languages import LANGUAGE_NAMES, grammar_for
from attic.freshness.code.source import PARSE_LIMIT, TEXT_LIMIT, Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import DIRECTORY, CannotRead
from attic.git.runner import GitFailed
from attic.text.plain import counted, printable


def read_citation(workspace: Workspace, text: str, base: Path | None) -> Citation:
    """With its path from the code root, and otherwise unchecked. Raises InvalidInput."""
    text = text.strip()
    if not text or printable(text) != text or "\n" in text:
        raise InvalidInput(f"{text!r} is not a path. Cite a file, path:10-42 or path::name.")
    try:
        # A file may really be called "notes:10".
        if (part := parse_citation(text)) and not _exists(workspace, text, base):
            if part.whole:
                raise InvalidInput(f"{text} names no line or symbol. Lines count from 1.")
            return part._replace(path=_from_root(workspace, part.path, base))
        return Citation(_from_root(workspace, text, base))
    except CannotRead as error:
        raise InvalidInput(
            f"{text} cannot be cited: {error}. Cite something inside {workspace.tree.root}."
        ) from None


def _exists(workspace: Workspace, text: str, base: Path | None) -> bool:
    with suppress(CannotRead):
        return workspace.tree.kind(_from_root(workspace, text, base)) is not None
    return False


def _from_root(workspace: Workspace, text: str, base: Path | None) -> str:
    tree, start = workspace.tree, os.path.realpath(base or workspace.store.project)
    text = text.replace("\\", "/")
    text = os.path.expanduser(text) if text.startswith("~/") else text
    absolute = os.path.normpath(os.path.join(start, text))
    path = tree.relative(absolute) or tree.relative(os.path.realpath(absolute))
    if path is None:
        raise CannotRead("it lies outside the project")
    # Attic itself prints paths from the root, so those are understood from anywhere.
    from_root = tree.relative(os.path.normpath(os.path.join(tree.root, text)))
    meant = [each for each in (path, from_root) if each]
    meant.sort(key=lambda each: not workspace.spelling.is_on_disk(each))
    return next(filter(None, map(workspace.spelling.of_typed, meant)), path)


def checked(workspace: Workspace, citation: Citation) -> Citation:
    """With a symbol's full name. Raises InvalidInput unless its path holds what it names."""
    if citation.whole:
        return citation
    try:
        source = workspace.tree.read(citation.path)
    except CannotRead as error:
        raise InvalidInput(f"{citation} cannot be cited: {error}.") from None
    if not source and workspace.tree.kind(citation.path):
        raise InvalidInput(f"{citation.path} is a folder. Cite it whole, or name a file in it.")
    if not source:
        raise InvalidInput(no_such_path(workspace, citation.path))
    return checked_in(source, citation)


def checked_in(source: Source, citation: Citation) -> Citation:
    if source.binary:
        why = "is not text" if source.data else f"is over the limit of {TEXT_LIMIT // MEGABYTE} MB"
        raise InvalidInput(f"{source.path} {why}, so it has no lines to cite. Cite the whole file.")
    if citation.symbol:
        name = _symbol(source, citation.symbol)
        return Citation(citation.path, source.names[name][0][0], source.names[name][-1][1], name)
    start, end, count = citation.start, citation.end, len(source.lines)
    if end < start:
        raise InvalidInput(f"{citation} runs backwards. Did you mean {source.path}:{end}-{start}?")
    if end > count:
        near = Citation(
            source.path, start if start <= count else max(1, count - end + start), count
        )
        guess = f"Did you mean {near}?" if count else "Cite the whole file."
        raise InvalidInput(
            f"{citation} is past the end: the file has {counted(count, 'line')}. {guess}"
        )
    if not source.rows_in((start, end)):
        near_line = min(source.rows, key=lambda row: abs(row - start), default=0)
        guess = f"Did you mean {Citation(source.path, near_line, near_line)}?"
        raise InvalidInput(f"{citation} is blank, so no change to it could be seen. {guess}")
    return citation


def _symbol(source: Source, name: str) -> str:
    if not source.grammar:
        why = f"Symbols are known for {LANGUAGE_NAMES}"
        if grammar_for(source.path):
            why = f"Symbols are read from files up to {PARSE_LIMIT // MEGABYTE} MB"
        raise InvalidInput(f"{why}. For {source.path}, cite lines: {source.path}:10-42.")
    if name in source.names:
        return name
    meant = source.names_ending(name)
    values = {each.name for each in source.symbols if each.kind == VALUE}
    if len(meant := [each for each in meant if each not in values] or meant) == 1:
        return meant[0]
    if meant:
        raise InvalidInput(f"{source.path} has more than one {name}.{_did_you_mean(meant[:8])}")
    from difflib import get_close_matches

    lasts = {each.rpartition(".")[2] for each in source.names}
    near = get_close_matches(name.rpartition(".")[2], lasts, n=3, cutoff=0.6)
    guess = _did_you_mean([each for last in near for each in source.names_ending(last)][:5])
    some = f" It has {', '.join(list(source.names)[:5])}." if source.names else " Cite lines."
    raise InvalidInput(f"{source.path} has no symbol {name}.{guess or some}")


def no_such_path(workspace: Workspace, path: str) -> str:
    from difflib import get_close_matches

    paths: list[str] = []
    with suppress(GitFailed, CannotRead):
        paths = workspace.tree.paths
    name = path.rpartition("/")[2].lower()
    near = [each for each in paths if each.rpartition("/")[2].lower() == name][:3]
    if not near:
        folder = path[: -len(name)]
        siblings = [each[len(folder) :] for each in paths if each.startswith(folder)][:2000]
        near = [folder + each for each in get_close_matches(name, siblings, n=2, cutoff=0.8)]
    return f"{path} does not exist.{_did_you_mean(near)}"


def _did_you_mean(options: Iterable[str]) -> str:
    listed = " or ".join(options)
    return f" Did you mean {listed}?" if listed else ""


def anchor_now(workspace: Workspace, citation: Citation) -> Anchor:
    """Of a checked citation, as the working tree has it. Raises InvalidInput."""
    head = workspace.past.head
    try:
        if workspace.tree.kind(citation.path) == DIRECTORY:
            from attic.freshness.judging.folders import folder_hashes

            return Anchor(citation, head, hashes=folder_hashes(workspace, citation.path))
        source = workspace.tree.read(citation.path)
    except (CannotRead, GitFailed) as error:
        raise InvalidInput(f"{citation} cannot be cited: {error}.") from None
    if not source:
        return Anchor(Citation(citation.path), head)
    if citation.whole:
        from attic.freshness.code.meaning import meaning_of_file

        return Anchor(citation, head, source.blob, source.hashes, meaning=meaning_of_file(source))
    from attic.freshness.anchors.locating import take_anchor

    anchor = take_anchor(source, citation, head)
    # Anchors are committed, and a weak password could be guessed from the hash of its line.
    is_private = not citation.symbol and workspace.is_private(citation.path)
    return anchor._replace(before="", after="") if is_private else anchor


def anchors_now(workspace: Workspace, citation: Citation) -> list[Anchor]:
    """Its own, and for a C++ function that of the prototype in a header which gives it defaults."""
    anchors = [anchor_now(workspace, citation)]
    source = workspace.tree.peek(citation.path) if citation.symbol else None
    if not source or not source.grammar or source.grammar.package != "cpp":
        return anchors
    from attic.freshness.code.definitions import gives_defaults

    stem = re.escape(os.fsencode(Path(citation.path).stem))
    included = re.findall(rb'#\s*include\s*["<](?:.*/)?(%b\.h\w*)[">]' % stem, source.text)
    with suppress(GitFailed, CannotRead):
        paths = [
            path for name in included for path in workspace.tree.paths_ending(os.fsdecode(name))
        ]
        for header in filter(None, map(workspace.tree.peek, paths)):
            anchors += [
                anchor_now(workspace, checked_in(header, Citation(header.path, symbol=name)))
                for name in header.names_ending(citation.symbol)
                if gives_defaults(header, name)
            ]
    return anchors


def anchors_named(
    workspace: Workspace, texts: Iterable[str], base: Path | None, warnings: list[str]
) -> list[Anchor]:
    """A path that does not exist is kept, with a warning: it may be about to."""
    from attic.freshness.anchors.shorthand import read_given

    anchors = []
    for text in filter(str.strip, texts):
        citation = read_given(workspace, text, base)
        if workspace.tree.kind(citation.path):
            anchors += anchors_now(workspace, checked(workspace, citation))
            continue
        kept = "It is cited all the same." if citation.whole else "It is cited as a whole file."
        warnings.append(f"{no_such_path(workspace, citation.path)} {kept}")
        anchors.append(Anchor(Citation(citation.path), workspace.past.head))
    return list({str(anchor.citation): anchor for anchor in anchors}.values())
