"""Turns the paths, symbols and commits on a page into links, after the page has been shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QUrl
from PySide6.QtGui import QColor, QContextMenuEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu

from attic import Attic, Note
from attic.actions.evidence import Reference, Words
from attic.errors import InvalidInput
from attic.freshness.citation import Citation, parse_citation
from attic.freshness.verdict import Verdict
from attic.text.markdown import link_address
from attic.text.naming import HANDLE_PREFIX
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.note.reader.code_card import (
    CardContent,
    CodeCard,
    CommitDialog,
    card_content,
)
from attic_app.desktop.note.reader.typesetter import Placed
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.text_views import (
    cursor_over,
    qt_length,
)

CODE = "code:"
_AFTER_MS, _SEARCH_AFTER_MS, _HOVER_MS = 80, 250, 250
_AT_A_TIME = 40
_NOT_THE_TEXT = ("code", "figure", "title", "meta", "section", "entry")
_NEIGHBOUR = re.compile(r"\]\(((?:\./)?[^/:#()\s]+\.md(?:#[^()\s]*)?)\)")
_Underline = QTextCharFormat.UnderlineStyle
_UNDERLINES = {"danger": _Underline.WaveUnderline, "warning": _Underline.DotLine}
_HIDING = (QEvent.Type.Leave, QEvent.Type.Hide, QEvent.Type.Wheel, QEvent.Type.MouseButtonPress)
_Found = Mapping[Words, Sequence[tuple[int, int, Reference]]]


class PlacedReference(NamedTuple):
    """A reference, and where its words stand in the document."""

    start: int
    end: int
    reference: Reference
    words: str


class _Subject(NamedTuple):
    attic: Attic
    note: Note
    verdict: Verdict | None


class LiveReferences(QObject):
    """They become the page's own links, so they are reached by Tab and followed by Enter too."""

    def __init__(self, view: BodyView) -> None:
        super().__init__(view)
        self.targets: dict[str, PlacedReference] = {}
        """By their link."""
        self.card: CodeCard | None = None
        self._view, self._services = view, view.services
        self._subject: _Subject | None = None
        self._known: _Found = {}
        self._unmarked: list[PlacedReference] = []
        self._hovered: PlacedReference | None = None
        self._asking = Soon(self, partial(self._ask, search=False), _AFTER_MS)
        self._searching = Soon(self, partial(self._ask, search=True), _SEARCH_AFTER_MS)
        self._marking = Soon(self, self._mark_some)
        self._hovering = Soon(self, self._load_card, _HOVER_MS)
        view.begun.connect(self._begun)
        view.loaded.connect(self._asking.start)
        view.highlighted.connect(self._hover)
        view.viewport().installEventFilter(self)
        view.installEventFilter(self)

    def judged(self, attic: Attic, note: Note, verdict: Verdict | None) -> None:
        """Call it with the note that is on the page, and again when its verdict changes."""
        old = self._subject
        is_same = old and (old.attic.project, old.note.key) == (attic.project, note.key)
        if is_same and old and (old.note.version, old.verdict) == (note.version, verdict):
            return
        self._subject, self._known = _Subject(attic, note, verdict), self._known if is_same else {}
        self._stop()
        self._asking.start()

    def follow(self, link: str) -> None:
        if not (self._subject and (target := self.targets.get(link))):
            return
        self._hide_card()
        attic, reference, services = self._subject.attic, target.reference, self._services
        if reference.commit:
            work = partial(card_content, attic, reference, target.words, whole=True)
            services.background.read(work, self._show_commit, channel=(self, "commit"))
        elif not (place := reference.place):
            services.toast(reference.remark, "warning")
        elif reference.kind == "folder":
            services.code_requested.emit(place.path)
        else:
            services.background.read(partial(_open, attic, services.preferences.editor, place))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (*_HIDING, QEvent.Type.KeyPress, QEvent.Type.FocusOut):
            self._hide_card()
        elif isinstance(event, QContextMenuEvent) and watched is not self._view:
            link = self._view.anchorAt(event.pos())
            if link in self.targets:
                self._menu_for(link).popup(event.globalPos())
            return link in self.targets
        return False

    def _menu_for(self, link: str) -> QMenu:
        reference, words = self.targets[link].reference, self.targets[link].words
        menu = QMenu(self._view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if reference.commit:
            menu.addAction("Show its changes", partial(self.follow, link))
        if place := reference.place:
            if reference.kind != "folder":
                menu.addAction("Open in your editor", partial(self.follow, link))
            about = "folder" if reference.kind == "folder" else "file"
            notes = partial(self._services.code_requested.emit, place.path)
            menu.addAction(f"Notes about this {about}", notes)
        if words.startswith("http"):
            menu.addAction("Open on the web", partial(self._services.open_url, words))
        whole = reference.commit or str(place or words)
        menu.addAction("Copy", partial(self._services.copy, whole))
        return menu

    def _begun(self) -> None:
        self.targets, self._unmarked = {}, []
        self._stop()
        self._hide_card()

    def _stop(self) -> None:
        self._services.background.cancel(self)
        self._asking.stop()
        self._searching.stop()

    def _ask(self, *, search: bool) -> None:
        """Runs twice: for what the disk can answer, and later with `search` for what needs git."""
        view, background = self._view, self._services.background
        if not self._subject or view.loading or view.markdown != self._subject.note.body:
            return
        unknown = {slug for slug, to in view.setter.links.items() if to.style == "missing"}
        work = partial(_find, self._subject, [*view.setter.placed], unknown, self._known, search)
        ask = background.survey if search else background.read
        ask(work, partial(self._take, search), self._services.report_fault, channel=self)

    def _take(self, searched: bool, answer: tuple[_Found, list[PlacedReference]]) -> None:
        if self._view.waiting:
            return
        found, targets = answer
        if searched:
            self._known = found
        else:
            self._searching.start()
        if searched and self.targets.keys() - {_link(each) for each in targets}:
            self._view.show_again()  # some are links no more, and a format cannot be taken off
            return
        self._unmarked = [each for each in targets if self.targets.get(_link(each)) != each]
        self._mark_some()

    def _mark_some(self) -> None:
        """A few in each turn of the event loop, since each lays its paragraph out again."""
        some, self._unmarked = self._unmarked[:_AT_A_TIME], self._unmarked[_AT_A_TIME:]
        if self._view.waiting or not some:
            return
        cursor = QTextCursor(self._view.document())
        cursor.beginEditBlock()
        for target in some:
            self.targets[_link(target)] = target
            words = cursor_over(self._view.document(), target.start, target.end)
            words.mergeCharFormat(self._letters(target))
        cursor.endEditBlock()
        self._marking.start()

    def _letters(self, target: PlacedReference) -> QTextCharFormat:
        letters, tone = QTextCharFormat(), target.reference.tone
        colour = QColor(self._services.theme.tokens.tone(tone or "accent"))
        letters.setAnchor(True)
        letters.setAnchorHref(_link(target))
        letters.setToolTip("")
        letters.setForeground(colour)
        letters.setUnderlineColor(colour)
        letters.setUnderlineStyle(_UNDERLINES.get(tone, _Underline.NoUnderline))
        return letters

    def _hover(self, url: QUrl) -> None:
        self._hide_card()
        if target := self.targets.get(url.toString()):
            self._hovered = target
            self._hovering.start()

    def _load_card(self) -> None:
        if self._subject and (target := self._hovered):
            work = partial(card_content, self._subject.attic, target.reference, target.words)
            self._services.background.read(work, self._show_card, channel=(self, "card"))

    def _show_card(self, shown: CardContent) -> None:
        view, window = self._view, self._view.window()
        if not (self._hovered and view.isVisible()):
            return
        first, last = (
            view.cursorRect(cursor_over(view.document(), at, at))
            for at in (self._hovered.start, self._hovered.end)
        )
        words = first.united(last)
        self.card = self.card or CodeCard(window, self._services.theme)
        self.card.present(
            shown, QRect(view.viewport().mapTo(window, words.topLeft()), words.size())
        )

    def _hide_card(self) -> None:
        self._hovered = None
        self._hovering.stop()
        if self.card:
            self.card.hide()

    def _show_commit(self, shown: CardContent) -> None:
        CommitDialog(self._view, self._services.theme, shown).show()


def _open(attic: Attic, command: str, place: Citation) -> None:
    with suppress(InvalidInput):  # the file may have been edited since
        place = attic.evidence.check_citation(str(place)) if place.symbol else place
    attic.evidence.open_in_editor(command, place.path, place.start)


def _link(target: PlacedReference) -> str:
    return f"{CODE}{target.start}"


def _find(
    subject: _Subject, placed: list[Placed], unknown: set[str], known: _Found, search: bool
) -> tuple[_Found, list[PlacedReference]]:
    attic, note, verdict = subject
    spots = list(_spots(placed, note.body, unknown))
    found = attic.evidence.references(
        note, verdict, (words for _, _, words in spots), search=search
    )
    targets, shown = [], found if search else {**found, **known}
    for at, text, words in spots:
        for start, end, to in shown.get(words, ()):
            first, last = (0, len(text)) if words.form == "link" else (start, end)
            span = at + qt_length(text[:first]), at + qt_length(text[:last])
            targets.append(PlacedReference(*span, to, words.text[start:end]))
    return found, targets


def _with_lines(address: str, label: str) -> str:
    """In `[pool.py:10-20](src/pool.py)` only the label has them."""
    part = parse_citation(label)
    is_same = part and part.start and address.endswith(part.path.rpartition("/")[2])
    return f"{address}#L{part.lines}" if part and is_same else address


def _spots(placed: list[Placed], body: str, unknown: set[str]) -> Iterator[tuple[int, str, Words]]:
    """Each run's position and text, and what to look for."""
    # `[the guide](GUIDE.md)` is a link to a note if there is such a note.
    neighbours = {link_address(address): address for address in _NEIGHBOUR.findall(body)}
    for each in placed:
        for at, run in each.runs if each.paragraph.role not in _NOT_THE_TEXT else ():
            if "address" in run.styles:
                words = Words(_with_lines(run.tip.rpartition("\n")[2], run.text), "link")
            elif run.link.startswith("http"):
                words = Words(run.link, "link")
            elif run.link.removeprefix(HANDLE_PREFIX).partition("#")[0] in unknown:
                words = Words(neighbours.get(run.link, ""), "link")
            else:
                words = Words(
                    "" if run.link else run.text, "code" if "code" in run.styles else "prose"
                )
            if words.text and not run.figure:
                yield at, run.text, words
