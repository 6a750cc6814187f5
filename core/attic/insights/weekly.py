"""The weekly review: what was learned, decided, went stale, and is still open."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date, timedelta

from attic.actions.capture.places import INBOX
from attic.actions.edit import EditRequest, edit
from attic.actions.review import verdicts_of
from attic.actions.stash import StashRequest, stash
from attic.errors import InvalidInput
from attic.freshness.explain.blame import blame
from attic.freshness.verdict import ROTTEN, Verdict
from attic.git.history import History
from attic.git.runner import Git, GitFailed, fields
from attic.insights.facts import DIGEST_TAG
from attic.insights.fixing import CONTINUES
from attic.store import credentials, history
from attic.store.index_files import read_decision, read_decisions, unlogged_decisions
from attic.store.layout import Store
from attic.store.note import Note, slug_of
from attic.store.reading import find_key, read_note, read_notes
from attic.store.transaction import Change
from attic.text.dates import day_of, read_date, today
from attic.text.markdown.blocks import blocks
from attic.text.plain import counted, one_line, shortened

_LONGEST_TASK = 200
_MOST_LISTED = 30


@dataclass(frozen=True, slots=True)
class Week:
    """Monday to Sunday, in the UTC days that notes are dated by."""

    name: str
    first: str
    last: str

    def __contains__(self, day: str) -> bool:
        return self.first <= day <= self.last


@dataclass(frozen=True, slots=True)
class DigestLine:
    slug: str | None
    """None for a logged decision whose note is gone."""
    title: str
    date: str
    detail: str


@dataclass(frozen=True, slots=True)
class Digest:
    week: Week
    learned: tuple[DigestLine, ...]
    decided: tuple[DigestLine, ...]
    went_stale: tuple[DigestLine, ...]
    """Of the notes that are stale now."""
    others_to_review: int
    inbox: tuple[DigestLine, ...]
    tasks: tuple[DigestLine, ...]
    unreadable: int

    def page(self) -> str:
        return f"# {title_of(self)}\n\n{markdown(self)}"


def week_of(text: str | None) -> Week:
    """The week that holds a date, or one named like 2026-W10; by default this one."""
    text = today() if text is None else text.strip()
    try:
        named = re.fullmatch(r"\d{4}-?W\d\d", text.upper())
        day = date.fromisoformat(named[0] if named else read_date(text) or "")
        monday = day - timedelta(day.weekday())
        sunday = monday + timedelta(6)
    except (ValueError, OverflowError):
        raise InvalidInput(
            f"{text!r} names no one week. Give a date in it, like 2026-03-02, or 2026-W10."
        ) from None
    if monday.isoformat() > today():
        raise InvalidInput(f"The week of {monday} has not begun. Give today's date or an earlier.")
    return Week(f"{day:%G-W%V}", monday.isoformat(), sunday.isoformat())


def digest(store: Store, week: Week) -> Digest:
    store.require()
    listing = read_notes(store)
    notes = [note for note in listing.notes if DIGEST_TAG not in note.tags]
    live = [note for note in notes if not note.archived]
    writes = _writes(store, week)
    judged = zip(live, verdicts_of(store, live), strict=True)
    doubted = [(note, verdict) for note, verdict in judged if verdict.needs_attention]
    stale = _by_date(_went_stale(store, doubted, week, writes))
    # What was written after the week was not open in it.
    then = [
        note for note in live if note.date <= week.last or _day_of_section(note, "Update", week)
    ]
    newest_first = sorted(then, key=lambda note: note.date, reverse=True)
    return Digest(
        week,
        learned=_by_date(_learned(live, week, writes)),
        decided=_by_date(_decided(store, notes, week)),
        went_stale=stale,
        others_to_review=len(doubted) - len(stale),
        inbox=_by_date(DigestLine(n.slug, n.title, n.date, "") for n in then if INBOX in n.tags),
        tasks=tuple(line for note in newest_first for line in _open_tasks(note)),
        unreadable=len(listing.unreadable),
    )


def _by_date(lines: Iterator[DigestLine]) -> tuple[DigestLine, ...]:
    return tuple(sorted(lines, key=lambda line: (line.date, line.title)))


def _writes(store: Store, week: Week) -> dict[tuple[str, str], str]:
    """The day of this user's writes in the week, by action and slug."""
    found: dict[tuple[str, str], str] = {}
    for _, event in history.events(store):
        if (day := day_of(event.time)) < week.first:
            break
        if day in week:
            found |= {(event.action, slug_of(step.after.key)): day for step in event.steps}
    return found


def _day_of_section(note: Note, heading: str, week: Week) -> str:
    """The day of the note's last section of that kind in the week."""
    if f"## {heading} " not in note.body:
        return ""
    days = re.findall(rf"(?m)^## {heading} (\d{{4}}-\d\d-\d\d)$", note.body)
    return max((day for day in days if day in week), default="")


