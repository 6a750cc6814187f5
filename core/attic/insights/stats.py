"""The findings and the agents' activity together: what `attic stats` and the Overview show."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from attic.errors import NotFound
from attic.insights.analysing import analyse
from attic.insights.gathering import gather
from attic.insights.report import Finding, Report
from attic.insights.transcripts.activity import Activity
from attic.insights.transcripts.reading import read_activity
from attic.store.layout import Store


@dataclass(frozen=True, slots=True)
class Stats:
    report: Report
    activity: Activity | None
    """None where the transcripts were not asked for."""


def stats(
    store: Store,
    transcripts: bool | Activity = True,
    *,
    progress: Callable[[int, int], object] | None = None,
) -> Stats:
    """`transcripts` may be an earlier reading of them, to use again."""
    facts = gather(store)
    activity = read_activity(store, facts, progress) if transcripts is True else transcripts or None
    if activity:
        facts = replace(facts, mentioned=activity.mentioned)
    return Stats(analyse(facts), activity)


def finding_by_id(report: Report, id: str) -> Finding:
    for finding in report.findings:
        if finding.id == id.strip().lower():
            return finding
    raise NotFound(
        f"No finding has the id {id!r}. An id changes when its notes do: "
        "`attic stats` lists the present ones."
    )
