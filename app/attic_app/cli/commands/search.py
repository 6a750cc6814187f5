"""`attic search`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from attic import replies
from attic.text.plain import counted
from attic_app.cli.session import Session, command, complete_slug
from attic_app.cli.terminal import Styled

if TYPE_CHECKING:
    from attic.actions.search import Results

_MOST_FACET_VALUES = 8


@command(
    "attic search why are sessions signed with the old key",
    "attic search getUserById kind:finding -tag:legacy after:30d",
    """attic search '"connection pool"' OR pgbouncer is:stale --facets""",
    "attic search --related pool-size",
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
    kind:  tag:  type:  file:  is:stale  is:pinned  is:archived  before:  after:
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
        _print(session, results, labelled=all_projects)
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

    from attic.actions.search import FIELDS, STATES

    name = flag.removeprefix("--")
    if name in FIELDS or name in STATES:
        return f"{name}:…" if name in FIELDS else f"is:{name}"
    flags = [known for parameter in search.params for known in parameter.opts]
    near = [] if flag in flags else get_close_matches(flag, flags, n=1, cutoff=0.85)
    return near[0] if near else None


def _print(session: Session, results: Results, *, labelled: bool) -> None:
    out = session.out
    if results.correction:
        out.line(
            Styled("Showing results for ", "muted"), Styled(results.correction, "strong"), "\n"
        )
    for hit in results.hits:
        verdict = hit.verdict
        details = [hit.kind, hit.date, "pinned" * hit.pinned]
        details.append(hit.project.name if labelled and not hit.branch else "")
        where = f" · on {hit.branch}, in {hit.project}" if hit.branch else ""
        out.line(*_marked(hit.title, hit.title_ranges, "strong"))
        out.line(
            *("  ", Styled(hit.handle, "name")),
            *([Styled(" · ", "muted"), Styled(verdict.label, verdict.tone)] if verdict else []),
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
    _print_facets(session, results.facets or {})


def _print_facets(session: Session, facets: Mapping[str, Mapping[str, int]]) -> None:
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
