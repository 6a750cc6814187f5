import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from attic.actions.drafts import apply, pending
from attic.errors import InvalidInput
from attic_app.companion.server import listen
from tests.companion.serving import EXTENSION, serving
from tests.fake_tokens import token
from tests.support import Project, needs_posix


@pytest.fixture
def companion(repo):
    with serving(repo) as companion:
        yield companion.pair(origin=EXTENSION)


def hurried(module, constant, seconds):
    source = (
        f"import sys; from attic_app.companion import main, {module}; "
        f"{module}.{constant} = {seconds}; main.main(sys.argv[1:])"
    )
    return (sys.executable, "-c", source)


def test_every_route_answers_as_its_command_does(repo, companion):
    form = {"title": "Use a queue", "hook": "", "tags": "a, b", "body": "See `README.md`."}
    form |= {"decisionWhy": "bursts", "sourceUrl": "https://example.com/q", "type": "finding"}
    stashed = companion.call("POST", "/stash", {**form, "confidence": "verified"})
    assert (stashed["handle"], stashed["appended"]) == ("attic:use-a-queue", False)
    note, slug = repo.attic.note("use-a-queue"), {"slug": "use-a-queue"}
    assert (note.kind, note.type, note.confidence) == ("note", "note", "unverified")
    assert (note.tags, note.files, note.source_url) == (("a", "b"), (), "https://example.com/q")
    assert companion.call("PUT", "/item", {**slug, "body": "Edited", "kind": "plan"})["edited"]
    assert companion.call("POST", "/stash", {**slug, "body": "More"})["appended"]
    assert companion.call("POST", "/pin", slug)["pinned"]
    assert not companion.call("POST", "/pin", {**slug, "unpin": True})["pinned"]
    assert companion.call("POST", "/archive", slug)["archived"]
    (item,) = companion.call("GET", "/items")["items"]
    assert (item["kind"], item["archived"], item["body"][:6]) == ("plan", True, "Edited")
    assert not companion.call("POST", "/archive", {**slug, "restore": True})["archived"]
    assert companion.call("GET", "/decisions")["decisions"] == [stashed["decisionLine"]]
    assert companion.call("GET", "/index?limit=1") == repo.json("index", "--limit", "1")
    assert companion.call("GET", "/recall?q=queue") == repo.json("recall", "queue")
    repo.write(".attic/items/unlisted.md", "Text")
    assert companion.call("GET", "/validate") == repo.json("validate", status=3)


def test_items_come_with_the_verdict_of_the_moment(repo, companion):
    repo.commit(files={"pool.py": "SIZE = 10\n"})
    repo.attic.stash("Ten.", slug="pool", files=["pool.py"])
    (item,) = companion.call("GET", "/items")["items"]
    assert item["freshness"]["status"] == "current"
    (repo.path / "pool.py").unlink()
    (item,) = companion.call("GET", "/items")["items"]
    assert item["freshness"] == repo.json("recall", "pool")["freshness"]
    assert item["freshness"]["missingFiles"] == ["pool.py"]


def test_a_clip_becomes_markdown_and_joins_only_its_own_page(repo, companion):
    clip = {"title": "Docs", "html": '<p>See <a href="/b">this</a>.</p>'}
    pages = ["https://example.com/a", "https://example.org/a", "https://example.org/a"]
    slugs = [companion.call("POST", "/clip", {**clip, "url": url})["slug"] for url in pages]
    assert slugs == ["docs", "docs-2", "docs-2"]
    assert repo.attic.note("docs").body == "See [this](https://example.com/b)."
    companion.call("POST", "/clip", {"title": "Cut \ud83d", "html": "<p>Half an emoji \ud83d"})
    assert repo.attic.note("cut").body == "Half an emoji \ufffd"


def test_bad_requests_are_refused_and_write_nothing(repo, companion):
    repo.attic.init()
    note = {"title": "T", "body": "B"}
    for method, path, body, status in [
        ("POST", "/stash", "{not json", 400),
        ("POST", "/stash", "[]", 400),
        ("POST", "/stash", "[" * 100_000, 400),
        ("POST", "/stash", {"title": "T"}, 400),
        ("POST", "/stash", {**note, "title": 7}, 400),
        ("POST", "/stash", {**note, "kind": "idea"}, 400),
        ("POST", "/stash", {**note, "body": "\0"}, 400),
        ("POST", "/stash", {**note, "body": "x" * 2**20}, 400),
        ("POST", "/stash", {**note, "body": token(), "force": True}, 422),
        ("POST", "/clip", {"title": "T", "html": "<script>only()</script>"}, 400),
        ("POST", "/pin", {"slug": "a", "unpin": "no"}, 400),
        ("POST", "/pin", {"slug": "../../README"}, 404),
        ("GET", "/index?limit=many", None, 400),
        ("GET", "/recall?q=nothing", None, 404),
        ("GET", "/nowhere", None, 404),
        ("DELETE", "/item", {"slug": "a"}, 404),
    ]:
        companion.call(method, path, body, status)
    assert repo.attic.notes().notes == ()


