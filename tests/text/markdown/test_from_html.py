import pytest

from attic.errors import InvalidInput
from attic.text.markdown.from_html import is_formatted, to_markdown


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            '<h2>Pool<a href="#pool">¶</a></h2><p><b>max_size</b>&nbsp;5',
            "## Pool\n\n**max_size** 5",
        ),
        ("<ul><li>a<ul><li>b</ul></ul>", "- a\n  - b"),
        ('<ul><li><input type="checkbox" checked> a</ul>', "- [x] a"),
        ('<pre><code class="language-py">a * b\n</code></pre>', "```py\na * b\n```"),
        ('<div class="highlight-c"><div><pre>```</pre></div></div>', "````c\n```\n````"),
        ("<table><tr><td>a<td>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ('<a href="../a_(b)">see</a>', "[see](https://site.test/a_%28b%29)"),
        ('<a href="javascript:x()">see</a><script>x()</script><style>p{}</style>', "see"),
        ('<img src="data:image/png;base64,AAAA" alt="chart">', "chart"),
        ('<b style="font-weight:normal"><p>plain</p></b>', "plain"),
    ],
)
def test_a_page_becomes_what_one_would_type(html, markdown):
    assert to_markdown(html, base_url="https://site.test/docs/page") == markdown


@pytest.mark.parametrize("html", ["<div>" * 2000 + "x", "<i>" * 50_000, "x" * 3_000_000], ids=len)
def test_a_page_past_the_limits_is_refused(html):
    with pytest.raises(InvalidInput, match="Select a part"):
        to_markdown(html)


def test_coloured_code_from_an_editor_is_not_formatted_text():
    assert not is_formatted('<div><span style="color:red">def</span><br></div>')
    assert is_formatted("<p>a <b>b</b></p>")
