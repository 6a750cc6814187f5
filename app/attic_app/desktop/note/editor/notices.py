"""What the editor says about the text: overlaps, credentials, duplicates, a failed save."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from attic.actions.browsing.api import Entry, badge_of
from attic.actions.editing.api import Side, Unsaved, overlaps
from attic.errors import CredentialRefused, InvalidInput
from attic.store import credentials
from attic.text.plain import counted, printable, shortened
from attic_app.desktop.note.editor.markdown_edit import MarkdownEdit
from attic_app.desktop.runtime.wording import without_commands
from attic_app.desktop.widgets.layouts import column
from attic_app.desktop.widgets.messages import Choice, Notice
from attic_app.desktop.widgets.text_views import (
    Span,
    qt_length,
    qt_spans,
    reveal,
)

_MOST_TINTED = 50


class Notices(QWidget):
    open_requested = Signal(str)
    save_requested = Signal(bool)
    """Whether to skip the credential check."""

    def __init__(
        self,
        body: MarkdownEdit,
        current: Callable[[], Unsaved],
        change: Callable[[Unsaved], object],
    ) -> None:
        super().__init__()
        self._body, self._current, self._change = body, current, change
        theme = body.services.theme
        self.overlap = Notice(theme, "branch", "warning")
        self.problem = Notice(theme, "alert", "danger")
        self.secret = Notice(theme, "shield", "danger")
        self.duplicate = Notice(theme, "stack", "neutral")
        self.size_limit = Notice(theme, "info", "neutral")
        self._all = (self.size_limit, self.duplicate, self.secret, self.problem, self.overlap)
        self._dismissed: set[str] = set()
        self._refused = False
        self.setLayout(column(*self._all, spacing=0))

    def reset(self) -> None:
        self._dismissed, self._refused = set(), False
        for notice in self._all:
            notice.hide()

    def refresh(self) -> None:
        self._show_overlap()
        self._show_secret()

    def save_succeeded(self) -> None:
        self._refused = False
        self._show_secret()

    def save_failed(self, error: Exception) -> None:
        if isinstance(error, CredentialRefused):
            self._refused = True
            self._body.credentials.scan()
            self._show_secret()
        else:
            again = ("Try again", partial(self.save_requested.emit, False))
            choices = [] if isinstance(error, InvalidInput) else [again]
            self.problem.say(f"Not saved. {printable(without_commands(str(error)))[:400]}", choices)

    def show_duplicates(self, found: Sequence[Entry]) -> None:
        entry = next((entry for entry in found if entry.key not in self._dismissed), None)
        if entry is None:
            self.duplicate.hide()
            return

        def dismiss() -> None:
            self._dismissed.add(entry.key)
            self.show_duplicates(found)

        choices: list[Choice] = [("Open it", partial(self.open_requested.emit, entry.key))]
        choices.append(("Dismiss", dismiss))
        self.duplicate.say(
            f"This may repeat “{_short(entry.title)}” ({badge_of(entry).label})", choices
        )

    def _show_overlap(self) -> None:
        unsaved = self._current()
        found = list(overlaps(unsaved.form.body))
        self._tint(unsaved.form.body)
        if unsaved.clashes:
            name = unsaved.clashes[0]
            theirs = _short(getattr(unsaved.base, name))
            choices: list[Choice] = [
                ("Keep mine", partial(self._settle_field, name, False)),
                ("Use the file’s", partial(self._settle_field, name, True)),
            ]
            field = {"hook": "summary", "type": "kind"}.get(name, name)
            self.overlap.say(f"Meanwhile the {field} in the file became “{theirs}”.", choices)
        elif found:
            sides: dict[str, Side] = {"Keep mine": "mine", "Use the file’s": "theirs"}
            sides["Keep both"] = "both"
            choices = [(words, partial(self._settle_text, side)) for words, side in sides.items()]
            where = counted(len(found), "place") + (". For the first:" if found[1:] else ".")
            if self.overlap.isHidden():
                self._reveal_overlap()
            self.overlap.say(f"The file changed where you did, in {where}", choices)
        else:
            self.overlap.hide()

    def _tint(self, body: str) -> None:
        """The user's side of each overlap in one colour, and the file's side in another."""
        spans: list[Span] = []
        for each in islice(overlaps(body), _MOST_TINTED):
            last_marker = body.rfind("\n", each.start, each.end - 1) + 1
            divider = max(each.start, last_marker - len(each.theirs) - len("=======\n"))
            spans += (each.start, divider), (divider, each.end)
        lines = (self._body.cursor_over(*span) for span in qt_spans(body, spans))
        if spans or self._body.bands:
            self._body.bands = list(zip(lines, cycle(("accent", "warning"))))
            self._body.viewport().update()

    def _reveal_overlap(self) -> None:
        if first := next(overlaps(body := self._body.text()), None):
            reveal(self._body, qt_length(body[: first.start]))

    def _settle_field(self, name: str, take_theirs: bool) -> None:
        unsaved = self._current()
        value = getattr(unsaved.base if take_theirs else unsaved.form, name)
        form = replace(unsaved.form, **{name: value})
        self._change(replace(unsaved, form=form, clashes=unsaved.clashes[1:]))

    def _settle_text(self, side: Side) -> None:
        unsaved = self._current()
        if first := next(overlaps(body := unsaved.form.body), None):
            body = body[: first.start] + first.text(side) + body[first.end :]
            self._change(replace(unsaved, form=replace(unsaved.form, body=body)))
            self._reveal_overlap()

    def _show_secret(self) -> None:
        form = self._current().form
        fields = {"title": form.title, "summary": form.hook, "tags": ", ".join(form.tags)}
        fields["citations"] = ", ".join(form.citations)
        places = [f"the {name}" for name, text in fields.items() if credentials.find(text[:4000])]
        places += [f"line {finding.line}" for finding in self._body.credentials.findings[:2]]
        if not places:
            self.secret.hide()
            return
        choices: list[Choice] = [("Redact all", self._redact)]
        words = f"There seems to be a credential in {' and '.join(dict.fromkeys(places[:2]))}."
        if self._refused:
            words = f"Not saved. {words}"
            choices.append(("It is no secret: save", partial(self.save_requested.emit, True)))
        self.secret.say(words, choices)

    def _redact(self) -> None:
        unsaved, clean = self._current(), credentials.redact
        form = replace(
            unsaved.form,
            title=clean(unsaved.form.title),
            hook=clean(unsaved.form.hook),
            tags=tuple(map(clean, unsaved.form.tags)),
            citations=tuple(each for each in unsaved.form.citations if clean(each) == each),
            body=clean(unsaved.form.body),
        )
        self._refused = False
        self._change(replace(unsaved, form=form))
        self._body.credentials.scan()


def _short(text: str) -> str:
    return printable(shortened(text, 100))
