import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attic.actions.recall import answers
from attic.actions.search import search
from attic.search.query import Query
from tests.search.notes import marked, slugs


@pytest.mark.parametrize(
    ("query", "wanted", "unwanted"),
    [
        ("atomic_write_json", "Call `atomic_write_json(path)`.", "An atomic write."),
        ("write_json", "Call atomic_write_json.", "JSON is what we write."),
        ("atomic_wri", "Call atomic_write_json.", "An atomic read."),
        ("json", "Call atomic_write_json.", "Call atomic_write_yaml."),
        ("user by id", "See getUserById.", "Passed by value."),
        ("getUserById", "See get_user_by_id.", "Get the id of a user."),
        ("getuserbyid", "See repo.getUserById().", "See getUserByName."),
        ("getUserB", "See getUserById.", "See getUserName."),
        ("os.path.join", "Use os.path.join(a, b).", "Join the path on any os."),
        ("session.py", "In src/auth/session.py:40.", "The session in app.py."),
        ("src/auth/session.py", "In ./src/auth/session.py.", "In src/db/session.py."),
        ("C++", "Built as C++17.", "Built as C# or C."),
        ("dont", "Don’t retry.", "Do retry."),
        ("can't", "It cant retry.", "It can retry."),
        ("C#", "A C# client.", "A C++ client, or C."),
        ("DEC-0054", "Decided in DEC-0054.", "Decided in DEC-0055 in Dec."),
        ("--no-verify", "Push with --no-verify.", "Verify it; there is no other way."),
        ("ERR_CONN_RESET", "Fails: ERR_CONN_RESET", "Fails: ERR_CONN_REFUSED"),
        ("1.2.3", "Fixed in v1.2.3.", "Steps 1, 2, 3 of 1.2.4 and 11.2.3."),
        ("rate-limit", "The rate limit is 5.", "The exchange rate."),
        ("utf8", "Saved as UTF-8.", "Saved as UTF-16."),
        ("javascript", "Written in JavaScript.", "Written in Java."),
        ('"github actions"', "Runs on GitHub Actions.", "Actions on GitHub."),
        ('"GitHub Actions"', "runs on github actions", "Actions on GitHub."),
        ('"--force"', "Pass --force.", "Use force."),
        ("?.", "Write a ?. there.", "Write a dot."),
        ("if", "An if is enough.", "A loop is enough."),
        ("if not", "Write if not ready.", "Not if ready."),
        ("rotating", "After a rotation.", "After a while."),
        ("runni", "It keeps running.", "One rung."),
        ("rot* keys", "After a rotation.", "After a while."),
        ("velmi", "Je to veľmi pomalé.", "Je to pomalé."),
        ("VEĽMI", "Je to velmi pomale.", "Je to pomale."),
        ("缓", "清除缓存之后", "清除之后"),
        ("缓存", "清除缓存之后", "存在缓慢"),
        ("为什么缓存失效了", "部署之后缓存会失效", "为什么这个很慢了"),
        ("キャッシュ", "ビルドキャッシュを消す", "キャンセルとダッシュ"),
        ("キャッシュを消しますか", "キャッシュの話", "ログを見ますか"),
        ("猫", "猫が好き", "犬が好き"),
        ("캐", "캐시를 지운다", "로그를 지운다"),
        ("캐시를", "캐시 삭제", "로그를 지운다"),
        ("серверы", "Ошибка на сервере.", "Ошибка на клиенте."),
        ('"connection pool"', "The connection\npool is small.", "A pool for each connection."),
        ('"of the" pool', "Size of the pool.", "The size of a pool."),
        ('"out of the box"', "Works out of the box.", "Out of a box, of the best."),
        ("“connection pool” size", "A connection pool.", "The size of a connection."),
        ("pool -redis", "The pool.", "The redis pool."),
        ('pool -"too small"', "A small pool too.", "The pool is too small."),
        ("-redis", "The pool.", "The redis pool."),
        ('"red fox" OR "grey wolf"', "A grey wolf.", "A grey fox and a red wolf."),
        ("nodejs ", "Runs on Node.js.", "A node of the js tree."),
        ("oauth2 ", "See OAuth2Client.", "See auth2."),
        ("rm -rf", "Never rm -rf there.", "Never mv there."),
        ("rm -rf", "Never rm there.", "Both rm and ls take -rf."),
        ("attic:pool-size", "See [[pool-size]].", "The attic is large."),
    ],
)
def test_a_query_finds_one_note_and_not_its_neighbour(notes, query, wanted, unwanted):
    notes.put_all([wanted, unwanted])
    (hit,) = notes.search(query).hits
    assert hit.slug == "0"
    assert hit.snippet_ranges or query.startswith("-r")


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("--no-verify", "Push with --no-verify now.", "There is no verify step."),
        ("getUserById", "See getUserById here.", "We get user by id."),
        ("user by id", "Call getUserById to load one.", "The id of a user."),
        ("test", "One test here.", "One testament here."),
        ("pool timeout", "A pool. " + "Other words here. " * 30 + "Timeout.", "Timeout, timeout!"),
        ("pool timeout", "Set a pool timeout for it.", "Timeout: set for a pool."),
    ],
)
def test_order(notes, query, better, worse):
    notes.put_all([worse, better, "A swimming pool.", "A gene pool."])
    results = notes.search(query)
    assert [hit.slug for hit in results.hits[:2]] == ["1", "0"]
    assert results.hits[0].score > results.hits[1].score


