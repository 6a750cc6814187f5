"""The pure function from facts to a report."""

from __future__ import annotations

from attic.actions.capture.places import INBOX
from attic.insights import content_rules, usage_rules
from attic.insights.facts import Facts
from attic.insights.report import Report, Totals, tokens_in
from attic.text.dates import day_of
from attic.text.plain import counted

_RULES = (
    usage_rules.stale_but_recalled,
    usage_rules.pins_over_budget,
    content_rules.near_duplicates,
    usage_rules.never_used,
    content_rules.oversized,
    content_rules.whole_file_citations,
    content_rules.ageing_inbox,
)


def analyse(facts: Facts) -> Report:
    findings = [finding for rule in _RULES for finding in rule(facts)]
    findings.sort(key=lambda finding: (-finding.score, finding.title))
    caveats = [usage_rules.why_use_is_unknown(facts)]
    if facts.more_to_narrow:
        caveats.append("Only some whole-file citations were examined: in review and in use first.")
    if facts.unreadable:
        files = counted(facts.unreadable, "file")
        caveats.append(f"{files} could not be read. `attic doctor` says why.")
    return Report(day_of(facts.now), _totals(facts), tuple(findings), tuple(filter(None, caveats)))


def _totals(facts: Facts) -> Totals:
    return Totals(
        live=len(facts.notes),
        archived=facts.archived,
        pinned=sum(note.pinned for note in facts.notes),
        attention=sum(verdict.needs_attention for verdict in facts.verdicts.values()),
        inbox=sum(INBOX in note.tags for note in facts.notes),
        unreadable=facts.unreadable,
        recalls=sum(use.recalled for use in facts.usage.values()),
        reminders=sum(use.cited for use in facts.usage.values()),
        counted_since=day_of(facts.counted_since) if facts.counted_since else None,
        briefing_tokens=tokens_in(facts.briefing_bytes),
    )
