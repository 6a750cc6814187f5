"""What a list needs to know of a note, small enough to keep for every one."""

from __future__ import annotations

import sys
from operator import attrgetter
from typing import NamedTuple

from attic.freshness.review import source_of
from attic.freshness.verdict import ROTTEN, SUPERSEDED, Verdict
from attic.store.layout import DOCUMENT, Store, file_of
from attic.store.note import Note
from attic.text.markdown.links import link_slug
from attic.text.markdown.tasks import open_tasks
from attic.text.plain import kind_label, one_line, printable

Address = tuple[str, str]
"""A project folder and a note's key."""

TO_DO = "todo"
"""The tag of a to-do."""
by_date = attrgetter("date", "modified")
_LONGEST_LINE = 300


class Entry(NamedTuple):
    project: str
    key: str
    slug: str
    name: str
    """What links to this note compare equal to."""
    title: str
    hook: str = ""
    kind: str = "note"
    type: str = ""
    date: str = ""
    modified: int = 0
    """In nanoseconds. It orders the notes of one day."""
    tags: tuple[str, ...] = ()
    pinned: bool = False
    archived: bool = False
    files: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    why: str = ""
    version: str = ""
    source: str = ""
    """The key of the project's document that it was imported from."""
    status: str = ""
    """Of its verdict, as `cause` and `seen` are. Empty while it is unchecked."""
    cause: str = ""
    seen: str = ""
    moved_to: tuple[str, ...] = ()
    """Files in which cited code was last seen, other than those the note names."""
    title_name: str = ""
    former_slugs: tuple[str, ...] = ()
    successor: str = ""
    open_tasks: int = 0
    aliases: tuple[str, ...] = ()

    @property
    def alias_names(self) -> tuple[str, ...]:
        return tuple(filter(None, map(link_slug, self.aliases)))

    @property
    def verdict(self) -> Verdict | None:
        """Enough for a badge: without its reason and evidence."""
        if not self.status:
            return None
        return Verdict(
            self.status, self.cause, "", self.files, note_version=self.version, seen=self.seen
        )

    @property
    def superseded(self) -> bool:
        """Until it is judged, an archived note with a successor is taken for a merged one."""
        return self.cause == SUPERSEDED or bool(self.successor and not self.archived)

    @property
    def address(self) -> Address:
        return self.project, self.key

    @property
    def is_document(self) -> bool:
        return self.key.startswith(DOCUMENT)

    @property
    def file(self) -> str:
        return file_of(self.key)

    @property
    def is_counted(self) -> bool:
        """Whether Review asks about it. A to-do is about code that is meant to change."""
        return self.cause in ROTTEN and TO_DO not in self.tags

    @property
    def kind_label(self) -> str:
        return "document" if self.is_document else kind_label(self.kind, self.type)


def summarise(store: Store, note: Note, modified: int) -> Entry:
    slug, name = note.slug, note.name
    title, hook = shown(note.title), shown(note.hook)
    links = note.links
    return Entry(
        project=sys.intern(str(store.project)),
        key=note.key,
        slug=slug,
        name=slug if name == slug else name,
        title=title,
        hook=title if hook == title else hook,
        kind=sys.intern(note.kind),
        type=sys.intern(note.type or ""),
        date=sys.intern(note.date),
        modified=modified,
        tags=tuple(map(sys.intern, dict.fromkeys(filter(None, map(shown, note.tags))))),
        pinned=note.pinned,
        archived=note.archived,
        files=tuple(map(sys.intern, note.files)),
        links=(*links, note.successor) if note.successor not in ("", *links) else links,
        why=shown(note.text("why")),
        version=note.version,
        source=shown(source_of(store, note)),
        title_name=note.title_name,
        former_slugs=note.former_slugs,
        successor=note.successor,
        open_tasks=len(open_tasks(note.body)),
        aliases=tuple(filter(None, map(shown, note.aliases))),
    )


def shown(text: str) -> str:
    """One line that is safe, and short enough, to paint."""
    return printable(one_line(text[:_LONGEST_LINE]))
