"""How the notes stand, at a glance. Everything on it leads somewhere."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout, QLayout

from attic.actions.browsing.api import (
    ALL,
    Entry,
    View,
    badge_of,
    has_note,
    listed,
    newest_first,
    timeline,
    within,
)
from attic.text.ages import note_age
from attic.text.plain import counted
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT, name_of
from attic_app.desktop.pages.insights.panel import InsightsPanel
from attic_app.desktop.pages.library.charts import CardRow, CardRows, Ring
from attic_app.desktop.pages.library.listing import title_of
from attic_app.desktop.pages.page import Context, Page, scrolling
from attic_app.desktop.runtime.theme.icons import KIND_ICONS, TONE_ICONS
from attic_app.desktop.widgets.basics import ElidedLabel, button, column, frame, header, label, row

_LINES = 5
_DECISIONS = View("decisions")


class OverviewPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        theme = context.services.theme
        self._title, self.summary = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.ring = Ring(theme)
        self.badges = CardRows(theme, "Nothing has been judged yet.")
        self.kinds = CardRows(theme, "No notes yet.")
        self.attention = CardRows(theme, "Nothing is waiting for review.")
        self.recent = CardRows(theme, "No notes yet.")
        self.decisions = CardRows(theme, "No decisions yet.")
        freshness = row(8, self.ring, 8, column(None, self.badges, None))
        cards = QGridLayout()
        cards.setSpacing(16)
        cards.addWidget(self._card("Freshness", freshness), 0, 0)
        cards.addWidget(self._card("Kinds", column(self.kinds, None)), 0, 1)
        attention = self._card("Needs attention", column(self.attention), "Review", View("review"))
        cards.addWidget(attention, 1, 0, 1, 2)
        cards.addWidget(
            self._card("Recent notes", column(self.recent, None), "All notes", ALL), 2, 0
        )
        decided = self._card(
            "Latest decisions", column(self.decisions, None), "Timeline", _DECISIONS
        )
        cards.addWidget(decided, 2, 1)
        self.insights = InsightsPanel(context)
        cards.addWidget(self.insights, 3, 0, 1, 2)
        cards.setColumnStretch(0, 4)
        cards.setColumnStretch(1, 3)
        heading = column(self._title, self.summary, spacing=4)
        content = column(heading, cards, None, margins=(28, 24, 28, 28), spacing=20)
        new = button("New note", context.actions["new"].trigger)
        theme.set_icon(new, "plus")
        top = header(8, label("Overview", "strong"), None, new)
        self.setLayout(column(top, scrolling(content, 1040), spacing=0))

    def refresh(self) -> None:
        workspace = self.context.workspace
        snapshots, figures = workspace.snapshots, workspace.figures
        self._title.setText(workspace.title)
        needs = f"{figures.attention:,} need{'s' if figures.attention == 1 else ''} attention"
        facts = (counted(figures.live, "note"), needs, f"{figures.archived:,} archived")
        self.summary.setText(" · ".join(facts))
        self._show_charts()
        self.insights.refresh()
        live = within(ALL, newest_first(snapshots), snapshots)
        urgent = listed(View("review"), "urgency", snapshots)
        self.attention.set([self._line(entry, ALL) for entry in urgent[:_LINES]])
        self.recent.set([self._line(entry, ALL) for entry in live[:_LINES]])
        decided = timeline(snapshots)[:3]
        self.decisions.set([self._decided(entry) for entry in decided])

    def _show_charts(self) -> None:
        figures, show = self.context.workspace.figures, self.context.navigator.show_view
        judged = sum(number for _, number in figures.badges)
        parts = [
            CardRow(
                badge.label,
                TONE_ICONS[badge.tone],
                partial(show, View("badge", badge.label)),
                f"{number:,}",
                badge.tone,
                share=number / judged,
            )
            for badge, number in figures.badges
        ]
        current = sum(number for badge, number in figures.badges if badge.tone == "good")
        # Rounded down, so that 100% means every one.
        self.ring.set(parts, f"{current * 100 // judged}%" if judged else "–", "current")
        self.badges.set([part._replace(share=0) for part in parts])
        most = max((number for _, number in figures.kinds), default=1)
        kinds = [(View("kind", kind), number) for kind, number in figures.kinds]
        self.kinds.set(
            [
                CardRow(
                    title_of(kind),
                    KIND_ICONS[kind.value],
                    partial(show, kind),
                    f"{n:,}",
                    share=n / most,
                )
                for kind, n in kinds
            ]
        )

    def _line(self, entry: Entry, view: View) -> CardRow:
        every = self.context.workspace.choice == EVERY_PROJECT
        trailing = " · ".join(
            filter(None, (name_of(entry.project) * every, note_age(entry.date, entry.modified)))
        )
        go = partial(self.context.navigator.go, Place(view, note=entry.address))
        if not has_note(entry):
            return CardRow(entry.title, KIND_ICONS[entry.kind], go, trailing)
        word, tone, _ = badge_of(entry)
        return CardRow(entry.title, TONE_ICONS[tone], go, f"{word} · {trailing}".strip(" ·"), tone)

    def _decided(self, entry: Entry) -> CardRow:
        why = f"because {entry.why}" if entry.why else entry.hook
        return self._line(entry, _DECISIONS)._replace(detail=why)

    def _card(self, title: str, body: QLayout, link: str = "", view: View = ALL) -> QFrame:
        top = row(8, label(title, "strong"), None, spacing=0)
        top.addStrut(24)
        if link:
            top.addWidget(button(link, partial(self.context.navigator.show_view, view), "link"))
        inside = column(top, margins=(10, 12, 10, 10), spacing=4)
        inside.addLayout(body, 1)
        return frame("card", inside)
