"""What a decision record says of itself: its status, its date, its reason and what replaced it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from attic.text import decision_words as words
from attic.text.dates import WRITTEN
from attic.text.markdown.prose import first_paragraph, without_markup

DECISION_FOLDERS = (
    *("adr", "adrs", "madr", "decisions", "decision-records", "decision_records", "decision-log"),
    *("architecture-decisions", "architecture-decision-records", "architectural-decisions"),
    *("entscheidungen", "décisions", "decisiones", "decisoes", "decisões", "decisioni"),
    *("besluiten", "decyzje", "beslut", "beslutninger"),
)
SUPERSEDED, ACCEPTED, UNKNOWN = "superseded", "accepted", "unknown"
_RETIRED = (SUPERSEDED, "deprecated", "rejected")
_CONTENT = ("context", "decision", "reason", "drivers")
_LONGEST_RECORD, _LONGEST_LINE, _LONGEST_REASON = 60_000, 600, 280
_LABEL = r"([^\w\[`]{0,12})([^\W\d][^:：|`\[\]]{1,40}?)[*_\s]*[:：](?:[*_]+(?!\w))?\s*(.*)"
_REFERENCE = (
    r"!?\[\[[^\[\]]+\]\]|!?\[(?P<label>[^\[\]]*)\](?:\((?P<address>[^()]*)\)|\[[^\[\]]*\])"
    rf"|https?://\S+|[\w./-]+\.md\b|(?P<date>{WRITTEN})|\b(?:[A-Za-z]+-)*\d+(?:-\w+)*\b"
)
_QUOTED = r"""(?<!\w)(?:"[^"]*"|'.*?'(?!\w)|[„“«][^“”»]*[“”»])"""
# In a clause, each reference is one character of the private use area.
_FIRST_MARK, _MARK = 0xE000, "[\ue000-\uf8ff]"


class Status(NamedTuple):
    standing: str = ""
    """A key of `decision_words.STATUSES`, UNKNOWN for other words, or empty if there are none."""
    word: str = ""
    """The record's own if that is English or unknown."""
    successor: str = ""
    """As it is written: a link, a file's name or a number."""

    @property
    def retired(self) -> bool:
        return self.standing in _RETIRED

    @property
    def in_force(self) -> bool:
        """So is a record that gives no status."""
        return self.standing in (ACCEPTED, "")


class _Field(NamedTuple):
    """A section, a labelled line, a table's cell or a header's value."""

    topic: str
    label: str
    lines: list[str]


class _Clause(NamedTuple):
    text: str
    """Its words in lower case, and marks."""
    references: list[str]
    """Those from here to the end of the line."""


