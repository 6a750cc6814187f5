import subprocess

from attic.user.preferences import preferences_path
from attic.user.settings import Settings
from tests.support import needs_posix


def test_a_shared_flag_before_the_command_is_explained(folder):
    assert "--cwd goes after the command" in folder.run("--cwd=.", "index").stderr


def test_the_other_ways_in_are_suggested_and_completed(folder):
    assert "serve" in folder.run("srve").stderr
    asking = {"_ATTIC_COMPLETE": "bash_complete", "COMP_WORDS": "attic mc", "COMP_CWORD": "1"}
    assert folder.run(env=asking).stdout == "plain,mcp\n"


def test_closed_output_is_no_failure(folder):
    assert subprocess.run("attic init >&-", shell=True, cwd=folder.path).returncode == 0
    assert folder.attic.exists()


def test_a_listed_project_in_the_home_of_no_user_is_only_gone(folder):
    folder.json("projects", "--add", ".")
    preferences_path(Settings()).write_text('projects = ["~no-such-user/shop"]')
    assert [each["exists"] for each in folder.json("projects")["projects"]] == [False]


def test_two_different_slugs_are_refused(folder):
    folder.attic.stash("Body", slug="a")
    folder.json("verify", "a", "--slug", "b", status=1)
    assert folder.attic.note("a").verified_at is None


def test_typed_text_is_kept_when_its_draft_cannot_be(folder, tmp_path):
    folder.attic.stash("Body", slug="a")
    (folder.store.data_dir / "drafts").touch()
    folder.write(".attic/.local/drafts", "")
    env = {"TMPDIR": str(tmp_path), "EDITOR": "echo Typed >>"}
    assert "What you typed is in" in folder.json("edit", "a", "--draft", status=1, env=env)["error"]
    (kept,) = tmp_path.glob("attic-*/a.md")
    assert kept.read_text().split()[-2:] == ["Body", "Typed"]


@needs_posix
def test_a_hook_makes_its_cache_folders_private(folder, home):
    folder.write(".attic/items/a.md", "Body")
    folder.run("hook", "session-start", stdin='{"session_id": "s"}')
    assert {path.stat().st_mode & 0o777 for path in home.rglob("*") if path.is_dir()} == {0o700}
