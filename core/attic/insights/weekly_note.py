"""A digest as markdown, and as a note."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attic.actions.edit import EditRequest, edit
from attic.actions.stash import StashRequest, stash
from attic.errors import InvalidInput
from attic.insights.facts import DIGEST_TAG
from attic.insights.weekly import Digest, Line
from attic.store import credentials
from attic.store.layout import Store
from attic.store.reading import find_key, read_note
from attic.store.transaction import Change
from attic.text.dates import today
from attic.text.plain import counted

_MOST_LISTED = 30


def title_of(digest: Digest) -> str:
    return f"Week of {digest.week.first} to {digest.week.last}"


def markdown(digest: Digest) -> str:
    """Open tasks are plain bullets here, or a saved digest would double them."""
    stale = _listed(digest.went_stale, _entry) or "Nothing that is still stale."
    if others := digest.others_to_review:
        stale += f"\n\nAlso waiting for review, from other times: {counted(others, 'note')}."
    still_open = [
        f"{heading}:\n\n{_listed(lines, form)}"
        for heading, lines, form in (
            ("In the inbox", digest.inbox, _entry),
            ("Unticked tasks", digest.tasks, _task),
        )
        if lines
    ]
    if digest.unreadable:
        still_open.append(f"{counted(digest.unreadable, 'file')} could not be read.")
    parts = {
        "Learned": _listed(digest.learned, _entry) or "Nothing was noted.",
        "Decided": _listed(digest.decided, _entry) or "Nothing was decided.",
        "Went stale": stale,
        "Still open": "\n\n".join(still_open) or "Nothing.",
    }
    return "\n\n".join(f"## {heading}\n\n{text}" for heading, text in parts.items())


def save(store: Store, digest: Digest) -> Change:
    """One note for each week. Saving again replaces its text, which the history keeps."""
    slug, body = f"digest-{digest.week.name.lower()}", credentials.redact(markdown(digest))
    hook = (
        f"Weekly digest: {len(digest.learned):,} learned, {len(digest.decided):,} decided, "
        f"{len(digest.went_stale):,} went stale"
    )
    if key := find_key(store, slug):
        if DIGEST_TAG not in read_note(store, key).tags:
            raise InvalidInput(
                f"{slug} is not tagged {DIGEST_TAG}, so it is taken for a note of your own and "
                "was left as it is. Tag it, or rename it."
            )
        return edit(store, key, EditRequest(body=body, hook=hook))
    request = StashRequest(
        body=body,
        slug=slug,
        title=title_of(digest),
        kind="note",
        hook=hook,
        tags=(DIGEST_TAG,),
        cite=False,
        date=min(today(), digest.week.last),
    )
    return stash(store, request)


def _listed(lines: Sequence[Line], form: Callable[[Line], str]) -> str:
    bullets = [f"- {form(line)}" for line in lines[:_MOST_LISTED]]
    if (more := len(lines) - _MOST_LISTED) > 0:
        bullets.append(f"- and {more:,} more")
    return "\n".join(bullets)


def _entry(line: Line) -> str:
    link = f" ([[{line.slug}]])" if line.slug else ""
    return f"{line.date or 'Undated'} · {line.title}{link}" + (line.detail and f": {line.detail}")


def _task(line: Line) -> str:
    return f"[[{line.slug}]]: {line.detail}"
