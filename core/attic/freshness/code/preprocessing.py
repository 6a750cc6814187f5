"""Hides from the C and C++ grammars what only the preprocessor understands.

One branch too many or one unknown macro makes them misread the rest of a file, so that a symbol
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
_SPACES = bytes(code if code == ord("\n") else ord(" ") for code in range(256))


@lru_cache(maxsize=4)
def without_preprocessor(text: bytes) -> bytes:
    # The grammars end a macro's body at its first comment.
    text = re.sub(_NOT_CODE, lambda each: _blank(each) if each[0][:1] == b"/" else each[0], text)
    code = re.sub(_NOT_CODE, _blank, text)
    bare = re.sub(_DIRECTIVE, lambda found: b"#" + _blank(found)[1:], code)
    annotations = [found.span(found.lastindex or 0) for found in re.finditer(_ANNOTATIONS, bare)]
    shown = bytearray(text)
    for start, end in [*_conditionals(code, bytearray(bare)), *annotations]:
        shown[start:end] = text[start:end].translate(_SPACES)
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
    return found[0].translate(_SPACES)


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