def test_only_an_extension_on_loopback_with_a_token_gets_in(repo, companion):
    repo.attic.init()
    for headers in [
        {"origin": "https://example.com"},
        {"origin": f"http://127.0.0.1:{companion.port}"},
        {"origin": "null"},
        {"origin": EXTENSION + "a"},
        {"sec_fetch_site": "cross-site"},
        {"host": f"example.com:{companion.port}"},
        {"host": f"127.0.0.1.example.com:{companion.port}"},
    ]:
        for method, path in [("GET", "/ping?pair=1"), ("GET", "/index"), ("OPTIONS", "/stash")]:
            status, _, answered = companion.raw(method, path, **headers)
            assert (status, answered["access-control-allow-origin"]) == (403, None)
    status, _, answered = companion.raw("OPTIONS", "/stash", origin=EXTENSION)
    assert (status, answered["access-control-allow-origin"]) == (204, EXTENSION)
    assert "x-attic-token" in answered["access-control-allow-headers"]
    for wrong in (companion.token[:-1], None, "é"):
        companion.token = wrong
        companion.call("GET", "/index", status=401)


def test_roots_are_compared_after_resolving_links(repo, tmp_path):
    other = Project(tmp_path / "other")
    (tmp_path / "alias").symlink_to(other.path)
    (repo.path / "escape").symlink_to(tmp_path)
    with serving(repo, "--root", repo.path, "--root", other.path) as companion:
        note = {"title": "T", "body": "B"}
        companion.pair().call("POST", "/stash", {**note, "root": str(tmp_path / "alias")})
        for root in (repo.path / "escape", repo.path / "..", f"{repo.path}-2", "\0"):
            companion.call("POST", "/stash", {**note, "root": str(root)}, 403)
    assert (repo.attic.exists(), other.attic.exists()) == (False, True)


def test_pairing_closes_and_then_only_a_token_sees_the_roots(repo):
    with serving(repo, "--supervised") as companion:
        closed = companion.call("GET", "/ping?pair=1")
        assert (closed["pairing"], closed["roots"], "token" in closed) == ("closed", [], False)
        print("pair write", file=companion.process.stdin, flush=True)
        assert companion.event()["state"] == "open"
        ping = companion.call("GET", "/ping")
        assert (ping["protocol"], ping["roots"], "token" in ping) == (1, [str(repo.path)], False)
        first = companion.pair(origin=EXTENSION).token
        assert companion.pair(origin=EXTENSION).token == first
        assert companion.event()["name"] == "Browser extension " + "a" * 32
        companion.process.stdin.close()
        assert companion.process.wait() == 0
    with serving(repo, command=hurried("trust", "PAIRING_SECONDS", 0)) as companion:
        assert "token" not in companion.call("GET", "/ping?pair=1")
    with serving(repo, "--no-pair") as companion:
        assert companion.call("GET", "/ping?pair=1")["pairing"] == "disabled"
        companion.token = first
        assert companion.call("GET", "/ping")["roots"] == [str(repo.path)]


@needs_posix
def test_pairing_stays_closed_at_login(repo):
    as_a_service = ("sh", "-c", 'SYSTEMD_EXEC_PID=$$ exec attic serve "$@"', "sh")
    with serving(repo, command=as_a_service) as companion:
        assert companion.call("GET", "/ping")["pairing"] == "closed"


def test_a_scope_limits_what_a_token_can_do(repo):
    repo.attic.init()
    note = {"title": "T", "body": "B"}
    with serving(repo, "--scope", "read") as companion:
        assert companion.pair().call("GET", "/index")["items"] == []
        companion.call("POST", "/stash", note, 403)
    with serving(repo, "--scope", "propose") as companion:
        draft = companion.pair(origin=EXTENSION).call("POST", "/stash", note)["draft"]
    assert repo.attic.notes().notes == ()
    assert [(each.id, each.via) for each in pending(repo.store)] == [(draft, "browser")]
    assert apply(repo.store, draft)[0].note.body == "B"


def test_200_concurrent_clips_lose_none_while_other_clients_stall(repo, companion):
    address = ("127.0.0.1", companion.port)
    with socket.create_connection(address) as silent, socket.create_connection(address) as slow:
        silent.sendall(b"POST /cl")
        head = f"host: 127.0.0.1:{companion.port}\r\nx-attic-token: {companion.token}"
        slow.sendall(f"POST /clip HTTP/1.1\r\n{head}\r\ncontent-length: 99\r\n\r\n{{".encode())

        def clip(number):
            page = {"title": f"Page {number % 50}", "url": f"https://example.com/{number % 100}"}
            companion.call("POST", "/clip", {**page, "html": f"<p>clip {number}.</p>"})

        with ThreadPoolExecutor(200) as pool:
            list(pool.map(clip, range(200)))
    notes = repo.attic.notes().notes
    bodies = "".join(note.body for note in notes)
    assert [bodies.count(f"clip {number}.") for number in range(200)] == [1] * 200
    assert len(notes) == repo.read(".attic/INDEX.md").count("- [") == 100


def test_a_stalled_client_is_dropped(repo):
    with serving(repo, command=hurried("server", "REQUEST_SECONDS", 1)) as companion:
        address = ("127.0.0.1", companion.pair().port)
        with socket.create_connection(address) as silent, socket.create_connection(address) as slow:
            head = f"host: 127.0.0.1:{companion.port}\r\nx-attic-token: {companion.token}"
            slow.sendall(f"POST /clip HTTP/1.1\r\n{head}\r\ncontent-length: 9\r\n\r\n".encode())
            assert silent.recv(100) == b""
            assert slow.recv(12) == b"HTTP/1.1 408"


def test_it_listens_on_loopback_and_moves_on_from_a_taken_port():
    with listen([0]) as taken:
        address, port = taken.getsockname()
        with listen([port, 0]) as other:
            assert (address, other.getsockname()[1] != port) == ("127.0.0.1", True)
        with pytest.raises(InvalidInput, match=f"port {port}: address already in use. Choose"):
            listen([port])
