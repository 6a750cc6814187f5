"""Real notes, half-remembered: python -m tests.bench.search_questions CLONES

CLONES holds a clone of each repository in `search_questions.toml`, named `owner+name`. Their memory
folders, rules and decision records are imported into one store, at the pinned commits. Each figure
is given for the questions that thresholds were chosen by, and for the third that was held out.
"""

import argparse
import tomllib
from pathlib import Path

from attic import Attic, NotFound
from tests.bench.measure import git, report, scratch
from tests.search.model import with_model

QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def import_notes(project, clones, repositories):
    """Returns each note's key, by the name that the questions give it."""
    project.mkdir(parents=True)
    attic, keys = Attic(project), {}
    for repository in repositories:
        commit, *folders = QUESTIONS["repositories"][repository]
        clone, name = clones / repository.replace("/", "+"), repository.partition("/")[2]
        (copy := project.with_name(f"{project.name}-sources") / name).mkdir(parents=True)
        listed = git(clone, "ls-tree", "-z", "--name-only", commit, *(f"{f}/" for f in folders))
        for path in listed.decode().split("\0"):
            if path.endswith((".md", ".mdc")):
                (copy / f"{Path(path).stem}.md").write_bytes(git(clone, "show", f"{commit}:{path}"))
        plan = attic.imports.plan(copy)
        attic.imports.apply(plan)
        keys |= {f"{name}/{each.source}": each.note.key for each in plan.writes}
    return keys


def part(questions, held_out):
    return [each for place, each in enumerate(questions) if (place % 3 == 2) == held_out]


def recalled(attic, question):
    try:
        return attic.recall(question, freshness=False).note.key
    except NotFound:
        return None


def measure(attic, keys, held_out):
    def asked(section):
        pairs = part(QUESTIONS[section].items(), held_out)
        return [(question, {keys[name] for name in names}) for question, names in pairs]

    def found(questions, first):
        hits = ((attic.search(text, limit=first).hits, right) for text, right in questions)
        return sum(any(hit.key in right for hit in each) for each, right in hits)

    def show(name, count, questions, *target):
        report(f"  {name}", f"{count} of {len(questions)}", "", *target)

    half, names, foreign = map(asked, ("half_remembered", "exact_names", "other_languages"))
    five, exact = found(half, 5), found(names, 1)
    show("right note in the first five", five, half, ">= 90%", five >= 0.9 * len(half))
    show("right note first", found(half, 1), half)
    show("exact name first", exact, names, "all", exact == len(names))
    show("other languages, in the first five", found(foreign, 5), foreign)
    given = [key in right for text, right in half if (key := recalled(attic, text))]
    right, wrong = given.count(True), given.count(False)
    show("recall right", right, half, ">= a third", 3 * right >= len(half))
    show("recall wrong", wrong, half, "<= half of right", 2 * wrong <= right)
    off_topic = part(QUESTIONS["unanswerable"], held_out)
    answered = sum(bool(recalled(attic, text)) for text in off_topic)
    show("unanswerable, but answered", answered, off_topic, "none", not answered)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    clones = parser.parse_args().clones.resolve()
    with scratch() as folder:
        keys = import_notes(folder / "project", clones, QUESTIONS["repositories"])
        attic = Attic(folder / "project")
        for way in ("words", "words and meaning"):
            if way != "words":
                with_model(attic)
            for held_out in (False, True):
                print(f"{len(keys)} notes, by {way}, {'held out' if held_out else 'tuning'}")
                measure(attic, keys, held_out)


if __name__ == "__main__":
    main()