class Record:
    def __init__(self, body: str, header: Mapping[str, str] | None = None) -> None:
        keys = ((key.replace("_", " "), value) for key, value in (header or {}).items())
        stated = [_Field(_topic(key), key, [value]) for key, value in keys if value]
        self._outline = _Outline(unicodedata.normalize("NFC", body[:_LONGEST_RECORD]))
        self._fields = [*stated, *self._outline.fields]

    @cached_property
    def status(self) -> Status:
        """The furthest that it has got: adr-tools leaves "Accepted" above "Superseded by"."""
        if self._outline.is_log:
            return Status()
        found = [status for each in self._about("status")[:2] for status in _stated(each.lines)]
        for each in self._about("successor"):
            found += _announced([f"superseded by {line}" for line in each.lines if line][:1])
        found += _announced(self._remarks)
        for mark in re.findall(r"[\[(]([^\[\]()]{4,40})[\])]", self._outline.title):
            found += (each for each in _stated([mark], strict=True) if each.retired)
        order = [*words.STATUSES, UNKNOWN]
        found.sort(key=lambda each: (order.index(each.standing), not each.successor))
        return found[0] if found else Status()

    @cached_property
    def predecessors(self) -> list[str]:
        """The references to the records that it says it replaces whole."""
        labelled = (f"supersedes {' '.join(each.lines)}" for each in self._about("predecessor"))
        stated = (line for each in self._about("status") for line in each.lines)
        whole = rf"(?:(?:{words.FILLER}) )*(?:{words.SUPERSEDES})(?: (?:{words.FILLER}|{_MARK}))+"
        found: list[str] = []
        for line in (*labelled, *stated, *self._remarks):
            clauses = list(_clauses(line))
            if any(re.search(rf"\b(?:{words.PARTLY})\b", each.text) for each in clauses):
                continue
            for place, clause in enumerate(clauses):
                if re.fullmatch(whole, clause.text):
                    more = takewhile(_only_refers, clauses[place + 1 :])
                    marks = re.findall(_MARK, " ".join(each.text for each in (clause, *more)))
                    found += clause.references[: len(marks)]
        return found

    @property
    def dates(self) -> list[str]:
        """What may be the day of the decision, as written, the likeliest first."""
        lines = [line for each in self._about("date") for line in each.lines]
        lines += [x for x in self._outline.top if re.fullmatch(WRITTEN, x.strip("*_ "))]
        for each in self._about("status"):
            lines += [x for x in each.lines if any(s.standing == ACCEPTED for s in _stated([x]))]
        found = (re.search(WRITTEN, without_markup(x[:_LONGEST_LINE])) for x in lines)
        return [each[0] for each in found if each]

    @property
    def is_english(self) -> bool:
        """By its labels, where those tell."""
        telling = (f for f in self._fields if f.topic in ("status", "date", "decision", "context"))
        return all(re.search(words.ENGLISH_LABEL, each.label.lower()) for each in telling)

    @property
    def decides(self) -> bool:
        return bool(self._about("decision"))

    @property
    def summary(self) -> str:
        """The paragraph, in markdown, that says what was decided, or else what about."""
        fields = (*self._about("decision"), *self._about("context"))
        texts = ["\n".join(lines) for lines in (*(f.lines for f in fields), self._outline.prose)]
        return next(filter(None, map(first_paragraph, texts)), "")

    @property
    def reason(self) -> str:
        """Its own "because", else its rationale, else what it states of the problem."""
        decided = [_passages(each.lines) for each in self._about("decision")]
        candidates = [
            *map(self._own_reason, decided),
            *(_statements(_passages(each.lines)) for each in self._about("reason")),
            _because(_passages(self._outline.top), r"(?=to achieve )"),
            *(_statements(_passages(each.lines)) for each in self._about("drivers")),
            *(_statements(_passages(each.lines)) for each in self._about("context")),
            *map(_statements, decided),
            _statements(_passages(self._outline.prose)),
        ]
        found = next(filter(None, candidates), "")
        return _shortened(re.sub(rf"(?i)^(?:{words.BECAUSE}) ", "", found))

    def _own_reason(self, decided: list[str]) -> str:
        """Where that is "it comes out best (see below)", what is said there for the option."""
        reason = _because(decided)
        if not re.search(rf"(?i){words.SEE_BELOW}", reason[:80]):
            return reason
        chosen = re.search(_QUOTED, decided[0])
        name = chosen[0][1:-1].casefold() if chosen else ""
        for option in self._outline.options:
            if name and name in option.label.casefold():
                merits = (x for x in _passages(option.lines) if re.match(words.GOOD, x.lower()))
                return _statements([_because([each]) for each in merits])
        return ""

    def _about(self, topic: str) -> list[_Field]:
        return [each for each in self._fields if each.topic == topic]

    @property
    def _remarks(self) -> list[str]:
        """Where a record says, with no label, what has become of it."""
        return [*self._outline.top, *(x for each in self._about("links") for x in each.lines)]


def status_in(text: str) -> Status:
    """For any note. Reading one as a record takes a millisecond, and few give a status."""
    hints = rf"\b(?:{words.TOPICS['status']}|super[sc]eded|deprecated|obsolete|replaced)\b"
    return Record(text).status if re.search(hints, text.lower()) else Status()


