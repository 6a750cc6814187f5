"""Cites what each text mentions, as the code stood when the text was written."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, partial
from itertools import groupby
from posixpath import basename
from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.citation import Citation
from attic.freshness.citing import pinned
from attic.freshness.discovering import discover
from attic.freshness.git import GitFailed
from attic.freshness.locating import take_anchor
from attic.freshness.mentions import mentions_in
from attic.freshness.workspace import Workspace
from attic.freshness.worktree import CannotRead
from attic.importers.dating import COMMIT, Dated
from attic.importers.trees import CommitTree, IndexedTree, words_in

_FEW = 20


class Text(NamedTuple):
    text: str
    dated: Dated


def anchor_all(
    now: Workspace, texts: Sequence[Text], sources: Collection[str], step: Callable[[], None]
) -> list[list[Anchor]]:
    """`sources` holds the paths, folders and blob ids of what is imported, which is never cited.

    What a text names that its commit does not hold may have been written about later, so unless
    the text is that commit's own, it is cited with no baseline. Raises GitFailed.
    """
    vocabulary, view = _vocabulary(texts), copy(now)
    found: list[list[Anchor]] = [[] for _ in texts]
    dated = [(each.dated.commit, place) for place, each in enumerate(texts) if each.dated.commit]
    dated.sort(key=lambda pair: (pair[0].time, pair[0].id))
    pin = cache(partial(pinned, now))
    if len(texts) > _FEW and _can_list(now):
        now.past.prefetch((), [(now.past.head, path) for path in now.tree.paths])
    if dated:
        tree = view.tree = CommitTree(now.tree.root, now.past.git, vocabulary, sources)
    for commit, group in groupby(dated, key=lambda pair: pair[0]):
        tree.move_to(commit.id)
        for _, place in group:
            for cited in _telling(now, view, texts[place].text, sources):
                source = tree.read(cited.path)
                anchor = source and take_anchor(source, cited, commit.short)
                found[place].append(anchor or pin(Anchor(cited, commit.short)))
            step()
    if any(each.dated.how != COMMIT for each in texts) and _can_list(now):
        git = now.past.git if now.store.repository else None
        view.tree = IndexedTree(now.tree.root, git, vocabulary, sources)
        for each, anchors in zip(texts, found, strict=True):
            if each.dated.how != COMMIT:
                anchors += _unproven(_telling(now, view, each.text, sources), anchors)
            if not each.dated.commit:
                step()
    return found


def _vocabulary(texts: Sequence[Text]) -> set[bytes]:
    words: set[bytes] = set()
    for each in texts:
        mentions = mentions_in(each.text)
        words.update(words_in(" ".join(mentions.names + mentions.blocks).encode(errors="replace")))
    return words


def _can_list(workspace: Workspace) -> bool:
    """Asked once, where `discover` would fail anew for each note."""
    with suppress(GitFailed, CannotRead):
        return bool(workspace.tree.paths)
    return False


def _telling(
    now: Workspace, then: Workspace, text: str, sources: Collection[str]
) -> list[Citation]:
    """A folder mostly says where to look, and some file in it has always changed.

    So one is cited only if it is gone, or if the text names nothing narrower.
    """
    meant = filter(None, (_unless_helper(each, text) for each in discover(then, text, None)))
    found = dict.fromkeys([*meant, *_scripts(then, text)])
    cited = [each for each in found if each.path not in sources]
    files = [(each, then.tree.peek(each.path)) for each in cited]
    narrow = [each for each, source in files if source and source.blob not in sources]
    folders = [each for each, source in files if not source]
    return [*narrow, *(each for each in folders if not narrow or _is_gone(now, each.path))]


def _unless_helper(cited: Citation, text: str) -> Citation | None:
    """In a long text, `git` or `watch` is the command, not a test's helper of that name."""
    word, in_tests = cited.symbol, re.search(r"(?:^|[/._])(?:tests?|spec)[/._]", cited.path)
    if not (in_tests and word.isalpha() and word.islower()) or re.search(
        rf"`{word}\(|::{word}", text
    ):
        return cited
    return Citation(cited.path) if basename(cited.path) in text else None


def _scripts(then: Workspace, text: str) -> Iterator[Citation]:
    """A script is called by its bare name, which nothing marks as a path."""
    for name in dict.fromkeys(re.findall(r"`([\w-]{3,80})`", text)):
        paths = then.tree.paths_ending(name)
        source = then.tree.peek(paths[0]) if len(paths) == 1 else None
        if source and (source.text.startswith(b"#!") or "-" in name):
            yield Citation(paths[0])


def _is_gone(now: Workspace, path: str) -> bool:
    with suppress(CannotRead):
        return not now.tree.kind(path)
    return False


def _unproven(cited: Sequence[Citation], anchors: Sequence[Anchor]) -> list[Anchor]:
    """Whole files: a part has no meaning without its content."""
    paths = {anchor.citation.path for anchor in anchors}
    symbols = {anchor.citation.symbol for anchor in anchors} - {""}
    new = (each.path for each in cited if each.path not in paths and each.symbol not in symbols)
    return [Anchor(Citation(path)) for path in dict.fromkeys(new)]
