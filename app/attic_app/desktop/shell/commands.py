"""The one table of commands. Menus, shortcuts, the palette and the help are all made from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

from PySide6.QtGui import QKeySequence

from attic.actions.browsing.api import SORTS, View
from attic_app.desktop.pages.library import exporting, note_actions, organising
from attic_app.desktop.pages.review.keys import KEYS as REVIEW_KEYS
from attic_app.desktop.pages.review.keys import Key as ReviewKey
from attic_app.desktop.shell import choices
from attic_app.desktop.shell import conditions as when
from attic_app.desktop.shell.conditions import Test
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.shell.views import DESTINATIONS, Destination

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    run: Callable[[Frame], object]
    keys: tuple[str | Key, ...] = ()
    """Ctrl is Command on macOS. A key with no modifier gives way to typing."""
    icon: str = ""
    applies: Test = lambda window: True
    checked: Test | None = None
    opposite: tuple[str, Test] | None = None
    """Other words for it, and when they apply."""
    bound: bool = True
    """False where a page reads the keys itself, and they are here only to be shown."""
    is_of_pane: bool = False
    """Whether its id is a method of the note pane, so that a note's own window has it too."""


def _pane(
    method: str, text: str, *keys: str | Key, icon: str = "", applies: Test = when.reading
) -> Command:
    """A command that is a method of the note pane."""
    call = methodcaller(method)

    def run(window: Frame) -> None:
        if method in ("edit", "find", "replace"):
            window.keyboard.open_for_typing(call)
        else:
            window.notes.detail.with_pane(call)

    return Command(method, text, run, keys, icon, applies, is_of_pane=True)


def _go(number: int, to: Destination) -> Command:
    keys = (f"Ctrl+{number}",) if number < 10 else ()
    return Command(
        f"go_{to.name}",
        to.title,
        lambda w: w.navigator.show_view(View(to.name)),
        keys,
        to.icon,
        when.has_project,
    )


def _sort(sort: str) -> Command:
    return Command(
        f"sort_{sort}",
        f"Sort by {sort}",
        lambda w: w.notes.sort_by(sort),
        applies=when.listing,
        checked=lambda w: w.notes.listing.sort == sort,
    )


def _theme(choice: str, text: str) -> Command:
    return Command(
        f"theme_{choice}",
        text,
        lambda w: w.services.set_preferences(theme=choice),
        checked=lambda w: w.services.preferences.theme == choice,
    )


def _review(key: ReviewKey) -> Command:
    return Command(
        f"review_{key.name}",
        key.label,
        lambda w: w.pages["review"].run(key.name),
        (key.key,),
        key.icon,
        lambda w: w.page is w.pages.get("review") and w.page and w.page.can(key.name),
        bound=False,
    )


def _on_notes(act: Callable[..., object]) -> Callable[[Frame], object]:
    return lambda window: window.notes.act_on_shown(lambda shown: act(window.context, shown))


def _answer(method: str) -> Callable[[Frame], object]:
    """Through the card, which vouches only for the evidence that it shows."""

    def run(window: Frame) -> None:
        card = window.notes.detail.made_pane().reader.card
        window.notes.act_on_shown(lambda _: getattr(card, method)())

    return run


