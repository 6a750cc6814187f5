"""A value beside its name: a constant, a default, a port, a version or a setting."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from attic.freshness.finding import VALUE, Fix
from attic.freshness.findings.claim import Breach, Claim, LineChange, Said
from attic.freshness.findings.code_files import CodeFile, is_manifest, is_settings, is_test
from attic.freshness.findings.statements import Statement

_NUMBER = r"\d[\d_]*(?:,\d{3})*(?:\.\d+)*"
_LITERAL = (
    rf"(?P<value>{_NUMBER}|true|false|True|False)(?![\w-]*[A-Za-z]{{3}}|\.\d)"
    r"""|["'](?P<words>[^"'`\n]{1,80})["']"""
)
_NAMED = re.compile(
    r"(?<![\w/-])(?P<name>[A-Za-z]\w*?(?:[a-z\d][A-Z]|_)\w++|(?<=`)[A-Za-z][\w-]++(?=[`=:]))"
    r"[`*\"']*\s*(?:\|[^|\d]{0,60}(?=\|))?[\s(|*]*"
    r"(?:(?:[:=]=?|is|are|of|to|at|set|which|by|currently|defaults?|default is|now)[\s:*(]*){0,4}"
    rf"(?:`?(?:{_LITERAL})|(?<=[=\s])`(?P<quoted>[\w./:-]{{2,80}})`(?<!\(\)`))"
)
_SETTING = re.compile(r"\s*[-*] +[*`]*(?P<name>[a-z][\w-]+)[*`]*: +`?(?P<quoted>[a-z][\w-]+)`?\s*$")
_LABELLED = re.compile(
    r"(?<![\w./-])(?P<name>(?:(?:[Mm]in\w*|[Tt]arget|[Cc]ompile) )?"
    r"\.?[A-Za-z][A-Za-z#+]*(?:[.-][A-Za-z]+)*)"
    r"(?:[*`]* (?:[Vv]ersion|SDK|CLI)|バージョン| 버전)?[*`]*[\s:|(*`@]+(?:v|[\^~]|>= ?)?"
    r"(?P<value>\d+(?:\.\d+){0,3})(?![\w%/:'-]|\.\d)",
    re.ASCII,
)
_PORT = re.compile(r"(?i)(?:localhost:|(?:127|0)\.0\.0\.[01]:|\bport\W{1,4})(?P<value>\d{4,5})\b")
_AMOUNT = re.compile(r"(?<![\w.,:/#$-])\d{1,9}(?:\.\d+)?(?![\w/:-]*[\d/:-]|[.,]\d|\w{3})")
_CODE_VALUE = re.compile(
    rf"""{_NUMBER}|\b(?:[Tt]rue|[Ff]alse)\b|(?<=["'])[^"'\n]{{1,80}}(?=["'])"""
)
_ADDRESS = re.compile(r"/[\w.-]*\Z")
_NO_LABELS = frozenset(
    {
        *("the", "and", "for", "with", "from", "step", "phase", "line", "lines", "level", "tier"),
        *("top", "over", "about", "all", "has", "have", "than", "max", "day", "days", "week"),
        *("part", "item", "figure", "section", "table", "rule", "option", "case", "example"),
        *("page", "size", "port", "is", "of", "to", "in", "on", "at", "or", "up", "by", "a", "an"),
        *("note", "issue", "ticket", "pr", "adr", "task", "chapter", "sprint", "round", "status"),
    }
)
_PLATFORMS = frozenset(
    {
        *("go", "python", "node", "node.js", "ruby", "rust", "php", "java", "jdk", "swift"),
        *("dart", "xcode", ".net", "ios", "flutter", "elixir"),
    }
)
_ALSO_CALLED = {
    "postgresql": "postgres",
    "nodejs": "node",
    "golang": "go",
    "net": "targetframework",
}

Rows = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Value(Claim):
    """`subject` is a name in the code."""

    rule = VALUE
    value: str

    @cached_property
    def _name(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\w){re.escape(self.subject)}(?!\w)")

    def _named_lines(self, file: CodeFile) -> Rows:
        """Each with what follows the name."""
        for found in self._name.finditer(file.text) if self.subject in file.text else ():
            yield file.line_at(found.start()), file.rest_of_line(found.end())

    def _stated(self, rest: str) -> list[str]:
        return _values(rest)[:1]

    def _is_it(self, value: str) -> bool:
        return _plain(value) == _plain(self.value)

    def held_by(self, file: CodeFile) -> int:
        word = re.compile(rf"(?i)(?<![\w.]){re.escape(self.value)}(?!\w|\.\d)")
        for line, rest in () if is_test(file.path) else self._named_lines(file):
            if word.search(rest) or any(map(self._is_it, _values(rest))):
                return line
        return 0

    def may_have_been_in(self, path: str) -> bool:
        return not is_test(path)

    def was_held_by(self, file: CodeFile) -> int:
        rows = () if is_test(file.path) else self._named_lines(file)
        return next((n for n, rest in rows if any(map(self._is_it, self._stated(rest)))), 0)

    def breach(self, change: LineChange) -> Breach | None:
        now, path = self._value_now(change)
        if not now or now[:1].isdigit() != self.value[:1].isdigit() or self._is_it(now):
            return None
        message = f"{self._called(change)} is now {now}, not {self.value}, in {path}."
        return Breach(message, Fix(now), now, path)

    def _value_now(self, change: LineChange) -> tuple[str, str]:
        """On the line that is the same but for its value, or else the only one with a value."""
        if not (file := change.now):
            return "", ""
        rows, was = list(self._named_lines(file)), _shape(change.before.lines[change.line - 1])
        alike = [(n, rest) for n, rest in rows if _shape(file.lines[n - 1]) == was]
        values = {each for _, rest in alike or rows for each in self._stated(rest)}
        return (values.pop() if len(values) == 1 else ""), file.path

    def _called(self, change: LineChange) -> str:
        return f"`{self.subject}`"


@dataclass(frozen=True)
class Version(Value):
    """`subject` is what people call it, such as "Target SDK". The code's name is close to that."""

    is_guess = True

    @property
    def needle(self) -> bytes:
        return b""

    @property
    def stems(self) -> tuple[bytes, ...]:
        return (b"node", b"nvmrc") if self._key == "node" else (self._key.encode(),)

    def may_have_been_in(self, path: str) -> bool:
        return is_settings(path) and not is_test(path)

    @cached_property
    def _key(self) -> str:
        key = re.sub(r"[^a-z]", "", self.subject.lower())
        return _ALSO_CALLED.get(key, key)

    @cached_property
    def _name(self) -> re.Pattern[str]:
        spelled = "[-_. ]?".join(self._key)
        # `react-dom` is another package, but a repository's address may go on after the name.
        alone = r"(?![a-z])(?![-/.][a-z]{2}(?!s[a-z-]*\.git))"
        return re.compile(rf"(?i)(?<![a-z]){spelled}(?:[-_. ]?(?:sdk|version|name))*{alone}")

    def _named_lines(self, file: CodeFile) -> Rows:
        if not is_settings(file.path):
            return
        if file.name == f".{self._key}-version" or (file.name, self._key) == (".nvmrc", "node"):
            yield 1, file.lines[0]
        plain, in_addresses = list[tuple[int, str]](), list[tuple[int, str]]()
        for found in self._name.finditer(file.text) if self._key[:3] in file.lower else ():
            line, rest = file.line_at(found.start()), file.rest_of_line(found.end())
            # A package's version may stand on the line below its address.
            if ".git" in rest and not re.search(r"\d", rest):
                rest = "".join(file.lines[line : line + 1])
            before = file.text[max(found.start() - 60, 0) : found.start()]
            is_in_address = _ADDRESS.search(before) and not re.match(r":\d", rest)
            (in_addresses if is_in_address else plain).append((line, rest))
        yield from plain
        # Beside `go 1.24` or `"node": "22"`, `acme/go-sdk` and `@types/node` are other packages.
        if not any(self._stated(rest) for _, rest in plain):
            yield from in_addresses

    def _is_it(self, value: str) -> bool:
        """3.5 is 3.5.13, and 18.0 is 18."""
        ours = self.value.split(".")
        return ours == [*value.split("."), "0", "0"][: len(ours)]

    def _stated(self, rest: str) -> list[str]:
        number = r"(?:^[\W_]{0,12}|\b(?:v|net|version\W+|from\W+))(\d+(?:\.\d+)*)(?![a-z]*\d)"
        return re.findall(number, re.sub(r"\s+", " ", rest))[:1]

    def held_by(self, file: CodeFile) -> int:
        return self.was_held_by(file)

    def _value_now(self, change: LineChange) -> tuple[str, str]:
        """Versions are often gathered into another file, so all of today's have a say."""
        now, path = super()._value_now(change)
        if not now or not is_manifest(path):
            rows = ((f.path, rest) for f in change.settings() for _, rest in self._named_lines(f))
            found = [(value, path) for path, rest in rows for value in self._stated(rest)]
            counts = Counter(value for value, _ in found)
            rank = [(is_manifest(p), "." in v, (v, p) == (now, path), counts[v]) for v, p in found]
            now, path = max(zip(rank, found, strict=True), default=((), ("", "")))[1]
        # To the precision that the text chose.
        return ".".join(now.split(".")[: self.value.count(".") + 1]), path

    def _called(self, change: LineChange) -> str:
        return self.subject


