"""Scores the skills with a real agent, through the runner that re-checks use. This costs money.

    python -m tests.bench.skill_scores COMMAND [--dollars 2] [--minutes 30]

COMMAND is claude, codex or any command, as for `attic recheck --use`. The agent only says what it
would do; nothing that it answers is run.
"""

import argparse
import re
import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path

from attic.recheck.agent import Agent, AgentFailed, Asker, BadAnswer, Limits, Stopped, typed_object
from attic.store.document import Document

CASES = tomllib.loads(Path(__file__).with_name("skill_cases.toml").read_text("utf-8"))
SKILLS = {
    folder.name: Document.from_bytes((folder / "SKILL.md").read_bytes())
    for folder in sorted((files("attic_resources") / "skills").iterdir(), key=str)
}


def ask_for(asker, prompt, name, choices=None):
    def read(answer):
        value = answer.get(name) if isinstance(answer, dict) else None
        if not isinstance(value, str) or (choices and value not in choices):
            raise BadAnswer(f"`{name}` does not fit the schema.")
        return value

    field = {"type": "string", **({"enum": choices} if choices else {})}
    return asker.ask(prompt, typed_object({name: field}), read)


def route(asker, case):
    listing = "\n".join(f"{name}: {s.values()['description']}" for name, s in SKILLS.items())
    prompt = f"A coding agent has these skills:\n{listing}\n\nThe user says: {case['says']}\n"
    chosen = ask_for(asker, f"{prompt}Which does it load, if any?", "skill", [*SKILLS, "none"])
    if chosen == case["skill"]:
        return "right"
    if "none" in (chosen, case["skill"]):
        return "false negative" if chosen == "none" else "false positive"
    return "wrong skill"


def behave(asker, case):
    prompt = f"You are a coding agent, following this skill:\n{SKILLS[case['skill']].body}\n\n"
    question = f"{case['situation']}\nGive the shell commands you would run next, if any."
    commands = ask_for(asker, prompt + question, "commands")
    found = {each: re.search(each, commands, re.DOTALL) for each in case["must"] + case["never"]}
    is_right = all(map(found.get, case["must"])) and not any(map(found.get, case["never"]))
    return "right" if is_right else "wrong"


def score(command, cases=CASES, *, dollars=2.0, minutes=30.0):
    asker = Asker(Agent(command), Limits(notes=0, minutes=minutes, dollars=dollars))
    tallies = {"routing": Counter(), "behaviour": Counter()}
    try:
        for kind, judge in (("routing", route), ("behaviour", behave)):
            for case in cases[kind]:
                try:
                    outcome = judge(asker, case)
                except AgentFailed:
                    outcome = "no answer"
                tallies[kind][outcome] += 1
                if outcome != "right":
                    print(f"{outcome}: {case.get('says') or case['situation']}")
    except Stopped as stop:
        print(f"Stopped early. {stop}")
    for kind, tally in tallies.items():
        others = "".join(f", {n} {name}" for name, n in sorted(tally.items()) if name != "right")
        accuracy = tally["right"] / max(tally.total(), 1)
        print(f"{kind}: accuracy {accuracy:.0%} on {tally.total()} of {len(cases[kind])}{others}")
    return tallies


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command")
    parser.add_argument("--dollars", type=float, default=2.0)
    parser.add_argument("--minutes", type=float, default=30.0)
    score(**vars(parser.parse_args()))
