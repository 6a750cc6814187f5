import json

import pytest

from attic import InvalidInput, StaleEdit
from tests.support import Project

CODE = "def open_session(user):\n    return Session(user, ttl=600)\n"
SAID = "Sessions start in `src/auth/session.py`, [here](src/auth/session.py)."


@pytest.fixture
def moved(repo):
    repo.commit(files={"src/auth/session.py": CODE, "CLAUDE.md": f"# Guide\n\n{SAID}\n"})
    repo.git("mv", "src/auth", "src/identity")
    repo.commit("Rename auth")
    return repo


def files_of(reply):
    return sorted({each["file"] for each in reply["findings"]})


def test_it_reads_like_a_compiler_and_writes_nothing(moved):
    done = moved.run("check", cwd="src")
    assert done.returncode == 3
    assert done.stdout.startswith("../CLAUDE.md:3:20: path: src/auth/session.py was moved to")
    assert "Rename auth" in done.stdout
    assert moved.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")]
)
def test_a_fix_changes_no_other_byte_and_is_one_undo_with_no_attic(moved, encoding, end):
    text = f"{SAID} Café crème \t{end}---{end}{end}{SAID}"
    before = moved.write("AGENTS.md", text.encode(encoding)).read_bytes()
    assert moved.json("check", "--fix")["fixed"] == ["AGENTS.md", "CLAUDE.md"]
    fixed = text.replace("/auth/", "/identity/").encode(encoding)
    assert (moved.path / "AGENTS.md").read_bytes() == fixed
    assert moved.run("undo").returncode == 0
    assert (moved.path / "AGENTS.md").read_bytes() == before
    assert moved.git("status", "--porcelain", "--ignored") == "?? AGENTS.md"


def test_notes_and_documents_are_fixed_together_and_a_copy_is_reported_once(repo):
    memory = ".serena/memories/auth.md"
    repo.commit(files={"src/auth/session.py": CODE, memory: SAID, "README.md": SAID})
    repo.json("import", ".serena/memories")
    repo.git("mv", "src/auth", "src/identity")
    repo.commit()
    assert files_of(repo.json("check", status=3)) == [".attic/items/auth.md", "README.md"]
    assert files_of(repo.json("check", ".serena", status=3)) == [memory]
    assert files_of(repo.json("check", ".attic", status=3)) == [".attic/items/auth.md"]
    assert [item["file"] for item in repo.json("review")["items"]] == [".attic/items/auth.md"]
    assert len(repo.json("check", "--fix")["fixed"]) == 3
    assert "src/identity" in repo.read(".attic/INDEX.md")
    assert repo.json("doctor")["problems"] == []
    repo.json("undo")
    assert repo.git("status", "--porcelain") == ""


def test_a_file_that_changed_since_the_check_is_left_alone(moved):
    report = moved.attic.check()
    moved.write("CLAUDE.md", f"New.\n{SAID}")
    with pytest.raises(StaleEdit):
        moved.attic.fix(report)
    assert moved.read("CLAUDE.md") == f"New.\n{SAID}"


def test_which_documents_are_taken(moved):
    usual = ["a/b/AGENTS.md", ".cursor/rules/x.mdc", ".github/instructions/y.instructions.md"]
    usual += ["memory-bank/z.md", "doc/adr/0001-a.md", "CONTRIBUTING.md", "CLAUDE.local.md"]
    usual += ["README.md"]
    others = ["docs/guide.md", "node_modules/p/README.md", "CHANGELOG.md"]
    moved.write(".gitignore", "CLAUDE.local.md\n")
    for path in usual + others:
        moved.write(path, "Text.\n")
    (moved.path / "GEMINI.md").symlink_to("CLAUDE.md")

    def taken():
        return {note.file for note in moved.attic.documents.notes().notes}

    assert taken() == {*usual, "CLAUDE.md"}
    moved.write(".attic.toml", '[documents]\ninclude = ["docs/*.md"]\nexclude = ["a"]\n')
    assert taken() == {*usual[1:], "CLAUDE.md", "docs/guide.md"}
    moved.write(".attic.toml", '[documents]\ninclude = "docs"\n')
    assert "must be a list" in moved.json("check", status=1)["error"]


def test_nothing_outside_the_project_and_nothing_but_markdown_is_touched(moved, tmp_path):
    outside = Project(tmp_path / "outside")
    outside.write("README.md", SAID)
    (moved.path / "AGENTS.md").symlink_to(outside.path / "README.md")
    (moved.path / "memory-bank").symlink_to(outside.path)
    moved.write("run.sh", f"# {SAID}")
    (moved.path / "GEMINI.md").symlink_to("run.sh")
    assert moved.json("check", "--fix")["fixed"] == ["CLAUDE.md"]
    for path, why in (("AGENTS.md", "outside"), ("run.sh", "not markdown"), ("no", "not exist")):
        assert why in moved.json("check", "--fix", path, status=1)["error"]
    assert (outside.read("README.md"), moved.read("run.sh")) == (SAID, f"# {SAID}")


def test_documents_answer_only_when_asked_for_and_take_no_header(moved):
    moved.attic.stash("Sessions last ten minutes.", slug="n")
    assert [hit["slug"] for hit in moved.json("search", "sessions")["results"]] == ["n"]
    (hit,) = moved.json("search", "sessions", "--docs")["results"]
    assert (hit["file"], hit["freshness"]["cause"]) == ("CLAUDE.md", "outdated")
    assert "was moved to" in moved.run("diff", "--docs", "CLAUDE.md").stdout
    docs = moved.attic.documents
    for write in (docs.pin, docs.archive, lambda name: docs.edit(name, title="T")):
        with pytest.raises(InvalidInput, match="project document"):
            write("CLAUDE.md")
    moved.json("record", "--docs", "CLAUDE.md")
    assert moved.json("check")["checked"] == 3
    moved.json("record", "--docs", "CLAUDE.md", "--no")
    assert moved.git("diff") == ""


def test_github_gets_annotations_and_a_summary_and_scanners_get_sarif(moved, tmp_path):
    moved.git("commit", "--amend", "-qm", "@all %0A::error::<img src=x>")
    summary = tmp_path / "summary.md"
    done = moved.run("check", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert done.stdout.startswith("::warning file=CLAUDE.md,line=3,title=Outdated path::")
    assert "%250A" in done.stdout
    assert summary.read_text().count("| CLAUDE.md:3 |") == 2
    (run,) = json.loads(moved.run("check", "--format", "sarif").stdout)["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["region"] == {"startLine": 3, "startColumn": 20, "endColumn": 39}
    assert run["results"][0]["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_as_a_hook_it_lets_the_first_commit_through(folder):
    folder.init_git().write("CLAUDE.md", SAID)
    folder.git("add", "--all")
    assert folder.json("check", "--since", "HEAD")["ok"]


def test_search_goes_by_the_causes_that_findings_bring(repo):
    repo.commit("Add", {"app/one.py": "a = 1\n"})
    for title in ("Wrong", "Past"):
        repo.attic.stash("Start in `app/one.py`.", title=title)
    repo.attic.stash("Fine.", title="Fine")
    repo.attic.mark_record("past")
    repo.git("rm", "--quiet", "app/one.py")
    found = [
        [hit.slug for hit in repo.attic.search(f"is:{cause}").hits]
        for cause in ("outdated", "record")
    ]
    assert found == [["wrong"], ["past"]]