@dataclass(frozen=True)
class Port(Value):
    @property
    def needle(self) -> bytes:
        return self.value.encode()

    def _named_lines(self, file: CodeFile) -> Rows:
        named = r"(?i)(?:(?<![a-z])port|listen|localhost|expose)\w*(.{0,40})"
        return ((file.line_at(each.start()), each[1]) for each in re.finditer(named, file.text))

    def _stated(self, rest: str) -> list[str]:
        return re.findall(r"\b\d{4,5}\b", rest)[:1]

    def held_by(self, file: CodeFile) -> int:
        return 0 if is_test(file.path) else file.line_of(re.compile(rf"\b{self.value}\b"))

    def _called(self, change: LineChange) -> str:
        return "The port"


@dataclass(frozen=True)
class Amount(Value):
    """A number in a sentence whose words, in `subject`, spell out most of a constant's name."""

    is_guess = True

    @property
    def needle(self) -> bytes:
        return self.value.partition(".")[0].encode()

    def _is_meant(self, name: str) -> bool:
        parts = [p[:4].lower() for p in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", name)]
        stems = self.subject.split()
        said = sum(any(stem.startswith(part) for stem in stems) for part in parts)
        return said >= 2 and said >= len(parts) - 1

    def held_by(self, file: CodeFile) -> int:
        return self.was_held_by(file)

    def was_held_by(self, file: CodeFile) -> int:
        named = () if is_test(file.path) else file.constants.get(self.value, ())
        return next((line for name, line in named if self._is_meant(name)), 0)

    def _called(self, change: LineChange) -> str:
        named = change.before.constants[self.value]
        return f"`{next(name for name, line in named if line == change.line)}`"

    def _value_now(self, change: LineChange) -> tuple[str, str]:
        name, file = self._called(change).strip("`"), change.now
        named = file.constants.items() if file else ()
        values = [value for value, names in named if name in dict(names)]
        return (values[0], file.path) if file and len(values) == 1 else ("", "")


def values_in(statement: Statement) -> Iterator[Said]:
    text, line = statement.text, statement.line
    if statement.fence is None and (setting := _SETTING.match(text)):
        yield _said(Value(setting["name"], setting["quoted"]), line, setting, "quoted")
    if not re.search(r"""[\d"']|true|false|` *[|:=]|(?:is|to) `""", text):
        return
    for found in _NAMED.finditer(text) if statement.fence in (None, "", "env", "dotenv") else ():
        part = next(name for name in ("value", "words", "quoted") if found[name])
        yield _said(Value(found["name"], found[part]), line, found, part)
    for found in _PORT.finditer(text):
        yield _said(Port("port", found["value"]), line, found, "value")
    if statement.fence is None and re.search(r"\d", text):
        yield from _in_prose(text, line)


def _in_prose(text: str, line: int) -> Iterator[Said]:
    for found in _LABELLED.finditer(text):
        name, value = found["name"], found["value"]
        # A library's "5.3+" stays true of 5.9. A platform's says what the project can be run on.
        is_least = text.startswith(("+", " or "), found.end()) and name.lower() not in _PLATFORMS
        if not is_least and name.lower() not in _NO_LABELS and (not name.islower() or "." in value):
            name = "Version" if name in ("Current", "App") else name
            is_sdk = " " in name and "SDK" in found[0]
            yield _said(Version(name + " SDK" * is_sdk, value), line, found, "value")
    for found in _AMOUNT.finditer(text):
        around = text[max(found.start() - 60, 0) : found.end() + 40].lower()
        stems = sorted({word[:4] for word in re.findall(r"[a-z]{3,}", around)})
        if len(stems) > 1 and found[0] not in ("0", "1") and text[: found.start()].strip(" #*"):
            yield _said(Amount(" ".join(stems), found[0]), line, found, 0)


def _said(claim: Claim, line: int, found: re.Match[str], part: str | int) -> Said:
    return Said(claim, line, found.start(part), found[part], found[0].strip())


def _plain(value: str) -> str:
    return re.sub(r"(?<=\d)[_,]|\.0$", "", value.lower())


def _values(rest: str) -> list[str]:
    return _CODE_VALUE.findall(re.sub(r"""^["'\]]+|\b[a-z]+\d+\b""", "", rest))


def _shape(line: str) -> str:
    return re.sub(r"""\s+|\d[\d._]*|[Tt]rue|[Ff]alse|(?<=[=:,] )["'][^"']*["']""", "", line)
