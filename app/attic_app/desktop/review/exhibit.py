"""Everything there is to show for one citation, fetched from git on a thread."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from attic.browsing.ages import age
from attic.store.layout import Store
from attic_app.desktop.review.rows import Row, change_about, diff_rows, excerpt_rows, with_first

if TYPE_CHECKING:
    from attic.freshness.blame import Commit
    from attic.freshness.verdict import Evidence, Verdict


class Exhibit(NamedTuple):
    live: list[Row]
    diff: list[Row]
    focus: range | None
    """The rows of `diff` that the note is most likely about."""
    commits: tuple[Commit, ...]
    uncommitted: bool
    caveat: str
    as_judged: bool
    """False if the code has moved on since the verdict."""


def exhibit(store: Store, verdict: Verdict, evidence: Evidence, claim: str) -> Exhibit:
    from attic.freshness.showing import show

    (shown,) = show(store, verdict._replace(evidence=(evidence,)))
    diff = diff_rows(shown.diffs, evidence.citation.path)
    if focus := change_about(diff, claim):
        diff, focus = with_first(diff, focus)
    return Exhibit(
        excerpt_rows(shown.live) if shown.live else [],
        diff,
        focus,
        shown.commits,
        shown.uncommitted,
        shown.caveat,
        shown.seen_as_judged,
    )


def byline(commit: Commit) -> str:
    try:
        when = age(date.fromtimestamp(commit.time).isoformat())
    except (OverflowError, OSError, ValueError):  # git takes any number for a date
        when = ""
    return " · ".join(filter(None, (commit.author, f"{when} ago" if when.endswith(" d") else when)))
