import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.text.markdown.code import code_at, code_runs
from attic.text.markdown.links import Heading, depths, heading_named
from attic.text.markdown.render import PIECE, pieces
from tests.text.markdown.helpers import to_html


def shape(markdown):
    """The HTML without paragraph tags and source lines."""
    html = re.sub(r' data-[a-z]+="[^"]*"', "", to_html(markdown))
    return re.sub(r"</?(p|code)>", "", html.replace("</p><p>", "¶"))


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("Steps:\n- a\n- b", "Steps:<ul><li>a</li><li>b</li></ul>"),
        ("- a\n  - b\n- c", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("- a\n    - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("- a\n\t- b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("1. a\n  - b", '<ol><li value="1">a<ul><li>b</li></ul></li></ol>'),
        ("1) a\n1) b", '<ol><li value="1">a</li><li value="2">b</li></ol>'),
        ("7. a", '<ol><li value="7">a</li></ol>'),
        ("- a\n1. b", '<ul><li>a</li></ul><ol><li value="1">b</li></ol>'),
        ("- a\n\n  b\n\nc", "<ul><li>a¶b</li></ul>c"),
        (
            "- a\n  ```\n  x\n\n    y\n  ```\n- b",
            "<ul><li>a<pre>x\n\n  y</pre></li><li>b</li></ul>",
        ),
        ("- a\n  ```\nx\n  ```", "<ul><li>a<pre>x</pre></li></ul>"),
        ("````\n```\n````\nb", "<pre>```</pre>b"),
        ("```\nnever closed", "<pre>never closed</pre>"),
        ("    code\n\n    more\n\ntext", "<pre>code\n\nmore</pre>text"),
        ("> a\n> - b\n\nc", "<blockquote>a<ul><li>b</li></ul></blockquote>c"),
        ("- [ ] a\n- [X] b", '<ul><li class="task">a</li><li class="task done">b</li></ul>'),
        ("a\n## C#\n## b ##", "a<h2>C#</h2><h2>b</h2>"),
        ("Title\n===\n\n* * *", "<h1>Title</h1><hr>"),
        ("#12 is fixed", "#12 is fixed"),
        ("x" * 70 + " in\n2024. Then", "x" * 70 + " in 2024. Then"),
        ("one\ntwo", "one <br>\ntwo"),
        ("List<T> <script>a()</script>", "List&lt;T&gt; &lt;script&gt;a()&lt;/script&gt;"),
        ("<div>\nx\n</div>", "&lt;div&gt; <br>\nx <br>\n&lt;/div&gt;"),
        ("__init__.py a_b_c *args, **kwargs", "__init__.py a_b_c *args, **kwargs"),
        ("**a** *b* ~~c~~ ~5 ms~", "<strong>a</strong> <em>b</em> <del>c</del> ~5 ms~"),
        ("[ERROR]: timeout", "[ERROR]: timeout"),
        ("a\u202eb\x1b", "a\ufffdb\ufffd"),
        (
            "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\nc",
            "<pre>&lt;&lt;&lt;&lt;&lt;&lt;&lt; HEAD\na\n=======\nb\n" + "&gt;" * 7 + " x</pre>c",
        ),
    ],
)
def test_markdown_as_it_is_typed(markdown, html):
    assert shape(markdown) == html


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[pool-size]]", '<a href="attic:pool-size">pool-size</a>'),
        ("[[Pool size|the pool]]", '<a href="attic:pool-size">the pool</a>'),
        ("[[a#Why not]]", '<a href="attic:a#Why%20not">a › Why not</a>'),
        ("(attic:a-b).", '(<a href="attic:a-b">attic:a-b</a>).'),
        ("`attic:a` `[[b]]`", '<a href="attic:a">attic:a</a> [[b]]'),
        ("[b](b.md)", '<a href="attic:b">b</a>'),
        (
            "See https://a.test/x_y_z.",
            'See <a href="https://a.test/x_y_z">https://a.test/x_y_z</a>.',
        ),
        ("[a][r]\n\n[r]: https://a.test", '<a href="https://a.test">a</a>'),
        ("![a](https://a.test/p.png)", '<a href="https://a.test/p.png">Image: a</a>'),
        ("[![a](https://a.test/p.png)](https://b.test)", '<a href="https://b.test">Image: a</a>'),
        ("[a](javascript:b())", "<a>a</a>"),
        ("[a](file:///etc/passwd)", "<a>a</a>"),
        ("[a](//host/share)", "<a>a</a>"),
        ("[a](task:0)", "<a>a</a>"),
        ("[a](../run.sh)", "<a>a</a>"),
    ],
)
def test_links(markdown, html):
    assert shape(markdown) == html


def test_a_table_needs_no_blank_line_and_keeps_bars_in_links_and_code():
    html = shape("Results\n| a | b |\n|:-:|--:|\n| [[x|y]] | `p\\|q`<br>r |")
    assert html.startswith("Results<table>")
    assert '<td align="center"><a href="attic:x">y</a></td>' in html
    assert '<td align="right">p|q <br> r</td>' in html


def test_code_is_coloured_and_copied_exactly():
    make = "all:\n\tcc -o a a.c  \n"
    assert code_at("1. x\n\n   ```make\n   all:\n   \tcc -o a a.c  \n\n   ```", 2) == make
    assert ("Keyword", "def") in code_runs("def f(): pass", "py")
    assert code_runs("def f(): pass", "no-such-language") == [("", "def f(): pass")]


def test_a_long_code_block_is_shown_in_pieces_and_copied_whole():
    code = "\n".join(f"line {number}" for number in range(3000)) + "\n" + "x " * 9000
    markdown = f"```\n{code}\n```"
    assert len(list(pieces(markdown))) > 5
    assert code_at(markdown, 0) == code


@pytest.mark.parametrize(
    "unit", ["[", "[a](", "*a ", "`", "> ", "- ", "- a\n", "a\n", "x", "|a", "a|b\n-|-\n", "# a\n"]
)
def test_no_piece_of_a_hostile_note_is_large(unit):
    first = next(pieces(unit * 100_000))
    assert first.cost < 6 * PIECE


def test_a_list_cut_into_pieces_keeps_every_item_and_its_number():
    html = to_html("".join(f"1. item {number}\n   more\n\n   again\n" for number in range(300)))
    begun = re.findall(r'<li data-line="\d+" value="(\d+)">', html)
    assert begun == [str(number) for number in range(1, 301)]
    assert html.count("again") == 300


class Audit(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = []

    def handle_starttag(self, tag, attrs):
        assert tag not in ("script", "iframe", "style", "div")
        for name, value in attrs:
            assert not name.startswith("on")
            assert name != "href" or re.match("(?i)https?://|attic:|#", value)
        if tag not in ("br", "hr", "img"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


MARKS = [*'[]()*_`|<>!#-"\\ \n\ta\x02', "```", "- ", "1. ", "> ", "[[", "]]", "<script>", "\n-|-\n"]
MARKS += ["javascript:", "https://a.test", " onclick=", "attic:", "[ ] ", "&#106;", "\n===\n"]


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(MARKS), max_size=40).map("".join))
def test_any_text_gives_well_formed_harmless_html(markdown):
    audit = Audit()
    audit.feed(to_html(markdown))
    assert not audit.open


def test_an_outline_skips_no_level_and_finds_a_heading_by_its_link():
    headings = [Heading(n, text, 0) for n, text in ((2, "A"), (4, "Why it failed?"), (2, "C"))]
    assert depths(headings) == [0, 1, 0]
    assert heading_named(headings, "why-it-failed") == headings[1]
    assert heading_named(headings, "other") is None
