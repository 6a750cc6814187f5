import json
import os
import shutil
import subprocess
import sys

import pytest

from attic.actions.health.doctor import examine, repair
from attic.actions.health.validate import validate
from attic.actions.undo import undo
from attic.store import history
from attic.text.markdown.links import links_in
from tests.fake_tokens import token
from tests.support import ATTIC, FIXTURES

NOTE = "---\ntitle: A\nkind: note\ndate: 2026-01-05\ntags: []\n---\n\nBody\n"
LINE = "- [a](items/a.md) · note · hook\n"
INDEX = f"# Attic index\n\n{LINE}"
MARKERS = "<<<<<<< HEAD\n{}=======\n>>>>>>> other\n"


def with_line(line):
    return NOTE.replace("tags: []\n", f"tags: []\n{line}\n")


# file, content, code, level, whether `validate` reports it, whether the doctor repairs it
CASES = [
    ("INDEX.md", INDEX + LINE, "duplicate-line", "error", True, True),
    ("INDEX.md", INDEX + LINE.replace("/a", "/b"), "dangling-line", "error", True, True),
    ("INDEX.md", "# Attic index\n", "unlisted", "error", True, True),
    ("INDEX.md", "# Attic index\n" + MARKERS.format(LINE), "index-conflict", "error", True, True),
    ("INDEX.md", INDEX.replace("hook", "h" * 101), "long-hook", "warning", True, False),
    ("DECISIONS.md", f"- 2026-01-01 · T · because {token()}", "credential", "error", True, False),
    ("archive/b.md", NOTE + token(), "credential", "error", True, False),
    ("items/a.md", "Only a body", "missing-key", "error", True, True),
    ("items/a.md", NOTE.replace("kind: note\n", ""), "missing-key", "error", True, True),
    ("items/a.md", NOTE.replace("note", "idea"), "unknown-kind", "error", True, False),
    ("items/a.md", NOTE.replace("2026-01-05", "1/5/2026"), "malformed-date", "error", True, False),
    ("items/a.md", NOTE + MARKERS.format("x\n"), "conflict", "error", True, False),
    ("items/a.md", bytes(range(256)), "unreadable", "error", True, False),
    ("items/a.md", with_line("confidence: total"), "unknown-trust", "warning", True, False),
    ("items/a.md", with_line("revision: --all"), "unknown-trust", "warning", True, False),
    ("items/a.md", with_line("files: [/etc/hosts]"), "absolute-path", "warning", True, False),
    ("archive/B b.md", NOTE, "unclean-name", "warning", True, False),
    ("archive/a.md", NOTE, "twin", "warning", False, True),
    ("items/a.md", NOTE + "[[nowhere]]", "dangling-link", "warning", False, False),
    ("items/a.md", NOTE.encode("utf-16"), "legacy-encoding", "warning", False, True),
    ("items/a.md", NOTE.replace("\n", "\r\n"), "legacy-line-ends", "warning", False, False),
    ("items/a.md", "\n" + NOTE.replace("kind", "Kind"), "legacy-spelling", "warning", False, True),
    ("items/a.md", NOTE.replace("-01-", "/1/"), "legacy-spelling", "warning", False, True),
    ("items/a.md", with_line("files:\n  - a.py"), "legacy-damage", "warning", False, False),
    ("items/a.md", with_line("# a comment"), "legacy-damage", "warning", False, False),
    ("items/a.md.tmp-77", "Half", "leftover", "warning", False, True),
    ("INDEX.md.1-2.old.bak", "Old", "stray-file", "warning", False, False),
    ("items/a.md.orig", "Old", "stray-file", "warning", False, False),
]


@pytest.mark.parametrize("case", CASES, ids=[case[2] for case in CASES])
def test_finds_each_problem_and_repairs_the_safe_ones(folder, case):
    file, content, code, level, invalid, fixable = case
    folder.write(".attic/items/a.md", NOTE)
    folder.write(".attic/INDEX.md", INDEX)
    assert examine(folder.store) == []
    os.utime(folder.write(f".attic/{file}", content), (0, 0))
    bodies = sorted(note.body for note in folder.attic.notes().notes)
    (problem,) = examine(folder.store)
    assert (problem.code, problem.level, problem.fixable) == (code, level, fixable)
    assert token() not in problem.message
    assert validate(folder.store) == ([problem] if invalid else [])
    assert repair(folder.store).remaining == (() if fixable else (problem,))
    assert sorted(note.body for note in folder.attic.notes().notes) == bodies


def test_a_store_from_1_6_is_valid(folder):
    shutil.copytree(FIXTURES / "flask-store", folder.path / ".attic")
    assert [(p.code, p.target) for p in examine(folder.store)] == [
        ("dangling-link", "factory-naming")
    ]


def test_a_repair_can_be_undone_and_keeps_what_a_leftover_held(folder):
    folder.write(".attic/items/a.md", "Only a body")
    os.utime(folder.write(".attic/items/b.md.tmp-7", "Half a note"), (0, 0))
    folder.write(".attic/items/c.md.tmp-8", "Being written now")
    assert folder.run("doctor").returncode == 3
    assert len(folder.json("doctor", "--fix")["fixed"]) == 3
    kept = history.kept_files(folder.store, history.UNSAVED)
    assert [path.read_text() for path in kept] == ["Half a note"]
    assert folder.read(".attic/items/c.md.tmp-8") == "Being written now"
    undo(folder.store)
    assert folder.read(".attic/items/a.md") == "Only a body"


def test_links_are_found_in_prose_only():
    body = (
        "[[One Note]], [[two|label]], [[three#part]], (attic:four). `attic:five`\n"
        "`[[code]]` if [[ -f x ]] https://example.com/attic:no\n```\n[[fenced]]\n```\n[[two]]"
    )
    assert links_in(body) == ("one-note", "two", "three", "four", "five")


@pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv to bind root by permissions")
@pytest.mark.parametrize(
    ("name", "mode", "found"), [("", 0o555, [""]), ("items", 0o555, ["items"]), ("", 0o755, [])]
)
def test_a_store_that_cannot_be_written_is_told(folder, name, mode, found):
    folder.attic.stash("Body", title="A")
    (folder.store.root / name).chmod(mode)
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    output = subprocess.check_output([*bound, ATTIC, "doctor", "--json"], cwd=folder.path)
    problems = json.loads(output)["problems"]
    assert [(each["code"], each["file"]) for each in problems] == [
        ("read-only", f".attic/{f}") for f in found
    ]
