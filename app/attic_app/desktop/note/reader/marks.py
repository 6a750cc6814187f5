"""Marks the words of a note that are at fault, and the sentences that name changed code."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QTextCharFormat

from attic import Note
from attic.actions.evidence import Finding, Sentence
from attic_app.desktop.note.reader.note_page import NotePage
from attic_app.desktop.runtime.theme.tokens import Tokens
from attic_app.desktop.widgets.text_views import (
    Span,
    cursor_over,
    extra_selection,
    finish_layout,
    qt_spans,
    reveal,
)

Marked = Finding | Sentence
MOST_MARKS = 300
_UNSEEN = re.compile(r"\]\([^)]*\)|<[^<>]*>")
_LINK_BEFORE = re.compile(r"\[([^\]]+)\]\([^)]*$")


class _Passage(NamedTuple):
    line: int
    """Of the note's body, where it begins."""
    span: Span
    """In the page."""


def letters_for(marked: Marked, tokens: Tokens, *, current: bool = False) -> QTextCharFormat:
    letters, is_fault = QTextCharFormat(), isinstance(marked, Finding)
    tint = QColor(tokens.fill("danger" if is_fault else "warning"))
    tint.setAlphaF(0.38 if current else 0.18)  # so that it suits whatever is behind it
    letters.setBackground(tint)
    if is_fault:
        letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        letters.setUnderlineColor(QColor(tokens.danger))
    return letters


class PageMarks(QObject):
    """They are put back each time that the page is typeset, while it shows that very text."""

    def __init__(self, page: NotePage) -> None:
        super().__init__(page)
        self.marked: Sequence[Marked] = ()
        self._page = page
        self._version = ""
        self._current: Marked | None = None
        self._is_sought = False
        page.loaded.connect(self._apply)

    def set(self, note: Note | None, marked: Sequence[Marked]) -> None:
        version = note.version if note else ""
        self._current = self._current if version == self._version else None
        self.marked, self._version = marked[:MOST_MARKS], version
        self._apply()

    def reveal(self, marked: Marked) -> None:
        """Now, or once the page is there."""
        self._current, self._is_sought = marked, True
        self._apply()

    def _apply(self) -> None:
        page, note = self._page, self._page.note
        if page.loading or not note or note.version != self._version or not self.marked:
            page.setExtraSelections([])
            return
        placed = (
            (max(each.paragraph.line, each.paragraph.item_line), each.position)
            for each in page.setter.placed
        )
        starts, selections = sorted(each for each in placed if each[0] >= 0), []
        for each in self.marked:
            if span := self._find(note, each, starts):
                current = each == self._current and isinstance(each, Finding)
                letters = letters_for(each, page.look.tokens, current=current)
                if current:  # a coloured link would be hard to read on so strong a tint
                    letters.setForeground(QColor(page.look.tokens.text))
                selections.append(extra_selection(cursor_over(page.document(), *span), letters))
            if each == self._current and self._is_sought:
                self._is_sought = False
                start, _ = span or self._around(note, each, starts).span
                finish_layout(page)
                reveal(page, start, within=0.8)
        page.setExtraSelections(selections)

    def _around(self, note: Note, marked: Marked, starts: list[Span]) -> _Passage:
        """Its paragraph. `starts` holds each paragraph's line in the body and place in the page."""
        after = bisect_right(starts, marked.line - note.first_line, key=lambda each: each[0])
        last = self._page.document().characterCount() - 1
        line, start = starts[bisect_left(starts, (starts[after - 1][0], 0))] if after else (0, 0)
        return _Passage(line, (start, starts[after][1] if after < len(starts) else last))

    def _find(self, note: Note, marked: Marked, starts: list[Span]) -> Span | None:
        """The page has lost the markup, so the words are sought again within their paragraph."""
        first, (start, end) = self._around(note, marked, starts)
        shown, block = "", self._page.document().findBlock(start)
        while block.isValid() and block.position() < end:
            shown += f"{block.text()}\n"
            block = block.next()
        line = note.line(marked.line)
        above = note.body.split("\n")[first : max(marked.line - note.first_line, 0)]
        before, words = line[: marked.column], marked.text
        if link := _LINK_BEFORE.search(before):  # an address is not shown, but its label is
            before, words = before[: link.start()], link[1]
        earlier = _UNSEEN.sub("", "\n".join([*above, before]))
        for pattern in filter(None, (re.escape(words), _loosely(words), _loosely(line))):
            skipped = len(re.findall(pattern, earlier))
            if found := list(islice(re.finditer(pattern, shown), skipped + 1)):
                return qt_spans(shown, [found[-1].span()], start)[0]
        return None


def _loosely(markdown: str) -> str:
    """Matches its words, whatever stands between them."""
    return r"[\W_]*+".join(re.findall(r"[^\W_]+", _UNSEEN.sub(" ", markdown))[:100])
