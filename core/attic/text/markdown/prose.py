"""The prose of a markdown text, as it reads without its markup."""

from __future__ import annotations

import re
import unicodedata

CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>.{1,1000}?)(?<!`)(?P=ticks)(?!`)"
# Not `a==b or c==d`, and not printf's `50%% of 100%%`.
MARK = r"(?<![A-Za-z0-9_=)\]])==(?P<marked>[^\s=](?:.{0,1000}?[^\s=])?)==(?!=)"
COMMENT = r"(?<![A-Za-z0-9%])%%(?P<comment>[^%].{0,3000}?)%%(?![A-Za-z0-9%])"
# Not the pattern `^[a-z ]+`.
INLINE_FOOTNOTE = r"\^\[(?P<words>(?=[^\]]{0,1000} )(?:[^\[\]]|\[[^\[\]]*+\]){1,3000})\](?![+*{(])"
# Not the version in "react ^18".
BLOCK_ID = r"(?:^|\s)(?P<id>\^(?!\d{1,5}\s*+\Z)[A-Za-z0-9][A-Za-z0-9-]{2,100}+)\s*+\Z"
_TARGET = r"\((?>(?:[^\s()]|\([^\s()]{0,200}\)){0,1000})(?: \"[^\"]{0,200}\")?\)"
_LABEL = r"(?>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,300})"
# Compiled on first use: most commands never need it.
_MARKUP = (
    rf"{CODE_SPAN}|\\(?P<escaped>[*_`\[\]<>#|~])|<(?P<address>https?://[^\s<>]{{1,1000}})>"
    # What is struck out is no longer said.
    rf"|{COMMENT}|{MARK}|(?<=[^\s(\[])\[\^\w{{1,20}}\](?![+*])|\s\^(?=[a-z]*\d)[a-z0-9]{{6}}$"
    rf"|{INLINE_FOOTNOTE}"
    r"|!\[\[[^\[\]]{1,500}\]\]|\[\[#(?:[^\[\]|]{1,255}\|)?(?P<heading>[^\[\]]{1,255})\]\]"
    rf"|<!--.{{0,1000}}?-->|<br ?/?>|~~(?=\S)[^~]{{1,1000}}~~|"
    rf"!\[{_LABEL}\](?:{_TARGET}|\[[\w -]{{1,100}}\])"
    r"|(?<!\w)\[\[(?:[^\s\[\]|][^\[\]|]{0,254}\|(?P<named>[^\[\]]{1,255})"
    r"|(?P<note>\w[^\[\]|,]{0,254}))\]\]"
    rf"|(?<![\w\])])\[(?P<label>{_LABEL})\](?:{_TARGET}|\[[^\W\d][\w -]{{1,100}}\])"
    r"|(?<![\w*/.])(?P<stars>\*{1,3}+)(?P<bold>[^\s*/.,].{0,500}?(?<![\s*/]))(?P=stars)(?![\w*])"
    r"|(?<![\w/.])(?!__[a-z_]{1,40}__)(?P<bars>_{1,2}+)"
    r"(?P<slanted>[^\s_][^_]{0,500}(?<!\s))(?P=bars)(?!\w)"
)


def without_markup(text: str) -> str:
    """A paragraph as it reads. Code keeps all but its backticks, and so does `a[i](x) * 2`."""
    text = " ".join(text.split())
    return re.sub(_MARKUP, _as_read, text) if re.search(r"[`\\<~\[*_^]|==|%%", text) else text


def _as_read(found: re.Match[str]) -> str:
    if inner := found["label"] or found["bold"] or found["slanted"] or found["marked"]:
        return re.sub(_MARKUP, _as_read, inner)
    literal = ("code", "escaped", "address", "named", "note", "heading")
    return next(filter(None, map(found.group, literal)), "").strip() or " "


def first_paragraph(body: str) -> str:
    """The first run of prose, on one line."""
    from attic.text.markdown.blocks import CALLOUT, scan_lines

    lines: list[str] = []
    for line in scan_lines(body[:20_000]):
        text = line.text.strip()
        other = CALLOUT.match(line.content) or re.match(r"#{1,6}\s|[-=*_]{3,}$|<|\||!\[", text)
        if line.content.strip() and line.kind != "heading" and not line.in_fence and not other:
            lines.append(line.content.strip())
        elif lines:
            break
    return " ".join(lines)[:1000]


def folded(name: str) -> str:
    """What to compare two names by."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
