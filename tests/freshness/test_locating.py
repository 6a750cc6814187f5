"""What counts as a change to a span or symbol, with and without the version it was taken from."""

import textwrap

import pytest

from tests.freshness.helpers import BOTH, CONNECT, POOL, change, place, ruling, stash, status

EITHER = pytest.mark.parametrize("citation", BOTH)
NO_CHANGE = {
    "edit elsewhere": POOL.replace("each.close()", "each.stop()"),
    "shifted": "# one\n# two\n" + POOL,
    "moved down": POOL.replace(CONNECT, "") + "\n\n" + CONNECT,
    "crlf and mark": "\ufeff" + POOL.replace("\n", "\r\n"),
    "blank and trailing": POOL.replace("ready:\n", "ready:  \n\n"),
    "two-space indent": POOL.replace("    ", "  "),
    "rewrapped": POOL.replace("open_socket(address)", "open_socket(\n        address\n    )"),
    "quotes": POOL.replace('"hello there"', "'hello there'"),
    "trailing comma": POOL.replace("socket(address)", "socket(address,)"),
    "new twin": POOL + "\n\n" + CONNECT.replace("connect", "reconnect"),
}
CHANGE = {
    "token": POOL.replace("handle.ready", "handle.open"),
    "dedent": POOL.replace("        handle.flush()", "    handle.flush()"),
    "stray indent": POOL.replace("        handle.flush()", "          handle.flush()"),
    "line inside": POOL.replace("    if handle", "    log()\n    if handle"),
    "comment": POOL.replace("ready:", "ready:  # rarely"),
    "space in a string": POOL.replace("hello there", "hello  there"),
    "old copy kept": POOL.replace("ready", "open")
    + "\n\nclass Old:\n"
    + CONNECT.replace("\n ", "\n     ").replace("def", "    def"),
}


@EITHER
def test_what_is_no_change_and_what_is(cite_text, citation):
    project = cite_text("pool.py", POOL, citation)
    for expected, versions in (("current", NO_CHANGE), ("possibly-stale", CHANGE)):
        for name, text in versions.items():
            project.write("pool.py", text)
            assert status(project) == expected, name


@EITHER
def test_a_removed_function_is_gone(cite_text, citation):
    project = cite_text("pool.py", POOL, citation)
    change(project, "pool.py", CONNECT, "")
    assert ruling(project) == ("needs-review", "missing")


def test_a_shifted_span_says_where_it_is(cite_text):
    project = cite_text("pool.py", POOL, "pool.py:8-10")
    project.write("pool.py", "# one\n# two\n" + POOL)
    assert (ruling(project), place(project)) == (("current", "moved"), "pool.py:10-12")


def test_a_symbol_that_grew_changed_but_its_first_lines_did_not(pool):
    stash(pool, "pool.py::drain")
    stash(pool, "pool.py:20-23", slug="lines")
    pool.write("pool.py", POOL + "        self.done = True\n")
    assert (status(pool), status(pool, "lines")) == ("possibly-stale", "current")


def test_a_decorator_is_part_of_its_symbol(pool):
    stash(pool, "pool.py::Pool.size")
    change(pool, "pool.py", "@cached", "@property")
    assert status(pool) == "possibly-stale"


def test_a_method_survives_the_renaming_of_its_class(cite_text):
    project = cite_text("pool.py", POOL, "pool.py::Pool.drain")
    change(project, "pool.py", "class Pool", "class Lake")
    assert (status(project), place(project)) == ("current", "pool.py::Lake.drain")


def test_lines_that_left_their_block_changed(cite_text):
    project = cite_text("pool.py", POOL, "pool.py:10")
    flush = "        handle.flush()\n"
    for text, expected in (
        (CHANGE["dedent"], "possibly-stale"),
        (POOL.replace(flush, f'        """\n{flush}        """\n'), "possibly-stale"),
        (POOL.replace("handle.ready", "not handle.ready"), "possibly-stale"),
        (POOL.replace("(address):", "(address, port):"), "current"),
    ):
        project.write("pool.py", text)
        assert status(project) == expected, text


def test_a_setting_under_another_heading_changed(cite_text):
    text = "dev:\n  debug: true\nprod:\n  debug: false\n"
    project = cite_text("a.yml", text, "a.yml:4")
    for text, expected in (
        ("dev:\n  debug: false\nprod:\n  debug: true\n", "possibly-stale"),
        ("dev:\n  debug: true\nprod:\ndebug: false\n", "possibly-stale"),
        ("prod:\n  port: 1\n  debug: false\ndev:\n  debug: true\n", "current"),
    ):
        project.write("a.yml", text)
        assert status(project) == expected, text