class _Outline:
    """Finds the fields of a body. Code has none, and nor have the options that were considered."""

    def __init__(self, body: str) -> None:
        self.fields: list[_Field] = []
        self.title = ""
        self.top: list[str] = []
        """The lines before the first of its sections of content."""
        self.prose: list[str] = []
        """Those in no field."""
        self.options: list[_Field] = []
        """The sections below a heading such as "Considered options"."""
        self._headings: list[tuple[int, _Field]] = []
        self._labelled: _Field | None = None
        self._count = 0
        self._at_top = self._near_top = True
        self._style: str | None = None
        self._late_status = False
        lines = list(_lines(body))
        last_heading = max((n for n, line in enumerate(lines) if line[0]), default=0)
        for number, (level, text, content) in enumerate(lines):
            if level:
                self._heading(level, content)
            elif re.fullmatch(r"[-*_]{3,}", text.strip()):
                self._labelled = None
                self._near_top |= number > last_heading  # a footer
            elif "|" in content and content.lstrip().startswith("|"):
                self._row(content, [line[2] for line in lines[number + 1 : number + 3]])
            else:
                self._line(text, content)

    @property
    def is_log(self) -> bool:
        """Of many decisions, so that no one status is the file's."""
        topics = [each.topic for each in self.fields]
        return self._late_status and topics.count("decision") > 1 and topics.count("context") > 1

    def _heading(self, level: int, text: str) -> None:
        self._count += 1
        self._labelled = None
        label, _, rest = without_markup(text).partition(":")
        topic = _topic(label)
        if self._count == 1 and (not topic or (rest and topic in _CONTENT)):
            self.title = text
            return
        self._headings = [each for each in self._headings if each[0] < level]
        if not topic and re.search(words.OPTIONS, label.lower()):
            topic = "options"
        field = _Field(topic, label, [text.partition(":")[2].strip("*_ "), ""])
        self._add(field)
        if self._in_options:
            self.options.append(field._replace(label=without_markup(text)))
        for _, outer in self._headings:
            outer.lines.append("")
        self._headings.append((level, field))
        self._at_top &= topic not in (*_CONTENT, "options") and self._count < 4
        self._near_top = self._at_top or topic in ("status", "date", "links")

    def _line(self, text: str, content: str) -> None:
        margin = text[: len(text) - len(content)]
        bare = re.match(r"\*\*([\w ]+)\*\*(?!\s*:)(?: [-–—])?(.*)|(\w+) [-–—] (.*)", content)
        if bare and (topic := _topic(bare[1] or bare[3])) and not (topic in _CONTENT and bare[2]):
            content = f"**{bare[1]}:**{bare[2]}" if bare[1] else f"{bare[3]}: {bare[4]}"
        # As in "Status: accepted · Date: 2024-01-05".
        parts = re.split(r"\s[·|•]\s(?=[*_]*\w[\w ]{1,20}[*_]*:)", content)
        labels = [found for part in parts if (found := re.match(_LABEL, part))]
        fields = [_Field(_topic(found[2]), found[2], [found[3]]) for found in labels]
        open_field = self._labelled
        for found, field in zip(labels, fields, strict=True):
            style = margin + found[1]
            if field.topic in _CONTENT and self._at_top and self._style is None:
                self._style = style
            is_own = self._near_top and self._style in (None, style)
            if field.topic in _CONTENT:
                is_own = self._near_top or any(f.topic in _CONTENT for _, f in self._headings[-1:])
            if field.topic and is_own:
                self._add(field)
                self._labelled = field
            self._late_status |= field.topic == "status" and self._count > 1
        if open_field and open_field is self._labelled:
            goes_on = open_field.topic in _CONTENT and not (labels and labels[0][1].strip())
            if goes_on or not any(open_field.lines):
                open_field.lines.append(text)
            else:
                self._labelled = None
        if self._at_top and self._style is None:
            self.top.append(content)
        self._to_sections(text, is_fact=bool(labels and self._at_top) or bool(self._labelled))

    def _to_sections(self, text: str, is_fact: bool) -> None:
        fields = [field for _, field in self._headings]
        for field in fields[-1:] if self._in_options else fields:
            if field is fields[-1] or field.topic in _CONTENT:
                field.lines.append(text)
        if not is_fact and not any(field.topic for field in fields):
            self.prose.append("" if re.fullmatch(WRITTEN, text.strip("*_ ")) else text)

    def _row(self, row: str, below: list[str]) -> None:
        from attic.text.markdown.spans import cells

        if not self._near_top:
            return
        found = cells(row)
        is_head = len(below) == 2 and re.fullmatch(r"[\s|:-]*-[\s|:-]*", below[0])
        # In the head of a table of two columns, "Status | Accepted" is a row like the others.
        is_pair = len(found) == 2 and (re.search(WRITTEN, found[1]) or _is_status(found[1]))
        if is_head and not is_pair:
            pairs = list(zip(found, cells(below[1]), strict=False))
        else:
            pairs = [(found[0], found[1])] if len(found) > 1 else []
        for label, value in pairs:
            self._add(_Field(_topic(label), label, [value]))

    def _add(self, field: _Field) -> None:
        if field.topic and not self._in_options:
            self._late_status |= field.topic == "status" and self._count > 2
            self.fields.append(field)

    @property
    def _in_options(self) -> bool:
        return any(field.topic == "options" for _, field in self._headings)


