"""The JSON of `attic stats` and `attic digest`."""

from __future__ import annotations

import re
from dataclasses import asdict
from typing import Any

from attic.insights.report import Finding, Fix
from attic.insights.stats import Stats
from attic.insights.transcripts.activity import Activity
from attic.insights.weekly import Digest
from attic.insights.wording import conclusion

Json = dict[str, object]


def stats_json(stats: Stats, limit: int) -> Json:
    report = stats.report
    return {
        "format": report.format,
        "date": report.date,
        "totals": _fields(report.totals),
        "totalFindings": len(report.findings),
        "findings": [finding_json(each) for each in report.findings[:limit]],
        "caveats": report.caveats,
        "transcripts": stats.activity and _activity(stats.activity, limit),
    }


def finding_json(finding: Finding) -> Json:
    return {
        "id": finding.id,
        "kind": finding.kind,
        "title": finding.title,
        "evidence": finding.evidence,
        "saving": {
            "summary": finding.saving.summary,
            "estimatedTokens": finding.saving.tokens,
            "per": finding.saving.per,
        },
        "risk": _fields(finding.risk),
        "fix": _fix(finding.fix),
        "severity": round(finding.severity, 3),
        "confidence": finding.confidence,
        "score": round(finding.score, 3),
    }


def digest_json(digest: Digest) -> Json:
    return {"format": 1, "week": digest.week.name, **_fields(digest, without="week")} | {
        "from": digest.week.first,
        "to": digest.week.last,
    }


def _fix(fix: Fix) -> Json:
    return {
        "action": fix.action,
        "summary": fix.summary,
        "slugs": [each.slug for each in fix.notes],
        "kept": fix.kept and fix.kept.slug,
        "add": fix.add,
        "remove": fix.remove,
    }


def _activity(activity: Activity, limit: int) -> Json:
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


def _fields(value: Any, without: str = "") -> Json:
    def camel_case(pairs: list[tuple[str, object]]) -> Json:
        return {re.sub("_(.)", lambda m: m[1].upper(), k): v for k, v in pairs if k != without}

    return asdict(value, dict_factory=camel_case)
