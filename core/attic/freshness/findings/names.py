"""Names that the project had: of its symbols, settings, routes and dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from attic.freshness.anchors.mentions import ends_with
from attic.freshness.finding import NAME, Fix
from attic.freshness.findings.claim import Breach, Claim, LineChange, Said
from attic.freshness.findings.code_files import CodeFile, is_manifest, is_test
from attic.freshness.findings.statements import SHELLS, Statement

_WORD = re.compile(
    r"(?<![\w$/\\-])(?![a-z]++[ ,.])[A-Za-z_]\w*+(?>(?:-[A-Za-z]\w*+)*)(?![/\\])", re.ASCII
)
_COINED = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]")
_ROUTE = re.compile(
    r"(?:\b(?:GET|POST|PUT|PATCH|DELETE) +`?|(?<![\w/.])/api)(?:/[\w{}:<>.-]+)*"
    r"/([a-z][\w-]{3,})(?![\w/-]|\.\w)"
)
_PACKAGE = re.compile(r"(?<![\w.])@[a-z][\w-]+/[a-z][\w-]+(?![\w./*-])")
_SETTINGS_FENCES = frozenset({None, "", "json", "yaml", "yml", "toml", "env", "ini", *SHELLS})
_LISTS_ONE = re.compile(
    r"""["'\s:=@^~>]v?\d+\.\d|^\s*(?:gem|pod|implementation|api|kapt|\.package|\.remote|\[tool\.)"""
    r"|<artifactId>|PackageReference"
)
_FILE_ENDING = re.compile(
    r"\.(?:[cm]?[jt]sx?|py|rb|go|rs|kt|java|swift|cs|php|dart|md|json|ya?ml|sh|css)\b"
)
_FILE = re.compile(rf"(?<![\w./-])[\w./-]+{_FILE_ENDING.pattern}")
_NO_NAME = re.compile(rf"{_FILE_ENDING.pattern}|`?\]\( +\)")
"""After a file's name, or the label of a link to another site, whose address has been blanked."""
_NO_TOOL = re.compile(r"(?:^|\. |like |such as |e\.g\., )$")
"""Before a word that has a capital only to open its sentence, or is just an example."""
_EXPORTS = re.compile(r"__all__[^=\n]{0,40}= *[\[(][^\])]*")
_SHORTEST, _TELLING = 4, 12


@dataclass(frozen=True)
class Name(Claim):
    rule = NAME

    @cached_property
    def _word(self) -> re.Pattern[str]:
        return re.compile(rf"{re.escape(self.subject)}(?!\w)(?<!\w{re.escape(self.subject)})")

    def held_by(self, file: CodeFile) -> int:
        if self.subject in file.text and (line := file.line_of(self._word)):
            return line
        return int(file.name.partition(".")[0] == self.subject)

    def was_held_by(self, file: CodeFile) -> int:
        # A plain word in a test, such as `example`, is seldom the one that a note means.
        if self.subject not in file.text or (
            self.subject.isalpha() and self.subject.islower() and is_test(file.path)
        ):
            return 0
        # `__all__` only passes on what is defined elsewhere.
        exported = [range(*each.span()) for each in _EXPORTS.finditer(file.text)]
        places = [each.start() for each in self._word.finditer(file.text)][:50]
        lines = [file.line_at(at) for at in places if not any(at in each for each in exported)]
        return next((line for line in lines if self._is_defined_by(file.lines[line - 1])), 0)

    def _is_declared_by(self, line: str) -> bool:
        name = re.escape(self.subject)
        declared = (
            r"\b(?:def|fn|func|fun|function|class|struct|enum|interface|trait|type|object|protocol"
            rf"|record|module|const|let|var|val|define)\s+(?:\([^)]*\)\s*|\w+\.|mut |[*$])?{name}\b"
            rf"|\b(?:public|private|protected|internal|static|final|void)\b[^=(]*\b{name}\s*[(={{;]"
        )
        return "override " not in line and re.search(declared, line) is not None

    def _is_defined_by(self, line: str) -> bool:
        """A setting, a column or a tool's name is defined by no keyword."""
        name = re.escape(self.subject)
        assigned = (
            rf"^[\s$-]*(?:export |pub |self\.|this\.)?{name}\??\s*(?::|=(?!=))"
            rf"""|(?<!=)["']{name}["']|\${{{name}\b"""
        )
        is_coined = _COINED.search(self.subject) or not self.subject.isidentifier()
        return self._is_declared_by(line) or bool(is_coined and re.search(assigned, line))

    @property
    def is_telling(self) -> bool:
        return len(self.subject) >= _TELLING and _COINED.search(self.subject) is not None

    def breach(self, change: LineChange) -> Breach | None:
        message = f"`{self.subject}` is no longer in the code; it was in {change.before.path}."
        was = self._word.split(change.before.lines[change.line - 1].strip(), maxsplit=1)
        same_line = re.compile(re.escape(was[0]) + r"([\w-]+)" + re.escape(was[-1][:1]))
        guesses = [
            found[1] for line in change.replaced_by if (found := same_line.match(line.strip()))
        ]
        is_new = len(guesses) == 1 and guesses[0] not in change.before.text
        if is_new and change.now and guesses[0] in change.now.text:
            return Breach(f"{message} It may now be `{guesses[0]}`.", Fix(guesses[0]))
        return Breach(message)


