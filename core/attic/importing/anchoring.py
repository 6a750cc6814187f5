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
from attic.freshness.anchors.discovering import discover
from attic.freshness.anchors.locating import take_anchor
from attic.freshness.anchors.mentions import is_named, mentions_in
from attic.freshness.anchors.recording import pinned
from attic.freshness.citation import Citation
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.git.history import Commit
from attic.git.runner import GitFailed
from attic.importing.dating import COMMIT, Dated, revision_of
from attic.importing.passages import Passage, as_they_were, passages
from attic.importing.trees import CommitTree, IndexedTree, words_in

_FEW = 20


class Text(NamedTuple):
    text: str
    dated: Dated


class _Version(NamedTuple):
    commit: Commit
    place: int
    """Of its text among all."""
    text: str
    lasting: str = ""
    """In an earlier version, the passages that began there and that the source still has."""


def anchor_all(
    now: Workspace, texts: Sequence[Text], sources: Collection[str], step: Callable[[], object]
) -> list[list[Anchor]]:
    """`sources` holds the paths, folders and blob ids of what is imported, which is never cited.

    What a text names that its commit does not hold may have been written about later, so unless
    the text is that commit's own, it is cited with no baseline. Raises GitFailed.
    """
    vocabulary, view = _vocabulary(texts), copy(now)
    found: list[list[Anchor]] = [[] for _ in texts]
    dated = [version for place, each in enumerate(texts) for version in _versions(now, place, each)]
    dated.sort(key=lambda each: (each.commit.committed, each.commit.id))
    older: list[list[Anchor]] = [[] for _ in texts]
    pin = cache(partial(pinned, now))
    if len(texts) > _FEW and _can_list(now):
        now.past.prefetch((), [(now.past.head, path) for path in now.tree.paths])
    if dated:
        tree = view.tree = CommitTree(now.tree.root, now.past.history, vocabulary, sources)
    for commit, group in groupby(dated, key=lambda each: each.commit):
        tree.move_to(commit.id)
        for _, place, text, lasting in group:
            for cited in _worth_citing(now, view, text, sources):
                source = tree.read(cited.path)
                if lasting and not _rests_on(lasting, cited, source, texts[place].text):
                    continue
                anchor = source and take_anchor(source, cited, revision_of(commit))
                (older if lasting else found)[place].append(
                    anchor or pin(Anchor(cited, revision_of(commit)))
                )
            if not lasting:
                step()
    found = list(map(_earliest, older, found))
    if any(each.dated.how != COMMIT for each in texts) and _can_list(now):
        git = now.past.git if now.store.repository else None
        view.tree = IndexedTree(now.tree.root, git, vocabulary, sources)
        for each, anchors in zip(texts, found, strict=True):
            if each.dated.how != COMMIT:
                anchors += _unproven(_worth_citing(now, view, each.text, sources), anchors)
            if not each.dated.commit:
                step()
    return [[anchor._replace(automatic=True) for anchor in anchors] for anchors in found]


def _versions(now: Workspace, place: int, text: Text) -> Iterator[_Version]:
    """An edit to a source is no fresh look at the sentences that it left as they were."""
    if text.dated.commit:
        yield _Version(text.dated.commit, place, text.text)
    if len(text.dated.versions) < 2:
        return
    texts = (_text_of(now, blob) for _, blob in text.dated.versions)
    held = passages(next(texts))
    wanted = set(held)
    for commit, _ in text.dated.versions:
        earlier_held = passages(next(texts, ""))
        were = as_they_were(wanted, earlier_held)
        if commit != text.dated.commit and (began := wanted - were.keys()):
            lasting = "\n".join(held[each] for each in began)
            yield _Version(commit, place, _cut_down(began, held), lasting)
        wanted, held = set(were.values()), earlier_held
        if not wanted:
            return


