"""`attic stats` and `attic digest` on many notes and large transcripts, in CPU time.

python -m tests.bench.insights REPOSITORY... [--notes 10000] [--megabytes 300]
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path

from attic.actions.review import review
from attic.insights.duplicates import duplicate_pairs
from attic.insights.stats import analyse, gather
from attic.insights.transcripts.reading import read_activity
from attic.insights.weekly import digest, week_of
from tests.bench import corpus
from tests.bench.measure import cpu_seconds, report, scratch
from tests.insights.transcripts import Claude
from tests.support import Project

PLANTED = 200


def compare(name, work, baseline, what):
    taken = cpu_seconds(work)
    report(name, f"{taken:.2f} s", f"{taken / baseline:.1f}x {what}")


def reworded(note, share):
    """A copy with that share of its words dropped, and as many of another kind added."""
    chance = random.Random(note.key)
    words = [w if chance.random() > share else f"w{chance.random()}"[:7] for w in note.body.split()]
    return replace(note, key=f"{note.key}.copy", body=" ".join(words))


def write_transcripts(project, passages, megabytes):
    chance, paths, size = random.Random(0), [], 0
    files = sorted({each.path for each in passages if each.path})
    while size < megabytes * 2**20:
        log = Claude(project.path)
        for _ in range(300):
            output = "\n".join(
                each.body for each in chance.choices(passages, k=chance.randint(1, 9))
            )
            log.read(chance.choice(files), output).run(f"grep {chance.random()}", output[:900])
        paths.append(log.save(Path.home() / ".claude"))
        size += paths[-1].stat().st_size
    return paths


def parse_only(paths):
    for path in paths:
        with path.open("rb") as file:
            for line in file:
                json.loads(line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--megabytes", type=int, default=300)
    asked = parser.parse_args()
    with scratch() as folder:
        project = Project(folder / "project")
        project.git("clone", "--quiet", Path(asked.repositories[0]).resolve(), ".")
        passages = corpus.real_notes(asked.repositories, asked.notes)
        corpus.write_store(project.path, passages)
        store = project.store
        review(store)
        baseline = cpu_seconds(lambda: review(store))
        compare(
            f"suggestions, {asked.notes:,} notes",
            lambda: analyse(gather(store)),
            baseline,
            "review",
        )
        compare("digest", lambda: digest(store, week_of(None)), baseline, "review")

        facts = gather(store)
        distinct = passages[: corpus.distinct_notes(asked.repositories)]
        bodies = {each.body.strip() for each in distinct}
        notes = [note for note in facts.notes if note.body in bodies]
        copies = [reworded(note, 0.1) for note in random.Random(0).sample(notes, PLANTED)]
        found = {note.key for note, _, _ in duplicate_pairs([*notes, *copies])}
        caught = sum(copy.key in found for copy in copies)
        report("copies with a tenth of the words changed, found", f"{caught} of {PLANTED}")

        paths = write_transcripts(project, passages, asked.megabytes)
        baseline = cpu_seconds(lambda: parse_only(paths))
        name = f"transcripts, {asked.megabytes} MB"
        compare(name, lambda: read_activity(store, facts), baseline, "json.loads of each line")


if __name__ == "__main__":
    main()
