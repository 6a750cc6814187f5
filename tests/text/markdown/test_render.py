import re
from html import unescape
from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from attic.text.markdown.code import code_at, code_runs
from attic.text.markdown.links import Heading, depths, heading_named
from attic.text.markdown.portable import portable_markdown
from attic.text.markdown.render import PIECE, pieces
from tests.text.markdown.helpers import to_html


def shape(markdown, **notes):
    """The HTML without paragraph tags and source lines."""
    html = re.sub(r' data-[a-z]+="[^"]*"', "", to_html(markdown, notes))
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
        ("- a\n+ b", "<ul><li>a</li></ul><ul><li>b</li></ul>"),
        (">\ttext", "<blockquote>text</blockquote>"),
        ('**重要：**文本 a*"b"*', '<strong>重要：</strong>文本 a*"b"*'),
        ("\\<b> \\&amp; &copy; &#x202e; a\\\nb", "&lt;b&gt; &amp;amp; © \ufffd a <br>\nb"),
        ("==a *b*== x", "<mark>a <em>b</em></mark> x"),
        ("a %%b%% c", 'a <span class="comment">b</span> c'),
        (
            "$a_1*b_2*c$, $`x`$",
            '<span class="maths">a_1*b_2*c</span>, <span class="maths">x</span>',
        ),
        ("$$\na\n- b\n$$", '<span class="maths display">a - b</span>'),
        ("\x1b[1;31mred\x1b[0m", "red"),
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
    "text",
    [
        "handlers[name](event, ctx) and handlers[name](event.data), [this](event)",
        "[ERROR]: timeout",
        "[unused]: /api/users",
        "2*3*4 or a*b + c*d",
        "src/**/*.py, src/*.js and *.ts",
        "a==b or c==d, 50%% of 100%%",
        '$5-$10, $HOME/$USER, ${A}${B}, "$@" and "$#", kill $$ or wait $$',
        "[^a-z] or ^[a-z ]+ since react ^18",
        "vector<std::string>",
        "%% left open",
    ],
)
def test_code_among_the_words_loses_nothing(text):
    assert unescape(shape(text)) == text


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[#Why|this]] [[a#^b12]]", '<a href="#Why">this</a> <a href="attic:a#%5Eb12">a</a>'),
        ("[a]({{ site.url }}/a) [`x`](x) **.NET 9**", "<a>a</a> <a>x</a> <strong>.NET 9</strong>"),
        ("[a][r]\n[r]: https://a.test", '<a href="https://a.test">a</a>'),
        ("[a](my note.md)", '<a href="attic:my-note">a</a>'),
        ("见[文](https://a.test/x_(y))", '见<a href="https://a.test/x_(y)">文</a>'),
        ("[`B`]\n\n> [`b`]:\n> ../b.rs 'T'", '<a title="T">B</a><blockquote></blockquote>'),
        ("![[a b.png|300]]", '<img alt="" class="by-name" src="a b.png" width="300">'),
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
    assert '<td align="right">p|q <br>\nr</td>' in html


def test_a_row_keeps_the_cells_that_it_has_too_many():
    assert "<td>1</td><td>2</td><td>3</td>" in shape("a|b\n-|-\n1|2|3")


@pytest.mark.parametrize(
    ("first", "kind", "fold", "title"),
    [
        ("[!CAUTION]", "danger", "", "Caution"),
        ("[!faq]- Why *not*", "question", "-", "Why <em>not</em>"),
        ("[!théorème|wide]+ Thalès", "note", "+", "Théorème: Thalès"),
    ],
)
def test_a_callout_has_a_kind_and_a_title(first, kind, fold, title):
    assert to_html(f">{first}\n> words") == (
        f'<blockquote data-callout="{kind}" data-fold="{fold}">'
        f'<p data-line="0" class="title">{title}</p><p data-line="1">words</p></blockquote>'
    )


def words(markdown, **notes):
    return " ".join(re.sub("<[^>]*>", " ", to_html(markdown, notes)).split())


def test_footnotes_are_numbered_as_they_are_marked_and_an_unused_one_stays():
    text = "[^z]: Last\n\n    more\n[^a]: First\n[^0-9]: no digit\n\nx[^a] y^[In line] z[^z] w[^a]"
    assert words(text) == "[^0-9]: no digit x 1 y 2 z 3 w 1 First In line Last more"


def test_a_comment_of_several_blocks_is_folded_and_ends_where_it_is_closed():
    html = shape("a\n%%\nb\n\n- c\n\n%%\nd")
    assert html == 'a<blockquote><p class="title">Comment¶b<ul><li>c</li></ul></blockquote>d'


OTHER = (
    "top\n# A\n- [ ] one ^37066d\n- two\n## B\n> x[^1]\n>\n> y\n\n^quote\n# C\nend\n\n[^1]: foot"
)


@pytest.mark.parametrize(
    ("embed", "shown"),
    [
        ("other", "other top A one two B x 1 y C end after foot"),
        ("Other#A", "Other › A A one two B x 1 y after foot"),
        ("other#A#B|Label", "Label B x 1 y after foot"),
        ("other#^37066d", "other one after"),
        ("other#^quote", "other x 1 y after foot"),
        ("other#Nowhere", "other › Nowhere after"),
        ("missing", "missing after"),
        ("loop", "loop again loop after"),
    ],
)
def test_an_embed_shows_the_part_that_it_names(embed, shown):
    notes = {"other": OTHER, "loop": "again\n![[loop]]"}
    assert words(f"![[{embed}]]\nafter", **notes) == shown
    assert not re.search("<li data-line", to_html(f"![[{embed}]]", notes))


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
MARKS += ["$", "$$", "%%", "==", "[^1]", "[^1]: ", "[r]", "\n\n[r]: ", "![", "](", "[!tip]", "    "]


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(MARKS), max_size=40).map("".join))
def test_any_text_gives_well_formed_harmless_html(markdown):
    audit = Audit()
    audit.feed(to_html(markdown))
    assert not audit.open


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(MARKS), max_size=20).map("".join))
@example("- a\n  ```\n<script>\n  ```")
@example("[a](x`y) <script> `z https://a.test/`<script>`")
@example("![a][r] [b](javascript:x)\n\n[r]: https://a.test/p.png")
@example("a|b\n-|-\n`x|<script>`")
def test_an_export_is_as_harmless_in_a_program_that_allows_html(markdown):
    other = MarkdownIt().enable("table")
    other.validateLink = lambda address: True
    html = other.render(portable_markdown(markdown, "note", {"a"}))
    assert not re.search('<script|<!--|href="javascript|src="http', html)


def test_an_export_keeps_each_note_its_own_footnotes_and_references():
    text = (
        "Title\n===\n> [!tip] T\n> x[^1] [y] f[i](z)\n\n1. a\n  - [x] b\n\n[^1]: n\n\n[y]: ../y.py"
    )
    assert portable_markdown(text, "own", ()) == (
        "### Title\n\n> [!tip] T\n> x[^own-1] [y](../y.py) f[i]\\(z)\n\n"
        "1. a\n   - [x] b\n\n[^own-1]: n"
    )


def test_an_outline_skips_no_level_and_finds_a_heading_by_its_link():
    headings = [Heading(n, text, 0) for n, text in ((2, "A"), (4, "Why it failed?"), (2, "C"))]
    assert depths(headings) == [0, 1, 0]
    assert heading_named(headings, "why-it-failed") == headings[1]
    assert heading_named(headings, "other") is None
    starred = headings[0]._replace(text="✨ Features")
    assert heading_named([*headings, starred], "-features") == starred
