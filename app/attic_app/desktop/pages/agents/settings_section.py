"""The parts of Settings about coding agents: connecting them, and what they may do unasked."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from attic import Attic, Settings
from attic.agents import api as agents
from attic.agents.api import TARGETS, Standing, Target
from attic.errors import AtticError
from attic.text.plain import printable
from attic_app.desktop.pages.page import SettingsSection, setting
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.badge import BadgeWidget
from attic_app.desktop.widgets.basics import button, label, restyle, rule
from attic_app.desktop.widgets.inputs import DropDown
from attic_app.desktop.widgets.layouts import Stretch, column, row

_TONES = {
    agents.CONNECTED: "good",
    agents.OUTDATED: "warning",
    agents.UNREADABLE: "danger",
}
_RULES = {agents.APPLY: "Apply at once", agents.DRAFT: "Wait for me"}
_DETAILS = {
    agents.NEW: "Over MCP. What waits for you is a draft in the Inbox.",
    agents.APPEND: "A dated update below the text.",
    agents.EDIT: "Replacing its text, title or citations.",
    agents.VERIFY: "And any other write that would clear an alarm.",
    agents.ARCHIVE: "Nothing is ever deleted.",
}
_MARGINS = (16, 12, 16, 12)
_Said = tuple[tuple[str, ...], bool]
"""What came of the last click, and whether it failed."""


def agent_sections(attics: Sequence[Attic]) -> list[SettingsSection]:
    project = attics[0].project if len(attics) == 1 else None
    return [
        ("Coding agents", lambda services: column(ConnectionsSection(services, project))),
        ("What agents may do", lambda services: column(PolicySection(services))),
    ]


class AgentRow(QWidget):
    def __init__(self, services: Services, target: Target) -> None:
        super().__init__()
        self.target = target
        self.badge = BadgeWidget(services.theme)
        self.detail = label(target.gets, "small", wrap=True)
        self.add, self.remove = button("Connect"), button("Disconnect")
        self.detail.setMinimumWidth(1)
        for each in (self.badge, self.remove):
            each.hide()
        name = row(label(target.title), self.badge, None)
        words = Stretch(column(name, self.detail, spacing=2))
        self.setLayout(row(words, self.add, self.remove, margins=_MARGINS))

    def show_standing(self, standing: Standing, said: tuple[str, ...], failed: bool) -> None:
        state, title = standing.state, self.target.title
        self.badge.set(agents.state_label(state), _TONES.get(state, "neutral"))
        self.badge.setVisible(state != agents.ABSENT)
        self.add.setText("Update" if state == agents.OUTDATED else "Connect")
        self.add.setVisible(state != agents.CONNECTED)
        self.remove.setVisible(state in (agents.CONNECTED, agents.OUTDATED))
        for each in (self.add, self.remove):
            each.setAccessibleName(f"{each.text()} {title}")
        self.detail.setText(printable(" ".join(said or standing.notices)) or self.target.gets)
        restyle(self.detail, tone="danger" if failed or state == agents.UNREADABLE else "")


class ConnectionsSection(QWidget):
    """`project` is the one in view, if there is just one."""

    def __init__(self, services: Services, project: Path | None) -> None:
        super().__init__()
        self._services = services
        self._said: dict[str, _Said] = {}
        shared = {project: "This project's files"} if project else {}
        self.scope = DropDown({None: "My own settings", **shared})
        self.scope.setEnabled(project is not None)
        self.rows = {t.name: AgentRow(services, t) for t in TARGETS if t.is_agent}
        where = "Your settings cover every project. A project's files are shared with the team."
        parts = (part for each in self.rows.values() for part in (rule(), each))
        self.setLayout(column(setting("Install in", where, self.scope), *parts, spacing=0))
        for name, each in self.rows.items():
            each.add.clicked.connect(partial(self._connect, name, remove=False))
            each.remove.clicked.connect(partial(self._connect, name, remove=True))
        self.scope.currentIndexChanged.connect(self._scope_changed)
        self._look()

    def _scope_changed(self) -> None:
        self._said.clear()
        self._look()

    def _look(self) -> None:
        work = partial(Attic.agents(self._services.settings).standings, self.scope.currentData())
        self._services.background.read(work, self._show, channel=self)

    def _show(self, standings: list[Standing]) -> None:
        for standing in standings:
            said, failed = self._said.get(standing.target.name, ((), False))
            self.rows[standing.target.name].show_standing(standing, said, failed)

    def _connect(self, name: str, *_: object, remove: bool) -> None:
        work = partial(_connect, name, self._services.settings, self.scope.currentData(), remove)
        self._services.background.write(work, self._done)

    def _done(self, outcome: tuple[str, _Said]) -> None:
        self._said[outcome[0]] = outcome[1]
        self._look()


def _connect(name: str, settings: Settings, folder: Path | None, remove: bool) -> tuple[str, _Said]:
    try:
        done = Attic.agents(settings).connect(name, folder, remove=remove)
    except AtticError as error:
        return name, ((str(error),), True)
    next_start = () if remove else ("It takes effect when the agent next starts.",)
    return name, ((*next_start, *done.notices), False)


class PolicySection(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.level = DropDown({level: level.capitalize() for level in agents.LEVELS})
        self.rules = {name: DropDown(_RULES) for name in agents.OPERATIONS}
        self.problem = label(role="small", wrap=True)
        self.problem.setContentsMargins(*_MARGINS)
        self.problem.setMinimumWidth(1)
        self.problem.hide()
        restyle(self.problem, tone="danger")
        how_much = "How much a conversation keeps, until you type /attic and another level."
        lines: list[QWidget | QLayout] = [self.problem, setting("Level", how_much, self.level)]
        for name, box in self.rules.items():
            box.activated.connect(partial(self._choose_rule, name))
            lines += [rule(), setting(agents.OPERATIONS[name], _DETAILS[name], box)]
        self.level.setMinimumWidth(self.rules[agents.NEW].sizeHint().width())
        self.level.activated.connect(lambda: self._choose(default_level=self.level.currentData()))
        self.setLayout(column(*lines, spacing=0))
        services.background.read(Attic.agents(services.settings).choices, self._show, self._failed)

    def _choose_rule(self, name: str, *_: object) -> None:
        self._choose(policy={name: self.rules[name].currentData()})

    def _choose(self, **choices: Any) -> None:
        work = partial(Attic.agents(self._services.settings).choose, **choices)
        self._services.background.write(work, self._show, self._failed)

    def _show(self, found: agents.Choices) -> None:
        self.problem.hide()
        self.level.choose(found.default_level)
        for name, box in self.rules.items():
            box.choose(agents.APPLY if name in found.at_once else agents.DRAFT)

    def _failed(self, error: Exception) -> None:
        self.problem.setText(printable(str(error)))
        self.problem.show()
        for box in (self.level, *self.rules.values()):
            box.setCurrentIndex(-1)
