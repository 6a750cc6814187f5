"""Findings as a note's verdict: settling them, records, and citations that nobody chose."""

import pytest

CODE = "RETRY_BUDGET = 3\nPAUSE = 45\n\n\ndef send():\n    return post()\n"


def verdict(project, name="n", docs=False):
    attic = project.attic.documents if docs else project.attic
    (judged,) = attic.judge([note := attic.note(name)])
    assert attic.verdicts([note]) == [judged]
    return judged


@pytest.fixture
def shop(repo):
    repo.commit(files={"a.py": CODE, "b.txt": "x\n", "lib/c.py": "c = 1\n"})
    return repo


@pytest.mark.parametrize("docs", [False, True])
def test_a_verification_settles_a_finding_until_the_line_or_the_code_changes(shop, docs):
    name, attic = ("CLAUDE.md", shop.attic.documents) if docs else ("n", shop.attic)
    if docs:
        shop.write(name, "`RETRY_BUDGET` is 3.\r\n")
    else:
        attic.stash("`RETRY_BUDGET` is 3.", slug=name, files=["b.txt"])
    shop.commit()
    shop.write("a.py", CODE.replace("3", "4"))
    shown = verdict(shop, name, docs)
    assert (shown.status, shown.cause) == ("needs-review", "outdated")
    attic.verify(name, fingerprint=shown.fingerprint)
    shop.commit()
    assert verdict(shop, name, docs).cause == "unchanged"
    shop.write("a.py", CODE.replace("3", "5"))
    assert verdict(shop, name, docs).findings[0].fix.replacement == "5"
    shop.write("a.py", CODE.replace("3", "4"))
    attic.edit(name, body=attic.note(name).body.replace("is 3.", "is 3, always."))
    assert verdict(shop, name, docs).cause == "outdated"
    assert not docs or shop.read(name).count("\r\n") == shop.read(name).count("\n") == 3


def test_an_append_clears_no_finding_even_where_git_ignores_the_store(shop):
    shop.commit(files={".gitignore": ".attic\n"})
    shop.attic.stash("See below.", title="RETRY_BUDGET bounds it", slug="n", cite=False)
    shop.commit(files={"a.py": "pass\n"})
    shop.attic.stash("More.", slug="n")
    (finding,) = verdict(shop).findings
    assert shop.read(".attic/items/n.md").split("\n")[finding.line - 1].startswith("title:")


def test_a_new_note_may_name_what_has_just_gone(shop):
    shop.commit(files={"a.py": "pass\n"})
    shop.attic.stash("`RETRY_BUDGET` hid the real fault.", slug="n", files=["b.txt"])
    shop.commit()
    assert "its 1 citation is unchanged" in verdict(shop).recommendation


def test_a_record_raises_no_alarm(shop):
    shop.attic.stash("`RETRY_BUDGET` is 3.", slug="n", files=["a.py"])
    shop.attic.stash("`RETRY_BUDGET` is 3.", slug="log", kind="output")
    shop.attic.stash("Ran it.", slug="chosen", kind="output", files=["a.py"])
    shop.commit(files={"a.py": "pass\n"})
    shop.attic.mark_record("n")
    review = shop.attic.review()
    assert ([item.note.slug for item in review.items], review.current) == (["chosen"], 0)
    for name in ("n", "log"):
        assert verdict(shop, name).cause == "record"
        shop.attic.mark_record(name, False)
        assert verdict(shop, name).cause == "outdated"


@pytest.mark.parametrize(
    ("body", "edit", "automatic"),
    [
        ("Sending is in `a.py`.", {"a.py": f"{CODE}x = 1\n"}, "changed-elsewhere"),
        ("`a.py` pauses 45 seconds.", {"a.py": CODE.replace("45", "9")}, "changed"),
        ("Helpers are in `lib/`.", {"lib/c.py": "c = 2\n"}, "changed-elsewhere"),
    ],
)
def test_an_automatic_citation_alarms_only_if_the_change_touches_what_is_said(
    shop, body, edit, automatic
):
    (cited,) = shop.attic.stash(body, slug="n").cited
    shop.attic.stash(body, slug="chosen", files=[cited])
    shop.attic.verify("n")
    shop.commit(files=edit)
    assert (verdict(shop).cause, verdict(shop, "chosen").cause) == (automatic, "changed")


def test_only_a_long_imported_document_is_excused_for_naming_much(repo):
    code = "".join(f"def step_{n}():\n    return {n}\n" for n in range(9))
    text = "".join(f"`step_{n}` is one of the steps.{' And so on.' * 20}\n\n" for n in range(9))
    repo.commit(files={"a.py": code, "notes/long.md": text})
    repo.json("import", "notes")
    repo.attic.stash(text, slug="n")
    repo.write("a.py", code.replace("return 8", "yield 8"))
    assert (verdict(repo).cause, verdict(repo, "long").cause) == ("changed", "changed-elsewhere")


def test_a_name_alone_makes_no_record_of_a_living_document(shop):
    said = "`RETRY_BUDGET` is 3.\n"
    living = {
        "memory-bank/progress.md": f"# Progress\n\n## Current status\n\n{said}",
        "memory-bank/plans.md": f"# Plans\n\n## Current prices\n\n{said}",
        "memory-bank/cache_analysis.md": said,
        "memory-bank/changelog-rules.md": said,
        "memory-bank/task_completed.md": said,
        "memory-bank/retry-plan.md": f"{said}\nReplace `PAUSE` next.\n",
        "packages/changelog/README.md": said,
        "src/audit/CLAUDE.md": f"# Audit\n\nStatus: complete\n\n## Problem\n\n{said}",
        "docs/adr/20200926-merge-the-plan.md": f"Date: 2020-09-26\n\n{said}",
    }
    records = {
        "memory-bank/decisionLog.md": said,
        "memory-bank/login_fix_completed.md": said,
        "memory-bank/2026-01-05.md": said,
        "memory-bank/audit_2026-01-05.md": said,
        "memory-bank/drag-analysis.md": f"# Drag\n\n## Root cause\n\n{said}",
        "memory-bank/phase2_implementation.md": said,
        "memory-bank/phase1.md": f"Status: done\n\n{said}",
    }
    shop.commit(files=living | records)
    shop.commit(files={"a.py": "RETRY_BUDGET = 4\n"})
    found = sorted((note.file, each.text) for note, each in shop.attic.check().findings)
    assert found == sorted((path, "3") for path in living)
