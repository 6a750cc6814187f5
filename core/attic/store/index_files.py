"""The lines of INDEX.md and DECISIONS.md. A line we did not write is always kept."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from attic.errors import StorageError
from attic.files import read_text
from attic.store.layout import DECISIONS, INDEX, Store
from attic.text.plain import is_conflict_marker, one_line

if TYPE_CHECKING:
    from attic.store.note import Note

# In each pair of alternatives the first is the quick one, and the second takes any file name.
_INDEX_LINE = re.compile(
    r"^[ \t\xa0]*+[-*+][ \t\xa0]++\[([^\]\n]*+|.{0,255}?)\]"
    r"\((?:\./)?items/([^/\n.]++|[^/\n]{1,255}?)\.[mM][dD]\)"
    r"[ \t\xa0]*+·[ \t\xa0]*+([A-Za-z]++)[ \t\xa0]*+(?:·(.*+))?$",
    re.MULTILINE,
)
_SUPERSEDED = " · superseded by attic:"
_RETIRED = " · no longer in force"
_DECISION_LINE = re.compile(r"^[-*+][ \t\xa0][^·\n]*+·.*+", re.MULTILINE)


class IndexEntry(NamedTuple):
    slug: str
    label: str
    kind: str
    hook: str


def index_line(note: Note) -> str:
    return f"- [{note.slug}](items/{note.slug}.md) · {note.kind} · {note.index_hook}"


def decision_line(date: str, title: str, why: str) -> str:
    return f"- {date} · {one_line(title)} · because {one_line(why)}"


def read_decision(line: str) -> tuple[str, str, str]:
    """The date as written, the title and the reason, of a line that `parse_decisions` found."""
    when, _, rest = line[2:].partition("·")
    title, _, why = _bare(rest).partition("· because ")
    return when.strip(), title.strip(), why.strip()


def decision_parts(line: str) -> tuple[str, str] | None:
    """The title and reason of a line that is spelled just as we write it."""
    title, because, why = _bare(line).partition(" · ")[2].partition(" · because ")
    return (title, one_line(why)) if because and line.startswith("- ") else None


def unlogged_decisions(logged: Iterable[str], notes: Iterable[Note]) -> list[str]:
    """A line for each live note whose `why:` is in none of the logged lines."""
    reasons = {_bare(line).partition(" · because ")[2] for line in logged}
    return [
        decision_line(note.date, note.title, why) + decision_ending(note)
        for note in notes
        if (why := one_line(note.text("why"))) and why not in reasons and not note.in_archive
    ]


def with_reason(decision: str, why: str) -> str:
    return (
        f"{decision.partition(' · because ')[0]} · because {why}{decision[len(_bare(decision)) :]}"
    )


def with_successors(decisions: str, notes: Sequence[Note]) -> str:
    """The lines of these notes say whether they are still in force."""

    def marked(line: str) -> str:
        if not notes or not decision_parts(line):
            return line
        date, title, why = read_decision(line)
        for note in notes:
            # Its successor may have the same title, and it may have been given another since.
            own = one_line(note.text("why"))
            is_earlier = title == note.title and (
                date < note.date if own else note.kind == "decision"
            )
            if is_earlier or (why == own and (title == note.title or date == note.date)):
                return _bare(line) + decision_ending(note)
        return line

    return "\n".join(map(marked, decisions.split("\n")))


def decision_ending(note: Note) -> str:
    """Of its line. Only the import of a deprecated or rejected record gives that status."""
    if note.superseded:
        return _SUPERSEDED + note.successor
    return _RETIRED if note.text("status") == "archived" else ""


def _bare(decision: str) -> str:
    return decision.partition(_SUPERSEDED)[0].removesuffix(_RETIRED)


def parse_index(text: str) -> list[IndexEntry]:
    return [
        IndexEntry(normalize("NFC", slug), label, kind.lower(), hook.strip())
        for label, slug, kind, hook in _INDEX_LINE.findall(text)
    ]


def parse_index_line(line: str) -> IndexEntry | None:
    return next(iter(parse_index(line.rstrip())), None)


def parse_decisions(text: str) -> list[str]:
    return [one_line(line) for line in _DECISION_LINE.findall(text)]


def read_index(store: Store) -> list[IndexEntry]:
    return parse_index(read_text(store.root / INDEX))


def read_decisions(store: Store) -> list[str]:
    return parse_decisions(read_text(store.root / DECISIONS))


def listed_hooks(store: Store) -> dict[str, str]:
    """Hooks by slug. An unreadable index gives none: it must not hide the notes."""
    lines = _INDEX_LINE.findall(_index_text(store))
    return {normalize("NFC", slug): hook.strip() for _, slug, _, hook in lines}


def listed_hook(store: Store, slug: str) -> str:
    """One note's hook, without parsing the other lines."""
    entries = [entry for _, _, entry in lines_for(_index_text(store), slug)]
    return entries[-1].hook if entries else ""


def lines_for(text: str, slug: str) -> Iterator[tuple[int, int, IndexEntry]]:
    """The start, end and entry of each line of `text` that lists `slug`."""
    spellings = {slug, normalize("NFD", slug)}
    target = re.compile("items/(?:" + "|".join(map(re.escape, spellings)) + r")\.[mM][dD]\)")
    end = 0
    while found := target.search(text, end):
        start = text.rfind("\n", 0, found.start()) + 1
        end = text.find("\n", found.end()) + 1 or len(text)
        entry = parse_index_line(text[start:end])
        if entry and entry.slug == slug:
            yield start, end, entry


def _index_text(store: Store) -> str:
    try:
        return read_text(store.root / INDEX)
    except StorageError:
        return ""


def without_markers(listing: str) -> str:
    """Both sides of each conflict, which is right for lines that stand alone."""
    return "\n".join(line for line in listing.split("\n") if not is_conflict_marker(line))