@pytest.mark.parametrize(
    "header",
    [{"title": "Pool"}, {"hook": "pool"}, {"tags": ("pool",)}, {"files": ("db/pool.py",)}],
)
def test_the_head_ranks_above_the_body(notes, header):
    notes.put("1", "The pool.")
    notes.put("2", "Something else is said here at some length. " * 20, **header)
    assert notes.slugs("pool") == ["2", "1"]


def test_the_note_with_every_word_leads_and_then_the_one_with_most(notes):
    notes.put("few", "Otter.", title="Walrus")
    notes.put("most", "A walrus met one badger, one otter and others.")
    notes.put("all", "Some other words. " * 50 + "Heron; walrus too. Otter and also badger.")
    notes.put_all(["Nothing here."] * 5)
    hits = notes.search("walrus badger otter heron").hits
    assert [hit.slug for hit in hits] == ["all", "most", "few"]
    assert hits[0].score > hits[1].score > hits[2].score


def test_slugs_commands_and_reasons_are_text(notes):
    notes.put("walrus", commands=("tox -e lint",), why="vendors charge")
    assert [notes.slugs(word) for word in ("walrus", "tox", "vendor")] == [["walrus"]] * 3


def test_a_phrase_does_not_run_from_one_field_into_another(notes):
    notes.put("1", "Pool of them.", title="Connection", tags=("pool",))
    assert notes.slugs('"connection pool"') == []


@pytest.mark.parametrize("word", ["unverified", "confidence", "finding", "kind", "title", "2026"])
def test_header_keys_and_their_fixed_values_are_not_text(notes, word):
    notes.put("1", confidence="unverified")
    assert notes.slugs(word) == []


def test_an_archived_note_is_found_below_its_live_twin(notes):
    notes.put("1", "The pool.", place="archive")
    notes.put("2", "The pool.")
    assert [(hit.slug, hit.archived) for hit in notes.search("pool").hits] == [
        ("2", False),
        ("1", True),
    ]


def test_a_whole_question_needs_only_some_of_its_words(notes):
    notes.put_all(["Cookies are signed with the oldest key.", "Keys live in the vault.", "Why?"])
    assert notes.slugs("why do my session cookies get signed with an old key?") == ["0", "1"]


def test_a_word_in_lower_case_finds_the_names_that_it_is_part_of(notes):
    notes.put_all(["We use SQLite.", "We use SQLiteDialect.", "We use lite SQL."])
    assert notes.slugs("sqlite ") == ["0", "1"]


def test_a_name_comes_before_its_words_however_long_its_note(notes):
    notes.put("words", "Log entries, and more log entries.", title="Log entries")
    notes.put("name", "`LogEntry` " + "and so on " * 200)
    assert notes.slugs("LogEntry") == ["name", "words"]


def test_recall_takes_more_than_a_stray_word_in_common(notes):
    notes.put("1", "The factory builds an app for each test.", title="App factories")
    notes.put("2", "The proxy gives ERR_CONN_RESET after a minute.", title="Idle sockets")
    notes.put_all(["Something else."])
    for question, keys in {
        "why is the build slow on windows": [],
        "docker proxy certificate": [],
        "which factory builds the docker app": ["items/1.md"],
        "ERR_CONN_RESET when deploying to staging": ["items/2.md"],
        "idle sockets on the proxy last a minute in alpha beta gamma delta kappa sigma omega": [
            "items/2.md"
        ],
    }.items():
        assert answers(notes.store, question).sure == keys, question
        assert notes.slugs(question)


def test_quotes_in_a_sentence_require_nothing(notes):
    notes.put("1", "The config loader raises when a key is missing.")
    assert notes.slugs('why does the config loader raise "no such key: foo" at start') == ["1"]


