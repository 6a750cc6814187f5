import subprocess

from attic.preferences import preferences_path
from attic.settings import Settings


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
