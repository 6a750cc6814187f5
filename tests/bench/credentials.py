"""Credentials caught and honest text refused, beside detect-secrets, and what a scan costs.

    python -m tests.bench.credentials REPOSITORY... [--unseen REPOSITORY...] [--show]

Repositories after --unseen were not looked at while the rules were tuned, and are reported apart.
detect-secrets runs with its default plugins and filters, less the one that calls out to verify.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
from pathlib import Path

from detect_secrets.core.scan import scan_file
from detect_secrets.settings import default_settings

from attic.files import MEGABYTE, NOTE_LIMIT
from attic.store import credentials
from tests import everyday_passwords, fake_tokens
from tests.bench import measure

TEXTS = 5000
SEEDS = 10
SURROUNDINGS = ("It failed with {} until noon.", "value = '{}'", "run: deploy {}\nretries: 3")
NOTE = (
    "The session token is refreshed in `auth/refresh.py::rotate_key` when the cache key expires.\n"
    "Tests pass once the pool size is 8; see https://example.com/docs/connection-pooling.\n"
) * 8
FIRST_SCAN = f"""
import re, time, typing, attic.errors, attic.store
start = time.process_time()
from attic.store import credentials
credentials.refuse({{"body": {NOTE!r}, "title": "Pool size"}})
print(time.process_time() - start)
"""
HOSTILE = (
    *(
        "password=",
        'token:"',
        "a_key=(",
        "sk-",
        "eyJ",
        "://a:",
        "://@",
        "Bearer ",
        "curl -u ",
        "key ",
    ),
    *("-----BEGIN PRIVATE KEY-----", "M.G", "a", "--token ", "A_KEY=a ", 'secret="token='),
    *("password ", "password for ", "| password ", "password a1B2c3d4 ", "login -p "),
)


def real_texts(repositories):
    """Half commit messages and half paragraphs of documentation, where there are enough."""
    messages, paragraphs = set(), set()
    for repository in repositories:
        messages.update(
            measure.git_text(repository, "log", "-z", "--no-merges", "--format=%B").split("\0")
        )
        for name in measure.git_text(repository, "ls-tree", "-rz", "--name-only", "HEAD").split(
            "\0"
        ):
            if name.endswith((".md", ".mdx", ".rst", ".adoc")):
                paragraphs.update(
                    re.split(r"\n\s*\n", measure.git_text(repository, "show", f"HEAD:{name}"))
                )
    pools = [sorted(text for text in pool if len(text) >= 40) for pool in (messages, paragraphs)]
    for pool in pools:
        random.Random(0).shuffle(pool)
    share = max(TEXTS // 2, TEXTS - len(pools[1]))
    return (pools[0][:share] + pools[1])[:TEXTS]


def generated():
    """(text, secret) pairs."""
    for seed in range(SEEDS):
        for family in fake_tokens.FAMILIES:
            text, secret = fake_tokens.sample(family, seed)
            yield SURROUNDINGS[seed % len(SURROUNDINGS)].format(text), secret
        yield from (fake_tokens.sample(setting, seed) for setting in fake_tokens.SETTINGS)
        yield (fake_tokens.private_key(seed=seed),) * 2


def flagged_by_rival(texts, folder):
    note = folder / "note.md"
    count = 0
    with default_settings() as settings:
        settings.disable_filters(
            "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
        )
        for text in texts:
            note.write_text(text, encoding="utf-8")
            count += any(True for _ in scan_file(str(note)))
    return count


def compare_catches(folder):
    pairs = list(generated())
    ours = sum(secret in [t[f.start : f.end] for f in credentials.find(t)] for t, secret in pairs)
    rival = flagged_by_rival((text for text, _ in pairs), folder)
    result = f"{ours} of {len(pairs)}"
    measure.report(
        "generated secrets caught", result, f"detect-secrets {rival}", "as many", ours >= rival
    )


def compare_everyday(folder):
    ways = everyday_passwords.WAYS + everyday_passwords.FURTHER_WAYS
    for password in ("Xk29fLq8" + "Zr41", "Winter2024"):
        texts = [way.replace("§", password) for way in ways]
        ours = sum(password not in credentials.redact(text) for text in texts)
        rival = flagged_by_rival(texts, folder)
        result, other = f"{ours} of {len(texts)}", f"detect-secrets {rival}"
        measure.report(f"ways of writing {password}", result, other, "as many", ours >= rival)


def compare_refusals(name, repositories, folder, show):
    texts = real_texts(repositories)
    refused = [text for text in texts if credentials.find(text)]
    rival = flagged_by_rival(texts, folder)
    share = len(refused) / max(1, len(texts))
    measure.report(
        f"real texts refused, {name} repositories",
        f"{len(refused)} of {len(texts)} ({share:.2%})",
        f"detect-secrets {rival}",
        "under 0.5%",
        share < 0.005 and len(texts) == TEXTS,
    )
    for text in refused if show else ():
        found = credentials.find(text)[0]
        around = credentials.redact(text)[max(0, found.start - 50) : found.start + 30]
        print(f"    {found.kind}: {around!r}")


def scan_seconds(unit, size):
    text = "@ " + unit * (size // len(unit))
    return measure.cpu_seconds(lambda: credentials.find(text))


def report_speed():
    runs = [float(subprocess.check_output([sys.executable, "-c", FIRST_SCAN])) for _ in range(11)]
    bare = statistics.median(measure.process_seconds(measure.BARE_PYTHON) for _ in range(11))
    first = statistics.median(runs)
    measure.report(
        "import and scan one note",
        f"{first * 1000:.1f} ms, {first / bare:.2f} P",
        f"P {bare * 1000:.1f} ms",
    )
    measure.report("5 MB of notes", f"{scan_seconds(NOTE, NOTE_LIMIT):.2f} s")
    times = {unit: scan_seconds(unit, MEGABYTE) for unit in HOSTILE}
    worst = max(times, key=times.get)
    full = scan_seconds(worst, NOTE_LIMIT)
    growth = full / times[worst]
    measure.report(
        f"5 MB of {worst!r}, the slowest",
        f"{full:.2f} s",
        f"{growth:.1f} x 1 MB",
        "under 10 x",
        growth < 10,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--unseen", nargs="+", type=Path, default=[])
    parser.add_argument("--show", action="store_true", help="print what was refused, redacted")
    given = parser.parse_args()
    with measure.scratch() as folder:
        compare_catches(folder)
        compare_everyday(folder)
        compare_refusals("tuning", given.repositories, folder, given.show)
        if given.unseen:
            compare_refusals("unseen", given.unseen, folder, given.show)
        report_speed()


if __name__ == "__main__":
    main()
