"""How many examples of the CommonMark and GFM specifications the reader's HTML matches.

    python -m tests.bench.markdown_spec SPEC.txt... [--show]

The files are `spec.txt` of commonmark/commonmark-spec and `test/spec.txt` of github/cmark-gfm; of
the second, only the examples of extensions are run. Sections about raw HTML, which is text here,
are counted apart. Two pages match if they have the same elements, nesting, text and web addresses.
Paragraph tags round an item's text, the kind of a line break, titles and other addresses are not
compared. A word is lost if the example's page shows it and ours does not.
"""

import argparse
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

from attic.text.markdown.render import pieces

EXAMPLE = re.compile(r"(?ms)^`{32} example ?(\w*)\n(.*?)^\.\n(.*?)^`{32}$|^#{1,6} ([^\n]*)$")
BLOCK = r"</?(?:ul|ol|li|blockquote|pre|h\d|hr|table|tr|td|th)\b[^>]*>|\[[ x]\]"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self._parts, self._shown, self._in_code, self._start = [], [], False, ""
        self.feed(html)
        self.close()
        shape = re.sub(
            rf"[ ¶]*({BLOCK})[ ¶]*", r"\1", re.sub(r"[ \t\n]+", " ", "".join(self._parts))
        )
        self.shape = re.sub("[ ¶]*¶[ ¶]*", "¶", shape).strip(" ¶")
        self.text = " ".join(self._shown)

    def handle_starttag(self, tag, attrs):
        values = {name: value or "" for name, value in attrs}
        self._shown += (values.get("alt", ""), values.get("value", ""))
        if self._in_code or tag in ("span", "thead", "tbody"):
            return
        self._in_code = tag == "pre"
        address = unquote(values.get("href", ""))
        facts = [address if re.match("(?i)https?://", address) else "", values.get("align", "")]
        facts += (unquote(values.get("src", "")), values.get("alt", ""))
        if tag == "li" and self._start:
            facts.append(values.get("value", self._start))
        self._start = values.get("start", "1") if tag == "ol" else ""
        box = "[x]" if "checked" in values or "done" in values.get("class", "") else "[ ]"
        written = {"p": "¶", "br": " ", "input": box}.get(tag, f"<{tag} {'|'.join(facts)}>")
        self._parts.append(written + (box if "task" in values.get("class", "") else ""))

    def handle_endtag(self, tag):
        self._in_code = self._in_code and tag != "pre"
        if not self._in_code and tag not in ("span", "thead", "tbody", "br", "hr", "img", "input"):
            self._parts.append("¶" if tag == "p" else f"</{tag}>")

    def handle_data(self, data):
        self._shown.append(data)
        text = data.replace("<", "‹").replace(">", "›")
        self._parts.append(text.translate(str.maketrans(" \n\t", "·↵→")) if self._in_code else text)


def run(spec, show):
    found = list(EXAMPLE.finditer(spec.read_text("utf-8").replace("→", "\t")))
    only_extensions = any(each[1] for each in found)
    section, matches, about_html, lost = "", [], 0, 0
    for extension, markdown, html, heading in (each.groups() for each in found):
        section = heading or section
        if heading or (only_extensions and not extension):
            continue
        wanted = Page(html.replace("\n</code></pre>", "</code></pre>"))
        ours = Page("".join(piece.html for piece in pieces(markdown)))
        missing = [word for word in re.findall(r"[^\W_]+", wanted.text) if word not in ours.text]
        lost += bool(missing)
        if "HTML" in section:
            about_html += 1
        else:
            matches.append(wanted.shape == ours.shape)
        if missing or (show and "HTML" not in section and not matches[-1]):
            print(f"{markdown!r} {missing}\n  wanted {wanted.shape}\n  ours   {ours.shape}")
    print(f"{spec}: {sum(matches)} of {len(matches)} match, and {about_html} more are about HTML.")
    print(f"Of them all, {lost} lose a word.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.specs:
        run(path, arguments.show)
