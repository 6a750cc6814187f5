"""Re-checks: ask about each stale note, and turn each answer into a draft."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from attic.actions.archive import archive
from attic.actions.drafts import pending, propose
from attic.actions.edit import EditRequest, edit
from attic.actions.group import UserGroup
from attic.actions.review import review, with_verdicts
from attic.actions.verify import verify
from attic.errors import AtticError, StoreBusy, storage_errors
from attic.files import digest
from attic.freshness.judging.judge import judge
from attic.freshness.review import Item
from attic.freshness.verdict import Verdict
from attic.recheck.agent import Agent, Asker, Limits, Stopped
from attic.recheck.case import (
    ANSWERS,
    EDIT,
    HOLDS,
    SCHEMA,
    UNSURE,
    Answer,
    RecheckCase,
    checked,
    obstacle,
    prepare,
    read_answer,
)
from attic.store.layout import FOLDER, Store
from attic.store.locking import os_lock
from attic.store.note import Note
from attic.store.reading import read_note, require_key
from attic.text.plain import counted
from attic.user.preferences import change_preferences, load_preferences
from attic.user.private import make_private_folder
from attic.user.tables import read_state, write_json

_FORMAT = 1
AUTHOR = "re-check"
SKIPPED, FAILED = "skipped", "failed"


def journal_folder(store: Store) -> Path:
    return store.data_dir / "recheck"


class JournalEntry:
    """One file for each note. It counts only while the note and its evidence are unchanged."""

    def __init__(self, store: Store, note: Note, verdict: Verdict) -> None:
        first_path = store.identity.paths_of(store.project)[0]  # which a move leaves as it was
        name = digest(os.fsencode(Path(first_path, FOLDER, note.key)))
        self._path = journal_folder(store) / f"{name}.json"
        self._fingerprint = verdict.fingerprint
        self.answer: Answer | None = None
        self.finished = False
        """Whether its draft, if it calls for one, was made."""
        with suppress(LookupError, TypeError):
            stored = read_state(self._path, _FORMAT)
            if stored["fingerprint"] == self._fingerprint:
                self.answer, self.finished = Answer(**stored["answer"]), stored["finished"]

    def save(self, answer: Answer, *, finished: bool) -> None:
        self.answer, self.finished = answer, finished
        stored = {"format": _FORMAT, "fingerprint": self._fingerprint, "finished": finished}
        write_json(self._path, {**stored, "answer": asdict(answer)})


@dataclass(frozen=True, slots=True)
class Outcome:
    slug: str
    answer: str
    """holds, edit, obsolete or unsure; or skipped or failed, where there is none."""
    reasons: str
    draft: str | None = None
    overruled: str = ""
    earlier: bool = False
    """The answer is from an earlier run, and nothing was sent."""


@dataclass(slots=True)
class RecheckRun:
    outcomes: list[Outcome] = field(default_factory=list)
    cost: float = 0
    stopped: str = ""
    """Why it ended early, if it did. Running again goes on from there."""

    @property
    def failed(self) -> bool:
        return any(outcome.answer == FAILED for outcome in self.outcomes)

    @property
    def summary(self) -> str:
        if not self.outcomes and not self.stopped:
            return "No note needs a re-check."
        drafts = sum(bool(each.draft) and not each.earlier for each in self.outcomes)
        answered = sum(each.answer in ANSWERS for each in self.outcomes)
        cost = f" for a reported ${self.cost:.2f}" if self.cost else ""
        said = f"{counted(answered, 'note')} re-checked{cost}, {counted(drafts, 'new draft')}."
        failure = next((each.reasons for each in self.outcomes if each.answer == FAILED), "")
        return f"{said} {self.stopped or failure}".strip()


def candidates(store: Store, names: Sequence[str] = ()) -> list[Item]:
    """The named notes, or all that need attention, most urgent first."""
    if not names:
        return [item for item in review(store).items if item.verdict.needs_attention]
    return with_verdicts(store, dict.fromkeys(require_key(store, name) for name in names))


def recheck(
    stores: Sequence[Store],
    command: str,
    limits: Limits,
    names: Sequence[str] = (),
    *,
    again: bool = False,
    cancel: threading.Event | None = None,
    progress: Callable[[int, int, Outcome | None], None] = lambda done, total, outcome: None,
) -> RecheckRun:
    """`again` asks even about a note that has not changed since it was last asked about."""
    asker, run, sent = Asker(Agent(command), limits, cancel), RecheckRun(), count(1)

    def ask(case: RecheckCase) -> Answer:
        if next(sent) > limits.notes:
            raise Stopped(_limit_reached(limits))
        return checked(case, asker.ask(case.prompt, SCHEMA, partial(read_answer, case)))

    items = [(store, item) for store in stores for item in candidates(store, names)]
    with storage_errors("keep the answers"), ExitStack() as held:
        for folder in {journal_folder(store) for store in stores}:
            held.enter_context(_alone_in(folder))
        progress(0, len(items), None)
        try:
            for store, item in items:
                entry = JournalEntry(store, *item)
                if again:
                    entry.answer, entry.finished = None, False
                run.outcomes.append(_outcome(store, item, entry, ask))
                progress(len(run.outcomes), len(items), run.outcomes[-1])
        except Stopped as stop:
            run.stopped = str(stop)
    run.cost = asker.cost
    return run


def _limit_reached(limits: Limits) -> str:
    return f"The limit of {counted(limits.notes, 'note')} was reached."


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    make_private_folder(folder)
    try:
        with os_lock(folder / "lock", 0):
            yield
    except StoreBusy:
        raise StoreBusy("A re-check of this project is running already. Wait for it.") from None


def _outcome(
    store: Store, item: Item, entry: JournalEntry, ask: Callable[[RecheckCase], Answer]
) -> Outcome:
    slug, earlier = item.note.slug, entry.finished
    if reason := obstacle(*item):
        return Outcome(slug, SKIPPED, reason)
    try:
        if not (answer := entry.answer):
            case = prepare(store, *item)
            if case.obstacle:
                return Outcome(slug, SKIPPED, case.obstacle)
            entry.save(answer := ask(case), finished=False)
        draft = _waiting_draft(store, item, answer)
        if not entry.finished:
            draft = draft or _draft(store, item, answer)
            entry.save(answer, finished=True)
    except AtticError as error:
        return Outcome(slug, FAILED, str(error))
    return Outcome(slug, answer.answer, answer.reasons, draft, answer.overruled, earlier)


def _waiting_draft(store: Store, item: Item, answer: Answer) -> str | None:
    ours = (d for d in pending(store) if (d.author, d.reason) == (AUTHOR, answer.reasons))
    return next((draft.id for draft in ours if draft.changes[0].old_key == item.note.key), None)


def _draft(store: Store, item: Item, answer: Answer) -> str | None:
    if answer.answer == UNSURE:
        return None
    key = item.note.key

    def write(rehearsal: Store) -> None:
        if answer.answer == HOLDS:
            verify(rehearsal, {key: None}, note=answer.reasons)
        elif answer.answer == EDIT:
            edit(rehearsal, key, EditRequest(title=answer.title, body=answer.body))
        else:
            archive(rehearsal, [key])

    # An agent can take minutes, and its answer is about the code as it was.
    if judge(store, [read_note(store, key)])[0].fingerprint != item.verdict.fingerprint:
        raise AtticError("The note or its code changed while the agent was reading. Ask again.")
    return propose(store, write, author=AUTHOR, reason=answer.reasons).id


class Prompt(NamedTuple):
    note: Note
    text: str | None
    skipped: str | None
    """Why the note would not be sent."""


class Rechecks(UserGroup):
    def use(self, command: str) -> None:
        """An empty command turns re-checks off."""
        if command:
            Agent(command)  # one that cannot run is refused now, not at the first re-check
        change_preferences(self.settings, lambda old: replace(old, recheck_agent=command))

    def prompts(
        self, project: Path, names: Sequence[str], *, again: bool = False, **limits: Any
    ) -> Iterator[Prompt]:
        """What `run` would send, if time and money lasted."""
        store, within, sent = Store(project, self.settings), self._limits(limits), count(1)
        for note, verdict in candidates(store, names):
            if reason := obstacle(note, verdict):
                yield Prompt(note, None, reason)
            elif not again and JournalEntry(store, note, verdict).answer:
                yield Prompt(note, None, "It has an answer already. --again asks once more.")
            elif (case := prepare(store, note, verdict)).obstacle:
                yield Prompt(note, None, case.obstacle)
            elif next(sent) > within.notes:
                yield Prompt(note, None, _limit_reached(within))
            else:
                yield Prompt(note, case.prompt, None)

    def run(
        self,
        projects: Sequence[Path],
        names: Sequence[str] = (),
        *,
        again: bool = False,
        cancel: threading.Event | None = None,
        progress: Callable[[int, int, Outcome | None], None],
        **limits: Any,
    ) -> RecheckRun:
        """With the user's agent, and within their limits unless others are given."""
        stores = [Store(project, self.settings) for project in projects]
        agent, within = load_preferences(self.settings).recheck_agent, self._limits(limits)
        return recheck(stores, agent, within, names, again=again, cancel=cancel, progress=progress)

    def _limits(self, given: dict[str, Any]) -> Limits:
        preferences = load_preferences(self.settings)
        usual = Limits(
            notes=preferences.recheck_notes,
            minutes=preferences.recheck_minutes,
            dollars=preferences.recheck_dollars,
        )
        return replace(usual, **given)