def _cut_down(wanted: set[Passage], held: dict[Passage, str]) -> str:
    """A version cut down to what these passages name, since seeking a name in the code is slow.

    It keeps every file that the version names, as those say where a name is meant.
    """
    words = set(re.findall(r"[\w$]+", " ".join(held[each] for each in wanted)))
    kept = []
    for passage, text in held.items():
        if passage in wanted:
            kept.append(text if passage.words else f"~~~~~~\n{text}\n~~~~~~")
        elif passage.words:
            spans = re.findall(r"`[^`]+`|[^\s`]*/[^\s`]*", text)
            kept += [s for s in spans if re.search(r"[./]", s) or re.split(r"[(`]", s)[1] in words]
    return "\n".join(dict.fromkeys(kept))


def _text_of(now: Workspace, blob: str) -> str:
    source = now.past.blob(blob, "")
    return source.text.decode(errors="replace") if source else ""


def _rests_on(lasting: str, cited: Citation, source: Source | None, today: str) -> bool:
    """Whether the passages that have lasted still name this citation, or quote its lines."""
    if is_named(cited, lasting):
        return is_named(cited, today)
    if not source or cited.whole or cited.symbol:
        return False
    pasted = b"".join(b"".join(source.lines[cited.start - 1 : cited.end]).split())
    return pasted.decode(errors="replace") in "".join(lasting.split())


def _earliest(older: Sequence[Anchor], latest: Sequence[Anchor]) -> list[Anchor]:
    """Each citation from when it was first made. `older` is oldest first."""
    narrowed = {each.citation.path for each in latest if not each.citation.whole}
    # Code that has not changed since is cited where it last was.
    same = {each.hashes for each in latest}
    first: dict[str, Anchor] = {}
    for each in older:
        if not (each.citation.whole and each.citation.path in narrowed):
            now = _as_cited_later(each.citation, latest)
            moved = each.citation._replace(path=now.path, symbol=now.symbol)
            first.setdefault(str(moved), each._replace(citation=moved))
    first = {name: each for name, each in first.items() if each.hashes not in same}
    return [*(first.pop(str(each.citation), each) for each in latest), *first.values()]


def _as_cited_later(cited: Citation, latest: Sequence[Anchor]) -> Citation:
    """A name that the text uses is the same thing, wherever it has been defined since."""
    name = cited.symbol.rpartition(".")[2]
    later = [a.citation for a in latest if name and a.citation.symbol.rpartition(".")[2] == name]
    return later[0] if len(later) == 1 else cited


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


def _worth_citing(
    now: Workspace, then: Workspace, text: str, sources: Collection[str]
) -> list[Citation]:
    """A folder mostly says where to look, and some file in it has always changed.

    So one is cited only if it is gone, or if the text names nothing narrower.
    """
    meant = filter(None, (_unless_test_helper(each, text) for each in discover(then, text, None)))
    found = dict.fromkeys([*meant, *_scripts(then, text)])
    cited = [each for each in found if each.path not in sources]
    files = [(each, then.tree.peek(each.path)) for each in cited]
    narrow = [each for each, source in files if source and source.blob not in sources]
    folders = [each for each, source in files if not source]
    return [*narrow, *(each for each in folders if not narrow or _is_gone(now, each.path))]


def _unless_test_helper(cited: Citation, text: str) -> Citation | None:
    """In a long text, `git` or `watch` is the command, not a test's helper of that name."""
    word, in_tests = cited.symbol, re.search(r"(?:^|[/._])(?:tests?|spec)[/._]", cited.path)
    is_plain_word = word.isalpha() and word.islower()
    if not (in_tests and is_plain_word) or re.search(rf"`{word}\(|::{word}", text):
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
    """With no baseline, for what the anchors lack. As whole files, since a part needs its text."""
    paths = {anchor.citation.path for anchor in anchors}
    symbols = {anchor.citation.symbol for anchor in anchors} - {""}
    new = (each.path for each in cited if each.path not in paths and each.symbol not in symbols)
    return [Anchor(Citation(path)) for path in dict.fromkeys(new)]