def test_a_method_dedented_out_of_its_class_changed(pool):
    stash(pool, "pool.py::Pool.drain")
    method = POOL[POOL.index("    def drain") :]
    change(pool, "pool.py", method, textwrap.dedent(method))
    assert status(pool) == "possibly-stale"


def test_a_syntax_error_elsewhere_is_no_change(pool):
    stash(pool, "pool.py::connect")
    pool.write("pool.py", "x = (1,\n" + POOL)
    assert status(pool) == "current"


def test_a_line_joined_to_its_neighbours_is_no_change(repo):
    repo.commit(files={"a.py": "x = 1\ncall(\n    first,\n    second\n)\ny = 2\n"})
    stash(repo, "a.py:3")
    repo.write("a.py", "x = 1\ncall(first, second)\ny = 2\n")
    assert (status(repo), place(repo)) == ("current", "a.py:2")


SETTINGS = "[a]\nhost = one\nretries = 3\nmode = fast\n[b]\nhost = two\nretries = 3\nmode = slow\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SETTINGS.replace("retries = 3", "retries = 5", 1), "possibly-stale"),
        (SETTINGS.replace("3\nmode = slow", "5\nmode = slow"), "current"),
        ("# top\n" + SETTINGS, "current"),
        (SETTINGS.replace("retries = 3\n", "", 1), "needs-review"),
        (SETTINGS.replace("retries = 3", "retries = 5", 1) + "retries = 3\n", "possibly-stale"),
        (SETTINGS.replace("retries = 3", "retries=3", 1), "possibly-stale"),
    ],
)
def test_twins_in_plain_text_are_told_apart(cite_text, text, expected):
    project = cite_text("app.ini", SETTINGS, "app.ini:3")
    project.write("app.ini", text)
    assert status(project) == expected


def test_twins_with_the_same_neighbours_cannot_hide_an_edit(cite_text):
    block = "begin\nsetup\nretries = 3\nteardown\nend\n"
    project = cite_text("jobs.txt", block * 3, "jobs.txt:8")
    project.write("jobs.txt", block + block.replace("3", "5") + block)
    assert status(project) == "possibly-stale"


@pytest.mark.parametrize("citation", ["a.py:3", "a.py::A.run"])
def test_a_twin_in_another_class_does_not_stand_in(cite_text, citation):
    one = "class A:\n    def run(self):\n        return self.go()\n"
    project = cite_text("a.py", one + one.replace("A", "B"), citation)
    project.write("a.py", one.replace("A", "B"))
    assert status(project) != "current"


def test_neighbours_that_recur_raise_no_alarm(cite_text):
    text = "def run():\n" + "".join(f"    a()\n    b()\n    step({n})\n" for n in range(4))
    project = cite_text("a.py", text, "a.py:7")
    project.write("a.py", "import os\n" + text)
    assert status(project) == "current"


def test_relative_indentation_counts_without_a_grammar(cite_text):
    project = cite_text("ci.yml", "jobs:\n  test:\n    run: make\n    needs: build\n", "ci.yml:2-4")
    project.write("ci.yml", "jobs:\n    test:\n      run: make\n      needs: build\n")
    assert status(project) == "current"
    project.write("ci.yml", "jobs:\n  test:\n    run: make\n  needs: build\n")
    assert status(project) == "possibly-stale"


def test_a_whole_file_ignores_white_space_but_not_a_dedent(pool):
    stash(pool, "pool.py")
    for name in ("crlf and mark", "blank and trailing", "two-space indent", "rewrapped"):
        pool.write("pool.py", NO_CHANGE[name])
        assert status(pool) == "current", name
    for name, text in CHANGE.items():
        pool.write("pool.py", text)
        assert status(pool) == "possibly-stale", name


def test_utf16_and_windows_1252_have_lines_too(repo):
    for encoding in ("utf-16", "cp1252"):
        repo.write("a.txt", "één\ntwee\ndrie\n".encode(encoding))
        stash(repo, "a.txt:2", slug=encoding)
        repo.write("a.txt", "nul\nééns\ntwee\ndrie\n".encode(encoding))
        assert (status(repo, encoding), place(repo, encoding)) == ("current", "a.txt:3")
