"""One look at some of a project's notes. It can run in another process."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attic.actions.alerts.news import Stale
from attic.actions.browsing.judging import judged
from attic.actions.snooze import snoozed, state_of
from attic.files import digest
from attic.freshness.explain.blame import blame
from attic.freshness.verdict import CHANGED, MISSING, Verdict
from attic.git.commits import Touched
from attic.git.runner import Git
from attic.store.layout import Store
from attic.store.note import Note


class Judged(NamedTuple):
    paths: tuple[str, ...]
    """What it cites, and where that code is now."""
    alarm: str
    """Its state as a snooze names it, if it needs attention."""


class Finding(NamedTuple):
    """A note that committed code has made stale."""

    key: str
    baseline: str
    tokens: tuple[str, ...]
    """Each names this state of it: by the content, and by the commit."""
    news: Stale | None
    """None unless this very move of HEAD did it."""


class Look(NamedTuple):
    judged: dict[str, Judged]
    findings: list[Finding]


def look(
    store: Store, keys: Sequence[str], touched: Touched | None, standing: Mapping[str, str]
) -> Look:
    """With no `touched`, HEAD has not moved, and there can be no findings."""
    seen, stale = {}, []
    for note, verdict in judged(store, keys):
        if not note.archived:
            alarm = state_of(verdict) if verdict.needs_attention else ""
            seen[note.key] = Judged(_paths(verdict), alarm)
            if touched is not None and verdict.cause in (CHANGED, MISSING):
                stale.append((note, verdict))
    if touched is None or not stale:
        return Look(seen, [])
    return Look(seen, _findings(store, stale, touched, standing))


def _findings(
    store: Store, stale: list[tuple[Note, Verdict]], touched: Touched, standing: Mapping[str, str]
) -> list[Finding]:
    assert store.repository
    git = Git(store.repository)
    dirty = Touched(git.differing_from_head())
    # Blame is slow, and a stale note whose files are neither dirty nor touched needs none.
    traced = [v for _, v in stale if touched.any_of(_stale_paths(v)) or dirty.any_of(_paths(v))]
    blames = dict(zip(map(id, traced), blame(store, traced), strict=True))
    head = git.text("log", "-1", "--format=%h%x00%s", "HEAD", "--").partition("\0")[::2]
    asleep, findings = snoozed(store, stale), []
    for note, verdict in sorted(stale, key=lambda pair: pair[1].urgency):
        found = blames.get(id(verdict))
        if found and found.uncommitted and not found.commits:
            continue
        baseline = _token(note.text("anchors") or note.text("revision"), note.text("verified_at"))
        commit = found.commits[0] if found and found.commits else None
        content = (f"{each.citation} {each.seen}" for each in verdict.evidence)
        same = (store.data_dir.name, note.key, baseline)
        tokens = (_token(*same, *content), *([_token(*same, commit.id)] if commit else ()))
        is_new = standing.get(note.key) != baseline and note.key not in asleep
        news = None
        if is_new and touched.any_of(_stale_paths(verdict)):
            named = (commit.short, commit.subject) if commit else head
            news = Stale(store.project, note.key, note.slug, note.title, verdict.cause, *named)
        findings.append(Finding(note.key, baseline, tokens, news))
    return findings


def _paths(verdict: Verdict) -> tuple[str, ...]:
    moved = (each.place.path for each in verdict.evidence if each.place)
    return tuple(dict.fromkeys([*verdict.files, *moved]))


def _stale_paths(verdict: Verdict) -> list[str]:
    stale = [each for each in verdict.evidence if each.state in (CHANGED, MISSING)]
    return [place.path for each in stale for place in (each.citation, each.place) if place]


def _token(*parts: str) -> str:
    return digest("\0".join(parts).encode(errors="replace"))
