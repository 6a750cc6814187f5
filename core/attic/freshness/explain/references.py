"""The paths, lines, symbols, commits and links in a note's text, and where each leads today."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from posixpath import dirname
from typing import Literal, NamedTuple
from urllib.parse import unquote

from attic.errors import InvalidInput
from attic.freshness.anchors.discovering import definitions_of, one_thing
from attic.freshness.anchors.mentions import ends_with, name_in
from attic.freshness.anchors.resolving import checked
from attic.freshness.anchors.shorthand import is_permalink, place_now, read_permalink
from attic.freshness.citation import Citation, parse_citation
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import DIRECTORY, FILE, CannotRead
from attic.freshness.finding import NAME, PATH, SIGNATURE, Finding
from attic.freshness.findings.paths import Listing, PathSaid, paths_in, readings
from attic.freshness.findings.statements import Statement
from attic.freshness.verdict import CHANGED, MISSING, Evidence, Verdict
from attic.git.runner import GitFailed
from attic.store.layout import Store
from attic.store.note import Note
from attic.text.plain import counted

SYMBOL, COMMIT = "symbol", "commit"
_COMMIT = re.compile(r"(?<![\w/#.=-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w/-])")
_PART = re.compile(r"::[\w$.:#]*\w(?:\(\))?|(?::L?|#L)\d+(?:[C:]\d+)?(?:[-–]L?\d+)?")
_LONGEST_NAME = 300
_MOST_NAMES, _MOST_PERMALINKS = 300, 20


class Words(NamedTuple):
    """A piece of a note as it is shown: prose, a span of code, or the address of a link."""

    text: str
    form: Literal["prose", "code", "link"]


class Reference(NamedTuple):
    kind: str
    """file, folder, symbol or commit."""
    place: Citation | None = None
    """In the working tree. None for a commit, and for what is gone."""
    commit: str = ""
    tone: str = ""
    """`danger` if the words are outdated, `warning` if they cite code that has changed."""
    remark: str = ""
    """Why it has that tone."""


Located = tuple[int, int, Reference]
"""With where it starts and ends in its words."""


def references(
    store: Store,
    note: Note,
    verdict: Verdict | None,
    words: Iterable[Words],
    *,
    search: bool = True,
) -> dict[Words, list[Located]]:
    """What could mean two things is left out. Without `search`, so is what takes git to find."""
    with Workspace(store) as workspace:
        return _Finder(workspace, note, verdict, list(dict.fromkeys(words)), search).found()


class _Path(NamedTuple):
    start: int
    end: int
    said: PathSaid
    part: Citation
    """The lines or symbol that follow it."""


class _Finder:
    def __init__(
        self,
        workspace: Workspace,
        note: Note,
        verdict: Verdict | None,
        words: Sequence[Words],
        search: bool,
    ) -> None:
        self._workspace, self._note, self._search = workspace, note, search
        self._evidence = verdict.evidence if verdict else ()
        findings = verdict.findings if verdict else ()
        self._findings = [each for each in findings if each.rule in (PATH, NAME, SIGNATURE)]
        self._paths = {each: list(_paths(each)) for each in words}
        self._found: dict[Words, list[Located]] = {each: [] for each in words}

    def found(self) -> dict[Words, list[Located]]:
        for words, paths in self._paths.items():
            located = ((each.start, each.end, self._path(each)) for each in paths)
            self._found[words] += [(start, end, to) for start, end, to in located if to]
        self._add_symbols()
        if self._search:
            self._add_commits()
            self._add_permalinks()
        return {words: sorted(found) for words, found in self._found.items() if found}

    def _path(self, written: _Path) -> Reference | None:
        said, part, tree = written.said, written.part, self._workspace.tree
        if finding := self._finding_about(said):
            moved = finding.fix and finding.fix.certain and unquote(finding.fix.replacement)
            now = self._locate(said._replace(path=moved.rstrip("/"))) if moved else None
            kind = (now and tree.kind(now)) or FILE
            return _outdated(Reference(kind, Citation(now) if now else None), finding)
        cited = (e for e in self._evidence if _is_cited_as(e.citation, said.path, part))
        if not (path := self._locate(said)):
            return next(map(self._of_evidence, cited), None)
        if evidence := next((each for each in cited if each.citation.path == path), None):
            return self._of_evidence(evidence)
        whole = Reference(tree.kind(path) or FILE, Citation(path))
        try:
            place = checked(self._workspace, part._replace(path=path))
        except InvalidInput:
            source = tree.peek(path)
            if source and not source.binary and part.start > len(source.lines):
                remark = f"The file has only {counted(len(source.lines), 'line')} now."
                return whole._replace(tone="warning", remark=remark)
            return whole
        return whole._replace(kind=SYMBOL if place.symbol else whole.kind, place=place)

    def _finding_about(self, said: PathSaid) -> Finding | None:
        """A link whose label spells its path too has one finding, which may be on either."""
        if not self._findings:
            return None
        meant = {place.path for folder in self._folders for place in readings(said, folder)}
        gone = (
            e
            for e in self._findings
            if e.rule == PATH and e.path in meant and not self._kind(e.path)
        )
        return next((e for e in self._findings if e.text == said.text), None) or next(gone, None)

    def _locate(self, said: PathSaid) -> str | None:
        """From where the note was written, else as the end of just one path."""
        for folder in self._folders:
            for place in readings(said, folder):
                with suppress(CannotRead):
                    kind = self._workspace.tree.kind(place.path)
                    if kind and place.path != ".":
                        return place.path
        cited = {each.citation.path for each in self._evidence if each.state != MISSING}
        ends = [path for path in cited if ends_with(path, said.path) and self._kind(path)]
        if not ends and self._search:
            ends = [place.path for place in self._listing.places(said, "")]
        return ends[0] if len(ends) == 1 and self._kind(ends[0]) else None

    def _kind(self, path: str) -> str | None:
        with suppress(CannotRead):
            return self._workspace.tree.kind(path)
        return None

    @cached_property
    def _folders(self) -> list[str]:
        origin = self._note.text("imported_from")
        own = dirname(self._workspace.store.code_path_of(self._note.key))
        return [dirname(origin), own] if origin else [own]

    @cached_property
    def _listing(self) -> Listing:
        """Of only those files that the text could mean, since there may be 100,000."""
        names = {p.said.path.rpartition("/")[2] for each in self._paths.values() for p in each}
        with suppress(GitFailed, CannotRead):
            paths = self._workspace.tree.paths
            return Listing(path for path in paths if not names.isdisjoint(path.split("/")))
        return Listing(())

    def _of_evidence(self, evidence: Evidence) -> Reference:
        place = None if evidence.state == MISSING else evidence.place or evidence.citation
        kind = SYMBOL if evidence.citation.symbol else (place and self._kind(place.path)) or FILE
        # Any edit changes a whole file or folder, and says nothing against naming it.
        is_changed = evidence.state == CHANGED and not evidence.citation.whole
        if evidence.state == MISSING or is_changed:
            return Reference(kind, place, tone=evidence.tone, remark=evidence.summary)
        return Reference(kind, place)

    def _add_symbols(self) -> None:
        spans = [w for w, found in self._found.items() if w.form == "code" and not found]
        names = {w: name_in(w.text.strip()) for w in spans if len(w.text) <= _LONGEST_NAME}
        known = {name: self._cited_symbol(name) for name in names.values() if len(name) > 2}
        if self._search:
            known |= self._defined([name for name in known if not known[name]][:_MOST_NAMES])
        for words, name in names.items():
            reference = known.get(name)
            if finding := next((e for e in self._findings if _holds(words.text, e.text)), None):
                reference = _outdated(reference or Reference(SYMBOL), finding)
            if reference:
                self._found[words].append((0, len(words.text), reference))

    def _cited_symbol(self, name: str) -> Reference | None:
        cited = [each for each in self._evidence if f".{each.citation.symbol}".endswith(f".{name}")]
        return self._of_evidence(cited[0]) if len(cited) == 1 else None

    def _defined(self, names: list[str]) -> dict[str, Reference]:
        named = (to for found in self._found.values() for _, _, to in found)
        files = [to.place.path for to in named if to.place and to.kind != DIRECTORY]
        with suppress(GitFailed, CannotRead):
            workspace, near = self._workspace, [*files, *self._note.files] if names else []
            found = definitions_of(workspace, names, near, self._note.body, [])
            meant = {name: one_thing(workspace, places) for name, places in found.items()}
            return {n: Reference(SYMBOL, at[0]) for n, at in meant.items() if at and at[0].symbol}
        return {}

    def _add_commits(self) -> None:
        texts = (w for w, found in self._found.items() if w.form != "link")
        written = [(words, each) for words in texts for each in _COMMIT.finditer(words.text)]
        past = self._workspace.past
        past.prefetch(each[0] for _, each in written)
        for words, each in written:
            is_free = all(b <= each.start() or each.end() <= a for a, b, _ in self._found[words])
            # Git would also take a branch or tag that is spelled like an id.
            if is_free and (commit := past.commit(each[0]) or "").startswith(each[0]):
                self._found[words].append((*each.span(), Reference(COMMIT, commit=commit)))

    def _add_permalinks(self) -> None:
        links = [w for w in self._found if w.form == "link" and is_permalink(w.text)]
        for words in links[:_MOST_PERMALINKS]:
            try:
                link = read_permalink(self._workspace, words.text)
            except InvalidInput:
                continue  # it stays a link to the web
            try:
                place = place_now(self._workspace, link)
                reference = Reference(self._kind(place.path) or FILE, place)
            except InvalidInput as error:
                reference = Reference(FILE, tone="danger", remark=str(error))
            self._found[words].append((0, len(words.text), reference))


def _paths(words: Words) -> Iterator[_Path]:
    text = words.text
    if words.form == "link":
        address, mark, lines = text.partition("#")
        address = address.partition("?")[0].removeprefix("mdc:")
        if not re.match(r"\w+://|//|mailto:", address) and (path := unquote(address).rstrip("/")):
            part = parse_citation(path + mark + lines) or Citation(path)
            yield _Path(0, len(text), PathSaid(0, 0, address, part.path, "link"), part)
        return
    before = "`" if words.form == "code" else ""
    for said in paths_in([Statement(0, f"{before}{text}{before}")]):
        start = said.column - len(before)
        if said.form == "written":
            suffix = _PART.match(text, end := start + len(said.text))
            part = (suffix and parse_citation(said.path + suffix[0])) or Citation(said.path)
            yield _Path(start, suffix.end() if suffix else end, said, part)


def _is_cited_as(cited: Citation, written: str, part: Citation) -> bool:
    if not ends_with(cited.path, written):
        return False
    if part.symbol:
        return f".{cited.symbol}".endswith(f".{part.symbol}")
    return not cited.symbol and (cited.start, cited.end) == (part.start, part.end)


def _holds(code: str, words: str) -> bool:
    return words in code and bool(re.search(rf"(?<![\w/]){re.escape(words)}(?![\w/])", code))


def _outdated(reference: Reference, finding: Finding) -> Reference:
    return reference._replace(tone="danger", remark=finding.explanation)
