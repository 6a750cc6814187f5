"""The tools that only read. Their docstrings are what the agent is shown.

Replies are plain text, which costs an agent fewer tokens than JSON, and never long.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from attic import Attic
from attic.agents.quoting import finding_lines, quoted, shown
from attic.text.plain import counted
from attic_app.mcp.project import Project

if TYPE_CHECKING:  # the server must start quickly
    from attic import Note
    from attic.actions.evidence import Finding, Item
    from attic.actions.search import Hit, Recalled
    from attic.freshness.verdict import Verdict

Limit = Annotated[int, Field(ge=1, le=50, description="How many notes at most.")]
_BODY_BYTES, _DIFF_BYTES, _FINDINGS_BYTES, _FACT_BYTES = 10_000, 5_000, 3_000, 800
_REPLY_BYTES = 24_000
"""Under Claude Code's 25,000 tokens, whatever the script."""
_LIST_BYTES = 20_000
_REASON_BYTES = 400


class Reading:
    def __init__(self, project: Project) -> None:
        self._project = project

    def search(
        self,
        query: Annotated[str, Field(max_length=2000, description="Words, names or a question.")],
        limit: Limit = 10,
    ) -> str:
        """Find notes, best first, with a snippet of each. Code names match by their parts. The
        query may hold "a phrase", -word, kind:decision, type:failed-approach, tag:NAME,
        file:PATH, is:stale, is:pinned and after:2026-01. `recall` reads a whole note."""
        found = self._project.attic().search(query, limit=limit)
        if not found.hits:
            return "No note matches. Other words, or fewer, may."
        corrected = f", searching for {shown(found.correction)!r}" if found.correction else ""
        heading = f"Found {counted(found.total, 'note')}{corrected}:"
        return _listing(heading, map(_hit_entry, found.hits), found.total)

    def recall(
        self,
        slug: Annotated[str, Field(max_length=2000, description="A slug, a handle, or words.")],
        diff: Annotated[bool, Field(description="Show how the cited code changed.")] = True,
        offset: Annotated[int, Field(ge=0, description="Where a long note continues.")] = 0,
    ) -> str:
        """Read one note, with a verdict on whether the code it cites has changed since, and the
        diff of that code if so. Given words, it reads a sure answer or names the closest."""
        attic = self._project.attic()
        found = attic.recall(slug)
        note, verdict = found.note, found.verdict
        assert verdict
        if found.elsewhere:
            attic = Attic(found.elsewhere.store.project, attic.settings)
        part = _start_of(note.body[offset:], _BODY_BYTES)
        parts = [*_facts(found, verdict), "", part]
        if verdict.findings and not offset:
            outdated = "\n".join(_finding_entry(note, each) for each in verdict.findings)
            parts += ["", "Outdated lines:", bounded(outdated, _FINDINGS_BYTES)]
        if diff and not offset and any(each.stale for each in verdict.evidence):
            parts += ["", "How the cited code changed:", _diff(attic, note, verdict)]
        lines = [quoted("\n".join(parts))]
        if (end := offset + len(part)) < len(note.body):
            lines.append(f"The note goes on: recall it with offset={end}.")
        if verdict.in_review or note.archived or note.superseded:
            lines.append(verdict.recommendation)
        lines.append(f"version={note.version} fingerprint={verdict.fingerprint}")
        if found.alternatives:
            others = (f"attic:{found.named(other)}" for other in found.alternatives)
            lines.append("Also matching: " + ", ".join(others))
        if not offset:
            attic.count_use([note.slug], "recalled")
        return "\n".join(lines)

    def about(
        self,
        path: Annotated[
            str, Field(description="From the repository root: PATH, PATH:LINE or PATH::SYMBOL.")
        ],
        limit: Limit = 10,
    ) -> str:
        """List the notes that cite a file, folder, line or symbol, failed approaches first, each
        with its verdict. Worth a call before changing unfamiliar code."""
        attic = self._project.attic()
        items = attic.about(path, base=attic.code_root)
        if not items:
            return "No note cites that."
        items.sort(key=lambda item: item.note.type != "failed-approach")
        attic.count_use([item.note.slug for item in items[:limit]], "cited")
        heading = f"Cited by {counted(len(items), 'note')}:"
        return _listing(heading, map(_judged_entry, items[:limit]), len(items))

    def review(
        self,
        since: Annotated[
            str | None, Field(description="A git ref: only what changed after branching from it.")
        ] = None,
        limit: Limit = 20,
    ) -> str:
        """List the notes that may have gone stale, most urgent first, each with the reason.
        `recall` shows a note's diff; then it can be verified, edited or archived."""
        found = self._project.attic().review(since=since)
        items = [item for item in found.items if item.verdict.needs_attention]
        unread = f" {counted(len(found.unreadable), 'file')} could not be read."
        total = f"Of {counted(found.total, 'note')}, {len(items) or 'none'} in need of a re-check."
        heading = total + (unread if found.unreadable else "")
        return (
            _listing(heading, map(_judged_entry, items[:limit]), len(items)) if items else heading
        )

    def check(
        self,
        paths: Annotated[
            list[str] | None, Field(description="Markdown files or folders. By default, all.")
        ] = None,
        since: Annotated[
            str | None, Field(description="A git ref: only what broke after branching from it.")
        ] = None,
    ) -> str:
        """Find the lines of the notes and of the project's documents (CLAUDE.md, AGENTS.md, README)
        that give a path, name, value or command which the code no longer has, each with proof and
        any fix. Worth a call after a rename or move. It needs no attic."""
        attic = self._project.attic()
        report = attic.check(paths or (), base=attic.code_root, since=since)
        entries = (_finding_entry(note, each, report.folder) for note, each in report.findings)
        found = len(report.findings)
        return _listing(report.summary, entries, found) if found else report.summary


