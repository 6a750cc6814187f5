"""Hides from a grammar what it would misread, which is mostly meant for a preprocessor.

One branch too many or one unknown macro makes it misread the rest of a file, so that a symbol
ends early or swallows its neighbours. What is hidden becomes spaces, so no line moves, and it still
counts as the text of whichever symbol it lies in.
"""

from __future__ import annotations

import re
from functools import lru_cache

# Patterns stay uncompiled until they are used, since every review imports this.
_NOT_CODE = (
    rb"""(?s)//(?>(?:\\\n|[^\n])*)|/\*.*?(?:\*/|\Z)|R"([^ ()\n]{0,16})\(.*?(?:\)\1"|\Z)"""
    rb"""|"(?>(?:\\.|[^"\\\n])*)"?|'(?:\\[^\n][0-9a-fA-F]*+|[^'\\\n])'"""
)
_DIRECTIVE = rb"(?m)^[ \t]*+#[ \t]*+(\w*+)(?>(?:\\\n|.)*)"
_BRACES = _NOT_CODE + rb"|#(?>(?:\\\n|[^\n])*)|[{}]"
_MACRO = rb"(?:[A-Z][A-Z0-9]*+_[A-Z0-9_]*+|__attribute__)"
_ARGUMENTS = rb"\((?>(?:[^()]|\((?>(?:[^()]|\([^()]*+\))*)\))*)\)"
_ANNOTATIONS = (
    # class EXPORT Pool {
    rb"\b(?:class|struct) ++([A-Z][A-Z0-9_]++(?:%(arguments)b)?)"
    rb"(?= ++(?!final)\w++(?: final)?\s*+[:{])"
    # void drain() const LOCKS_EXCLUDED(mutex) {
    rb"|\)(?: const)?(?: override)?((?:\s++%(macro)b(?:%(arguments)b)?){1,6})(?=\s*+(?:[{;]|= ))"
    # int size GUARDED_BY(mutex);
    rb"|[\w*&>] ++[a-z]\w*+\s++(%(macro)b%(arguments)b)(?=;| =)"
    # BEGIN_NAMESPACE
    rb"|\n((?=\w*?(?:BEGIN|END|NAMESPACE))%(macro)b)(?= *+\n)"
    # INLINE CONSTEXPR auto size() {
    rb"|[\n>] *+((?>(?:%(macro)b ++)+))"
    rb"(?=(?:auto|void|bool|int|char|static|inline|explicit|const)\b)"
    % {b"macro": _MACRO, b"arguments": _ARGUMENTS}
)
_QUOTED = (
    rb"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|("{3,}).*?\1|"(?>(?:\\.|[^"\\\n])*)"|'(?:\\.|[^'\\\n])'"""
)
_QUOTED_IN_C_SHARP = _QUOTED + rb'|@\$?"(?>(?:[^"]|"")*)"'
_SWIFT_DIRECTIVE = rb"(?m)^[ \t]*+#(?:if|elseif|else|endif|error|warning)\b[^\n]*"
_KOTLIN_ANNOTATION = rb"@[A-Z][\w.]*+(?:%b)?(?=[ \n])" % _ARGUMENTS
_ONE_LINE_CLASS = (
    rb"(?m)\b(?:class|object|interface)\b[^\n{]*+\{.*\b(?:fun|val|var|init|class|object)\b.*"
    rb"|^[ \t]*+\} \}.*"
)
SPACES = bytes(code if code == ord("\n") else ord(" ") for code in range(256))
"""For `translate`, to blank some text and keep its lines."""


@lru_cache(maxsize=4)
def without_preprocessor(text: bytes) -> bytes:
    # The grammars end a macro's body at its first comment.
    text = re.sub(_NOT_CODE, lambda each: _blank(each) if each[0][:1] == b"/" else each[0], text)
    code = re.sub(_NOT_CODE, _blank, text)
    bare = re.sub(_DIRECTIVE, lambda found: b"#" + _blank(found)[1:], code)
    annotations = [found.span(found.lastindex or 0) for found in re.finditer(_ANNOTATIONS, bare)]
    return _blanked(text, [*_conditionals(code, bytearray(bare)), *annotations])


