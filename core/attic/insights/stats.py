"""The suggestions and the agents' activity together: what `attic stats` and the Overview show."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from attic.actions.capture.places import INBOX
from attic.actions.group import Bound, Group
from attic.actions.review import verdicts_of
from attic.errors import NotFound
from attic.freshness.anchors.mentions import mentions_in, text_of
from attic.freshness.anchors.suggesting import suggest
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.named_parts import named_parts
from attic.freshness.verdict import CHANGED_ELSEWHERE, Evidence, Verdict
from attic.insights import rules, weekly
from attic.insights.facts import Facts, Narrowing
from attic.insights.fixing import apply_fix
from attic.insights.report import Activity, Report, Suggestion, Totals, tokens_in
from attic.insights.transcripts.reading import read_activity
from attic.progress import Progress
from attic.store import history
from attic.store.layout import Store
from attic.store.link_targets import link_targets
from attic.store.note import MERGED_INTO, Note
from attic.store.reading import read_notes, scan
from attic.text.dates import day_of
from attic.text.plain import counted
from attic.user import usage

# Examining a citation parses its file, and suggesting a narrower one runs git.
_MOST_EXAMINED = 500
_MOST_SUGGESTED = 20
_SHORT_FILE_LINES = 30


def analyse(facts: Facts) -> Report:
    found = [suggestion for rule in rules.RULES for suggestion in rule(facts)]
    found.sort(key=lambda suggestion: (-suggestion.score, suggestion.title))
    caveats = [rules.why_use_is_unknown(facts)]
    if facts.more_to_narrow:
        caveats.append("Only some whole-file citations were examined: in review and in use first.")
    if facts.unreadable:
        files = counted(facts.unreadable, "file")
        caveats.append(f"{files} could not be read. `attic doctor` says why.")
    return Report(day_of(facts.now), _totals(facts), tuple(found), tuple(filter(None, caveats)))


def _totals(facts: Facts) -> Totals:
    return Totals(
        live=len(facts.notes),
        archived=facts.archived,
        pinned=sum(note.pinned for note in facts.notes),
        attention=sum(verdict.needs_attention for verdict in facts.verdicts.values()),
        inbox=sum(INBOX in note.tags for note in facts.notes),
        unreadable=facts.unreadable,
        recalls=sum(use.recalled for use in facts.usage.values()),
        reminders=sum(use.cited for use in facts.usage.values()),
        counted_since=day_of(facts.counted_since) if facts.counted_since else None,
        briefing_tokens=tokens_in(facts.briefing_bytes),
    )


def _heirs(notes: Sequence[Note]) -> dict[str, str]:
    """By slug, the note that now has the text which was used under that name."""
    targets, heirs = link_targets(notes), dict[str, str]()
    for note in notes:
        heir = targets.get(note.successor, note) if note.text(MERGED_INTO) else note
        heirs |= dict.fromkeys((*note.former_slugs, note.slug), heir.slug)
    return heirs


def gather(store: Store) -> Facts:
    store.require()
    listing = read_notes(store)
    counts = usage.counts(store, _heirs(listing.notes))
    notes = [note for note in listing.notes if not note.archived]
    verdicts = dict(zip((note.key for note in notes), verdicts_of(store, notes), strict=True))
    narrowings, more = _narrowings(store, notes, verdicts, counts)
    return Facts(
        now=time.time(),
        notes=notes,
        verdicts=verdicts,
        written={key: stamp[1] / 1e9 for key, stamp in scan(store).items()},
        usage=counts,
        counted_since=_counted_since(store, counts),
        narrowings=narrowings,
        more_to_narrow=more,
        archived=len(listing.notes) - len(notes),
        unreadable=len(listing.unreadable),
    )


def _counted_since(store: Store, counts: Mapping[str, usage.Usage]) -> float | None:
    """The oldest use or write on record. Counting may have begun earlier, never later."""
    writes = history.kept_files(store, history.HISTORY)
    # Those in the store itself may have come with a clone.
    names = (path.name[:10] for path in writes if path.parent.parent == store.data_dir)
    times = [int(name) for name in names if name.isdecimal()]
    return min([*times, *(use.last for use in counts.values())], default=None)


def _narrowings(
    store: Store,
    notes: Sequence[Note],
    verdicts: Mapping[str, Verdict],
    counts: Mapping[str, usage.Usage],
) -> tuple[list[Narrowing], bool]:
    def urgency(pair: tuple[Note, Evidence]) -> tuple[bool, int]:
        use = counts.get(pair[0].slug)
        return pair[1].intact, -use.total if use else 0

    cited_whole = [
        (note, each)
        for note in notes
        for each in verdicts[note.key].evidence
        if each.citation.whole and (each.intact or each.state == CHANGED_ELSEWHERE)
        if not note.conflicted
    ]
    cited_whole.sort(key=urgency)
    with Workspace(store) as workspace:
        naming = _naming_parts(workspace, cited_whole[:_MOST_EXAMINED])
        likely = list(islice(naming, _MOST_SUGGESTED + 1))
    found = [
        Narrowing(note.key, each.citation.path, better.add, lines, not each.intact)
        for note, each, lines in likely[:_MOST_SUGGESTED]
        for better in suggest(store, note)
        if better.remove == (each.citation.path,) and set(better.add) - set(each.paths)
    ]
    return found, len(cited_whole) > _MOST_EXAMINED or len(likely) > _MOST_SUGGESTED


def _naming_parts(
    workspace: Workspace, cited: Sequence[tuple[Note, Evidence]]
) -> Iterator[tuple[Note, Evidence, int]]:
    for note, each in cited:
        source = workspace.tree.peek(each.paths[0])
        if not source or source.binary or (each.intact and len(source.lines) < _SHORT_FILE_LINES):
            continue
        if named_parts(mentions_in(text_of(note)), source, only_file=len(note.files) == 1):
            yield note, each, len(source.lines)


@dataclass(frozen=True, slots=True)
class Stats:
    report: Report
    activity: Activity | None
    """None where the transcripts were not asked for."""


def stats(
    store: Store,
    transcripts: bool | Activity = True,
    *,
    progress: Progress | None = None,
) -> Stats:
    """`transcripts` may be an earlier reading of them, to use again."""
    facts = gather(store)
    activity = read_activity(store, facts, progress) if transcripts is True else transcripts or None
    if activity:
        facts = replace(facts, mentioned=activity.mentioned)
    return Stats(analyse(facts), activity)


def suggestion_by_id(report: Report, id: str) -> Suggestion:
    for suggestion in report.suggestions:
        if suggestion.id == id.strip().lower():
            return suggestion
    raise NotFound(
        f"No suggestion has the id {id!r}. An id changes when its notes do: "
        "`attic stats` lists the present ones."
    )


class Insights(Group):
    stats = Bound(stats)
    suggestion = staticmethod(suggestion_by_id)
    apply_fix = Bound(apply_fix)
    save_digest = Bound(weekly.save)

    def digest(self, week: str | None) -> weekly.Digest:
        return weekly.digest(self._store, weekly.week_of(week))
