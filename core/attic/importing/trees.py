"""The project's files, now or at a past commit, arranged to answer thousands of notes."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname

from attic.files import MEGABYTE
from attic.freshness.anchors.mentions import ends_with
from attic.freshness.code.languages import grammar_for
from attic.freshness.code.source import BLOB_LENGTH, PARSE_LIMIT, TEXT_LIMIT, Source
from attic.freshness.code.worktree import DIRECTORY, FILE, Recent, Worktree
from attic.git.history import History
from attic.git.runner import Git
from attic.store.layout import FOLDER

_WORDS_ONLY = bytes(byte if re.match(rb"\w", bytes([byte])) else 32 for byte in range(256))


def words_in(text: bytes) -> list[bytes]:
    return text.translate(_WORDS_ONLY).split()


class IndexedTree(Worktree):
    """Reads each file once for all the `vocabulary`, where a `git grep` would for each note.

    `unsearched` holds the paths and blob ids of the sources: a note's code is always in itself.
    """

    def __init__(
        self, root: Path, git: Git | None, vocabulary: set[bytes], unsearched: Collection[str]
    ) -> None:
        super().__init__(root, git, Recent(32 * MEGABYTE))
        self._vocabulary, self._unsearched = vocabulary, unsearched
        self._holders: dict[bytes, set[str]] = defaultdict(set)
        self._words: dict[str, set[bytes]] = {}
        self._lines: dict[str, dict[tuple[bytes, bool], list[bytes]]] = defaultdict(dict)

    @cached_property
    def _unread(self) -> set[str]:
        return set(self.paths)

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        named = defaultdict(set)
        for path in self.paths:
            named[basename(path)].add(path)
        return named

    def paths_ending(self, written: str) -> list[str]:
        named = self._by_name.get(basename(written), ())
        return sorted(path for path in named if ends_with(path, written))

    def lines_holding(self, words: Iterable[str], *, whole_words: bool) -> dict[str, list[bytes]]:
        """`whole_words` seeks a definition, which only a file with a grammar can hold."""
        hits: dict[str, list[bytes]] = defaultdict(list)
        for word in (each.encode(errors="replace") for each in dict.fromkeys(words)):
            self._catch_up()
            holders = [self._holders[part] for part in words_in(word) if part in self._vocabulary]
            for path in sorted(min(holders, key=len, default=())):
                if whole_words and not grammar_for(path):
                    continue
                known, asked = self._lines[path], (word, whole_words)
                if asked not in known:
                    source = self.peek(path)
                    known[asked] = _lines_with(source.text, *asked) if source else []
                if known[asked]:
                    hits[path] += known[asked]
        return hits

    def _catch_up(self) -> None:
        while self._unread:
            path = self._unread.pop()
            self._lines.pop(path, None)
            for word in self._words.pop(path, ()):
                self._holders[word].discard(path)
            source = None if path in self._unsearched else self.peek(path)
            if source and source.blob not in self._unsearched and len(source.text) <= PARSE_LIMIT:
                self._words[path] = self._vocabulary.intersection(words_in(source.text))
                for word in self._words[path]:
                    self._holders[word].add(path)


class CommitTree(IndexedTree):
    """Empty at first. Moving it costs what differs between two commits, not what they hold."""

    def __init__(
        self, root: Path, history: History, vocabulary: set[bytes], unsearched: Collection[str]
    ) -> None:
        super().__init__(root, history.git, vocabulary, unsearched)
        self._history = history
        self._commit = ""
        self._blobs: dict[str, str] = {}
        self._folders: Counter[str] = Counter()

    def move_to(self, commit: str) -> None:
        """Links and submodules are left out. Raises GitFailed, and then stays where it was."""
        if self._commit:
            diff = self._history.diff(self._commit, commit)
            changes = [(each.path, each.mode, each.new) for each in diff]
        else:
            changes = [(p, each.mode, each.id) for p, each in self._history.tree(commit).items()]
        self._commit = commit
        for path, mode, blob in changes:
            if FOLDER not in path.split("/"):
                self._set(path, blob if mode.startswith("100") else None)
        vars(self).pop("paths", None)

    def _set(self, path: str, blob: str | None) -> None:
        self._unread.add(path)
        named, step = self._by_name[basename(path)], bool(blob) - (path in self._blobs)
        if blob:
            self._blobs[path] = blob
            named.add(path)
        else:
            self._blobs.pop(path, None)
            named.discard(path)
        while step and (path := dirname(path)):
            self._folders[path] += step

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._blobs)

    def kind(self, path: str) -> str | None:
        return FILE if path in self._blobs else DIRECTORY if self._folders.get(path) else None

    def resolved(self, path: str) -> str:
        return path

    def read(self, path: str) -> Source | None:
        if not (blob := self._blobs.get(path)):
            return None
        if source := self._recent.get((path, blob)):
            return source
        data = self._history.blob(blob, TEXT_LIMIT)
        source = Source(path, None, blob[:BLOB_LENGTH]) if data is None else self.source(path, data)
        return self._recent.add((path, blob), source)


def _lines_with(text: bytes, word: bytes, whole: bool) -> list[bytes]:
    lines, start = [], 0
    while (start := text.find(word, start)) >= 0:
        end = start + len(word)
        if whole and words_in(text[max(0, start - 1) : start] + text[end : end + 1]):
            start = end
            continue
        end = text.find(b"\n", end) + 1 or len(text)
        lines.append(text[text.rfind(b"\n", 0, start) + 1 : end].rstrip(b"\n"))
        start = end
    return lines
