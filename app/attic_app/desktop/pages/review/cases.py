"""The notes that wait for review, in a form light enough to hold thousands of. No Qt."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from attic.catalog.entry import Address
from attic.errors import AtticError
from attic.freshness.verdict import URGENCY
from attic.store.layout import Store
from attic.text.ages import (
    local_day,
    spelled,
)
from attic.text.plain import counted, one_line, printable
from attic_app.desktop.note.evidence.exhibit import byline

if TYPE_CHECKING:
    from attic.freshness.review import Item
    from attic.freshness.verdict import Verdict
    from attic.store.note import Note

NOTE, GROUP, HEADING = "note", "group", "heading"
URGENT, LATER, HANDLED, SNOOZED = "", "Lower priority", "Handled, still listed", "Snoozed"
_LONGEST = 200
_Place = tuple[int, int]
"""The urgency that a note had when it was first listed, and how many were listed before it."""
Places = dict[tuple[str, Address], tuple[_Place, _Place]]
"""By section and note: the place of its group, and its own."""


class Cause(NamedTuple):
    """A commit, or the work that is not committed yet."""

    project: str
    id: str
    title: str
    by: str


class Case(NamedTuple):
    address: Address
    title: str
    label: str
    tone: str
    detail: str
    urgency: int
    section: str
    version: str
    seen: str
    """A hash of the cited code."""
    cause: Cause | None = None


class Docket(NamedTuple):
    cases: list[Case]
    total: int = 0
    """Live notes, in review or not."""
    problems: tuple[str, ...] = ()


class Line(NamedTuple):
    """A line of the queue."""

    kind: str
    section: str
    cases: Sequence[Case]
    cause: Cause | None = None
    """Of a group, and of the notes under it."""

    @property
    def id(self) -> object:
        return self.cases[0].address if self.kind == NOTE else (self.section, self.cause)

    @property
    def waiting(self) -> bool:
        return self.kind == NOTE and self.section in (URGENT, LATER)


def docket(stores: Sequence[Store], progress: Callable[[Docket], object] | None = None) -> Docket:
    """Asking git for the commits takes longest, so `progress` first gets the notes without them."""
    from attic.actions.review import review

    found, total, problems = [], 0, []
    for store in stores:
        try:
            if store.exists():
                reviewed = review(store)
                found.append((store, reviewed.items, _cases(store, reviewed.items)))
                total += reviewed.total
                problems += [each.message for each in reviewed.unreadable]
        except AtticError as error:
            problems.append(str(error))
    if progress:
        progress(Docket(_in_order(c for _, _, cases in found for c in cases), total))
    blamed = (case for each in found for case in _with_causes(*each))
    return Docket(_in_order(blamed), total, tuple(problems))


def lay_out(
    cases: Iterable[Case], moved: Mapping[Address, str | None], places: Places
) -> list[Line]:
    """`moved` gives another section, or none.

    A group stands where its most urgent note would. `places` remembers that, so the queue does not
    reorder under the cursor when that note is answered or the group changes.
    """
    sections: dict[str, dict[object, list[Case]]] = {
        URGENT: {},
        LATER: {},
        HANDLED: {},
        SNOOZED: {},
    }
    for case in cases:
        first = case.urgency, len(places)
        places.setdefault((case.section, case.address), (first, first))
        if (section := moved.get(case.address, case.section)) is not None:
            together = case.cause if section in (URGENT, LATER) else None
            sections[section].setdefault(together or case.address, []).append(case)
    lines = []
    for section, groups in sections.items():
        if section and groups:
            lines.append(Line(HEADING, section, [c for group in groups.values() for c in group]))
        for group in _placed(groups.values(), places):
            cause = group[0].cause if len(group) > 1 else None
            lines += [Line(GROUP, section, group, cause)] if cause else []
            lines += [Line(NOTE, section, (case,), cause) for case in group]
    return lines


def _placed(groups: Iterable[list[Case]], places: Places) -> list[list[Case]]:
    placed = []
    for group in groups:
        place = min(places[case.section, case.address][0] for case in group)
        for key in ((case.section, case.address) for case in group):
            places[key] = place, places[key][1]
        placed.append((place, sorted(group, key=lambda case: places[case.section, case.address])))
    return [group for _, group in sorted(placed, key=lambda pair: pair[0])]


def _in_order(cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: case.urgency)


def _cases(store: Store, items: Sequence[Item]) -> list[Case]:
    from attic.actions.snooze import snoozed

    asleep, project, cases = snoozed(store, items), str(store.project), []
    for note, verdict in items:
        section, detail = URGENT if verdict.needs_attention else LATER, _where(note, verdict)
        if until := asleep.get(note.key):
            section, detail = SNOOZED, f"until {spelled(local_day(until))}"
        shown = _line(note.title), verdict.label, verdict.tone, _line(detail)
        stamps = note.version, verdict.seen
        cases.append(Case((project, note.key), *shown, verdict.urgency, section, *stamps))
    return cases


def _where(note: Note, verdict: Verdict) -> str:
    if not verdict.evidence:
        return note.kind
    worst = min(verdict.evidence, key=lambda evidence: URGENCY[evidence.state])
    others = len(verdict.evidence) - 1
    name = worst.citation.path.rpartition("/")[2]
    return f"{name} and {counted(others, 'other')}" if others else name


def _with_causes(store: Store, items: Sequence[Item], cases: list[Case]) -> list[Case]:
    from attic.freshness.explain.blame import group_by_commit

    causes: dict[str, Cause] = {}
    for group in group_by_commit(store, items):
        if commit := group.commit:
            by = _line(f"{commit.short} · {byline(commit)}")
            cause = Cause(str(store.project), commit.id, _line(commit.subject), by)
        elif group.uncommitted:
            cause = Cause(str(store.project), "", group.title, "")
        else:
            continue
        for item in group.items:
            causes.setdefault(item.note.key, cause)
    return [case._replace(cause=causes.get(case.address[1])) for case in cases]


def _line(text: str) -> str:
    return one_line(printable(text[:_LONGEST]))
