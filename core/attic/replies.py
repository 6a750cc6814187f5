"""Every JSON shape that the command line and the companion answer with.

Keys may be added. None may be renamed or removed.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from attic.errors import AtticError, CredentialRefused, HeldForUser, NotFound, StaleEdit
from attic.store.index_files import index_line
from attic.store.layout import file_of
from attic.text.dates import iso_time
from attic.text.plain import UNSAFE

if TYPE_CHECKING:
    from attic.actions.archive import Pruned
    from attic.actions.capture.api import Captured
    from attic.actions.drafts import Draft
    from attic.actions.health.validate import Problem
    from attic.actions.history import KeptVersion, LogEntry
    from attic.actions.index import Index
    from attic.actions.rebuild import Rebuilt
    from attic.actions.recall import Recalled
    from attic.actions.search import Hit, Results
    from attic.agents.api import Connection, Standing
    from attic.freshness.explain.showing import Shown
    from attic.freshness.finding import Finding
    from attic.freshness.report import Report
    from attic.freshness.review import Review
    from attic.freshness.verdict import Evidence, Verdict
    from attic.importing.api import Offer, Plan, Planned
    from attic.insights.report import Activity, Fix, Suggestion
    from attic.insights.stats import Stats
    from attic.insights.weekly import Digest
    from attic.recheck.api import RecheckRun
    from attic.sharing.report import Setup
    from attic.store.note import Note
    from attic.store.reading import Listing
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


def held(draft: HeldForUser) -> Reply:
    named = {"slug": draft.slug, "handle": f"attic:{draft.slug}", "draft": draft.draft}
    return {"ok": True, **named, "applied": False, "message": str(draft)}


def written(change: Change) -> Reply:
    return {**_naming(change.note), "warnings": change.warnings}


def stashed(change: Change) -> Reply:
    reply = {"appended": change.previous is not None, "indexLine": index_line(change.note)}
    decision = {"decisionLine": change.decision_line} if change.decision_line else {}
    return {**written(change), **reply, **decision, "cited": change.cited}


def edited(change: Change) -> Reply:
    return {**moved(change), "edited": True, "cited": change.cited}


def reorganised(changes: Sequence[Change]) -> Reply:
    """Of the first note. `others` are the rest that the write changed."""
    return {**moved(changes[0]), "others": [change.note.slug for change in changes[1:]]}


def pinned(change: Change) -> Reply:
    return {**moved(change), "pinned": change.note.pinned}


def moved(change: Change) -> Reply:
    return {**written(change), "archived": change.note.archived}


def recalled(found: Recalled) -> Reply:
    note, others = found.note, [other.slug for other in found.alternatives]
    reply = {**_naming(note), "meta": meta(note), "body": note.body, "alternatives": others}
    reply["successor"] = note.successor or None
    if found.elsewhere:
        reply |= {"project": str(found.elsewhere.store.project), "branch": found.elsewhere.branch}
    if found.verdict:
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


def verdict_json(verdict: Verdict) -> Reply:
    return {
        "status": verdict.status,
        "reason": verdict.reason,
        "changedFiles": verdict.changed_files,
        "missingFiles": verdict.missing_files,
        "recordedRevision": verdict.recorded_revision,
        "currentRevision": verdict.current_revision,
        "files": verdict.files,
        "cause": verdict.cause,
        "needsAttention": verdict.needs_attention,
        "fingerprint": verdict.fingerprint,
        "evidence": [evidence_json(each) for each in verdict.evidence],
        "findings": [finding_json(each) for each in verdict.findings],
    }


def finding_json(finding: Finding) -> Reply:
    fix, commit = finding.fix, finding.commit
    return {
        "line": finding.line,
        "column": finding.column + 1,
        "rule": finding.rule,
        "text": finding.text,
        "message": finding.message,
        "fix": fix and fix.replacement,
        "certain": bool(fix and fix.certain),
        "commit": commit and commit._asdict(),
        "path": finding.path,
        "proof": finding.proof,
    }


def report_json(report: Report, fixes: Sequence[Change] = ()) -> Reply:
    return {
        "ok": report.is_clean,
        "checked": report.checked,
        "findings": [{"file": note.file, **finding_json(each)} for note, each in report.findings],
        "unchecked": [
            {"file": note.file, **each._asdict()}
            for note, verdict in report.items
            for each in verdict.checked.undecided
        ],
        "fixed": [change.note.file for change in fixes],
        "warnings": [
            *filter(None, [report.why_undecided, report.left_out]),
            *(e.message for e in report.unreadable),
        ],
    }


def evidence_json(evidence: Evidence) -> Reply:
    place = evidence.place
    now = place and {
        "citation": str(place),
        "path": place.path,
        "startLine": place.start or None,
        "endLine": place.end or None,
    }
    return {
        "citation": str(evidence.citation),
        "path": evidence.citation.path,
        "state": evidence.state,
        "summary": evidence.summary,
        "now": now,
    }


def item_json(note: Note, verdict: Verdict) -> Reply:
    return {
        "slug": note.slug,
        "kind": note.kind,
        "hook": note.hook,
        "type": note.type,
        "confidence": note.confidence,
        "title": note.title,
        "file": note.file,
        **verdict_json(verdict),
    }


def review_json(review: Review, limit: int) -> Reply:
    return {
        "total": review.total,
        "current": review.current,
        "uncited": review.uncited,
        "needingReview": review.listed,
        "items": [item_json(*item) for item in review.items[:limit]],
        "truncated": max(0, review.listed - limit),
        "needingAttention": review.needing_attention,
        "base": review.base,
        "warnings": [each.message for each in review.unreadable],
    }


def shown_json(shown: Shown) -> Reply:
    return {
        **evidence_json(shown.evidence),
        "diff": "\n".join(diff.unified() for diff in shown.diffs),
        "caveat": shown.caveat or None,
        "commits": [commit._asdict() for commit in shown.commits],
        "uncommitted": shown.uncommitted,
    }


def verified_json(note: Note) -> Reply:
    return {
        "confidence": note.confidence,
        "revision": note.revision,
        "flagged": note.flagged,
        "verifiedBy": note.text("verified_by") or None,
    }


def stats_json(stats: Stats, limit: int) -> Reply:
    report = stats.report
    return {
        "format": report.format,
        "date": report.date,
        "totals": _fields(report.totals),
        "totalFindings": len(report.suggestions),
        "findings": [suggestion_json(each) for each in report.suggestions[:limit]],
        "caveats": report.caveats,
        "transcripts": stats.activity and _activity(stats.activity, limit),
    }


def suggestion_json(suggestion: Suggestion) -> Reply:
    return {
        "id": suggestion.id,
        "kind": suggestion.kind,
        "title": suggestion.title,
        "evidence": suggestion.evidence,
        "saving": {
            "summary": suggestion.saving.summary,
            "estimatedTokens": suggestion.saving.tokens,
            "per": suggestion.saving.per,
        },
        "risk": _fields(suggestion.risk),
        "fix": _fix(suggestion.fix),
        "severity": round(suggestion.severity, 3),
        "confidence": suggestion.confidence,
        "score": round(suggestion.score, 3),
    }


def digest_json(digest: Digest) -> Reply:
    return {"format": 1, "week": digest.week.name, **_fields(digest, without="week")} | {
        "from": digest.week.first,
        "to": digest.week.last,
    }


def _fix(fix: Fix) -> Reply:
    return {
        "action": fix.action,
        "summary": fix.summary,
        "slugs": [each.slug for each in fix.notes],
        "kept": fix.kept and fix.kept.slug,
        "freshness": {each.slug: each.verdict.status for each in fix.subjects},
        "add": fix.add,
        "remove": fix.remove,
    }


def _activity(activity: Activity, limit: int) -> Reply:
    from attic.insights.report import conclusion

    balance = activity.balance
    lists = {
        "rereads": activity.rereads,
        "repeats": activity.repeats,
        "oversized": activity.oversized,
    }
    return {
        "files": activity.files,
        "conversations": activity.conversations,
        "from": activity.first_day,
        "to": activity.last_day,
        "reported": list(map(_fields, activity.reported)),
        "counted": {
            "handles": list(map(_fields, activity.handles[:limit])),
            "totalHandles": len(activity.handles),
            "skippedLines": activity.skipped_lines,
            "skippedFiles": activity.skipped_files,
        },
        "estimated": {
            "balance": _fields(balance) | {"cost": balance.cost, "costsMore": balance.costs_more},
            **{name: list(map(_fields, each[:limit])) for name, each in lists.items()},
            **{f"total{name.title()}": len(each) for name, each in lists.items()},
        },
        "conclusion": conclusion(balance) if activity.conversations else None,
    }


def _fields(value: Any, without: str = "") -> Reply:
    def camel_case(pairs: list[tuple[str, object]]) -> Reply:
        return {re.sub("_(.)", lambda m: m[1].upper(), k): v for k, v in pairs if k != without}

    return asdict(value, dict_factory=camel_case)


def draft_json(draft: Draft) -> Reply:
    return {
        "id": draft.id,
        "time": iso_time(draft.time),
        "author": draft.author,
        "via": draft.via,
        "action": draft.action,
        "reason": draft.reason,
        "worktree": draft.worktree,
        "slugs": [change.slug for change in draft.changes],
    }


def write_json(entry: LogEntry) -> Reply:
    what = {"slugs": entry.slugs, "author": entry.author, "fromDraft": entry.from_draft}
    return {"id": entry.id, **_origin_json(entry), **what, "undone": entry.undone}


def version_json(kept: KeptVersion) -> Reply:
    note = kept.note
    return {"slug": note.slug, "version": note.version, "title": note.title, **_origin_json(kept)}


def _origin_json(entry: LogEntry | KeptVersion) -> Reply:
    moment = iso_time(entry.time)
    return {"time": moment, "via": entry.via, "action": entry.action, "worktree": entry.worktree}


def plan_json(plan: Plan) -> Reply:
    from attic.importing.plan import ADDED, RESTORED, UNCHANGED, UPDATED

    counts = {outcome: plan.number(outcome) for outcome in (ADDED, UPDATED, RESTORED, UNCHANGED)}
    return {
        "path": str(plan.path),
        "counts": {**counts, "skipped": len(plan.skipped), "stale": len(plan.stale)},
        "notes": list(map(_note_json, plan.notes)),
        "attachments": [each.name for each in plan.attachments],
        "skipped": [each._asdict() for each in plan.skipped],
    }


def _note_json(planned: Planned) -> Reply:
    from attic.freshness.anchor import citations_of

    own = ("source", "format", "outcome", "baseline")
    return {
        **{name: getattr(planned, name) for name in own},
        **{name: getattr(planned.note, name) for name in ("slug", "handle", "file", "title")},
        **{name: getattr(planned.verdict, name) for name in ("status", "cause", "reason")},
        "cited": citations_of(planned.note),
        "conflict": not planned.clean,
    }


def exported(note: Note, verdict: Verdict | None) -> Reply:
    from attic.freshness.anchor import citations_of

    fields = ("slug", "handle", "file", "title", "kind", "type", "date", "tags", "hook")
    record: Reply = {"format": 1, **{name: getattr(note, name) for name in fields}}
    record |= {"pinned": note.pinned, "archived": note.archived, "citations": citations_of(note)}
    record |= {"meta": meta(note), "body": note.body}
    return record | ({"freshness": verdict_json(verdict)} if verdict else {})


def json_lines(records: Iterable[Reply]) -> str:
    """Some readers also end a line at U+0085, U+2028 and U+2029."""
    escape = partial(re.sub, f"{UNSAFE}|[\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}")
    return "".join(escape(json.dumps(record, ensure_ascii=False)) + "\n" for record in records)


def captured(done: Captured, personal: bool) -> Reply:
    change, note = done.change, done.change.note
    return _naming(note) | {
        "project": str(done.project),
        "personal": personal,
        "title": note.title,
        "kind": note.kind,
        "type": note.type,
        "tags": note.tags,
        "inbox": done.in_inbox,
        "appended": change.previous is not None,
        "cited": done.cited,
        "sourceUrl": note.source_url,
        "decisionLine": change.decision_line,
        "warnings": done.warnings,
    }


def items(listing: Listing, verdicts: Sequence[Verdict], decisions: int) -> Reply:
    found = [
        {"slug": note.slug, "kind": note.kind, "hook": note.hook, "meta": meta(note)}
        | {"body": note.body, "archived": note.archived, "version": note.version}
        | {"freshness": verdict_json(verdict)}
        for note, verdict in zip(listing.notes, verdicts, strict=True)
    ]
    archived = sum(note.archived for note in listing.notes)
    counts = {"items": len(found) - archived, "archived": archived, "decisions": decisions}
    warnings = [unreadable.message for unreadable in listing.unreadable]
    return {"counts": counts, "items": found, "warnings": warnings}


def citations(note: Note, verdict: Verdict) -> Reply:
    from attic.freshness.anchor import citations_of

    return {"citations": citations_of(note), "freshness": verdict_json(verdict)}


def diffed(note: Note, verdict: Verdict, shown: Sequence[Shown]) -> Reply:
    from attic.freshness.explain.relevance import sentences_about

    named = {"slug": note.slug, "handle": note.handle, "freshness": verdict_json(verdict)}
    citations = []
    for each in shown:
        cited, diffs = each.evidence.citation, each.diffs
        about = sentences_about(note, cited, diffs) if each.evidence.stale else []
        sentences = [{"line": said.line, "text": said.text} for said in about]
        citations.append({**shown_json(each), "sentences": sentences})
    return {**named, "citations": citations}


def undone(changes: Sequence[Change]) -> Reply:
    found = [
        {"slug": c.note.slug, "file": c.note.file, "archived": c.note.archived, "gone": c.gone}
        for c in changes
    ]
    return {"id": changes[0].event, "items": found, "warnings": changes[0].warnings}


def rebuilt(done: Rebuilt) -> Reply:
    reply: Reply = {"applied": done.applied, "items": done.items, "recovered": done.recovered}
    return reply | {"dropped": done.dropped, "warnings": [e.message for e in done.unreadable]}


def pruned(done: Pruned) -> Reply:
    candidates = [
        {"slug": note.slug, "kind": note.kind, "date": note.date, "title": note.title}
        for note in done.candidates
    ]
    reply: Reply = {"cutoff": done.cutoff, "days": done.days, "applied": done.applied}
    return reply | {"skippedPinned": done.skipped_pinned, "candidates": candidates}


def set_up(done: Setup) -> Reply:
    steps = [{"message": s.message, "path": s.path, "shared": s.shared} for s in done.steps]
    return {"steps": steps, "derivedIndex": done.derived_index, "warnings": done.warnings}


def connected(done: Connection) -> Reply:
    steps = [{"message": step.message, "path": str(step.path)} for step in done.steps]
    return {"steps": steps, "notices": done.notices}


def standing(found: Standing) -> Reply:
    scope = "project" if found.in_project else "user"
    return {
        "name": found.target.name,
        "state": found.state,
        "scope": scope,
        "notices": found.notices,
    }


def offer(found: Offer) -> Reply:
    return {"path": str(found.path), "format": found.format, "files": found.files}


def searched(results: Results) -> Reply:
    payload: dict[str, object] = {
        "total": results.total,
        "results": [_hit_json(hit) for hit in results.hits],
        "correction": results.correction,
        "byMeaning": results.by_meaning,
        "warnings": results.warnings,
    }
    return payload if results.facets is None else payload | {"facets": results.facets}


def _hit_json(hit: Hit) -> Reply:
    return {
        "slug": hit.slug,
        "title": hit.title,
        "kind": hit.kind,
        "score": round(hit.score, 4),
        "snippet": hit.snippet,
        "highlights": {"title": hit.title_ranges, "snippet": hit.snippet_ranges},
        "handle": hit.handle,
        "file": file_of(hit.key),
        "date": hit.date or None,
        "tags": hit.tags,
        "pinned": hit.pinned,
        "archived": hit.archived,
        "project": str(hit.project),
        "branch": hit.branch,
        "freshness": hit.verdict and verdict_json(hit.verdict),
    }


def listed(note: Note, verdict: Verdict | None) -> Reply:
    names = ("slug", "title", "kind", "type", "date", "tags", "hook", "pinned", "archived", "file")
    item = {name: getattr(note, name) for name in names} | {"successor": note.successor or None}
    return item | ({"status": verdict.status, "cause": verdict.cause} if verdict else {})


def rechecked(run: RecheckRun) -> Reply:
    reply: Reply = {
        "ok": not run.failed,
        "items": list(map(asdict, run.outcomes)),
        "cost": run.cost,
    }
    return reply | ({"error": run.summary} if run.failed else {}) | {"stopped": run.stopped or None}
