"""The table of views. A row here gives a sidebar line, a Go command and a page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from attic_app.desktop.pages.page import Page
from attic_app.desktop.shell.frame import Frame


@dataclass(frozen=True)
class Destination:
    name: str
    title: str
    icon: str
    page: Callable[[Frame], Page] | None = None
    """Makes the page when it is first shown. None is the list of notes."""
    count: Callable[[Frame], int] = lambda window: 0
    """Asked on each `MainWindow.show_counts`."""
    tone: str = "neutral"
    after: str = ""
    """The view under which an occasional one stands; by default, the last."""


def _overview(window: Frame) -> Page:
    from attic_app.desktop.pages.library.overview import OverviewPage

    return OverviewPage(window.context)


def _review(window: Frame) -> Page:
    from attic_app.desktop.pages.review.page import ReviewPage

    return ReviewPage(window.context, window.notes.open_note, window.notes.detail.made_pane)


def _inbox(window: Frame) -> Page:
    from attic_app.desktop.pages.inbox.page import InboxPage

    return InboxPage(window.context, window.inbox, window.notes.open_note)


def _health(window: Frame) -> Page:
    from attic_app.desktop.pages.library.health import HealthPage

    return HealthPage(window.context, window.notes.new_note)


def _activity(window: Frame) -> Page:
    from attic_app.desktop.pages.agents.activity_view import ActivityPage

    return ActivityPage(window.context, window.notes.open_note)


def _tasks(window: Frame) -> Page:
    from attic_app.desktop.pages.library.tasks import TasksPage

    return TasksPage(window.context)


def _import(window: Frame) -> Page:
    from attic_app.desktop.pages.importing.page import ImportPage

    return ImportPage(window.context, window.import_offers)


# In the sidebar only while it has a count, or is showing.
OCCASIONAL = (
    Destination("uncommitted", "Not committed", "commit", None, lambda w: w.checkouts.uncommitted),
    Destination(
        "documents",
        "Project docs",
        "file",
        None,
        lambda w: w.workspace.figures.documents,
        after="all",
    ),
    Destination("tasks", "Tasks", "task", _tasks, lambda w: w.workspace.figures.tasks),
    Destination(
        "import", "Import", "import", _import, lambda w: len(w.import_offers.offers), "accent"
    ),
)
DESTINATIONS = (
    Destination("overview", "Overview", "overview", _overview),
    Destination("all", "All notes", "stack", None, lambda w: w.workspace.figures.live),
    Destination(
        "review", "Review", "shield", _review, lambda w: w.workspace.figures.attention, "warning"
    ),
    Destination("inbox", "Inbox", "inbox", _inbox, lambda w: w.inbox.count, "accent"),
    Destination("pinned", "Pinned", "pin", None, lambda w: w.workspace.figures.pinned),
    Destination("decisions", "Decisions", "decision"),
    Destination("code", "Code", "code"),
    Destination("archive", "Archive", "archive", None, lambda w: w.workspace.figures.archived),
    Destination(
        "health", "Health", "health", _health, lambda w: w.workspace.figures.unreadable, "danger"
    ),
    Destination("activity", "Activity", "history", _activity),
)
