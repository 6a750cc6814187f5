"""The part of Settings that names the agent for re-checks, and their limits."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLayout, QLineEdit

from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import column, label, row
from attic_app.desktop.widgets.inputs import NumberField

_HINT = (
    "claude, codex, or any command that reads a prompt and prints JSON. It is sent stale notes and "
    "the code they cite, never credentials or ignored files. While this is empty, nothing is sent."
)
# The preference, its name, what stands before and after the number, and its decimals.
_LIMITS = (
    ("recheck_notes", "Most notes in a run", "", " notes", 0),
    ("recheck_minutes", "Most minutes for a run", "", " minutes", 0),
    ("recheck_dollars", "Most reported cost of a run", "$", "", 2),
)


def recheck_section(services: Services) -> QLayout:
    agent = QLineEdit(services.preferences.recheck_agent)
    agent.setAccessibleName("Agent command")
    agent.setPlaceholderText("Off")
    agent.editingFinished.connect(
        lambda: services.set_preferences(recheck_agent=agent.text().strip())
    )
    limits = row(label("Stop a run after"), None)
    for name, title, prefix, suffix, decimals in _LIMITS:
        box = NumberField(prefix, suffix, decimals, maximum=9999)
        box.setAccessibleName(title)
        box.setValue(getattr(services.preferences, name))
        box.editingFinished.connect(partial(_keep_limit, services, name, box))
        limits.addWidget(box)
    hint = label(_HINT, "small", wrap=True)
    section = column(label("Agent command"), agent, hint, margins=(16, 12, 16, 12))
    section.addLayout(limits)
    return section


def _keep_limit(services: Services, name: str, box: NumberField) -> None:
    value = int(box.value()) if name == "recheck_notes" else box.value()
    services.set_preferences(**{name: value})
