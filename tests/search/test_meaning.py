"""With the real model."""

import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from attic import Attic, InvalidInput, Settings
from attic.actions.recall import answers
from attic.search.meaning import model
from tests.search.notes import Notes
from tests.support import wait_for

LOGIN = (
    "This page was written in the spring, after a long meeting about the budget and the roadmap. "
    "Credentials are checked against the directory server when a user authenticates. "
    "The cafeteria on the second floor closes early on Fridays, so plan lunch around that."
)
CAR = "automobile engine will not start"
WATCHED = """
import os, sys
def watch(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        sys.exit(f"network: {event}")
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(watch)
"""


@pytest.fixture
def user():
    return Attic.user(Settings())


@pytest.fixture
def shop(notes):
    notes.put("login", LOGIN, title="Authentication", tags=("auth",))
    notes.put("pool", "`get_pool` gives ten database connections.", title="The pool is fixed")
    notes.put("van", "Its motor fails to turn over on cold days.", title="The vehicle is dead")
    notes.put("haus", "Die Wärmedämmung ist alt und muss erneuert werden.", title="Haus")
    return notes


@pytest.fixture
def meant(shop, user, model_files):
    user.install_model(model_files)
    return shop


def python(project, code):
    done = subprocess.run([sys.executable, "-c", code], cwd=project.path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_commands_install_and_remove_it(shop, model_files, home):
    run = shop.project.json
    assert run("search", CAR)["results"] == []
    assert run("model", "install", "--from", model_files)["embedded"] == 4
    assert run("model", "install")["embedded"] == run("model", "status")["waiting"] == 0
    found = run("search", CAR)
    assert (found["byMeaning"], [hit["slug"] for hit in found["results"]]) == (True, ["van"])
    run("model", "remove")
    assert not run("model", "status")["installed"]
    assert run("search", CAR)["results"] == []
    assert [*home.rglob("*.onnx"), *home.rglob("vectors*")] == []


def test_project_documents_are_found_by_meaning_too(repo, model_files):
    repo.commit("Add", {"CLAUDE.md": "# The vehicle is dead\n\nIts motor fails on cold days.\n"})
    repo.attic.init()
    assert repo.json("model", "install", "--from", model_files)["embedded"] >= 1
    assert repo.attic.documents.finder.unembedded() == 0
    assert (
        repo.attic.documents.search("broken automobile engine in winter")
        .hits[0]
        .key.endswith("CLAUDE.md")
    )


def test_a_hit_without_a_word_shows_the_passage_that_matched(meant):
    (hit,) = meant.search("password login sign-in").hits
    assert hit.snippet.startswith("…Credentials are checked")
    assert hit.snippet_ranges == hit.title_ranges == ()


def test_filters_and_exclusions_hold(meant):
    assert meant.slugs(f"{CAR} kind:finding") == ["van"]
    assert meant.slugs(f"{CAR} tag:auth") == meant.slugs(f"{CAR} -motor") == []


def test_names_phrases_and_other_languages_rank_as_without_it(meant):
    searcher = meant.searcher()
    for query in [
        *("get_pool", "get_pool motor", "database", "datbase", "no_such_name", "tag:auth"),
        *('"ten database connections"', "motor OR pool", "Wärmedämmung erneuert", "Haus alt"),
        *("warum ist das Auto kaputt", "pourquoi la voiture ne démarre pas", "汽车 发动机"),
    ]:
        ranking = searcher.search(query, meaning=True)
        assert (ranking.by_meaning, ranking.ids) == (False, searcher.search(query).ids), query


def test_a_note_that_says_just_that_far_down_stays_first(meant):
    meant.put("diary", "We had lunch and talked about the weather. " * 80 + f"The {CAR}.")
    assert meant.slugs(f"the {CAR}") == ["diary", "van"]
    assert answers(meant.store, f"the {CAR}").sure == ["items/diary.md"]


def test_recall_is_sure_by_meaning_and_still_says_no(meant):
    question = "how are the credentials of people verified at login"
    assert answers(meant.store, question).sure == ["items/login.md"]
    assert answers(meant.store, question, in_hook=True).sure == []
    for question in ("how much is a new car", "is the swimming pool heated", "fix the error"):
        assert answers(meant.store, question).sure == [], question


def test_related_notes_and_duplicates_need_no_word_in_common(meant, user):
    finder = meant.project.attic.finder
    meant.put("truck", "Its engine refuses to start in freezing weather.", title="Car died")
    same = ("Dead vehicle", "On cold mornings the engine does not turn over.")

    def found():
        return [
            [hit.slug for hit in hits]
            for hits in (finder.related("van").hits, finder.duplicates(*same))
        ]

    assert found() == [["truck"], ["van"]]
    user.remove_model()
    assert found()[0] == []


def test_vectors_follow_edits_and_survive_damage(meant):
    assert meant.slugs(CAR) == ["van"]
    meant.put("van", "Invoices go out on the first of the month.", title="Billing")
    assert meant.slugs(CAR) == []
    (meant.store.cache_dir / model.VECTORS).write_bytes(b"damaged" * 1000)
    assert meant.slugs("when are customers charged") == ["van"]
    assert meant.searcher().unembedded() == 0


def test_many_new_notes_are_embedded_in_the_background(meant):
    meant.put_all(f"Shelf {number} is full." for number in range(40))
    found = meant.project.json("search", "the motor of the automobile")
    assert (found["byMeaning"], found["results"][0]["slug"]) == (False, "van")
    searcher = meant.searcher()
    wait_for(lambda: not searcher.unembedded())
    assert meant.search(CAR).by_meaning


def test_another_worktree_takes_over_the_vectors(repo, user, model_files, tmp_path):
    user.install_model(model_files)
    Notes(repo).put("van", "The motor fails.")
    repo.commit()
    repo.attic.finder.embed()
    repo.git("worktree", "add", "-b", "other", tmp_path / "other")
    code = f"assert attic.Attic({str(tmp_path / 'other')!r}).finder.embed() == 1"
    python(repo, f"import attic, sys; {code}; assert 'onnxruntime' not in sys.modules")


def test_a_damaged_model_leaves_search_by_words_and_says_so(meant, user, model_files):
    (model.folder(Settings()) / model.WEIGHTS.name).write_bytes(b"x")
    found = meant.project.json("search", "the motor of the automobile")
    assert (found["byMeaning"], found["results"][0]["slug"]) == (False, "van")
    assert "damaged" in found["warnings"][0]
    with pytest.raises(InvalidInput, match="checksum differs"):
        user.install_model(model.folder(Settings()))
    with pytest.raises(InvalidInput, match=r"has no model_quantized\.onnx"):
        user.install_model(meant.project.path)


@pytest.mark.parametrize(("status", "said"), [(200, "wrong checksum"), (404, "Cannot download")])
def test_a_bad_download_installs_nothing(shop, model_files, home, status, said):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append((self.path, self.headers))
            self.send_response(status)
            for name, value in (("ETag", "1"), ("X-Repo-Commit", "0" * 40), ("Content-Length", 1)):
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"x")

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": "private"}
        try:
            reply = shop.project.json("model", "install", status=1, env=env | {"AI_AGENT": "a"})
        finally:
            hub.shutdown()
    assert said in reply["error"]
    assert [path for path in home.rglob("*") if path.is_file()] == []
    for path, headers in asked:
        assert path.startswith(f"/{model.NAME}/resolve/{model.REVISION}/")
        assert "Authorization" not in headers
        assert "agent/" not in headers["User-Agent"]


