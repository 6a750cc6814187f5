"""Colours markdown as it is typed. The marks stay in the text, and recede."""

from __future__ import annotations

import re
from collections.abc import Callable

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextBlock, QTextCharFormat

from attic.text.markdown import FENCE_KINDS, HANDLE, HEADING, RULE, WIKI_LINK, ScanState, scan_line
from attic.text.plain import is_conflict_marker
from attic_app.desktop.model.markdown_keys import prefix_of
from attic_app.desktop.note.reader.link_targets import Target
from attic_app.desktop.note.reader.typography import Typography
from attic_app.desktop.widgets.text_views import qt_length

_LONGEST_LINE = 4000
_INLINE = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`{1,3}+)[^`]{1,300}+(?P=ticks))"
    rf"|(?P<wiki>{WIKI_LINK})|(?P<bare>{HANDLE}|https?://[^\s<>)\]]++)"
    r"|(?P<link>\[[^\[\]]{1,300}+\])(?P<address>\([^()\s]{0,2000}+\))"
    r"|(?P<strong>\*\*[^\s*][^*]{0,300}+\*\*)|(?P<del>~~[^~]{1,300}+~~)"
    r"|(?P<em>(?<![\w*])\*[^\s*][^*]{0,300}+(?<!\s)\*|(?<!\w)_[^\s_][^_]{0,300}+_(?!\w))"
)
_MARK_WIDTHS = {"strong": 2, "del": 2, "em": 1, "wiki": 2, "link": 1, "code": 1}


_states = {-1: ScanState()}  # -1 is Qt's state for a block that has none
_numbers = {ScanState(): -1}


def _number_of(state: ScanState) -> int:
    if state not in _numbers:
        number = (len(_numbers) + 1) * (1 if state.in_fence else -1)
        _numbers[state], _states[number] = number, state
    return _numbers[state]


def in_fence(block: QTextBlock) -> bool:
    return block.previous().userState() > 0


class MarkdownHighlighter(QSyntaxHighlighter):
    """A block's state numbers the scanner's state after it, and is positive inside a fence."""

    look: Typography
    describe: Callable[[str], Target]
    links: dict[str, str]
    """The style that each link was given."""

    def highlightBlock(self, text: str) -> None:
        self._text = text = text[:_LONGEST_LINE]
        kind, state = scan_line(_states[self.previousBlockState()], text)
        self.setCurrentBlockState(_number_of(state))
        if kind in FENCE_KINDS:
            styles = () if kind == "fenced" else ("muted",)
            self.setFormat(0, self.currentBlock().length(), self.look.letters("code", styles))
            return
        start = prefix_of(text)
        role = "text"
        if heading := HEADING.match(text):
            role = f"h{len(heading[1])}"
            self._set(0, len(text), self.look.letters(role))
            self._set(0, heading.end(1), self._faint(role))
        elif is_conflict_marker(text):
            self._set(0, len(text), self._faint("code"))
            return
        elif RULE.match(text):
            self._set(0, len(text), self._faint(role))
        elif text.startswith("|"):
            self._set(0, len(text), self.look.letters("code"))  # so that columns line up
            return
        elif start.quote or start.marker:
            if start.quote or "x" in start.task.lower():
                self._set(0, len(text), self.look.letters(role, ("muted",)))
            self._set(0, len(start.text), self.look.letters(role, ("link",)))
        for found in _INLINE.finditer(text, len(start.text)):
            self._inline(found, role)

    def _inline(self, found: re.Match[str], role: str) -> None:
        kind = next(name for name in (*_MARK_WIDTHS, "bare") if found[name])
        start, end = found.span(kind)
        style = "link" if kind in ("wiki", "bare") else kind
        if name := found["target"] or found["handle"]:
            style = self.links[name] = self.describe(name).style
        letters = QTextCharFormat(self.look.letters(role, (style,)))
        if kind == "code":
            letters.setBackground(QColor(self.look.chip))
        self._set(start, end, letters)
        letters.setForeground(QColor(self.look.tokens.muted))
        letters.setFontWeight(QFont.Weight.Normal)
        width = _MARK_WIDTHS.get(kind, 0)
        self._set(start, start + width, letters)
        self._set(end - width, found.end(), letters)

    def _faint(self, role: str) -> QTextCharFormat:
        return self.look.letters(role, ("muted",))

    def _set(self, start: int, end: int, letters: QTextCharFormat) -> None:
        if not self._text.isascii():
            start, end = qt_length(self._text[:start]), qt_length(self._text[:end])
        self.setFormat(start, end - start, letters)
