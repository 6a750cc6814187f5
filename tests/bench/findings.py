"""Scores findings and alarms on real notes, against labels that were made before looking at either.

    python -m tests.bench.findings CLONES [--set held-out] [--against OTHER_ATTIC] [--ctxlint PATH]

CLONES holds a full clone of each labelled repository, named OWNER+NAME. `findings_labels/` has one
model-labelled note on each line: a file or a section at a pinned commit, and each of its wrong
lines. A line that was once true has `rotted`; one whose kind is `reasoning` shows no name or value.

A note counts as found only if a finding is on one of its wrong lines. For alarms, each note that is
a whole file is imported, and asks for attention if `attic review` says so.
"""

import argparse
import json
import statistics
import subprocess
from collections import Counter
from itertools import groupby
from pathlib import Path

from tests.bench.measure import report, scratch
from tests.support import ATTIC

LABELS = Path(__file__).with_name("findings_labels")


def run(*command, cwd):
    return subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True).stdout


def checked_out(source, commit, folder):
    """File by file, since a snapshot may lack a large picture."""
    run("git", "clone", "--quiet", "--shared", "--no-checkout", source, folder, cwd=source)
    for step in (["update-ref", "HEAD", commit], ["read-tree", commit], ["checkout-index", "-au"]):
        run("git", *step, cwd=folder)
    return folder


def our_findings(clone, paths):
    reply = json.loads(run(ATTIC, "check", "--json", *paths, cwd=clone))
    for problem in (*reply.get("warnings", ()), *filter(None, [reply.get("error")])):
        print(f"{clone.name[:8]}: {problem}", flush=True)
    return reply.get("findings", [])


def linter_findings(program, clone, paths):
    config = clone.with_suffix(".json")
    config.write_text(json.dumps({"contextFiles": paths}))
    options = ("--format", "json", "--checks", "paths,commands", "--config", config)
    if not (printed := run(program, *options, cwd=clone)).startswith("{"):
        print(f"ctxlint gave no report on {clone.name[:8]}: {printed[:100]!r}")
        return []
    files = json.loads(printed)["files"]
    return [
        {"file": file["path"], "line": issue["line"]} for file in files for issue in file["issues"]
    ]


def score(counts, note, findings):
    first, last = note["lines"]
    own = [f for f in findings if f["file"] == note["path"] and first <= f["line"] <= last]
    wrong = {each["line"]: each for each in note["wrong"]}
    found = any(each["line"] in wrong for each in own)
    rotted = any(w["history"] == "rotted" and w["kind"] != "reasoning" for w in note["wrong"])
    counts.update(reported=bool(own), found=found, wrong=bool(wrong))
    counts.update(rotted=rotted, rotted_found=rotted and found)
    for each in (each for each in own if each.get("certain")):
        moved = [w.get("now", "").rstrip("/") for w in note["wrong"] if w["line"] == each["line"]]
        is_confirmed = each["proof"][-1][1:] in moved
        counts.update(fixes=1, confirmed=is_confirmed, contradicted=any(moved) and not is_confirmed)
    return own


def score_alarms(counts, program, clone, notes):
    whole = [n for n in notes if n["lines"][0] == 1 and _is_all(clone / n["path"], n["lines"][1])]
    for note in whole:
        run(program, "import", note["path"], cwd=clone)
    review = json.loads(run(program, "review", "--json", "--limit=999", cwd=clone))
    asking = [each for each in review.get("items", ()) if each["needsAttention"]]
    headers = {(clone / each["file"]).read_text(): each["cause"] for each in asking}
    for note in whole:
        cause = next((c for h, c in headers.items() if f"from: {note['path']}\n" in h), None)
        is_wrong = bool(note["wrong"])
        counts.update(reported=bool(cause), found=bool(cause) and is_wrong, wrong=is_wrong)
        counts.update({f"{cause}: {'right' if is_wrong else 'false'}": 1} if cause else {})
    run("git", "clean", "-dxfq", "--", ".attic", cwd=clone)


def _is_all(path, last):
    return last >= len(path.read_text(errors="replace").rstrip().split("\n"))


def share(name, part, whole, least=None):
    ratio = part / whole if whole else 0
    goal = ("", f">= {least:.0%}", ratio >= least) if least else ()
    report(name, f"{part} of {whole} ({ratio:.0%})", *goal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=lambda path: Path(path).resolve())
    parser.add_argument("--set", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--against")
    parser.add_argument("--ctxlint")
    options = parser.parse_args()
    labels = map(json.loads, (LABELS / f"{options.set}.jsonl").read_text("utf-8").splitlines())
    ours, linter, alarms, theirs, to_read = Counter(), Counter(), Counter(), Counter(), []
    with scratch() as folder:
        for (name, commit), group in groupby(labels, lambda n: (n["repository"], n["commit"])):
            notes, source = list(group), options.clones / name.replace("/", "+")
            clone = checked_out(source, commit, folder / commit)
            paths = sorted({note["path"] for note in notes})
            found = our_findings(clone, paths)
            linted = linter_findings(options.ctxlint, clone, paths) if options.ctxlint else []
            for note in notes:
                # As it is printed: the sentence, the line, the commit, the proof and the fix.
                to_read += (3 + len(f["proof"]) + bool(f["fix"]) for f in score(ours, note, found))
                score(linter, note, linted)
            score_alarms(alarms, ATTIC, clone, notes)
            if options.against:
                score_alarms(theirs, options.against, clone, notes)
    share("findings: precision by note", ours["found"], ours["reported"], 0.85)
    share("findings: recall by note", ours["found"], ours["wrong"], 0.75)
    share("  of notes with a rotted path, name or value", ours["rotted_found"], ours["rotted"])
    share("certain fixes that a label confirms", ours["confirmed"], ours["fixes"])
    share("  that a label contradicts", ours["contradicted"], ours["fixes"])
    middle = statistics.median(to_read)
    report("lines to read for a finding, median", f"{middle:g}", "", "<= 10", middle <= 10)
    for name, counts in (("alarms", alarms), ("the other's alarms", theirs), ("ctxlint", linter)):
        if counts["reported"]:
            least = 0.7 if counts is alarms else None
            share(f"{name}: precision by note", counts["found"], counts["reported"], least)
            share(f"{name}: recall by note", counts["found"], counts["wrong"])
            print("   ", *(f"{key} {n};" for key, n in sorted(counts.items()) if ":" in key))


if __name__ == "__main__":
    main()