@dataclass(frozen=True)
class ProperName(Name):
    """It counts only if a keyword declared it, since it may be a product's, as TypeScript is."""

    def held_by(self, file: CodeFile) -> int:
        is_listed = is_manifest(file.path) and self.subject.lower() in file.lower
        return 1 if is_listed else super().held_by(file)

    def _is_defined_by(self, line: str) -> bool:
        return self._is_declared_by(line)


@dataclass(frozen=True)
class NameInFile(Name):
    """A name on a line that also gives a file, which has to be the one that defined it."""

    is_guess = True
    file: str

    def held_by(self, file: CodeFile) -> int:
        return super().held_by(file) if ends_with(file.path, self.file) else 0

    def may_have_been_in(self, path: str) -> bool:
        return ends_with(path, self.file)

    def was_held_by(self, file: CodeFile) -> int:
        return super().was_held_by(file) if ends_with(file.path, self.file) else 0

    def _is_defined_by(self, line: str) -> bool:
        return self._is_declared_by(line) or line.startswith(f"{self.subject} = ")

    def breach(self, change: LineChange) -> Breach | None:
        if not change.now or change.now.path != change.before.path:
            return None  # it is the path that is at fault
        return Breach(f"`{self.subject}` is no longer in {change.now.path}.")


@dataclass(frozen=True)
class Route(Claim):
    """The last segment of an HTTP route, which frameworks put together in many ways."""

    rule = NAME

    def held_by(self, file: CodeFile) -> int:
        word = re.escape(self.subject)
        found = file.line_of(re.compile(rf"""[/"':]{word}(?![\w-])"""))
        return found or int(f"/{self.subject}" in file.path)

    def was_held_by(self, file: CodeFile) -> int:
        return file.line_of(re.compile(rf"""/{re.escape(self.subject)}["'`]"""))

    def breach(self, change: LineChange) -> Breach:
        return Breach(f"No route ends in `/{self.subject}` now; one did in {change.before.path}.")


@dataclass(frozen=True)
class Dependency(Claim):
    """A tool or library by its everyday name, such as Poetry. `subject` is in lower case."""

    rule = NAME
    is_guess = True

    def held_by(self, file: CodeFile) -> int:
        return int(self.subject in file.path.lower() or self.subject in file.lower)

    def may_have_been_in(self, path: str) -> bool:
        return is_manifest(path) or "/" not in path

    def was_held_by(self, file: CodeFile) -> int:
        if not is_manifest(file.path):
            return int(file.name.lstrip(".").partition(".")[0] == self.subject and _is_config(file))
        # The whole name of a package, or its first or last part.
        name = re.compile(
            rf"""(?i)(?:^|["'\s/@:>]|tool\.){self.subject}(?:["'\s/:<=>~\[\]-]|\.git|$)"""
        )
        lines = enumerate(file.lines, 1)
        return next((n for n, line in lines if name.search(line) and _LISTS_ONE.search(line)), 0)

    def breach(self, change: LineChange) -> Breach:
        return Breach(f"The project no longer uses {self.subject}, as {change.before.path} did.")


def _is_config(file: CodeFile) -> bool:
    """Such as `lerna.json` or `.goreleaser.yml`, at the top of the project."""
    return file.path == file.name and bool(
        re.search(r"^\.|\.config\.|^lerna\.|^turbo\.", file.name)
    )


def names_in(statement: Statement) -> Iterator[Said]:
    text, line = statement.text, statement.line
    spans = statement.code if statement.fence is None else []
    files = {*_FILE.findall(text)} if spans and _FILE_ENDING.search(text) else ()
    for found in _WORD.finditer(text):
        word, at = found[0], found.start()
        if len(word) >= _SHORTEST and not _NO_NAME.match(text, found.end()):
            code = next(
                (c[at - s :] if s < at else f"`{c}" for s, c in spans if s <= at < s + len(c)), ""
            )
            if name := _name(word, code, statement.fence):
                yield Said(name, line, at, word)
            if name and code and len(files) == 1:
                yield Said(NameInFile(word, *files), line, at, word)
            is_proper = statement.fence is None and word[0].isupper() and word.isalpha()
            if is_proper and not _NO_TOOL.search(text[max(at - 9, 0) : at]):
                yield Said(Dependency(word.lower()), line, at, word)
    for found in _PACKAGE.finditer(text) if "@" in text else ():
        yield Said(Name(found[0]), line, found.start(), found[0])
    for found in _ROUTE.finditer(text) if "/" in text else ():
        yield Said(Route(found[1]), line, found.start(1), found[1])


def _name(word: str, code: str, fence: str | None) -> Name | None:
    """`code` is the rest of the span that the word is in, with the backtick if it opens that."""
    is_call = code.lstrip("`").startswith(f"{word}(")
    is_program = "-" in word and code.startswith(f"`{word} ")
    if is_call or is_program or code == f"`{word}":
        return Name(word)
    if "-" in word or not _COINED.search(word):
        return None
    if code or word.isupper():
        return Name(word)
    if fence not in _SETTINGS_FENCES:  # in an example, a field is the example's own
        return None if word[0] == "_" else ProperName(word)
    return ProperName(word) if word[0].isupper() and "_" not in word else Name(word)
