"""The arguments and options that several commands take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from attic.errors import AtticError
from attic.store.fields import KINDS, TYPES
from attic_app.cli.session import PATH, Session

Decorator = Callable[[Any], Any]


def together(*options: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def complete_slug(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """For `shell_complete=` on an argument that names a note."""
    try:
        slugs = Session(cwd=context.params.get("cwd")).attic.slugs()
    except AtticError:
        return []
    return [slug for slug in slugs if slug.startswith(typed) and slug.isprintable()]


def citations_option(flag: str, purpose: str) -> Decorator:
    return click.option(
        flag, multiple=True, metavar="A,B", type=PATH, help=f"{purpose} May repeat."
    )


def one_name(name: str | None, slug: str | None) -> str:
    """The value of `slug_argument_or_option`."""
    if not (name := name or slug) or slug not in (None, name):
        raise click.UsageError("Name one note.", click.get_current_context())
    return name


slug_argument = click.argument("name", metavar="SLUG", shell_complete=complete_slug)
# Attic 1.6 names the note with --slug.
slug_argument_or_option = together(
    click.argument("name", metavar="[SLUG]", required=False, shell_complete=complete_slug),
    click.option("--slug", shell_complete=complete_slug, help="The same as SLUG."),
)
force_option = click.option(
    "--force", is_flag=True, help="Save what looks like a credential but is none."
)
filter_options = together(
    click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="May repeat."),
    click.option("--type", "types", multiple=True, type=click.Choice(TYPES), help="May repeat."),
    click.option("--tag", "tags", multiple=True, help="Only notes with all these tags."),
)
