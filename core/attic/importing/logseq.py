"""A Logseq page as common markdown: its name, its properties, and the syntax of its blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from attic.store.header_values import Value
from attic.text.dates import read_date
from attic.text.markdown.blocks import fence, scan_lines
from attic.text.markdown.prose import CODE_SPAN, without_markup
from attic.text.naming import slugify
from attic.text.plain import printable, shortened

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PROPERTY = re.compile(r"([^\s:`\[(]{1,100})::(?:\s+(.*))?$")
# What Logseq keeps for itself, and does not show.
_UNSHOWN = re.compile(
    r"id|collapsed|heading|background[-_]color|(?:created|updated|last-modified)[-_]at|filters"
    r"|todo|doing|now|later|done|ls-type|template-including-parent|(?:card|query|hl)-.*|logseq\..*"
)
_BULLET = re.compile(r"([ \t]*)-(?: |$)")
_REGION = re.compile(r"(?i)#\+BEGIN_([a-z]+) *(.*)")
_AS_CODE = {"src": "", "example": "", "export": "", "query": "clojure"}
_TASK = re.compile(
    r"(?:(?P<open>TODO|LATER)|(?P<done>DONE)|(?P<dropped>CANCELL?ED)"
    r"|(?=(?:DOING|NOW|WAIT|WAITING|IN-PROGRESS) ))(?: +|(?<![A-Z]))(?=\S)"
)
_INLINE = re.compile(
    rf"{CODE_SPAN}|\{{\{{embed +(?P<embedded>\[\[[^\[\]]+\]\]|\(\({UUID}\)\)) *\}}\}}"
    r"|\{\{(?:video|youtube|vimeo|bilibili|tweet|twitter) +(?P<address>https?://[^\s}]+) *\}\}"
    r"|(?P<query>\{\{(?:query|cards|function) .{1,1000}?\}\})"
    r"|\[(?P<label>[^\[\]]{1,255})\]\(\[\[(?P<page>[^\[\]]{1,255})\]\]\)"
    r"|!\[(?P<alt>[^\[\]]{0,255})\](?P<source>\(.{1,1000}?\))\{(?P<size>:[^{}]{1,80})\}"
    r"|\^\^(?P<marked>[^^]{1,1000})\^\^|(?<!\S)#(?=\[\[)"
)


class Page(NamedTuple):
    values: dict[str, Value]
    body: str
    blocks: dict[str, str]
    """The opening words of each block that can be referred to, by its id."""


class _Block(NamedTuple):
    indent: str | None
    """Of its bullet, if it has one."""
    lines: list[str]


def page_name(path: Path) -> str:
    """`a___b%3F.md` is the page `a/b?`, and a journal's page is called by its day."""
    stem = printable(unquote(path.stem.replace("___", "/")))
    is_day = re.fullmatch(r"\d{4}[_-]\d\d[_-]\d\d", stem)
    return (is_day and read_date(stem.replace("_", "-"))) or stem


def block_mark(uuid: str) -> str:
    """From its end: blocks made in one second begin alike."""
    return f"^{uuid[-8:]}"


def names_in(value: str) -> tuple[str, ...]:
    """Of `a, [[b, c]] #d`."""
    found = re.findall(r"#?\[\[(.+?)\]\]|#([^\s,，]+)|((?:(?!\[\[|\s#)[^,，])+)", value)
    return tuple(name for each in found if (name := "".join(each).strip(' "#')))


def read_page(text: str, macros: Mapping[str, str]) -> Page:
    blocks = list(_blocks(_expanded(text, macros) if "{{" in text else text))
    values: dict[str, Value] = {}
    if blocks:
        first = blocks[0].lines
        count = next((n for n, x in enumerate(first) if not _PROPERTY.match(x)), len(first))
        # A bullet's properties are the page's only if it has nothing else.
        if blocks[0].indent is None or not "".join(first[count:]).strip():
            for found in filter(None, map(_PROPERTY.match, first[:count])):
                key, value = found[1].lower(), (found[2] or "").strip()
                if not _UNSHOWN.fullmatch(key):
                    name = slugify(key).replace("-", "_") or "key"
                    values[name] = names_in(value) if key in ("tags", "alias") else _inline(value)
            del first[:count]
    page = Page(values, "", {})
    lines: list[str] = []
    # A heading may have no bullet, and the blocks indented below it would then read as code.
    parents: list[int] = []
    for block in blocks:
        if block.indent is None:
            parents = []
        else:
            column = len(block.indent.expandtabs(4))
            parents = [*(each for each in parents if each < column), column]
        margin = "    " * (len(parents) - 1)
        lines += (line and margin + line for line in _written(block, page.blocks))
    while lines and lines[-1].strip() in ("", "-"):  # left wherever the cursor has been
        lines.pop()
    return page._replace(body="\n".join(lines))


def holds_only_templates(text: str) -> bool:
    if "template::" not in text:
        return False
    blocks = [each for each in _blocks(text) if not each.indent and "".join(each.lines).strip()]
    marked = [any(line.startswith("template:: ") for line in each.lines) for each in blocks]
    if blocks and all(_PROPERTY.match(line) or not line for line in blocks[0].lines):
        return marked[0] or (len(marked) > 1 and all(marked[1:]))
    return bool(marked) and all(marked)


