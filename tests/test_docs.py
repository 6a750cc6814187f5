"""The manual is checked against the product: its `sh` and `python` blocks are run on the demo."""

import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import attic
from attic.actions.demo import build_demo
from attic_app.cli.main import OTHER_WAYS_IN, cli
from tests.support import Project

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def address(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def commands(group=cli, path="attic"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        elif not command.hidden:
            yield f"{path} {name}", command


@pytest.fixture
def demo(tmp_path):
    return Project(build_demo(tmp_path / "demo", attic.Settings()).project)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=address)
def test_the_commands_of_a_page_work_in_order(demo, page):
    script = "\n".join(blocks(page, "sh"))
    how = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    done = subprocess.run(["bash", "-exo", "pipefail", "-c", script], cwd=demo.path, **how)
    assert done.returncode == 0, done.stderr[-2000:]


def test_the_library_example_works(demo):
    script = "\n".join(blocks(ROOT / "docs/reference/library.md", "python"))
    subprocess.run([sys.executable, "-c", script], cwd=demo.path, check=True, capture_output=True)
    assert demo.attic.note("retries-stop-after-twelve").pinned


def test_every_command_and_flag_is_documented():
    reference = (ROOT / "docs/reference/cli.md").read_text("utf-8")
    rows = [line for line in reference.split("\n") if line.startswith("| `attic ")]
    missing = [name for name in OTHER_WAYS_IN if f"`attic {name}" not in reference]
    for name, command in commands():
        row = "".join(row for row in rows if re.search(rf"`{name}[ `]", row.split("|")[1]))
        options = [each for each in command.params if isinstance(each, click.Option)]
        flags = {flag for each in options if not each.hidden for flag in each.opts[:1]}
        undocumented = [flag for flag in flags - {"--json", "--cwd"} if flag not in row]
        missing += [f"{name} {flag}" for flag in undocumented] if row else [name]
    assert missing == []


def test_the_manual_names_no_command_that_does_not_exist():
    named = set(re.findall(r"(?:^|`)attic ([a-z]+)", MANUAL, re.MULTILINE))
    assert named - {*cli.list_commands(click.Context(cli)), *OTHER_WAYS_IN} == set()


def test_the_public_api_is_documented():
    reference = (ROOT / "docs/reference/library.md").read_text("utf-8")
    members = [name for name in vars(attic.Attic) if name[0] != "_"]
    # From `named` on, the members serve the ways in.
    names = [*attic.__all__, *members[: members.index("named")]]
    assert [name for name in names if not re.search(rf"`(\w+\.)?{name}\b", reference)] == []


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.M)


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=address)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    links = re.findall(r'(?:\]\(|src(?:set)?=")(?!https?:)([^)"]+)', text)
    assert [link for link in links if not leads_somewhere(page, link)] == []
    assert page.parent == ROOT or f"({address(page)})" in PAGES[0].read_text("utf-8")
