import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic import Settings
from attic.actions.capture.places import Places
from attic.actions.capture.routing import route

FOLDERS = [
    Path("/code/flask"),
    Path("/code/work/api"),
    Path("/code/home/api"),
    Path("/code/My App"),
]
PLACES = Places(Settings(data_dir=Path("/data")), FOLDERS, Path("/code/shop"))


@pytest.mark.parametrize(
    ("text", "title", "body", "tags"),
    [
        ("The pool is ten", "The pool is ten", "The pool is ten", ()),
        ("\n\n# Pool\n\nIt is ten.\n", "Pool", "It is ten.", ()),
        ("Pool\r\nIt is ten. #db, #Limits", "Pool", "It is ten.", ("db", "limits")),
        ("#db The pool is ten #db", "The pool is ten", "The pool is ten", ("db",)),
        ("The #auth code is slow #perf.", "The auth code is slow perf.", None, ("auth", "perf")),
        ("Builds #c++ #c# #缓存 #2fa", "Builds", "Builds", ("c++", "c#", "缓存", "2fa")),
        ("Pool #db https://a.org", "Pool", "Pool https://a.org", ("db",)),
        ("#db\nPool\nten", "Pool", "ten", ("db",)),
        ("Bug #12 is #a1b2c3 or #fff in C#", "Bug #12 is #a1b2c3 or #fff in C#", None, ()),
        ("Use `x #y` here", "Use `x #y` here", None, ()),
        ("Header\n```c\nint a; #no\n```\n#yes", "Header", "```c\nint a; #no\n```", ("yes",)),
        ("Header\n#include <a.h>\nint a;", "Header", "```\n#include <a.h>\nint a;\n```", ()),
        ("def f(x):\n    return x", "def f(x):", "```\ndef f(x):\n    return x\n```", ()),
        ("Steps:\n- one;\n  - two;\n- end", "Steps:", "- one;\n  - two;\n- end", ()),
        ("timeout = 30 is too low #db", "timeout = 30 is too low", None, ("db",)),
        ("close() leaks (see open())", "close() leaks (see open())", None, ()),
        ("retries = 3 is not enough", "retries = 3 is not enough", None, ()),
    ],
)
def test_title_body_and_tags(text, title, body, tags):
    routed = route(text, PLACES)
    assert (routed.title, routed.body, routed.tags) == (title, body or title, tags)
    assert routed.unrouted == (not tags)


@pytest.mark.parametrize(
    ("text", "project", "title"),
    [
        ("Slow @flask", "/code/flask", "Slow"),
        ("@FLASK slow", "/code/flask", "slow"),
        ("Slow @work/api", "/code/work/api", "Slow"),
        ("Slow @my-app", "/code/My App", "Slow"),
        ("Milk @personal", "/data/Personal", "Milk"),
        ("Ask @fl or me@flask", "/code/shop", "Ask @fl or me@flask"),
        ("Like @shop but @flask", "/code/shop", "Like shop but @flask"),
        ("Views\n@flask\ndef index():\n    pass", "/code/shop", "Views"),
    ],
)
def test_projects(text, project, title):
    routed = route(text, PLACES)
    assert (routed.project.absolute(), routed.title) == (Path(project).absolute(), title)


def test_a_mistyped_or_ambiguous_project_is_pointed_out():
    assert "@flask?" in route("Slow @flsk", PLACES).warnings[0]
    assert "@work/api or @home/api" in route("Slow @api", PLACES).warnings[0]
    assert route("Ask @maria", PLACES).warnings == ()


@pytest.mark.parametrize(
    ("text", "title", "kind", "type", "why"),
    [
        ("decision: a queue, because of bursts", "a queue", "decision", "decision", "of bursts"),
        ("Decision: a queue\nBecause it\nbursts", "a queue", "decision", "decision", "it bursts"),
        ("@flask decision: a queue", "a queue", "decision", "decision", None),
        ("failed: it broke because x", "it broke because x", "finding", "failed-approach", None),
        ("workaround: pin it", "pin it", "finding", "workaround", None),
        ("TODO: pin it", "pin it", "plan", None, None),
        ("todo: call close()", "call close()", "plan", None, None),
        ("failed: x = f(1);", "x = f(1);", "finding", "failed-approach", None),
        ("It failed: twice", "It failed: twice", "note", "note", None),
        ("Later\ntodo: pin it", "Later", "note", "note", None),
        ("todo::run is slow", "todo::run is slow", "note", "note", None),
    ],
)
def test_leading_words(text, title, kind, type, why):
    routed = route(text, PLACES)
    assert (routed.title, routed.lead.kind, routed.lead.type, routed.why) == (
        title,
        kind,
        type,
        why,
    )


@pytest.mark.parametrize(
    ("text", "title", "source"),
    [
        ("Limits https://a.org/x#top", "Limits", "https://a.org/x#top"),
        ("Limits (https://a.org/x), again", "Limits, again", "https://a.org/x"),
        ("See https://a.org/A_(b).", "See.", "https://a.org/A_(b)"),
        ("[Limits](https://a.org/x)", "Limits", "https://a.org/x"),
        ("https://a.org/x/", "a.org/x", "https://a.org/x/"),
        ("Run `curl http://a.org`", "Run `curl http://a.org`", None),
        ("file:///etc/hosts", "file:///etc/hosts", None),
    ],
)
def test_an_address_becomes_the_source_and_stays_in_the_text(text, title, source):
    routed = route(text, PLACES)
    assert (routed.title, routed.source_url, routed.body) == (title, source, text)
    assert routed.unrouted


def test_a_dismissed_mark_is_plain_text_again():
    text = "todo: fix #db @flask https://a.org"
    dismissed = {"lead:todo", "tag:db", "project:flask", "source:https://a.org"}
    routed = route(text, PLACES, dismissed)
    assert (routed.title, routed.marks, routed.project.name) == (text, (), "shop")


def test_a_long_first_line_is_cut_for_the_title_and_kept_in_the_body():
    text = "word " * 60 + "end"
    routed = route(text, PLACES)
    assert (routed.title, routed.body) == ("word " * 22 + "word…", text)


PIECES = re.findall(r"\S+", "#a @flask todo: decision: because ``` ` https://a.org ( ) { # kept")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "    "]), max_size=14).map("".join))
def test_no_word_is_ever_lost(text):
    routed = route(text, PLACES)
    saved = " ".join([routed.title, routed.body, *routed.tags, routed.source_url or ""])
    assert "kept" not in text or "kept" in saved
    assert bool(routed.title) == bool(routed.body) == bool(routed.whole)
