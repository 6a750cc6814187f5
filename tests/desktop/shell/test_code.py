"""Notes and code together: live references, the Code view, and how the notes stand in git."""

import sys

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from attic.actions.browsing.api import View
from attic_app.desktop.runtime.wording import without_commands


def point_at(user, words):
    page = user.pane.reader.page
    user.until(lambda: words in [each.words for each in page.references.targets.values()])
    cursor = page.textCursor()
    cursor.setPosition(next(t.start for t in page.references.targets.values() if t.words == words))
    return page.viewport(), page.cursorRect(cursor).center() + QPoint(6, 0)


def tree_of(user):
    return {line.path: line.tally[:2] for line in user.window.notes.code.list.rows.lines}


def test_a_reference_shows_its_code_opens_it_and_comes_to_look_outdated(project, start, tmp_path):
    project.commit("Add", {"src/jobs.py": "import os\n\n\ndef run_jobs():\n    return 3\n"})
    project.attic.stash("😀 Call `run_jobs()`, in `src/`.", title="Jobs", cite=False)
    project.commit("Note")
    user, opened = start(project), tmp_path / "opened"
    script = "import sys; open(sys.argv[1], 'w').write(sys.argv[2])"
    editor = f'"{sys.executable}" -c "{script}" "{opened}" {{file}}:{{line}}'
    user.services.set_preferences(editor=editor)
    user.until(lambda: user.reading == "Jobs")
    references = user.pane.reader.page.references
    QTest.mouseMove(*point_at(user, "run_jobs()"))
    user.until(lambda: references.card and references.card.isVisible())
    assert [row.text for row in references.card.code.rows] == ["def run_jobs():", "    return 3"]
    viewport, point = point_at(user, "run_jobs()")
    QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=point)
    user.until(lambda: opened.exists() and opened.read_text().endswith("jobs.py:4"))
    assert references.card.isHidden()
    project.commit("Drop it", {"src/jobs.py": "import os\n"})
    user.until(
        lambda: [t.reference.tone for t in sorted(references.targets.values())] == ["danger", ""]
    )
    viewport, point = point_at(user, "src/")
    QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=point)
    assert user.window.navigator.place.view == View("code", "src")


def test_the_code_view_counts_and_lists_the_notes_of_what_is_selected(project, start):
    files = ("src/app/a.py", "src/app/b.py", "src/app/c.py", "docs/guide.txt")
    project.commit("Add", dict.fromkeys(files, "x = 1\n"))
    project.attic.stash("Both.", title="Two files", files=files[:2])
    project.attic.stash("All.", title="The app", files=["src/app"])
    project.attic.stash("Once.", title="The guide", files=files[3:])
    project.git("rm", "-q", files[3])
    user = start(project)
    user.click_view("Code")
    user.until(lambda: tree_of(user).get(".") == (4, 1))
    assert tree_of(user) == {
        ".": (4, 1),
        "docs": (1, 1),
        "src/app": (2, 0),
        "pool.py": (1, 0),
        "README.md": (0, 0),
    }
    user.press("Down", "Down", "Right", "Down")
    assert sorted(user.titles) == ["The app", "Two files"]
    assert user.window.notes.list_pane.summary.text() == "1 · 1 on a folder above"
    user.click("Only with notes")
    assert {"src/app/b.py", "src/app/c.py", "README.md"} & {*tree_of(user)} == {"src/app/b.py"}
    user.press("Left", "Left", "Up")
    assert (user.titles, "src/app/a.py" in tree_of(user)) == (["The guide"], False)
    user.search("file:app/b")
    user.press("Tab")
    assert user.window.notes.search.text() == "file:src/app/b.py "


def test_the_window_names_the_branch_and_where_the_notes_are(user, project):
    assert user.window.sidebar.branch.name == "main"
    project.git("checkout", "-qb", "old", "HEAD~1")
    empty = user.window.notes.list_pane.empty
    user.until(lambda: empty.title.text() == "No notes on this branch")
    assert "3 notes on main" in empty.detail.text()
    project.git("checkout", "-qb", "older")
    user.until(lambda: user.window.sidebar.branch.name == "older")


def test_an_index_that_would_block_a_checkout_can_be_kept_out_of_git(user, project):
    project.git("branch", "earlier")
    project.attic.stash("One.", title="Committed")
    project.commit("Note")
    project.attic.stash("Two.", title="Fresh")
    user.until(
        lambda: user.counts.get("Not committed") == 1 and user.window.checkouts.current.blocked
    )
    project.git("checkout", "-q", "earlier", check=False)
    assert project.git("branch", "--show-current") == "main"
    user.click("Branch: main")
    assert user.titles == ["Fresh"]
    before = project.git("status", "--porcelain")
    user.click("Keep the index out of git")
    user.until(user.window.notes.index_offer.isHidden)
    assert not project.git("ls-files", ".attic/INDEX.md")
    user.press("Ctrl+Z")
    assert project.git("status", "--porcelain") == before
    user.click("Keep the index out of git")
    project.commit("Derive the index")
    project.attic.stash("Three.", title="Later")
    project.git("checkout", "-q", "earlier")


def test_a_message_for_the_terminal_names_no_command_in_the_window():
    said = {
        "Line 3 of a.md holds one. `attic redact a.b` removes it.": "Line 3 of a.md holds one.",
        "2 files could not be read. `attic doctor` says why.": (
            "2 files could not be read. Health says why."
        ),
    }
    assert {message: without_commands(message) for message in said} == said
