"""The queue of notes to review: its order, its groups, and what an answer does to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from attic.actions.browsing.views import UNCHECKED, documents_in
from attic.catalog.entry import TO_DO, Address, Entry, shown
from attic.catalog.snapshot import Snapshot
from attic.freshness.verdict import (
    CHANGED_ELSEWHERE,
    FLAGGED,
    MOVED,
    NO_BASELINE,
    OUTDATED,
    UNCITED,
    UNDECIDED,
    URGENCY,
    WORKAROUND,
    Verdict,
)
from attic.store.layout import Store
from attic.text.ages import local_day, spelled
from attic.text.plain import counted

if TYPE_CHECKING:
    from attic.freshness.explain.blame import Commit

NOTE, GROUP, HEADING = "note", "group", "heading"
URGENT, TO_DOS, SNOOZED = "", "To-dos", "Snoozed"
_LISTS = {
    FLAGGED: "Flagged",
    WORKAROUND: "Workarounds",
    TO_DO: TO_DOS,
    CHANGED_ELSEWHERE: "Changed elsewhere",
    NO_BASELINE: "Can't tell",
    UNDECIDED: "Can't tell",
    UNCITED: "No evidence",
}
"""Beside the queue, and not counted: no look at a diff would settle these."""
SECTIONS = (URGENT, *dict.fromkeys(_LISTS.values()), SNOOZED)
_Place = tuple[int, int]
"""The urgency that a note had when it was first listed, and how many were listed before it."""


class Culprit(NamedTuple):
    """What last changed the code: a commit, or with none the work that is not committed yet."""

    project: str
    commit: Commit | None

    @property
    def title(self) -> str:
        return shown(self.commit.subject) if self.commit else "Uncommitted changes"


class Explanation(NamedTuple):
    where: str = ""
    culprit: Culprit | None = None
    has_others: bool = False
    """Whether more than the culprit changed its code."""
    has_certain_fix: bool = False


class Case(NamedTuple):
    """A note in the queue."""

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
    culprit: Culprit | None = None
    has_others: bool = False
    is_document: bool = False


class QueueRow(NamedTuple):
    kind: str
    section: str
    cases: Sequence[Case]
    culprit: Culprit | None = None
    """Of a group, and of the notes under it."""

    @property
    def id(self) -> object:
        return self.cases[0].address if self.kind == NOTE else (self.section, self.culprit)

    @property
    def waiting(self) -> bool:
        return self.kind == NOTE and self.section == URGENT


def explain(store: Store, verdicts: Mapping[str, Verdict]) -> dict[str, Explanation]:
    """By key. It asks git for the commits, which is the slow part of a review."""
    from attic.freshness.explain.blame import blame

    explained = {}
    blames = blame(store, list(verdicts.values()))
    for (key, verdict), found in zip(verdicts.items(), blames, strict=True):
        commit = found.commits[0] if found.commits and not found.uncommitted else None
        culprit = Culprit(str(store.project), commit) if commit or found.uncommitted else None
        has_others = len(found.commits) + found.uncommitted > 1
        can_fix = any(each.is_certain for each in verdict.findings)
        can_fix |= any(each.has_moved_file for each in verdict.evidence)
        explained[key] = Explanation(_where(verdict), culprit, has_others, can_fix)
    return explained


class ReviewQueue:
    """An answered note leaves at once, ahead of its write. Nothing reorders during a visit."""

    def __init__(self) -> None:
        self.snapshots: Mapping[str, Snapshot] = {}
        """By project folder."""
        self._cases: dict[Address, Case] = {}
        self._explanations: dict[Address, Explanation] = {}
        self._explained_for: dict[Address, object] = {}
        """The `_grounds` of each explanation."""
        self._answered: set[Address] = set()
        self._places: dict[str, dict[Address, _Place]] = {section: {} for section in SECTIONS}
        self._group_places: dict[str, dict[Address, _Place]] = {each: {} for each in SECTIONS}
        """By section and note, where its group stands."""
        self._arrivals = count()
        self._made_from: dict[Address, tuple[object, ...]] = {}
        """What each case was made from. An answer leaves nearly all of them as they are."""

    def unexplained(self, snapshots: Mapping[str, Snapshot]) -> dict[str, list[str]]:
        """By project, the keys that `explained` has yet to be told about."""
        found: dict[str, list[str]] = {}
        for project, snapshot in snapshots.items():
            for entry in _in_review(snapshot):
                if self._explained_for.get(entry.address) != _grounds(entry, snapshot):
                    found.setdefault(project, []).append(entry.key)
        return found

    def explained(self, snapshot: Snapshot, found: Mapping[str, Explanation]) -> None:
        for key, explanation in found.items():
            if entry := snapshot.entry(key):
                self._explanations[entry.address] = explanation
                self._explained_for[entry.address] = _grounds(entry, snapshot)

    def fixable(self) -> dict[str, list[str]]:
        """By project, the keys of the notes that have a certain fix or whose cited code moved."""
        found = {}
        certain = {at for at, known in self._explanations.items() if known.has_certain_fix}
        for project, snapshot in self.snapshots.items():
            keys = [e.key for e in snapshot.entries.values() if e.cause == MOVED and e.moved_to]
            if certain:
                keys += (entry.key for entry in _in_review(snapshot) if entry.address in certain)
            found[project] = keys
        return {project: keys for project, keys in found.items() if keys}

    def update(self, snapshots: Mapping[str, Snapshot], *, settled: bool, eager: bool) -> None:
        """`settled` is whether they show every answer so far.

        A newcomer waits for its explanation, which decides its group, unless `eager`.
        """
        self.snapshots, cases = snapshots, {}
        for snapshot in snapshots.values():
            for entry in _in_review(snapshot):
                known, case = self._explanations.get(at := entry.address), self._cases.get(at)
                sources = entry, known, snapshot.holding(entry.key).snoozed.get(entry.key)
                if case and self._made_from.get(at) == sources:
                    cases[at] = case
                elif case or known or eager:
                    cases[at], self._made_from[at] = _case(*sources), sources
        unchecked = set()
        for project, key in self._cases.keys() - cases.keys():
            case = self._cases[project, key]
            self._made_from.pop(case.address, None)
            now = snapshots[project].entry(key) if project in snapshots else None
            if now and not now.status:  # it keeps its place until it is judged
                cases[case.address] = case._replace(label=UNCHECKED.label, tone=UNCHECKED.tone)
                unchecked.add(case.address)
        self._cases = cases
        if settled:
            self._answered &= unchecked

    def begin_visit(self) -> None:
        """Notes that have left the queue lose their places."""
        for section in SECTIONS:
            listed = {case.address for case in self._cases.values() if case.section == section}
            for address in self._places[section].keys() - listed:
                del self._places[section][address], self._group_places[section][address]

    def answer(self, addresses: Iterable[Address]) -> None:
        self._answered.update(addresses)

    def put_back(self, addresses: Iterable[Address]) -> None:
        self._answered.difference_update(addresses)

    def rows(self) -> list[QueueRow]:
        """A group stands where its most urgent note stood, even once that one is answered."""
        sections: dict[str, dict[object, list[Case]]] = {section: {} for section in SECTIONS}
        for case in self._cases.values():
            if case.address not in self._places[case.section]:
                place = case.urgency, next(self._arrivals)
                self._places[case.section][case.address] = place
                self._group_places[case.section][case.address] = place
            if case.address not in self._answered:
                together = case.culprit if case.section == URGENT else None
                sections[case.section].setdefault(together or case.address, []).append(case)
        rows = []
        for section, groups in sections.items():
            if section and groups:
                rows.append(QueueRow(HEADING, section, [c for g in groups.values() for c in g]))
            for group in self._placed(section, groups.values()):
                culprit = group[0].culprit if len(group) > 1 else None
                rows += [QueueRow(GROUP, section, group, culprit)] if culprit else []
                rows += [QueueRow(NOTE, section, (case,), culprit) for case in group]
        return rows

    def _placed(self, section: str, groups: Iterable[list[Case]]) -> list[list[Case]]:
        own, shared, placed = self._places[section], self._group_places[section], []
        for group in groups:
            group.sort(key=lambda case: own[case.address])
            addresses = [case.address for case in group]
            place = min(map(shared.__getitem__, addresses))
            shared.update(dict.fromkeys(addresses, place))
            placed.append(((place, own[addresses[0]]), group))
        return [group for _, group in sorted(placed, key=lambda pair: pair[0])]


def _in_review(snapshot: Snapshot) -> Iterable[Entry]:
    """The documents come first, since an agent may be loading them."""
    documents = documents_in({"": snapshot})
    asking = [entry for entry in documents if entry.cause in (OUTDATED, UNDECIDED, FLAGGED)]
    yield from (entry for entry in asking if entry.key not in snapshot.quiet_documents)
    entries = map(snapshot.entries.get, snapshot.in_review)
    yield from (entry for entry in entries if entry and entry.status)


def _grounds(entry: Entry, snapshot: Snapshot) -> object:
    """While these stay the same, so does the explanation."""
    return entry.version, entry.cause, entry.seen, snapshot.head


def _case(entry: Entry, explanation: Explanation | None, snoozed_until: float | None) -> Case:
    verdict, explanation = entry.verdict, explanation or Explanation()
    assert verdict
    section = TO_DOS if TO_DO in entry.tags and entry.cause != FLAGGED else _LISTS.get(entry.cause)
    detail = explanation.where or entry.kind_label
    if snoozed_until:
        section, detail = SNOOZED, f"until {spelled(local_day(snoozed_until))}"
    return Case(
        address=entry.address,
        title=entry.title,
        label=verdict.label,
        tone=verdict.tone,
        detail=detail,
        urgency=verdict.urgency,
        section=section or URGENT,
        version=entry.version,
        seen=entry.seen,
        culprit=explanation.culprit,
        has_others=explanation.has_others,
        is_document=entry.is_document,
    )


def _where(verdict: Verdict) -> str:
    if verdict.findings:
        return counted(len({each.line for each in verdict.findings}), "line")
    if not verdict.evidence:
        return ""
    worst = min(verdict.evidence, key=lambda evidence: URGENCY[evidence.state])
    others = len(verdict.evidence) - 1
    name = shown(worst.citation.path.rpartition("/")[2])
    return f"{name} and {counted(others, 'other')}" if others else name