def _lines(body: str) -> Iterator[tuple[int, str, str]]:
    """A heading's level or 0, the line, and the line without its markers. Code is blank."""
    from attic.text.markdown.blocks import HEADING, MarkdownLine, scan_lines

    body = re.sub(r"(?s)<!--(?:(?!<!--).)*?-->", "", body)
    lines = scan_lines(re.sub(r"(?s)<tr>((?:(?!<tr>).)*?)</tr>", _as_row, body))
    wrapped: list[MarkdownLine] = []
    for line, following in pairwise([*lines, MarkdownLine("prose", "", "")]):
        if line.kind == "prose":
            wrapped.append(line)
            is_full = following.kind == "prose" and len(line.text) > 40
            if not (is_full and re.match(r"[a-z(\[](?![\w ]*:)", following.text)):
                content = " ".join(each.content.strip() for each in wrapped)
                yield 0, " ".join(each.text for each in wrapped), content
                wrapped = []
        elif line.kind != "heading":
            yield 0, "", ""
        elif heading := HEADING.match(line.content):
            yield len(heading[1]), "", heading[2].rstrip("# ")
        elif line.content.strip("=- "):
            yield (1 if "=" in following.text else 2), "", line.content.strip()


def _as_row(html: re.Match[str]) -> str:
    found = re.findall(r"(?s)<t[hd]\b[^<>]*>((?:(?!<t[hd]\b).)*?)</t[hd]>", html[1])
    return f"\n| {' | '.join(' '.join(cell.split()) for cell in found)} |\n"


@lru_cache(maxsize=1024)
def _topic(label: str) -> str:
    """Of "2. Context and problem statement", "Decision date" or "**Superseded by:**"."""
    name = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\(.*\)", "", label[:80]).lower()))
    if not name:
        return ""
    for topic, names in words.TOPICS.items():
        before = "(?:(?:adr|decision|current|approval) )?" if topic in ("status", "date") else ""
        after = rf"(?: (?:{words.AND}|i) .*)?" if topic in _CONTENT else ""
        if topic in ("status", "date"):
            after = r"(?: (?:of|de la|de|da|della|der) (?:the )?(?:d[ée]cis\w+|entscheidung|adr))?"
        if re.fullmatch(f"{before}(?:{names}){after}", name):
            return topic
    return "context" if re.match("context|kontext", name) and "problem" in name else ""


def _clauses(line: str) -> Iterator[_Clause]:
    references: list[str] = []

    def mark(found: re.Match[str]) -> str:
        label = found["label"] or ""
        if found["date"]:
            return " "
        if found[0].startswith("![") and not _is_status(label):  # a badge says it in its address
            return " ".join(filter(_is_status, re.split(r"[-/.?=]", found["address"] or "")))
        references.append(found[0])
        said = re.sub(r"[\d\W]+", " ", label) if _is_status(label) else ""
        return f" {said} {chr(_FIRST_MARK + len(references) - 1)} "

    line = re.sub(rf"~~.*?~~|</?\w+>|{_MARK}", " ", line[:_LONGEST_LINE])
    line = re.sub(r"\[(!\[[^\[\]]*\]\([^()]*\))\]\([^()]*\)", r"\1", line)
    seen = 0
    marked = re.sub(_REFERENCE, mark, line).lower()
    for part in re.split(rf"[;,.()|/→—–]|->|=>| - | (?:{words.AND}) ", marked):
        if text := " ".join(re.findall(rf"[^\W\d_]+|{_MARK}", part)):
            yield _Clause(text, references[seen:])
            seen += len(re.findall(_MARK, text))


def _only_refers(clause: _Clause) -> bool:
    return bool(re.fullmatch(rf"(?:adr )?{_MARK}", clause.text))


def _is_status(text: str) -> bool:
    return _opening_status(text.strip("*_ ").lower()) is not None


def _opening_status(text: str) -> tuple[Status, str] | None:
    """And what follows it."""
    for standing, (english, other) in words.STATUSES.items():
        lead = rf"(?:(?:{words.FILLER}|{_MARK}) )*?(?:(?:{words.BY}) (?:adr )?{_MARK} )?"
        if found := re.match(rf"{lead}(?:(?P<english>{english})|{other})\b ?", text):
            return Status(standing, found["english"] or standing), text[found.end() :]
    return None


def _stated(lines: Iterable[str], *, strict: bool = False) -> list[Status]:
    """The statuses in a status field. After its first clause, only what can be nothing else."""
    found: list[Status] = []
    unknown = ""
    for line in [line for line in lines if line.strip()][:12]:
        if re.match(r"\W*(?:\[ \]|[⬜☐])", line):
            continue
        clauses = list(_clauses(re.sub(r"^\W*\[[xX]\]", "", line)))
        bare = {s[0].standing for c in clauses if (s := _opening_status(c.text)) and not s[1]}
        if len(bare) > 2 and (re.search(r"[|/]", line) or len(bare) > 3):
            return [Status(UNKNOWN)]  # a template's choices, left as they were
        for place, clause in enumerate(clauses):
            if status := _status_in(clause, clauses[place + 1 :], strict):
                found.append(status)
            elif not strict:
                unknown = clause.text if len(clause.text.split()) < 4 else " "
            strict = True
    return found or [Status(UNKNOWN, re.sub(_MARK, "", unknown).strip())] * bool(unknown)