def _expanded(text: str, macros: Mapping[str, str]) -> str:
    """The graph's own macros, unless they stand for something that only Logseq can draw."""

    def expand(found: re.Match[str]) -> str:
        given = found["given"] or ""
        if found["name"] == "cloze" and given:
            return f"=={given}=="
        if (meaning := macros.get(found["name"] or "", "[:")).startswith(("[:", "<")):
            return found[0]
        arguments = [each.strip() for each in given.split(",")]
        return re.sub(r"\$([1-9])", lambda n: "".join(arguments[int(n[1]) - 1 :][:1]), meaning)

    call = rf"{CODE_SPAN}|\{{\{{(?P<name>[\w-]++)(?: ++(?P<given>[^{{}}]{{0,200}}))?\}}\}}"
    lines = scan_lines(text)
    return "\n".join(x.text if x.in_fence else re.sub(call, expand, x.text) for x in lines)


def _blocks(text: str) -> Iterator[_Block]:
    """Their lines are without the bullet and the indentation."""
    block, closing = _Block(None, []), ""
    for line in text.split("\n"):
        bullet = _BULLET.match(line)
        # Code is indented as far as its block's text, so a bullet further out ends both.
        is_outside = bullet and block.indent is not None and len(bullet[1]) <= len(block.indent)
        if bullet and (not closing or is_outside):
            yield from [block] * bool(block.lines)
            block, closing, line = _Block(bullet[1], []), "", line[bullet.end() :]
        elif block.indent is not None and line.startswith(block.indent) and line[:1].isspace():
            line = line[len(block.indent) :].removeprefix(" ").removeprefix(" ")
        elif block.indent is not None and line.strip() and not closing:
            yield block
            block = _Block(None, [])
        block.lines.append(line)
        bare = line.strip().lower()
        if closing:
            closing = "" if bare.startswith(closing) else closing
        elif region := _REGION.match(bare):
            closing = f"#+end_{region[1]}"
        elif opening := re.match(r"(`{3,})[^`]*$", bare):
            closing = opening[1]
    yield from [block] * bool(block.lines)


def _written(block: _Block, named: dict[str, str]) -> list[str]:
    own: dict[str, str] = {}
    lines = list(_content(block.lines, own))
    if block.indent is not None and lines and (task := _TASK.match(lines[0])):
        rest = lines[0][task.end() :]
        lines[0] = (
            f"[x] ~~{rest}~~" if task["dropped"] else f"[{'x' if task['done'] else ' '}] {rest}"
        )
    while lines and not lines[-1].strip():
        lines.pop()
    if re.fullmatch(UUID, uuid := own.get("id", "")):
        words = without_markup(re.sub(r"^(?:#+|>|\[[ x]\]) ", "", "".join(lines[:1])))
        named[uuid] = shortened(re.sub(r"[\[\]|]", "", words).strip(), 120)
        ends_in_text = lines and not lines[-1].lstrip().startswith(("```", "|", "#", "$$"))
        lines[-1:] = (
            [f"{lines[-1]} {block_mark(uuid)}"] if ends_in_text else [*lines[-1:], block_mark(uuid)]
        )
    if block.indent is None:
        return ["", *lines, ""] if lines else []
    bullet = "1. " if own.get("logseq.order-list-type") == "number" else "- "
    first, *more = lines or [""]
    return [f"{bullet}{first}".rstrip(), *(line and " " * len(bullet) + line for line in more)]


def _content(lines: list[str], own: dict[str, str], depth: int = 0) -> Iterator[str]:
    """Puts the block's properties in `own`."""
    rest = iter(scan_lines("\n".join(lines)))
    for line in rest:
        bare = line.text.strip()
        if line.in_fence:
            yield line.text
        elif bare == ":LOGBOOK:" and ":END:" in map(str.strip, lines):
            _up_to(":end:", (each.text for each in rest))
        elif depth < 3 and (region := _REGION.match(bare)):
            kind = region[1].lower()
            inside = _up_to(f"#+end_{kind}", (each.text for each in rest))
            if kind in _AS_CODE:
                yield from fence("\n".join(inside), _AS_CODE[kind] or region[2]).split("\n")
            else:
                yield from [f"> [!{kind}]"] * (kind not in ("quote", "center", "verse"))
                yield from (f"> {x}".rstrip() for x in _content(inside, own, depth + 1))
                yield ""
        elif found := _PROPERTY.match(bare):
            own[found[1].lower()] = value = found[2] or ""
            if not _UNSHOWN.fullmatch(found[1].lower()):
                yield f"**{found[1]}:** {_inline(value)}".rstrip()
        else:
            yield _inline(line.text)


def _up_to(closing: str, lines: Iterator[str]) -> list[str]:
    return list(takewhile(lambda line: line.strip().lower() != closing, lines))


def _inline(text: str) -> str:
    def rewritten(found: re.Match[str]) -> str:
        if found["embedded"]:
            return f"!{found['embedded']}"
        if found["address"]:
            return f"<{found['address']}>"
        if found["query"]:  # nothing here can run it, and its words are no links
            return found[0] if "`" in found[0] else f"`{found[0]}`"
        if found["page"]:
            return f"[[{found['page']}|{found['label']}]]"
        if found["source"]:
            width = re.search(r":width (\d+)", found["size"])
            return f"![{found['alt']}{f'|{width[1]}' if width else ''}]{found['source']}"
        return f"=={found['marked']}==" if found["marked"] else found[0].removeprefix("#")

    return _INLINE.sub(rewritten, text)