# None is a separator.
MENUS: dict[str, list[Command | None]] = {
    "File": [
        Command(
            "new",
            "New note",
            lambda w: w.notes.new_note(),
            (Key.New, "N"),
            "plus",
            when.has_project,
        ),
        Command(
            "capture",
            "Quick capture",
            lambda w: w.capture_requested.emit(),
            ("Ctrl+Shift+N",),
            "bolt",
        ),
        _pane("save", "Save", Key.Save, icon="check", applies=when.editing),
        None,
        Command("open", "Open a project…", lambda w: w.projects.ask(), (Key.Open,), "folder"),
        Command(
            "switch",
            "Switch project…",
            choices.switch_project,
            ("Ctrl+P",),
            "attic",
            lambda w: w.workspace.known,
        ),
        Command(
            "remove",
            "Remove project from the list",
            lambda w: w.projects.remove(),
            (),
            "minus",
            when.one_project,
        ),
        Command(
            "import",
            "Import notes…",
            lambda w: w.navigator.show_view(View("import")),
            (),
            "import",
            when.one_project,
        ),
        Command(
            "export",
            "Export…",
            lambda w: exporting.export(w.context, w.targets, w.notes.list.rows.entries),
            (),
            "export",
            when.listing,
        ),
        Command("demo", "Try the demo", lambda w: w.projects.try_demo(), (), "play"),
        None,
        Command("settings", "Settings…", lambda w: w.show_settings(), ("Ctrl+,",), "settings"),
        None,
        Command("close", "Close window", lambda w: w.close(), ("Ctrl+W",)),
        Command("quit", "Quit", lambda w: w.quit(), ("Ctrl+Q",)),
    ],
    "Edit": [
        Command(
            "undo",
            "Undo",
            lambda w: w.services.undo(),
            (Key.Undo,),
            "undo",
            lambda w: w.services.can_undo,
        ),
        None,
        _pane("find", "Find in note", Key.Find, icon="search", applies=when.in_pane),
        _pane("find_next", "Find next", Key.FindNext, applies=when.in_pane),
        _pane(
            "replace",
            "Find and replace",
            "Ctrl+H",
            "Ctrl+Alt+F",
            applies=lambda w: when.has_text(w) or when.document(w),
        ),
        _pane("find_previous", "Find previous", Key.FindPrevious, applies=when.in_pane),
        None,
        _pane("toggle_bold", "Bold", Key.Bold, applies=when.editing),
        _pane("toggle_italic", "Italic", Key.Italic, applies=when.editing),
        _pane("toggle_code", "Code", "Ctrl+`", icon="code", applies=when.editing),
        _pane("insert_link", "Link to a note", "Ctrl+L", icon="link", applies=when.editing),
        _pane("toggle_preview", "Preview", "Ctrl+Shift+P", icon="eye", applies=when.editing),
        _pane("close_editor", "Close the editor", icon="close", applies=when.editing),
        None,
        Command(
            "rename_tag",
            "Rename a tag…",
            lambda w: organising.rename_tag(w.context),
            (),
            "tag",
            lambda w: w.workspace.figures.tags,
        ),
    ],
    "Note": [
        _pane("edit", "Edit", "Ctrl+E", "E", icon="edit"),
        Command(
            "pin",
            "Pin",
            _on_notes(note_actions.toggle_pin),
            ("Ctrl+D", "P"),
            "pin",
            when.some,
            opposite=("Unpin", when.all_pinned),
        ),
        Command(
            "tag", "Tag…", _on_notes(note_actions.choose_tags), ("Ctrl+T", "T"), "tag", when.some
        ),
        Command(
            "archive",
            "Archive",
            _on_notes(note_actions.toggle_archive),
            ("Ctrl+Shift+A", "A"),
            "archive",
            when.movable,
            opposite=("Restore", when.all_archived),
        ),
        None,
        Command(
            "verify",
            "Verify: still true",
            _answer("still_true"),
            ("Ctrl+Shift+Y",),
            "check-circle",
            when.verifiable,
        ),
        Command(
            "flag",
            "Flag: no longer true…",
            _answer("no_longer_true"),
            ("Ctrl+Shift+X",),
            "flag",
            when.deniable,
        ),
        Command(
            "record", "Keep as history", _answer("keep_as_history"), (), "history", when.verifiable
        ),
        None,
        Command(
            "rename",
            "Rename the handle…",
            _on_notes(organising.rename),
            ("F2",),
            "edit",
            when.one_movable,
        ),
        Command("merge", "Merge into…", _on_notes(organising.merge), (), "stack", when.one_movable),
        Command(
            "supersede",
            "Supersede…",
            _on_notes(organising.supersede),
            (),
            "arrow-right",
            when.one_movable,
            opposite=("Put back in force", when.superseded),
        ),
        Command(
            "extract",
            "Extract to a new note…",
            lambda w: w.notes.detail.with_pane(partial(organising.extract, w.context)),
            ("Ctrl+Shift+E",),
            "plus",
            when.has_text,
        ),
        Command(
            "move",
            "Move to another project…",
            _on_notes(organising.move),
            (),
            "folder",
            when.of_one_project,
        ),
        Command(
            "attach",
            "Attach a file…",
            lambda w: w.notes.detail.with_pane(partial(organising.attach, w)),
            (),
            "attach",
            when.has_text,
        ),
        None,
        Command(
            "window",
            "Open in a new window",
            lambda w: w.window_requested.emit(),
            ("Ctrl+Shift+W",),
            "external",
            when.one,
        ),
        _pane("copy_handle", "Copy handle", "Ctrl+Shift+C", icon="link"),
        _pane("copy_markdown", "Copy as markdown", icon="copy"),
        _pane("show_history", "History", "Ctrl+Shift+H", icon="history"),
        Command(
            "open_file",
            "Open in your editor",
            lambda w: note_actions.open_file(w.context, w.notes.document or w.targets[0]),
            (),
            "external",
            when.one_file,
        ),
    ],
    "Review": [*map(_review, REVIEW_KEYS)],
    "View": [
        *map(_sort, SORTS),
        None,
        _theme("system", "System theme"),
        _theme("light", "Light theme"),
        _theme("dark", "Dark theme"),
        None,
        Command(
            "sidebar",
            "Show or hide the sidebar",
            lambda w: w.sidebar_toggled.emit(),
            ("Ctrl+\\",),
            "sidebar",
        ),
        _pane("toggle_outline", "Outline", "Ctrl+Shift+O", icon="list"),
        _pane("zoom_in", "Zoom in", Key.ZoomIn, "Ctrl+=", icon="plus", applies=when.in_pane),
        _pane("zoom_out", "Zoom out", Key.ZoomOut, icon="minus", applies=when.in_pane),
        _pane("zoom_reset", "Actual size", "Ctrl+0", applies=when.in_pane),
        None,
        Command(
            "refresh",
            "Check the files again",
            lambda w: w.workspace.refresh(),
            ("Ctrl+R", "F5"),
            "refresh",
        ),
    ],
    "Go": [
        Command(
            "palette", "Command palette…", lambda w: w.palette_requested.emit(), ("Ctrl+K",), "bolt"
        ),
        Command(
            "search",
            "Search",
            lambda w: w.focus_search(),
            ("Ctrl+Shift+F", "/"),
            "search",
            when.has_project,
        ),
        None,
        Command(
            "back",
            "Back",
            lambda w: w.navigator.back(),
            (Key.Back,),
            "arrow-left",
            lambda w: w.navigator.trail.behind,
        ),
        Command(
            "forward",
            "Forward",
            lambda w: w.navigator.forward(),
            (Key.Forward,),
            "arrow-right",
            lambda w: w.navigator.trail.ahead,
        ),
        Command(
            "next",
            "Next note",
            lambda w: w.notes.list.step(1),
            ("Ctrl+Down", "J"),
            "chevron-down",
            when.listing,
        ),
        Command(
            "previous",
            "Previous note",
            lambda w: w.notes.list.step(-1),
            ("Ctrl+Up", "K"),
            "chevron-up",
            when.listing,
        ),
        None,
        *(_go(number, to) for number, to in enumerate(DESTINATIONS, 1)),
        Command(
            "go_documents",
            "Project docs",
            lambda w: w.navigator.show_view(View("documents")),
            ("Ctrl+Shift+D",),
            "file",
            when.has_project,
        ),
        Command(
            "go_tasks",
            "Tasks",
            lambda w: w.navigator.show_view(View("tasks")),
            ("Ctrl+Shift+T",),
            "task",
            when.has_project,
        ),
        Command(
            "go_tag",
            "Go to a tag…",
            choices.go_to_tag,
            (),
            "tag",
            lambda w: w.workspace.figures.tags,
        ),
    ],
    "Help": [
        Command(
            "help", "Keyboard shortcuts", lambda w: w.help_requested.emit(), ("F1", "?"), "keyboard"
        ),
        Command("log", "Copy the error log's path", lambda w: w.errors.copy_path(), (), "file"),
        Command("about", "About Attic", lambda w: w.show_about(), (), "info"),
    ],
}