def _status_in(clause: _Clause, later: list[_Clause], strict: bool) -> Status | None:
    text, count = re.subn(rf"\b(?:(?:in|en|em|w) )?(?:{words.PARTLY})\b ?", "", clause.text)
    if not (opening := _opening_status(text.strip())):
        return None
    status, rest = opening
    by = re.match(rf"(?:(?:{words.WHEN}) )?(?:{words.BY})\b", rest)
    if strict and not (by or re.fullmatch(rf"(?:(?:{words.WHEN}|adr|{_MARK}) ?)*", rest)):
        return None
    if not status.retired:
        return status
    # German says "replaces" and "replaced" with one word.
    if re.search(rf"\bersetzt (?!(?:{words.BY})\b).*{_MARK}", text):
        return None
    if count or any(re.match(rf"(?:\w+ )?(?:{words.PARTLY})\b", c.text) for c in later[:1]):
        return Status(ACCEPTED, "amended")
    is_replaced = status.standing == SUPERSEDED or rest.startswith("in favo")
    return status._replace(successor="".join(clause.references[:1]) if is_replaced else "")


def _announced(lines: Iterable[str]) -> Iterator[Status]:
    """Retirements that have no label: "Superseded by ADR 7", "This decision is deprecated"."""
    for line in lines:
        if not re.search(r"\w{4}", line):
            continue
        clauses = list(_clauses(line))
        for place, clause in enumerate(clauses):
            if re.search(r"\b(?:which|that) super[sc]edes this \w+$", clause.text):
                yield Status(SUPERSEDED, SUPERSEDED, "".join(clause.references[:1]))
            status = _status_in(clause, clauses[place + 1 :], strict=True)
            if status and status.retired:
                is_own = re.search(rf"\b(?:{words.THIS}) ", clause.text)
                if is_own or (not place and (status.successor or _is_stamp(line))):
                    yield status


def _is_stamp(line: str) -> bool:
    """As `**Deprecated**` or `OBSOLETE`, where a plain word may be one of a list."""
    return len(line.split()) < 4 and ("**" in line or line.isupper())


def _passages(lines: Iterable[str]) -> list[str]:
    """Each paragraph and list item, without markup."""
    from attic.text.markdown.blocks import blocks

    found = (block for block in blocks("\n".join(lines)[:4000]) if block.kind == "text")
    texts = (without_markup(block.text).strip() for block in found)
    return [text for text in texts if re.search(r"\w", text) and not text.startswith(("<", "{"))]


def _because(passages: list[str], word: str = rf"(?:{words.BECAUSE})(?:\b|(?<=['’]))") -> str:
    """What follows the word, if the first passage has it."""
    opening = " ".join(_sentences(passages[0])[:3]) if passages else ""
    unquoted = re.sub(_QUOTED, lambda found: "x" * len(found[0]), opening)
    if not (found := re.search(rf"(?i)(?<![^\s,]){word}(?! of th(?:at|is)\b)[\s:,]*", unquoted)):
        return ""
    own = "".join(_sentences(opening[found.end() :])[:1])
    is_lead_in = len(own.split()) < 2 or own.endswith(":")
    return _statements(passages[1:]) or own if is_lead_in else own


def _statements(passages: list[str]) -> str:
    """The first that are no questions. Short ones, such as the items of a list, are joined."""
    text = ""
    for passage in passages:
        stated = " ".join(each for each in _sentences(passage) if not re.search(r"\?\W*$", each))
        if stated:
            text += (
                "" if not text else " " if re.search(r"(?:[.:;,!]| and| or)$", text) else "; "
            ) + stated
        if text.endswith(".") or len(text) > _LONGEST_REASON // 2:
            break
    return text


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])(?<!\W\w\.)(?<!vs\.)(?<!bzw\.)\s+(?![a-z])|(?<=\?)\s+", text)


def _shortened(text: str) -> str:
    """To whole sentences where it can be. A `·` would end a part of its line in DECISIONS.md."""
    kept, *more = _sentences(text.replace("·", "-"))
    for sentence in more:
        if len(kept) + len(sentence) >= _LONGEST_REASON or sentence.endswith(":"):
            break
        kept += f" {sentence}"
    if len(kept) > _LONGEST_REASON:
        return kept[:_LONGEST_REASON].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    return kept.rstrip(":")
