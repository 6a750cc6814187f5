"""Commands recorded from Attic 1.6 give the same status, JSON and files here."""

import json
import re
import subprocess

from attic.text.dates import days_ago, today
from tests.support import FIXTURES

ADDED_KEYS = re.compile(
    r"^(?:hook|hook_from|why|verified_by|anchors|verified_text|flagged_after): .*\n", re.MULTILINE
)


def assert_holds(actual, expected, where):
    """We may add keys and word our own sentences; all else is equal."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{where}.{key}"
            assert_holds(actual[key], value, f"{where}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), where
        for ours, theirs in zip(actual, expected, strict=True):
            assert_holds(ours, theirs, where)
    elif expected in ("<text>", "<absolute path>"):
        assert isinstance(actual, str), where
        assert actual, where
    else:
        assert (type(actual), actual) == (type(expected), expected), where


def test_replay(folder):
    varying = {"2026-12-25": today(), "2026-09-26": days_ago(90)}
    varying["ten connections at most"] = "ten connections (at most)"  # 1.6 drops brackets
    recorded_revisions = iter(["ef282dd", "6d129ab"])
    for line in (FIXTURES / "cli-1.6.jsonl").read_text("utf-8").splitlines():
        step = json.loads(re.sub("|".join(varying), lambda found: varying[found[0]], line))
        if "shell" in step:
            command = step["shell"].replace("sed -i ", "sed -i.old ")  # as BSD's sed needs it
            subprocess.run(command, shell=True, cwd=folder.path, check=True)
            if "commit" in command:
                varying[next(recorded_revisions)] = folder.git("rev-parse", "--short", "HEAD")
        elif "args" in step:
            reply = folder.json(*step["args"], status=step["exit"])
            assert_holds(reply, step["json"], " ".join(step["args"][:2]))
        else:
            # Where we differ: 1.6 loses the hook of a note that it archives.
            step["files"][".attic/INDEX.md"] = step["files"][".attic/INDEX.md"].replace(
                "Use a job queue", "Jobs wait."
            )
            ours = {name: ADDED_KEYS.sub("", folder.read(name)) for name in step["files"]}
            assert ours == step["files"]
