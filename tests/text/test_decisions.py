import pytest

from attic.text.dates import read_date
from attic.text.decisions import Record

CONTEXT = "\n\n## Context\n\nSlow."


@pytest.mark.parametrize(
    ("text", "standing", "successor"),
    [
        ("## Status\n\nAccepted\n\n* Superceded by [2](2-b.md)", "superseded", "[2](2-b.md)"),
        ("Status\n------\n\n~~Accepted~~ Deprecated on 2021-01-05", "deprecated", ""),
        ("## 1. Status: ✅ **Approved**", "accepted", ""),
        ("**Date** 2020-01-21\n\n**Status** Proposed", "proposed", ""),
        ("| Status | Date |\n|--|--|\n| Superseded by ADR-7 | 2021-01-19 |", "superseded", "ADR-7"),
        ("| Status | Rejected |\n|--|--|\n| Owner | Kim |", "rejected", ""),
        ("| | |\n|--|--|\n| Status | Draft |\n| Superseded by: | N/A |", "proposed", ""),
        ("| | |\n|--|--|\n| Status | Approved |\n| Superseded by | 0012 |", "superseded", "0012"),
        ("<table><tr>\n<th>status</th>\n<td>rejected</td>\n</tr></table>", "rejected", ""),
        ("## Status\n\n- [ ] Rejected\n- [x] Accepted\n- [ ] Deprecated", "accepted", ""),
        ("## Status\n\n![s](https://img.example/badge/status-rejected-red)", "rejected", ""),
        ("> [!WARNING]\n> This decision has been replaced by [[b]].", "superseded", "[[b]]"),
        ("Status: Accepted (2020), later superseded by ADR 9", "superseded", "9"),
        ("Status: Accepted. Supersedes ADR-3, which was rejected by the board", "accepted", ""),
        ("Status: Accepted (rejected options are below)", "accepted", ""),
        ("Status: Partly superseded by ADR-3", "accepted", ""),
        ("Status: Proposed, to be superseded by ADR-3", "proposed", ""),
        ("Status: [proposed | rejected | accepted | superseded by ADR-5]", "unknown", ""),
        ("* Status: ersetzt durch [5](5.md)", "superseded", "[5](5.md)"),
        ("* Status: akzeptiert, ersetzt ADR-0002", "accepted", ""),
        ("## Statut\n\n*Remplacée par* ADR 4", "superseded", "4"),
        ("**Statut :** Accepté ; remplace ADR 4", "accepted", ""),
        ("- Estado: reemplazado por `0005`", "superseded", "0005"),
        ("**Data:** 11/10/2026 · **Status:** SUBSTITUÍDA pela 0030", "superseded", "0030"),
        ("- **Stato:** Accettata; precisata da ADR-0043", "accepted", ""),
        ("Status: częściowo zastąpiony przez ADR-035", "accepted", ""),
        ("## Status\n\nVervangen door ADR 8", "superseded", "8"),
        ("Статус: отклонено", "rejected", ""),
        ("```yaml\nstatus: deprecated\n```\n\n    status: rejected", "", ""),
        ("`status: deprecated` <!--\nStatus: rejected -->", "", ""),
        ("## Options\n\n### Redis\n\nStatus: rejected\n\n#### Status\n\nRejected", "", ""),
        ("## Decision\n\nEach row has:\n\n- status: deprecated", "", ""),
    ],
)
def test_a_status_is_read_where_records_put_it_and_nowhere_else(text, standing, successor):
    status = Record(f"# Poll\n\n{text}{CONTEXT}").status
    assert (status.standing, status.successor) == (standing, successor)


def test_a_log_of_many_decisions_has_no_one_status():
    entry = "## ADR {}\n\n**Status:** {}\n\n**Context:** Slow.\n\n**Decision:** Go.\n\n"
    log = f"# Log\n\n{entry.format(1, 'superseded by ADR 2')}{entry.format(2, 'accepted')}"
    assert not Record(log).status.retired


@pytest.mark.parametrize(
    ("line", "replaced"),
    [
        ("Status: accepted (supersedes ADR-2 and ADR-3)", ["ADR-2", "ADR-3"]),
        ("Replaces: [A](a.md)", ["[A](a.md)"]),
        ("Status: active (supersedes D-016 for latency specifically)", []),
        ("Supersedes ADR-6, in part", []),
        ("Supersedes: N/A", []),
    ],
)
def test_only_what_is_replaced_whole_is_a_predecessor(line, replaced):
    assert list(dict.fromkeys(Record(f"# Queue\n\n{line}{CONTEXT}").predecessors)) == replaced


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('## Decision Outcome\n\nChosen option: "nx", because it\ncaches. So.', "it caches."),
        (
            '## Decision\n\nUse "Good, because", because\n\n* it is short\n* we do',
            "it is short; we do",
        ),
        ("## Entscheidung\n\nWir nehmen Vite, weil es schnell ist.", "es schnell ist."),
        ("## Décision\n\nNous gardons Jest parce qu'il suffit.", "il suffit."),
        ("## Decisión\n\nPostgres.\n\n### Justificación\n\nYa lo operamos.", "Ya lo operamos."),
        ("**Decision:** Go.\n**Rationale:** One binary.\n**Consequences:** Few.", "One binary."),
        (
            '## Decision\n\n"B", because it comes out best (see below).\n\n## Pros and Cons\n\n'
            "### A\n\n* Good, because old.\n\n### B\n\n* Bad, because new.\n* Good, because fast.",
            "fast.",
        ),
        ("## Decision\n\nWe use nx.", "Builds are slow."),
    ],
)
def test_the_reason_is_the_records_own_and_never_its_question(text, reason):
    assert Record(f"# T\n\n## Context\n\nWhich tool? Builds are slow.\n\n{text}").reason == reason


@pytest.mark.parametrize(
    "text",
    [
        "_06 juin 2023_",
        "- Datum: Dienstag, 6. Juni 2023",
        "## Fecha\n\n6 de junio de 2023",
        "| Date | Status |\n|--|--|\n| June 6th, 2023 | Draft |",
        "Status: Accepted on 2023-06-06",
        "```\ndate: 2001-01-01\n```\n\nData: 6 czerwca 2023",
    ],
)
def test_dates(text):
    assert read_date(Record(f"# T\n\n{text}{CONTEXT}").dates[0]) == "2023-06-06"
