"""desktop install."""

from __future__ import annotations

import click

from attic import Attic
from attic.errors import InvalidInput
from attic_app.cli.session import Session, command
from attic_app.cli.terminal import Styled


@command(
    "attic desktop install",
    "attic desktop install --start-at-login",
    "attic desktop install --remove",
)
@click.argument("action", type=click.Choice(["install"]), metavar="install")
@click.option("--remove", is_flag=True, help="Take it all away again. Notes and settings stay.")
@click.option("--start-at-login", is_flag=True, help="Also start, with no window, at each login.")
def desktop(session: Session, action: str, remove: bool, start_at_login: bool) -> None:
    """Add the launcher, icon and attic: link handler for this user."""
    if remove and start_at_login:
        raise InvalidInput("Give --remove or --start-at-login, not both.")
    here = Attic.user(session.settings).desktop()
    changed = here.remove() if remove else here.install()
    if start_at_login:
        changed = list(dict.fromkeys(changed + here.set_start_at_login(True)))
    summary = "Attic is in your launcher, and opens attic: links."
    if remove:
        summary = "Removed the launcher and the link handler." if changed else "Nothing to remove."
    state = {"installed": here.is_installed(), "startsAtLogin": here.starts_at_login()}
    session.reply({**state, "changed": changed}, summary)
    for place in () if session.json else changed:
        session.out.line(Styled(f"  {place}", "muted"))
