"""The JSON that both the command line and the companion answer with, as Attic 1.6 shaped it.

Keys may be added. None may be renamed or removed.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from attic.errors import AtticError, CredentialRefused, NotFound, StaleEdit
from attic.store.index_files import index_line

if TYPE_CHECKING:
    from attic.actions.health.problem import Problem
    from attic.actions.index import Index
    from attic.actions.recall import Recalled
    from attic.store.note import Note
    from attic.store.transaction import Change

Reply = dict[str, object]


def failure(error: AtticError) -> Reply:
    reply: Reply = {"ok": False, "error": str(error)}
    if isinstance(error, CredentialRefused):
        reply["refused"] = True
    elif isinstance(error, NotFound):
        reply["candidates"] = error.candidates
    elif isinstance(error, StaleEdit):
        reply |= {"stale": True, "keptAt": error.kept_at}
    return reply


def written(change: Change) -> Reply:
    return {**_naming(change.note), "warnings": change.warnings}


def stashed(change: Change) -> Reply:
    reply = {"appended": change.previous is not None, "indexLine": index_line(change.note)}
    decision = {"decisionLine": change.decision_line} if change.decision_line else {}
    return {**written(change), **reply, **decision, "cited": change.cited}


def edited(change: Change) -> Reply:
    return {**moved(change), "edited": True}


def pinned(change: Change) -> Reply:
    return {**moved(change), "pinned": change.note.pinned}


def moved(change: Change) -> Reply:
    return {**written(change), "archived": change.note.archived}


def recalled(found: Recalled) -> Reply:
    note, others = found.note, [other.slug for other in found.alternatives]
    reply = {**_naming(note), "meta": meta(note), "body": note.body, "alternatives": others}
    if found.verdict:
        from attic.freshness.reply import verdict_json

        reply["freshness"] = verdict_json(found.verdict)
        reply["recommendation"] = found.verdict.recommendation
        if judged := found.alternative_verdicts:
            reply["alternativeFreshness"] = [
                verdict_json(judged[other.key]) for other in found.alternatives
            ]
    return reply


def meta(note: Note) -> Reply:
    ignored = note.ignored_keys
    return {key: value for key, value in note.meta.items() if key not in ignored}


def index(found: Index) -> Reply:
    items = [
        {"slug": slug, "label": label, "kind": kind, "hook": hook}
        for slug, label, kind, hook in found.entries
    ]
    counts = {"items": found.total, "decisions": found.decisions}
    return {"counts": counts, "items": items, "recentDecisions": found.recent_decisions}


def index_text(found: Index) -> str:
    """The whole answer, as `json.dumps` gives it, without the cost of a dict for every line."""
    quote = json.encoder.encode_basestring
    items = [
        f'{{"slug": {quote(slug)}, "label": {quote(label)}, '
        f'"kind": {quote(kind)}, "hook": {quote(hook)}}}'
        for slug, label, kind, hook in found.entries
    ]
    rest = json.dumps({"ok": True, **index(found._replace(entries=[]))}, ensure_ascii=False)
    return rest.replace('"items": []', f'"items": [{", ".join(items)}]', 1)


def checked(problems: Sequence[Problem]) -> Reply:
    is_valid = all(each.level != "error" for each in problems)
    return {"ok": is_valid, "problems": [problem(each) for each in problems]}


def problem(found: Problem) -> Reply:
    return {
        "level": found.level,
        "slug": found.slug,
        "msg": found.message,
        "code": found.code,
        "file": f".attic/{found.file}",
        "fixable": found.fixable,
    }


def _naming(note: Note) -> Reply:
    return {"slug": note.slug, "handle": note.handle, "file": note.file, "version": note.version}