def _learned(
    notes: Sequence[Note], week: Week, writes: Mapping[tuple[str, str], str]
) -> Iterator[DigestLine]:
    for note in notes:
        if note.kind == "decision" or INBOX in note.tags or CONTINUES in note.meta:
            continue
        # An append moves the date on, and then only the history knows the first one.
        stashed = writes.get(("stash", note.slug), "") if note.date > week.last else ""
        day = note.date if note.date in week else _day_of_section(note, "Update", week) or stashed
        if day:
            summary = "" if note.hook == note.title else note.hook
            yield DigestLine(note.slug, note.title, day, summary)


def _decided(store: Store, notes: Sequence[Note], week: Week) -> Iterator[DigestLine]:
    logged = read_decisions(store)
    ranked = sorted(notes, key=lambda note: (not note.archived, note.kind == "decision"))
    slugs = {note.title: note.slug for note in ranked}
    titles = set()
    for line in dict.fromkeys([*logged, *unlogged_decisions(logged, notes)]):
        when, title, why = read_decision(line)
        titles.add(title)
        if (day := read_date(when) or "") in week:
            yield DigestLine(slugs.get(title), title, day, f"because {why}" if why else "")
    for note in notes:
        is_decision = note.kind == "decision" and not note.archived
        if is_decision and note.date in week and note.title not in titles:
            yield DigestLine(note.slug, note.title, note.date, note.hook)


def _went_stale(
    store: Store,
    doubted: Sequence[tuple[Note, Verdict]],
    week: Week,
    writes: Mapping[tuple[str, str], str],
) -> Iterator[DigestLine]:
    """On the day of the flag, or of the first commit that changed what the note cites."""
    touched, changed = _touched_since(store, week), []
    for note, verdict in doubted:
        if note.flagged:
            if day := _day_of_section(note, "Flagged", week) or writes.get(("flag", note.slug)):
                yield DigestLine(note.slug, note.title, day, verdict.reason)
        elif verdict.cause in ROTTEN and (touched is None or touched & {*verdict.rotten_paths}):
            changed.append((note, verdict))
    blames = blame(store, [verdict for _, verdict in changed])
    for (note, verdict), found in zip(changed, blames, strict=True):
        if found.commits:
            first = found.commits[-1]
            day, cause = day_of(first.time), f"{first.short} {first.subject}"
        else:
            day, cause = today() if found.uncommitted else "", "not committed yet"
        if day in week:
            yield DigestLine(note.slug, note.title, day, f"{verdict.reason} ({cause})")


def _touched_since(store: Store, week: Week) -> set[str] | None:
    """Files and folders changed from that week on, since blaming every stale note is slow."""
    if store.repository:
        git = Git(store.repository)
        with suppress(GitFailed), closing(History(git)) as commits:
            log = commits.log(f"--since={week.first}T00:00:00Z", "HEAD")
            files = {each.path for _, changes in log for each in changes}
            files.update(git.differing_from_head())
            files.update(fields(git.run("ls-files", "-z", "--others", "--directory")))
            parts = [file.strip("/").split("/") for file in files]
            return {".", *("/".join(p[:n]) for p in parts for n in range(1, len(p) + 1))}
    return None


def _open_tasks(note: Note) -> Iterator[DigestLine]:
    seen = set()
    for block in blocks(note.body) if "[ ]" in note.body else ():
        if block.boxes and (box := block.boxes[-1]).done is False and box not in seen:
            seen.add(box)
            if text := one_line(block.text):
                short = shortened(text, _LONGEST_TASK)
                yield DigestLine(note.slug, note.title, note.date, short)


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
    summary = (
        f"Weekly digest: {len(digest.learned):,} learned, {len(digest.decided):,} decided, "
        f"{len(digest.went_stale):,} went stale"
    )
    if key := find_key(store, slug):
        if DIGEST_TAG not in read_note(store, key).tags:
            raise InvalidInput(
                f"{slug} is not tagged {DIGEST_TAG}, so it is taken for a note of your own and "
                "was left as it is. Tag it, or rename it."
            )
        return edit(store, key, EditRequest(body=body, hook=summary))
    request = StashRequest(
        body=body,
        slug=slug,
        title=title_of(digest),
        kind="note",
        hook=summary,
        tags=(DIGEST_TAG,),
        cite=False,
        date=min(today(), digest.week.last),
    )
    return stash(store, request)


def _listed(lines: Sequence[DigestLine], form: Callable[[DigestLine], str]) -> str:
    bullets = [f"- {form(line)}" for line in lines[:_MOST_LISTED]]
    if (more := len(lines) - _MOST_LISTED) > 0:
        bullets.append(f"- and {more:,} more")
    return "\n".join(bullets)


def _entry(line: DigestLine) -> str:
    link = f" ([[{line.slug}]])" if line.slug else ""
    return f"{line.date or 'Undated'} · {line.title}{link}" + (line.detail and f": {line.detail}")


def _task(line: DigestLine) -> str:
    return f"[[{line.slug}]]: {line.detail}"
