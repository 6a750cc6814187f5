"""watch."""

from __future__ import annotations

import queue
import signal
import sys
import time

from attic import Attic
from attic.actions.alerts.api import Alert, Attention, Event, notes_and_documents
from attic_app.cli.session import Session, command, print_json
from attic_app.cli.terminal import Styled

# Windows delivers Ctrl+C only between waits.
_WAIT_SECONDS = 1.0 if sys.platform == "win32" else None


@command("attic watch", "attic watch --json | jq -r 'select(.event == \"stale\") | .title'")
def watch(session: Session) -> None:
    """Say when a commit makes a note or a project document stale, until you stop it.

    It follows this project and every one that `attic projects` lists; with --cwd, that project
    alone. With --json, each event is one line.
    """
    events: queue.SimpleQueue[Event | Exception] = queue.SimpleQueue()
    alerts = Attic.alerts(session.settings)
    monitor = alerts.for_command(events.put, session.attic.project, alone=bool(session.cwd))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        while True:
            try:
                event = events.get(timeout=_WAIT_SECONDS)
            except queue.Empty:
                continue
            if isinstance(event, Exception):
                raise event
            if isinstance(event, Alert):
                _say_stale(session, event)
            elif isinstance(event, Attention):
                _say_count(session, event)
            sys.stdout.flush()
    finally:
        monitor.close()


def _say_count(session: Session, event: Attention) -> None:
    project, count, problem, documents = event
    if session.json:
        state = {"project": str(project), "count": count, "documents": documents}
        print_json({"event": "attention", **state, "problem": problem or None})
        return
    needs = f"{notes_and_documents(count, documents) or 'nothing'} to review"
    said = Styled(problem, "warning") if problem else needs
    session.out.line(_now(), Styled(project.name, "name"), ": ", said)


def _say_stale(session: Session, alert: Alert) -> None:
    if session.json:
        notes = [
            {"project": str(note.project), "slug": note.slug, "title": note.title}
            | {"cause": note.cause, "commit": note.commit, "subject": note.subject}
            | {"document": note.is_document, "finding": note.finding or None}
            for note in alert.notes
        ]
        print_json({"event": "stale", "title": alert.title, "body": alert.body, "notes": notes})
        return
    session.out.line(_now(), Styled(alert.title, "warning"))
    for note in alert.notes:
        cause = Styled(f"  {note.verb} in {note.commit} {note.subject}", "muted")
        name, title = (note.slug, "") if note.is_document else (f"attic:{note.slug}", note.title)
        session.out.line("  ", Styled(name, "name"), title and f"  {title}", cause)
        if note.finding:
            session.out.line(f"    {note.finding}")


def _now() -> Styled:
    return Styled(time.strftime("%H:%M:%S "), "muted")
