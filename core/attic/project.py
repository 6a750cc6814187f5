"""The door to the library. Each method and group imports its module, so a caller pays for one.

What a frequent command needs is a method here, so that it loads no whole group.
A group is a class beside its use cases (see `actions/group.py`). Its module also gives the value
types that its methods take and return.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Generic, TypeVar

from attic.store.layout import DryRunStore, Store, find_project, named_project
from attic.user.settings import Settings

if TYPE_CHECKING:
    from attic.actions.alerts.api import Alerts
    from attic.actions.browsing.api import Browsing
    from attic.actions.capture.api import Captures
    from attic.actions.capture.inbox import InboxActions
    from attic.actions.drafts import Drafts
    from attic.actions.editing.api import Editing
    from attic.actions.evidence import CitedCode
    from attic.actions.export import Exports
    from attic.actions.health.api import Health
    from attic.actions.health.validate import Problem
    from attic.actions.history import NoteHistory
    from attic.actions.index import Index
    from attic.actions.organising.api import Organising
    from attic.actions.recall import Recalled
    from attic.actions.search import Finder, Results
    from attic.actions.user import User
    from attic.agents.api import Agents
    from attic.agents.oversight import Oversight
    from attic.agents.policy import AgentWrite
    from attic.clipper.clip import Clips
    from attic.clipper.tokens import ClientTokens
    from attic.freshness.explain.showing import Shown
    from attic.freshness.report import Report
    from attic.freshness.review import Item, Review
    from attic.freshness.verdict import Verdict
    from attic.importing.api import Imports
    from attic.insights.stats import Insights
    from attic.progress import Progress
    from attic.recheck.api import Rechecks
    from attic.sharing.setup import Sharing
    from attic.sharing.staged import StagedProblem
    from attic.store.events import Event
    from attic.store.note import Note
    from attic.store.reading import Listing
    from attic.store.transaction import Change

G = TypeVar("G")


class _Group(Generic[G]):
    """Imports a group's class when it is asked for, and gives the group of that project."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = f"attic.{module}", name

    def __get__(self, attic: Attic, _: type) -> G:
        group: G = getattr(import_module(self._module), self._name)(attic._store)
        return group