def c_sharp(text: bytes) -> bytes:
    """The grammar reads only the first branch of an `#if`."""
    if not re.search(_DIRECTIVE, text):
        return text
    code = re.sub(_QUOTED_IN_C_SHARP, _blank, text)
    bare = re.sub(_DIRECTIVE, _blank, code)
    lines = [found.span() for found in re.finditer(_DIRECTIVE, code)]
    return _blanked(text, [*lines, *_conditionals(code, bytearray(bare))])


def swift(text: bytes) -> bytes:
    """The grammar knows `#if` only between statements."""
    code = re.sub(_QUOTED, _blank, text) if re.search(_SWIFT_DIRECTIVE, text) else b""
    return _blanked(text, [found.span() for found in re.finditer(_SWIFT_DIRECTIVE, code)])


def kotlin(text: bytes) -> bytes:
    """Mends two faults of the grammar.

    It takes some annotated functions at the top of a file for expressions, so `@A(b)` becomes the
    statement `_A(b)` there. It loses all that follows `class A { val b = 1 }` without a semicolon.
    """
    shown, code = bytearray(text), re.sub(_QUOTED, lambda found: b"\0" * len(found[0]), text)
    depth, at = 0, 0
    for found in re.finditer(_KOTLIN_ANNOTATION, code):
        passed, at = code[at : found.start()], found.start()
        depth += sum(map(passed.count, b"({")) - sum(map(passed.count, b")}"))
        if not depth and (code[at - 1 : at] in b"\n" or shown[at - 1] == ord(";")):
            shown[at] = ord("_")
            if code.startswith(b" ", found.end()):
                shown[found.end()] = ord(";")
    for line in re.finditer(_ONE_LINE_CLASS, code):
        for space in re.finditer(rb"(?<=[^\s{;])(?<!->) \}", line[0]):
            shown[line.start() + space.start()] = ord(";")
    return bytes(shown)


def _blanked(text: bytes, ranges: list[tuple[int, int]]) -> bytes:
    shown = bytearray(text)
    for start, end in ranges:
        shown[start:end] = text[start:end].translate(SPACES)
    return bytes(shown)


def lines_in_braces(text: bytes, opening: int) -> int:
    """How many lines below the brace at `opening` its partner is; 0 if it has none."""
    depth = 0
    for found in re.compile(_BRACES).finditer(text, opening):
        depth += (found[0] == b"{") - (found[0] == b"}")
        if not depth:
            return text.count(b"\n", opening, found.start())
    return 0


def _blank(found: re.Match[bytes]) -> bytes:
    return found[0].translate(SPACES)


def _conditionals(code: bytes, bare: bytearray) -> list[tuple[int, int]]:
    """Each `#if`, `#else` and `#endif`, and the branches that finish the same half of something."""
    hidden: list[tuple[int, int]] = []
    open_ifs: list[list[int]] = []
    for found in re.finditer(_DIRECTIVE, code):
        if found[1].startswith(b"if"):
            open_ifs.append([found.end()])
        elif found[1].startswith(b"el") and open_ifs:
            open_ifs[-1].append(found.start())
        elif found[1] == b"endif" and open_ifs:
            start, *others = open_ifs.pop()
            if others and _is_lopsided(bare[start : others[0]]):
                hidden.append((others[0], found.start()))
                bare[others[0] : found.start()] = b" " * (found.start() - others[0])
        else:
            continue
        hidden.append((found.start(), found.start() + len(found[0].rstrip())))
    return hidden


def _is_lopsided(code: bytearray) -> bool:
    """Whether it holds part of a statement or block, which the other branches then repeat."""
    unclosed = code.count(b"{") != code.count(b"}") or code.count(b"(") != code.count(b")")
    return unclosed or code.rstrip(b"# \t\n")[-1:] not in b";}"