def _finding_entry(note: Note, finding: Finding, folder: str = "") -> str:
    place = f"{folder}{note.file}:{finding.line}"
    line = f"- {shown(place)}: {shown(finding.text)}: {shown(finding.explanation, 600)}"
    proof = finding.proof if finding.rule != "path" else ()
    return "\n".join([line, *(f"  {shown(row)}" for row in proof)])


def _why(verdict: Verdict) -> str:
    """To stand under a note's line."""
    found = finding_lines("line ", [(f.line, f.message, f.path) for f in verdict.findings], 3)
    return "".join(f"\n  {line}" for line in found or [bounded(verdict.reason, _REASON_BYTES)])


def _hit_entry(hit: Hit) -> str:
    elsewhere = hit.branch and f"only in the worktree of {shown(hit.branch)}, {hit.project}"
    verdict = hit.verdict
    facts = "; ".join(filter(None, (hit.kind_label, hit.date, hit.label, elsewhere)))
    reason = _why(verdict) if verdict and verdict.needs_attention else ""
    return f"- {hit.handle} ({facts}) {shown(hit.title)}\n  {bounded(hit.snippet, 400)}{reason}"


def _facts(found: Recalled, verdict: Verdict) -> list[str]:
    note = found.note
    facts = [
        note.title,
        found.place,
        " · ".join(filter(None, (note.handle, note.kind, note.date, found.trust))),
        f"{verdict.label} ({verdict.status}): {verdict.reason}",
        note.files and f"Cites {', '.join(found.citations)}",
    ]
    extras = {"Tags": note.tags, "Commands, not run": note.commands}
    facts += [f"{name}: {'; '.join(values)}" for name, values in extras.items() if values]
    facts.append("; ".join(f"{each.label}: {each.text}" for each in note.properties))
    return [bounded(fact, _FACT_BYTES) for fact in facts if fact]


def _diff(attic: Attic, note: Note, verdict: Verdict) -> str:
    from attic.actions.evidence import most_relevant_first, sentences_about

    parts = []
    for each in attic.show(verdict, history=False):
        if each.evidence.stale:
            sentences = sentences_about(note, each.evidence.citation, each.diffs)
            parts += [
                each.evidence.summary,
                each.caveat,
                *(d.unified() for d in most_relevant_first(each.diffs, note, sentences)),
            ]
    text = "\n".join(filter(None, parts))
    start = _start_of(text, _DIFF_BYTES)
    return text if start == text else f"{start}\n… `attic diff` shows the rest."


def _start_of(text: str, size: int) -> str:
    """As much as fits in `size` bytes."""
    return text[:size].encode(errors="replace")[:size].decode(errors="ignore")


def bounded(text: str, size: int = _REPLY_BYTES) -> str:
    start = _start_of(text, size - len("…".encode()))
    return text if len(start) == len(text) else start + "…"


def _listing(heading: str, entries: Iterable[str], total: int) -> str:
    kept, room = [], _LIST_BYTES
    for entry in entries:
        if (room := room - len(entry.encode(errors="replace")) - 1) < 0:
            break
        kept.append(entry)
    rest = f"\n{total - len(kept):,} more are not shown." if total > len(kept) else ""
    return heading + "\n" + quoted("\n".join(kept)) + rest


def _judged_entry(item: Item) -> str:
    note, verdict = item
    facts = f"{note.type or note.kind}; {verdict.headline}"
    reason = _why(verdict) if verdict.in_review else ""
    return f"- {note.handle} ({facts}) {shown(note.title)}{reason}"