class _UserGroup(Generic[G]):
    """As `_Group`, but gives the class itself, to be called with the settings."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = f"attic.{module}", name

    def __get__(self, *_: object) -> Callable[[Settings], G]:
        group: Callable[[Settings], G] = getattr(import_module(self._module), self._name)
        return group


def _approve_for_agent(store: Store, event: Event, changes: list[Change]) -> None:
    from attic.agents.policy import approve

    approve(store, event, changes)


class Attic:
    """One project's notes. A `name` is a slug, a handle or a `Note.key`.

    Relative paths in `files` start at `base`, which defaults to the project folder.
    """

    def __init__(self, project: str | os.PathLike[str], settings: Settings | None = None) -> None:
        """`project` is exactly the folder that holds, or will hold, `.attic/`."""
        self._store = Store(Path(project), settings or Settings())

    @classmethod
    def find(cls, start: str | os.PathLike[str], settings: Settings | None = None) -> Attic:
        """The nearest store at or above `start`; with none, the git root."""
        return cls(find_project(Path(start)), settings)

    @property
    def project(self) -> Path:
        return self._store.project

    def exists(self) -> bool:
        return self._store.exists()

    def init(self) -> Path:
        """Create what is missing of the store, and return its folder."""
        from attic.store.transaction import writing

        with writing(self._store, "init", create=True):
            return self._store.root

    def note(self, name: str) -> Note:
        from attic.store.reading import get_note

        return get_note(self._store, name)

    def notes(self) -> Listing:
        """Every note, archive included, and the files that could not be read."""
        from attic.store.reading import read_notes

        self._store.require()
        return read_notes(self._store)

    def recall(self, words: str, *, freshness: bool = True, counted: bool = False) -> Recalled:
        """The note with that slug, else one that surely answers. If `counted`, it is a use."""
        from attic.actions.recall import recall

        return recall(self._store, words, freshness=freshness, counted=counted)

    def index(self, limit: int | None = None) -> Index:
        """One line for each live note, or for the last `limit`, and the latest decisions."""
        from attic.actions.index import index

        return index(self._store, limit)

    def search(self, query: str, *, limit: int = 20) -> Results:
        return self.finder.search(query, limit=limit)

    def judge(self, notes: Iterable[Note]) -> list[Verdict]:
        """A verdict for each note, in order. Many at once cost little more than one."""
        from attic.freshness.judging.judge import judge

        return judge(self._store, list(notes))

    def review(
        self, *, include_all: bool = False, since: str | None = None, limit: int | None = None
    ) -> Review:
        """The notes that are not current, most urgent first. Writes nothing."""
        from attic.actions.review import review

        return review(self._store, include_all=include_all, since=since, limit=limit)

    def check(
        self,
        paths: Iterable[str] = (),
        *,
        base: Path | None = None,
        since: str | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """The outdated lines of those files, or of the notes and the project's own documents."""
        from attic.actions.check import check
        from attic.store.checks import each

        return check(self._store, each(paths), base=base, since=since, progress=progress)

    def fix(self, report: Report) -> list[Change]:
        """Apply the certain fixes of a check, as one write."""
        from attic.actions.fix import apply_fixes, certain_fixes

        return apply_fixes(self._store, certain_fixes(report.items + report.sources))

    @property
    def documents(self) -> Attic:
        """The project's own documents, such as CLAUDE.md, in place of its notes."""
        return self._on(self._store.documents)

    def stash(
        self,
        body: str,
        *,
        title: str | None = None,
        slug: str | None = None,
        kind: str | None = None,
        hook: str | None = None,
        tags: Iterable[str] = (),
        why: str | None = None,
        type: str | None = None,
        confidence: str | None = None,
        files: Iterable[str] = (),
        commands: Iterable[str] = (),
        source_url: str | None = None,
        base: Path | None = None,
        cite: bool = True,
        append: bool = True,
        force: bool = False,
    ) -> Change:
        """Save a note, or append to the one with this slug (or, with no slug, this title).

        With no `files`, cites what the body names unless `cite` is off. `append=False` always
        makes a new note. `force` skips the credential check.
        """
        from attic.actions.stash import StashRequest, stash
        from attic.store.checks import each

        request = StashRequest(
            body=body,
            title=title,
            slug=slug,
            kind=kind,
            hook=hook,
            tags=each(tags),
            why=why,
            type=type,
            confidence=confidence,
            files=each(files),
            commands=each(commands),
            source_url=source_url,
            base=base,
            cite=cite,
            append=append,
            force=force,
        )
        return stash(self._store, request)

    def edit(
        self,
        name: str,
        *,
        title: str | None = None,
        kind: str | None = None,
        hook: str | None = None,
        tags: Iterable[str] | None = None,
        body: str | None = None,
        type: str | None = None,
        confidence: str | None = None,
        files: Iterable[str] | None = None,
        base: Path | None = None,
        version: str | None = None,
        cite: bool = True,
        force: bool = False,
    ) -> Change:
        """Replace what is given. With `version`, raises StaleEdit if the note has moved on.

        With no `files`, what is new in the body cites what it names, unless `cite` is off.
        """
        from attic.actions.edit import EditRequest, edit
        from attic.store.checks import each

        request = EditRequest(
            title=title,
            kind=kind,
            hook=hook,
            tags=None if tags is None else each(tags),
            body=body,
            type=type,
            confidence=confidence,
            files=None if files is None else each(files),
            base=base,
            version=version,
            cite=cite and files is None,
            force=force,
        )
        return edit(self._store, name, request)

    def verify(
        self,
        name: str,
        *,
        stale: bool = False,
        confidence: str | None = None,
        files: Iterable[str] = (),
        note: str | None = None,
        base: Path | None = None,
        force: bool = False,
        fingerprint: str | None = None,
    ) -> Change:
        """Record that the note holds for the code as it is now, or with `stale` flag it."""
        from attic.actions.verify import verify
        from attic.store.checks import each

        return verify(
            self._store,
            {name: fingerprint},
            stale=stale,
            confidence=confidence,
            files=each(files),
            note=note,
            base=base,
            force=force,
        )[0]

    def mark_record(self, name: str, is_record: bool = True) -> Change:
        """A record of the past raises no alarm."""
        from attic.actions.verify import mark_records

        return mark_records(self._store, [name], is_record)[0]

    def pin(self, name: str, pinned: bool = True) -> Change:
        from attic.actions.edit import set_pinned

        return set_pinned(self._store, [name], pinned)[0]

    def archive(self, name: str) -> Change:
        from attic.actions.archive import archive

        return archive(self._store, [name])[0]

    def restore(self, name: str) -> Change:
        from attic.actions.archive import restore

        return restore(self._store, [name])[0]

    def undo(self, event: str | None = None) -> list[Change]:
        """Take back the write with this `Change.event`, or else the last one."""
        from attic.actions.undo import undo

        return undo(self._store, event)

    # What follows serves the ways in, and is not public.

    @classmethod
    def named(cls, exactly: str | None, settings: Settings) -> Attic:
        """A command's project: the folder given, else a coding agent's, else the one we are in."""
        return cls(named_project(exactly), settings)

    @staticmethod
    def shell_settings(*, at_a_terminal: bool) -> Settings:
        """A command's. In an agent's shell, writes bear its name and follow the user's policy."""
        from attic.user.agent_files import shell_agent

        agent = shell_agent(at_a_terminal)
        return Settings(via="cli", author=agent, approve=_approve_for_agent if agent else None)

    @classmethod
    def _on(cls, store: Store) -> Attic:
        attic = cls.__new__(cls)
        attic._store = store
        return attic

    def followed_to(self, folders: Iterable[Path]) -> Attic:
        """The same project in the worktree of the first of those folders that is in one."""
        from attic.store.layout import project_among

        return Attic(project_among(self._store, folders), self.settings)

    def rehearsal(self) -> Attic:
        """On which a write passes every check, and is then only there for `drafts.keep()`."""
        return self._on(DryRunStore(self.project, self.settings))

    def write_as_agent(self, write: Callable[[Attic], Change], reason: str = "") -> AgentWrite:
        """At once or as a draft, as the user has chosen. `write` may be called twice."""
        from attic.agents.policy import write_as_agent

        return write_as_agent(self._store, lambda store: write(self._on(store)), reason)

    def about(self, place: str, *, base: Path | None = None) -> list[Item]:
        from attic.actions.about import about

        return about(self._store, place, base=base)

    def with_verdicts(self, keys: Iterable[str]) -> list[Item]:
        from attic.actions.review import with_verdicts

        return with_verdicts(self._store, keys)

    def verdicts(self, notes: Iterable[Note]) -> list[Verdict]:
        """As `judge`, from the catalog."""
        from attic.actions.review import verdicts_of

        return verdicts_of(self._store, list(notes))

    def show(self, verdict: Verdict, *, history: bool = True) -> tuple[Shown, ...]:
        from attic.freshness.explain.showing import show

        return show(self._store, verdict, history=history)

    def validate(self, progress: Progress | None = None) -> list[Problem]:
        from attic.actions.health.validate import validate

        return validate(self._store, progress)

    def check_staged(self) -> list[StagedProblem]:
        from attic.sharing.staged import check_staged

        return check_staged(self._store)

    def slugs(self) -> list[str]:
        """Without reading a note."""
        from attic.store.note import slug_of
        from attic.store.reading import note_keys

        return list(dict.fromkeys(map(slug_of, note_keys(self._store))))

    def find_key(self, name: str) -> str | None:
        from attic.store.reading import find_key

        return find_key(self._store, name)

    def decisions(self) -> list[str]:
        from attic.store.index_files import read_decisions

        self._store.check()
        return read_decisions(self._store)

    def image(self, source: str, *, by_name: bool = False) -> bytes | None:
        """One that a note shows, if it is safe to read."""
        from attic.store.images import image_bytes

        return image_bytes(self._store, source, by_name=by_name)

    def count_use(self, slugs: Iterable[str], how: str) -> None:
        """`how` is "recalled", or "cited" for a note that came up with its code."""
        from attic.user import usage

        usage.record(self._store, slugs, how)

    @property
    def in_repository(self) -> bool:
        return self._store.repository is not None

    @property
    def settings(self) -> Settings:
        return self._store.settings

    @property
    def folder(self) -> Path:
        """`.attic/` itself."""
        return self._store.root

    @property
    def code_root(self) -> Path:
        return self._store.code_root

    def require_usable(self) -> None:
        """Raises if `.attic` is someone else's folder, or would lead out of the project."""
        self._store.check()

    @staticmethod
    def split_paths(lists: Iterable[str], base: Path) -> tuple[str, ...]:
        from attic.store.checks import split_paths

        return split_paths(lists, base)

    @staticmethod
    def read_body(stream: BinaryIO, source: str) -> str:
        from attic.actions.stash import read_body

        return read_body(stream, source)

    @staticmethod
    def as_sarif(report: Report) -> dict[str, object]:
        from attic.freshness.sarif import as_sarif

        return as_sarif(report)

    @staticmethod
    def merge_files(base: Path, ours: Path, theirs: Path, path: str) -> bool:
        """As git's merge driver. Whether the merge is clean."""
        from attic.sharing.driver import merge_files

        return merge_files(base, ours, theirs, path)

    # Groups of this project, such as `attic.drafts.apply(id)`
    finder: _Group[Finder] = _Group("actions.search", "Finder")
    browsing: _Group[Browsing] = _Group("actions.browsing.api", "Browsing")
    drafts: _Group[Drafts] = _Group("actions.drafts", "Drafts")
    history: _Group[NoteHistory] = _Group("actions.history", "NoteHistory")
    evidence: _Group[CitedCode] = _Group("actions.evidence", "CitedCode")
    editing: _Group[Editing] = _Group("actions.editing.api", "Editing")
    organising: _Group[Organising] = _Group("actions.organising.api", "Organising")
    inbox: _Group[InboxActions] = _Group("actions.capture.inbox", "InboxActions")
    health: _Group[Health] = _Group("actions.health.api", "Health")
    exports: _Group[Exports] = _Group("actions.export", "Exports")
    imports: _Group[Imports] = _Group("importing.api", "Imports")
    sharing: _Group[Sharing] = _Group("sharing.setup", "Sharing")
    insights: _Group[Insights] = _Group("insights.stats", "Insights")
    clips: _Group[Clips] = _Group("clipper.clip", "Clips")
    oversight: _Group[Oversight] = _Group("agents.oversight", "Oversight")

    # Groups that need no project, such as `Attic.user(settings).preferences()`
    user: _UserGroup[User] = _UserGroup("actions.user", "User")
    captures: _UserGroup[Captures] = _UserGroup("actions.capture.api", "Captures")
    agents: _UserGroup[Agents] = _UserGroup("agents.api", "Agents")
    rechecks: _UserGroup[Rechecks] = _UserGroup("recheck.api", "Rechecks")
    tokens: _UserGroup[ClientTokens] = _UserGroup("clipper.tokens", "ClientTokens")
    alerts: _UserGroup[Alerts] = _UserGroup("actions.alerts.api", "Alerts")
