"""The outcome of a check as SARIF 2.1.0, which code scanning takes."""

from __future__ import annotations

from urllib.parse import quote

from attic import __version__
from attic.freshness.finding import RULES, Finding
from attic.freshness.report import Report

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_sarif(report: Report) -> dict[str, object]:
    rules = [{"id": rule, "shortDescription": {"text": what}} for rule, what in RULES.items()]
    is_whole = not (report.undecided or report.unreadable)
    notices = [] if is_whole else [{"level": "error", "message": {"text": report.summary}}]
    run = {
        "tool": {"driver": {"name": "attic", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": is_whole, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(report.folder + note.file, each) for note, each in report.findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(path: str, finding: Finding) -> dict[str, object]:
    file = {"uri": quote(path), "uriBaseId": "%SRCROOT%"}
    start = finding.column + 1
    region = {
        "startLine": finding.line,
        "startColumn": start,
        "endColumn": start + len(finding.text),
    }
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "level": "warning",
        "message": {"text": finding.explanation},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
        "partialFingerprints": {"attic/v1": finding.mark},
    }
    if finding.fix and finding.fix.certain:
        edit = {"deletedRegion": region, "insertedContent": {"text": finding.fix.replacement}}
        change = {"artifactLocation": file, "replacements": [edit]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result
