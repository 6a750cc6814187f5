"""The lines of a text that say something about today's code. The past cannot go out of date."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attic.text.markdown.blocks import ITEM, TASK, MarkdownLine, scan_lines
from attic.text.markdown.prose import CODE_SPAN

SHELLS = frozenset(
    {"sh", "bash", "zsh", "shell", "console", "fish", "powershell", "ps1", "cmd", "bat"}
)
_LONGEST_LINE = 2000
_OF_THE_PAST = re.compile(
    r"(?i)\b(?:(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bget )"
    r"(?<!\bgets )(?<!-)"
    r"(?:removed|deleted|dropped|renamed|moved|replaced|retired|migrated|merged)"
    r"(?! (?:when|if|after|once|automatically)\b)|will be (?:removed|deleted|replaced|renamed)"
    r"|removal|superseded|former(?:ly)?|previously|originally|used to(?= (?:be|have|live)\b)"
    r"|no longer|anymore|deprecated|obsolete|was|were|had|tried|(?:does|do) ?n[o']t exist"
    r"|there is no|todo:|planned|entfernt|supprimée?s?|eliminad[oa]s?|removid[oa]s?)(?!\w)"
    r"|削除(?:済|し[たま]|され)|廃止|以前|已删除|已移除|废弃|삭제됨|제거됨|удал[её]н"
)
_PERHAPS_PAST = re.compile(
    r"(?i)\b(?:old|legacy|previous|before|not|never|avoid|don't|remov\w+|delet\w+|drop\w*|renam\w+"
    r"|replac\w+|mov(?:e|ed)|migrat\w+|fixed|caused)\b|\[ ]|→|->|旧|削除|删除|이전|삭제"
)
_PROPOSED = re.compile(
    r"(?i)\b(?:remov|delet|drop|renam|replac|mov|migrat|retir|separat|split|deprecat)\w*|→|->|current"
)
_RULED_OUT = re.compile(
    r"(?i)\b(?:instead of|rather than|replaces|replacing|unlike)\b[^,(.]*"
    r"|\b(?:as of|since|until|prior to) [A-Za-z.]+ v?[\d.]+"
)
_PAST_SECTION = re.compile(
    r"(?i)^\W*history|\b(?:(?:version|change|revision|release|update) history|change ?log"
    r"|release notes|(?:recent|latest|breaking) (?:changes|updates)|before(?=\W*$)|removed|deleted"
    r"|deprecated|alternatives?|considered|rejected|(?<!is )(?<!task )completed|fixed|resolved"
    r"|upgrading|migrat\w+ (?:from|guide|notes)|roadmap|future|todo(?=s?\W*$))\b"
    r"|(?<!update )(?<!updated )(?<!updated: )(?<!as of )\b20\d\d-\d\d-\d\d\b|^\W*v?\d+\.\d+\.\d+"
    r"|(?:変更|更新)履歴|最近の変更|完了(?:済|した)|변경 이력|更新历史|更新日志"
)
_BACKGROUND = re.compile(r"(?i)\b(?:context|background|problem|motivation|options?|current)\b")
_BAD_EXAMPLE = re.compile(r"(?i)^\W*(?:(?:before|old) *[:(*]|(?:bad|wrong|don't|avoid)\b)|❌")
_SENTENCE_END = re.compile(r"[.!?;。](?<!e\.g\.)(?<!i\.e\.)(?:(?=\s|$)|(?<=。))")
# Of a repository's address, a path stays if it is too long to be another project's by chance.
_NOT_SAID = re.compile(
    r"~~.+?~~|<!--.*?-->|\bhttps?://(?!localhost|127\.0|0\.0\.0)"
    r"(?:github\.com/[^/\s]+/[^/\s]+/(?:blob|tree)/(?:main|master|HEAD)/(?=[^\s)>`#]{24})"
    r"|[^\s)>`]+)"
)
_DEFINITION = re.compile(r" {0,3}\[([^\]^]+)\]: ")
_NAMES_SOMETHING = re.compile(r"[`\d/_*\]]|\.\w|[^.\s] ?[A-Z]|:\s")
_JOINT = re.compile(r"[/_.]\w{3}")
_JOINED = re.compile(r"(?<!\S)(?=\S*?\w[/_.]\w{3})\S*\w")
_CODE_SPAN = re.compile(CODE_SPAN)


class Statement(NamedTuple):
    line: int
    """From 1."""
    text: str
    """The line, with spaces in place of whatever is not said about today."""
    fence: str | None = None
    """The language of the block of code that it is in; None in prose."""
    block: int = 0
    """The line at which that block opens."""
    paragraph: str = ""
    code: tuple[tuple[int, str], ...] = ()
    """Each span in backticks with its column, or all of a line of code."""

    @property
    def may_be_past(self) -> bool:
        """Then it is about today only if what it names was still there when it was written."""
        return _PERHAPS_PAST.search(self.paragraph) is not None


def statements_in(markdown: str, *, proposes: bool = False) -> list[Statement]:
    """A text that `proposes` a change, as a decision does, opens with how things were before."""
    found: list[Statement] = []
    past_level = 0  # of the heading whose section is about the past, while we are in one
    introduced = False  # whether a line such as "Removed:" leads up to this passage
    for kind, lines in _passages(markdown):
        first = lines[0].text
        if kind == "heading":
            level = len(first.lstrip()) - len(first.lstrip().lstrip("#")) or 2
            words = _prose(first)
            is_past = _PAST_SECTION.search(words) or (proposes and _BACKGROUND.search(words))
            if not past_level or level <= past_level:
                past_level = level if level > 1 and is_past else 0
        is_item = ITEM.match(first) or first.lstrip().startswith("|")
        introduced = introduced and (kind == "code" or (kind == "prose" and bool(is_item)))
        if (not past_level and not introduced) or _DEFINITION.match(first):
            found += lines if kind == "code" else _of_today(lines)
        introduced = kind != "code" and (introduced or _introduces_the_past(lines[-1].text))
    return found


def proposed_changes(markdown: str) -> str:
    """The lines of a decision or plan that tell of what it does away with."""
    return "\n".join(line for line in markdown.split("\n") if _PROPOSED.search(_prose(line)))


def _passages(markdown: str) -> Iterator[tuple[str, list[Statement]]]:
    """Each heading, paragraph, item, row of a table and block of code."""
    kind, lines = "", list[Statement]()
    fence, block, in_comment = "", 0, False
    for number, line in enumerate(scan_lines(markdown), 1):
        now = {"fenced": "code", "indented": "code"}.get(line.kind, line.kind)
        if lines and (now != kind or (now != "code" and _begins_anew(line))):
            yield kind, lines
            lines = []
        kind = now
        if kind == "opening":
            fence, block = (line.content.strip("`~ \t").lower().split() or [""])[0], number
        elif kind == "closing" or len(line.text) > _LONGEST_LINE or not line.text.strip():
            continue
        elif kind == "code":
            where = (fence, block) if line.in_fence else ("", 0)
            code = ((len(line.text) - len(line.text.lstrip()), line.text.strip()),)
            if where[0] not in ("diff", "patch"):
                lines.append(Statement(number, line.text, *where, code=code))
        elif in_comment or (line.content.lstrip().startswith("<!--") and "-->" not in line.text):
            in_comment = "-->" not in line.text
        else:
            text = line.text
            if "://" in text or "~~" in text or "<!" in text:
                text = _NOT_SAID.sub(_blank, text)
            if label := _DEFINITION.match(text):
                text = text.replace(label[1], "_" * len(label[1]), 1)
            lines.append(Statement(number, text))
    if lines:
        yield kind, lines


def _begins_anew(line: MarkdownLine) -> bool:
    text = line.text.lstrip()
    return (
        line.kind == "heading"
        or text[:1] in ("", "|")
        or bool(ITEM.match(text) or _DEFINITION.match(text))
    )


def _introduces_the_past(text: str) -> bool:
    """As "Removed in March:" does for the list or code below it."""
    if not text.rstrip(" *_").endswith(":"):
        return False
    return bool(_OF_THE_PAST.search(words := _prose(text)) or _BAD_EXAMPLE.search(words))


def _of_today(paragraph: list[Statement]) -> list[Statement]:
    text = "\n".join(each.text for each in paragraph)
    # A ticked box tells of what was done. An empty one may be on a checklist that is still in use.
    task = (item := ITEM.match(text)) and TASK.match(text, item.end())
    if task and task[1] != " ":
        return []
    if not _NAMES_SOMETHING.search(text):
        return []
    prose = _prose(text)
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(prose)), len(text)]
    unsaid: list[tuple[int, int]] = []
    for span in (each for each in pairwise(ends) if _NAMES_SOMETHING.search(text, *each)):
        is_past = _OF_THE_PAST.search(prose, *span)
        unsaid += [span] if is_past else (each.span() for each in _RULED_OUT.finditer(prose, *span))
    for start, end in unsaid:
        text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    lines = zip(paragraph, text.split("\n"), strict=True)
    return [Statement(each.line, line, None, 0, prose, _spans(line)) for each, line in lines]


def _spans(line: str) -> tuple[tuple[int, str], ...]:
    found = _CODE_SPAN.finditer(line) if "`" in line else ()
    return tuple((each.start("code"), each["code"]) for each in found)


def _prose(text: str) -> str:
    """With its code and paths blanked, since `old_login` is no word of the sentence."""
    text = _CODE_SPAN.sub(_blank, text) if "`" in text else text
    return _JOINED.sub(_blank_unless_a_number, text) if _JOINT.search(text) else text


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _blank_unless_a_number(found: re.Match[str]) -> str:
    return _blank(found) if re.search("[A-Za-z]{2}", found[0]) and found[0].isascii() else found[0]
