"""Cites code in a clone, commits a change to it, and counts the verdicts against known answers."""

from collections import Counter
from typing import NamedTuple

from attic import Attic
from attic.errors import InvalidInput
from attic.freshness.anchors.recording import baseline_for_stash
from attic.store.note import Note
from tests.bench.measure import git, report


class Case(NamedTuple):
    citation: str
    fate: str  # "intact", "changed" or "unclear"
    rows: tuple[str, ...]  # the lines of the report that count it
    edit: str


def span(path, node):
    return f"{path}:{node.start + 1}-{node.end}"


def notes_citing(clone, citations):
    """A note for each citation that Attic accepts."""
    store, notes = Attic(clone)._store, {}
    for citation in dict.fromkeys(citations):
        try:
            header = baseline_for_stash(store, None, [citation], "", base=None, auto=False).header
        except InvalidInput:
            continue
        notes[citation] = Note(f"items/{len(notes)}.md", header, "", "")
    return notes


def write(clone, files):
    """Writes each path's lines, or deletes it for None."""
    for path, lines in files.items():
        if lines is None:
            (clone / path).unlink()
        else:
            (clone / path).parent.mkdir(parents=True, exist_ok=True)
            (clone / path).write_text("\n".join(lines) + "\n", encoding="utf-8")


def commit(clone, message):
    git(clone, "add", "--all")
    git(clone, "commit", "--quiet", "--allow-empty", "--message", message)


def clone_of(source, target):
    git(target.parent, "clone", "--quiet", "--shared", source, target)
    return target


class Tally:
    def __init__(self, verbose):
        self.verbose, self.counts, self.refused = verbose, Counter(), []

    def judge(self, clone, notes, cases, untracked=None):
        """Judges the clone's HEAD with its history, and again in a clone of depth 1."""
        self.refused += [case.citation for case in cases if case.citation not in notes]
        cases = [case for case in cases if case.citation in notes]
        shallow = clone.with_name(f"{clone.name}-shallow")
        git(clone.parent, "clone", "--quiet", "--depth=1", clone.as_uri(), shallow)
        for depth, folder in (("history", clone), ("shallow", shallow)):
            write(folder, untracked or {})
            verdicts = Attic(folder).judge(notes[case.citation] for case in cases)
            for case, verdict in zip(cases, verdicts, strict=True):
                wrong = (verdict.status != "current") == (case.fate == "intact")
                for row in (*case.rows, "all"):
                    self.counts[row, depth, case.fate] += 1
                    self.counts[row, depth, case.fate, "wrong"] += wrong
                if self.verbose and wrong and case.fate != "unclear":
                    fault = "false alarm" if case.fate == "intact" else "missed"
                    print(f"  {fault} in {folder.name}: {case.citation} [{case.edit}]", end=" ")
                    print(f"judged {verdict.status}: {verdict.reason}", flush=True)

    def _result(self, row, depth):
        parts, met = [], True
        for word, fate, share in (("missed", "changed", 0), ("false", "intact", 0.01)):
            if total := self.counts[row, depth, fate]:
                wrong = self.counts[row, depth, fate, "wrong"]
                parts.append(f"{word} {wrong}/{total}")
                met &= wrong <= total * share
        return ", ".join(parts), met

    def report(self, job):
        for row in sorted({key[0] for key in self.counts}, key=lambda row: (row == "all", row)):
            (full, met), (shallow, met_too) = (self._result(row, d) for d in ("history", "shallow"))
            unclear = self.counts[row, "history", "unclear"]
            name = f"{job}, {row}" + (f" ({unclear} left out)" if unclear else "")
            report(name, full, f"shallow: {shallow}", "0 and at most 1%", met and met_too)
        if refused := self.refused:
            print(f"  {len(refused)} not cited, as unknown or ambiguous: {', '.join(refused[:3])}")
