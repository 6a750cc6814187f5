from tests.freshness.helpers import CONNECT, POOL, stash


def test_diff_shows_the_cited_part_as_text(repo):
    repo.commit(files={"pool.py": POOL})
    stash(repo, "pool.py::connect")
    edited = POOL.replace("flush()", "drop()  # \x1b[2J").replace("close", "stop")
    commit = repo.commit("Drop \x1b[2J it", {"pool.py": edited})
    text = repo.run("diff", "note").stdout
    assert "-        handle.flush()\n+        handle.drop()" in text
    assert commit in text
    assert "stop" not in text
    assert "\x1b" not in text
    (cited,) = repo.json("diff", "note")["citations"]
    assert (cited["now"]["startLine"], cited["commits"][0]["author"]) == (6, "Test")


def test_about_lists_the_most_specific_note_first_wherever_its_code_now_is(repo):
    repo.commit(files={"src/pool.py": POOL})
    cited = {"folder": "src", "file": "src/pool.py", "connect": "src/pool.py::connect"}
    for slug, citation in (cited | {"drain": "src/pool.py:20-23", "other": "README.md"}).items():
        stash(repo, citation, slug=slug)

    def about(place):
        return [item["slug"] for item in repo.json("about", place, cwd="src")["items"]]

    assert about("pool.py:8") == ["connect", "file", "folder"]
    repo.commit(files={"src/pool.py": POOL.replace(CONNECT, ""), "src/net.py": CONNECT})
    assert about("pool.py:13") == ["drain", "file", "folder"]
    assert about("net.py") == ["connect", "folder"]
    assert repo.run("about", "new.py").stdout == "No note cites new.py.\n"
