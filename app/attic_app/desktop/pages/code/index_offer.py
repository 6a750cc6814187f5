"""Offers the derived index, where a changed INDEX.md would keep git from switching branch."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attic.text.plain import printable
from attic_app.desktop.pages.page import Context
from attic_app.desktop.widgets.messages import Notice

_DONE = "The index is out of git. Commit .attic, and it will block no switch again."


class IndexOffer(Notice):
    def __init__(self, context: Context) -> None:
        super().__init__(context.services.theme, "branch", "warning")
        self._context = context

    def consider(self, *, wanted: bool) -> None:
        checkout = self._context.checkouts.current
        if not (wanted and checkout and checkout.blocked):
            self.hide()
            return
        name, *more = checkout.blocked
        branches = f"{name} and {len(more):,} more" if more else name
        self.say(
            f"The index files have changed, so git will not switch to {printable(branches)}. "
            "Each clone can make its own index. That also adds Attic's git hooks and merge driver.",
            [("Keep the index out of git", self._derive)],
        )

    def _derive(self) -> None:
        workspace = self._context.workspace
        if project := workspace.projects.get(workspace.choice):
            self._write(project.attic.sharing.derive_index, self._derived)

    def _derived(self, answer: tuple[Any, Callable[[], object]]) -> None:
        (setup, undo), services = answer, self._context.services
        undone = partial(self._write, undo, lambda _: services.toast("Undone", "good"))
        services.offer_undo(" ".join((_DONE, *setup.warnings)), undone)

    def _write(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        context = self._context
        context.services.background.write(work, done)
        # Writes run in order, so this follows it whether or not it failed.
        context.services.background.write(lambda: None, lambda _: self._look_again())

    def _look_again(self) -> None:
        self._context.workspace.refresh()
        self._context.checkouts.ask()