@pytest.mark.parametrize(
    "question",
    [
        "how do I bake a cake",
        "what is the weather in Paris?",
        "where is my cat",
        "how do I make the bread",
        "which wine should I use",
        "what is it",
        "the",
        "-walrus",
        "???",
    ],
)
def test_a_question_about_something_else_recalls_nothing(notes, question):
    notes.put("1", "What is it? How do I make the case, and where is my catalog? Use it.")
    notes.put("2", "Pairs of feather keys break in the thread, which should be fine.")
    assert answers(notes.store, question).sure == []
    assert notes.slugs(question) == [] or question in ("what is it", "the", "-walrus")


@pytest.mark.parametrize(
    ("typed", "correction"),
    [
        ("fucntion", "function"),
        ("ufnction", "function"),
        ("gunction", "function"),
        ("functoin retries", "function retries"),
        ("Fnction kind:finding", "Function kind:finding"),
        ("what is a fucntion?", "what is a function?"),
        ("why is the funktion slow", "why is the function slow"),
        ("configuartoin", "configuration"),
        ("slwo", "slow"),
        ("atomic_wirte_json", "atomic_write_json"),
        ("севрер", "сервер"),
        ("sesion", "sessions"),
        ("funktions", "function"),
        ("self.atomic_write_json", "atomic_write_json"),
        ("/srv/app/auth/db.py:40:7 slow", "auth/db.py slow"),
    ],
)
def test_a_typo_is_mended_and_the_correction_shown(notes, typed, correction):
    body = "A slow function retries: configuration, atomic_write_json, сервер, sessions."
    notes.put("1", body, files=("auth/db.py",))
    results = notes.search(typed)
    assert (results.total, results.correction) == (1, correction)
    assert results.hits[0].snippet_ranges


def test_what_is_not_corrected(notes):
    notes.put_all(["From a form.", "A forum in v1.2.3, DEC-0054."])
    for typed in ("from", "form", '"fomr"', "-fomr", "farm", "v1.2.4", "DEC-0055", "os.forum"):
        assert notes.search(typed).correction is None, typed


def test_the_correction_is_the_more_usual_word_and_never_a_deleted_one(notes):
    notes.put_all(["parser", "parsed", "marker", "marker", "market"])
    assert notes.search("markes").correction == "marker"
    for slug in "23":
        (notes.store.root / f"items/{slug}.md").unlink()
    assert notes.search("markex").correction == "market"


def test_only_the_last_word_is_a_prefix_until_a_space_ends_it(notes):
    notes.put_all(["rotation", "keyboard"])
    assert notes.slugs("rot key") == []
    assert notes.slugs("key") == ["1"]
    assert notes.slugs("key ") == []


def test_every_keystroke_of_a_question_keeps_its_answer_in_view(notes):
    notes.put("1", "Keys are rotated weekly.", title="Rotation")
    searcher, question = notes.searcher(), "how does rotation work with keys"
    for end in range(len("how does r"), len(question) + 1):
        assert slugs(searcher.search(Query.of(question[:end], typing=True))) == ["1"]


@pytest.mark.parametrize(
    "text",
    ['"pool', "pool OR", "OR pool", "NOT OR [ pool", "pool -", "(pool", "pool kind:", "is:pool"],
)
def test_half_typed_syntax_is_searched_as_text(notes, text):
    notes.put_all(["This is pool.", "Another."])
    assert notes.slugs(text) == ["0"]


SYNTAX = [
    *'"-*:, \t\n\0\ud800([\\缓é',
    "OR",
    "AND",
    "kind:",
    "file:",
    "before:",
    "tag:",
    "pool",
    "a",
]


def test_no_input_raises(notes):
    notes.put("1", "A pool -a, 缓存.", tags=("a",), files=("a.py",))
    searcher = notes.searcher()

    @settings(
        deadline=None, derandomize=True, suppress_health_check=list(HealthCheck), max_examples=300
    )
    @given(st.lists(st.sampled_from(SYNTAX)).map("".join) | st.text(), st.booleans())
    def ask(text, typing):
        ranking = searcher.search(Query.of(text, typing=typing))
        assert len(ranking.ids) <= 1
        for hit in map(ranking.hit, ranking.ids):
            assert all(marked(hit.snippet, hit.snippet_ranges))

    ask()


@pytest.mark.parametrize("text", ["pool " * 5000, "x" * 100_000, "a.b" * 3000, "缓存" * 3000])
def test_a_very_long_query_is_answered(notes, text):
    notes.put("1", "A pool.")
    assert notes.slugs(f"pool {text}") == ["1"]


def test_a_note_is_found_by_a_symbol_that_only_its_citation_names(repo):
    repo.commit(files={"db.py": "def drain_pool():\n    pass\n"})
    repo.attic.stash("It blocks.", title="Slow", files=["db.py::drain_pool"])
    repo.attic.stash("It is short.", title="Other", files=["db.py"])
    assert [hit.slug for hit in search(repo.store, "drain_pool").hits] == ["slow"]
