"""A way into `stats` for the window, which imports it in the worker process alone."""

from __future__ import annotations

from collections.abc import Sequence

from attic.insights.report import Report
from attic.insights.transcripts.activity import Activity
from attic.store.layout import Store


def stats_of_each(
    asked: Sequence[tuple[Store, Activity | None]],
) -> list[tuple[Report, Activity | None]]:
    """Transcripts are read where no earlier reading is given."""
    from attic.insights.stats import stats

    found = (stats(store, activity or True) for store, activity in asked)
    return [(each.report, each.activity) for each in found]