def test_nothing_else_touches_the_network(shop, model_files, home, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    commands = [
        ["model", "install", "--from", str(model_files)],
        *(["model", "install"], ["search", CAR], ["recall", "motor"], ["search", "--related=van"]),
    ]
    run = f"from attic_app.cli.main import main\nassert not any(map(main, {commands!r}))\n"
    python(shop.project, WATCHED + run + "assert 'huggingface_hub' not in sys.modules")
    # Python cannot see the runtime's own sockets, but its telemetry would leave an id and a queue.
    assert [p for p in home.rglob("*") if p.is_file() and "attic-desktop" not in p.parts] == []


def test_hooks_and_exact_names_never_load_it(meant):
    code = """
import sys, attic
from attic.actions.recall import answers
project = attic.Attic(".")
assert answers(project._store, "why does the vehicle's motor fail", in_hook=True).sure
assert project.search("get_pool").hits
assert not {"onnxruntime", "tokenizers", "numpy"} & set(sys.modules)
"""
    python(meant.project, code)


def test_the_install_without_qt_has_no_runtime_and_goes_by_words(meant):
    locked = (Path(__file__).parents[2] / "packaging/cli.lock").read_text()
    assert not re.search("onnx|tokenizers|numpy|hugging|hf-xet", locked)
    code = """
import sys
sys.modules.update(onnxruntime=None, tokenizers=None, numpy=None)
import attic
assert attic.Attic(".").search("the motor of the automobile").hits[0].slug == "van"
try:
    attic.Attic.user(attic.Settings()).install_model()
except attic.AtticError as error:
    sys.exit("no runtime" not in str(error))
sys.exit(1)
"""
    python(meant.project, code)
