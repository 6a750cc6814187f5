"""search and list."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import click

from attic import Note, replies
from attic.actions.search import FIELDS, STATES, Query, Results
from attic.freshness.verdict import Verdict
from attic.text.plain import counted, shortened
from attic_app.cli.options import complete_slug, filter_options
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled, Terminal

_MOST_FACET_VALUES = 8


@command(
    "attic search why are sessions signed with the old key",
    "attic search getUserById kind:finding -tag:legacy after:30d",
    """attic search '"connection pool"' OR pgbouncer is:stale --facets""",
    "attic search --related pool-size",
    docs=True,
)
@click.argument("words", metavar="QUERY", nargs=-1)
@click.option(
    "--limit", type=click.IntRange(min=0), default=20, metavar="N", help="Show N notes (20)."
)
@click.option("--all-projects", is_flag=True, help="Search every project that Attic knows.")
@click.option("--no-worktrees", is_flag=True, help="Leave out sibling worktrees' notes.")
@click.option(
    "--facets", is_flag=True, help="Count the matches by kind, tag, type, file and state."
)
@click.option(
    "--related",
    metavar="SLUG",
    shell_complete=complete_slug,
    help="In place of a query: notes on the same subject as this one.",
)
def search(
    session: Session,
    words: tuple[str, ...],
    limit: int,
    all_projects: bool,
    no_worktrees: bool,
    facets: bool,
    related: str | None,
) -> None:
    """Find notes by words, code or a whole question.

    \b
    "a phrase"   -word   this OR that
    kind:  tag:  type:  file:  before:  after:
    is:stale  is:outdated  is:record  is:undecided  is:pinned  is:archived
    """
    if words == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    _check_usage(words, related, facets)
    finder = session.attic.finder
    with session.err.progress("Indexing") as progress:
        find = (
            partial(finder.search, " ".join(words), facets=facets)
            if related is None
            else partial(finder.related, related)
        )
        results = find(
            limit=limit, all_projects=all_projects, worktrees=not no_worktrees, progress=progress
        )
    if session.json:
        session.reply(replies.searched(results))
    else:
        _show_results(session, results, labelled=all_projects)
        session.warn(results.warnings)


# `-word` and `--no-verify` are things to search for. With `-h` known, `-hook` would ask for help.
search.context_settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def _check_usage(words: Sequence[str], related: str | None, facets: bool) -> None:
    context = click.get_current_context()
    if related is not None and (words or facets):
        raise click.UsageError("--related takes the place of a query and of --facets.", context)
    if related is None and not "".join(words).strip():
        raise click.UsageError("Say what to search for.", context)
    # Alone, such a word can only be the query. Beside one, it may be a mistyped flag.
    for word in words if len(words) > 1 else ():
        if word.startswith("--") and (meant := _probably_meant(word.partition("=")[0])):
            raise click.UsageError(
                f"There is no option {word}. Did you mean {meant}? "
                "To search for it, put the whole query in quotes.",
                context,
            )


def _probably_meant(flag: str) -> str | None:
    from difflib import get_close_matches

    name = flag.removeprefix("--")
    if name in FIELDS or name in STATES:
        return f"{name}:…" if name in FIELDS else f"is:{name}"
    flags = [known for parameter in search.params for known in parameter.opts]
    near = [] if flag in flags else get_close_matches(flag, flags, n=1, cutoff=0.85)
    return near[0] if near else None


def _show_results(session: Session, results: Results, *, labelled: bool) -> None:
    out = session.out
    if results.correction:
        out.line(
            Styled("Showing results for ", "muted"), Styled(results.correction, "strong"), "\n"
        )
    for hit in results.hits:
        verdict = hit.verdict
        details = [hit.kind_label, hit.date, "pinned" * hit.pinned]
        details.append(hit.project.name if labelled and not hit.branch else "")
        where = f" · on {hit.branch}, in {hit.project}" if hit.branch else ""
        out.line(*_marked(hit.title, hit.title_ranges, "strong"))
        out.line(
            *("  ", Styled(hit.handle, "name")),
            *([Styled(" · ", "muted"), Styled(hit.label, verdict.tone)] if verdict else []),
            Styled("".join(f" · {detail}" for detail in details if detail), "muted"),
            Styled(where, "warning"),
        )
        if hit.snippet:
            out.line("  ", *_marked(hit.snippet, hit.snippet_ranges))
        out.line()
    if not results.total:
        out.line("No notes match.")
    elif len(results.hits) < results.total:
        shown = f"{len(results.hits)} of {counted(results.total, 'note')}"
        out.line(Styled(f"{shown}. Pass --limit for more.", "muted"))
    else:
        out.line(Styled(f"{counted(results.total, 'note')}.", "muted"))
    _show_facets(session, results.facets or {})


def _show_facets(session: Session, facets: Mapping[str, Mapping[str, int]]) -> None:
    for field, counts in facets.items():
        shown = [f"{value} {count:,}" for value, count in counts.items()][:_MOST_FACET_VALUES]
        if more := len(counts) - len(shown):
            shown.append(f"{more:,} more")
        if shown:
            session.out.line(Styled(f"{field}:".ljust(6), "name"), " · ".join(shown))


def _marked(
    text: str, ranges: Sequence[tuple[int, int]], style: str | None = None
) -> Iterator[str | Styled]:
    done = 0
    for start, end in (*ranges, (len(text), len(text))):
        yield Styled(text[done:start], style) if style else text[done:start]
        yield Styled(text[start:end], "match")
        done = end


@command(
    "attic list",
    "attic list --kind decision --after 3m",
    "attic list --stale --file src/auth",
    name="list",
    docs=True,
)
@filter_options
@click.option("--file", "files", multiple=True, metavar="PATH", help="Only notes that cite it.")
@click.option("--pinned", is_flag=True, help="Only pinned notes.")
@click.option("--stale", is_flag=True, help="Only notes that need attention.")
@click.option("--archived", is_flag=True, help="The archive, in place of the live notes.")
@click.option("--all", "everything", is_flag=True, help="The live notes and the archive.")
@click.option("--before", metavar="DATE", help="Such as 2026-03-01, 2026-03 or 30d.")
@click.option("--after", metavar="DATE", help="On or after it.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the newest N.")
@click.option("--no-freshness", is_flag=True, help="Leave the badges out, and run no git.")
def list_notes(
    session: Session,
    pinned: bool,
    stale: bool,
    archived: bool,
    everything: bool,
    limit: int | None,
    no_freshness: bool,
    **filters: Any,
) -> None:
    """The notes with their badges, newest first."""
    archive = None if everything else archived
    query = Query.of(pinned=pinned or None, stale=stale or None, archived=archive, **filters)
    rows, total, warnings = session.attic.finder.select(query, limit, freshness=not no_freshness)
    if session.json:
        items = [replies.listed(note, verdict) for note, verdict in rows]
        session.reply({"total": total, "items": items, "warnings": warnings})
        return
    _show_list(session.out, rows)
    if session.out.interactive:
        shown = f"{len(rows):,} of " if len(rows) < total else ""
        session.out.line(Styled(shown + counted(total, "note"), "muted"))
    session.warn(warnings)


def _show_list(out: Terminal, rows: Sequence[tuple[Note, Verdict | None]]) -> None:
    slug_width = min(36, max((len(note.slug) for note, _ in rows), default=0))
    badge_width = max((len(verdict.label) for _, verdict in rows if verdict), default=0)
    columns = shutil.get_terminal_size().columns
    for note, verdict in rows:
        cells = [Styled(f"{note.slug:<{slug_width}}  ", "name")]
        if verdict:
            cells.append(Styled(f"{verdict.label:<{badge_width}}  ", verdict.tone))
        cells.append(Styled(f"{note.date:<10}  {note.kind:<8}  ", "muted"))
        title = ("* " if note.pinned else "") + note.title + (note.fate and f" ({note.fate})")
        room = max(20, columns - sum(len(cell.text) for cell in cells))
        out.line(*cells, shortened(title, room) if out.interactive else title)
