"""Verdicts as JSON, for every way in that answers in it."""

from __future__ import annotations

from attic.freshness.verdict import Evidence, Verdict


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
