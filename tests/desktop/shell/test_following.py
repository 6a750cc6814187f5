import os


def test_notes_from_any_writer_appear_change_and_go(user, project):
    project.run("stash", "--title", "From the terminal", "--body", "Hello.")
    user.until(lambda: "From the terminal" in user.titles)
    assert user.reading == "Use Postgres"
    file = project.path / ".attic/items/use-postgres.md"
    before = file.stat()
    with file.open("r+b") as opened:  # in place, with the same size and time
        opened.write(file.read_bytes().replace(b"One database", b"Two database"))
    nudge = 1000 if os.name == "nt" else 0  # which gives no change time
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns + nudge))
    user.until(lambda: user.pane.note.body == "Two database.")
    file.unlink()
    user.until(lambda: user.reading == "Cache keys")


def test_an_outside_edit_becomes_searchable(user, project):
    user.search("walrus")
    project.attic.edit("cache-keys", body="The walrus operator.")
    user.until(lambda: user.titles == ["Cache keys"])


def test_badges_follow_edits_commits_and_checkouts(user, project):
    def badge_becomes(label):
        user.until(lambda: user.badges["Pool size"] == label)

    project.git("checkout", "--quiet", "-b", "bigger")
    project.write("pool.py", "def pool_size():\n    return 20\n")
    badge_becomes("Code changed")
    user.until(lambda: user.counts["Review"] == 1)
    project.commit("Grow the pool")
    project.git("checkout", "--quiet", "main")
    badge_becomes("Current")
    project.git("rm", "--quiet", "pool.py")
    badge_becomes("Code gone")


def test_one_bad_note_hides_no_other(user, project):
    project.write(".attic/items/binary.md", b"\0\1\2\0\0\0\xff" * 9)
    user.until(lambda: user.counts["Health"] == 1)
    assert len(user.titles) == 3
