"""Verdicts as JSON, for every way in that answers in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attic.freshness.explain.showing import Shown
    from attic.freshness.review import Review
    from attic.freshness.verdict import Evidence, Verdict
    from attic.store.note import Note


def verdict_json(verdict: Verdict) -> dict[str, object]:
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
    }


def evidence_json(evidence: Evidence) -> dict[str, object]:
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


def item_json(note: Note, verdict: Verdict) -> dict[str, object]:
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


def review_json(review: Review, limit: int) -> dict[str, object]:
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


def shown_json(shown: Shown) -> dict[str, object]:
    commits = [
        {"id": c.id, "short": c.short, "author": c.author, "time": c.time, "subject": c.subject}
        for c in shown.commits
    ]
    return {
        **evidence_json(shown.evidence),
        "diff": "\n".join(diff.unified() for diff in shown.diffs),
        "caveat": shown.caveat or None,
        "commits": commits,
        "uncommitted": shown.uncommitted,
    }


def verified_json(note: Note) -> dict[str, object]:
    return {
        "confidence": note.confidence,
        "revision": note.revision,
        "flagged": note.flagged,
        "verifiedBy": note.text("verified_by") or None,
    }
