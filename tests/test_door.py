"""The door: what ways in may import, and what using it costs."""

import pickle
import subprocess
import sys
import tomllib
from pathlib import Path

from attic import Attic


def test_ways_in_are_allowed_at_most_30_named_modules():
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    (door,) = (each for each in contracts if each.get("source_modules") == ["attic_app"])
    allowed = {"attic", *(line.partition(" -> ")[2] for line in door["ignored_imports"])}
    assert len(allowed) <= 30
    assert not [name for name in allowed if "*" in name or name.endswith(".layout")]


def test_opening_the_door_loads_no_use_case(folder):
    program = "import sys, attic; attic.Attic('.').exists(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=folder.path, text=True)
    assert "attic.project" in loaded.split()
    assert not [name for name in loaded.split() if name.startswith("attic.actions")]


def test_each_group_is_the_class_that_it_is_declared_as(folder):
    declared = {
        name: hint[hint.index("[") + 1 : -1] for name, hint in Attic.__annotations__.items()
    }
    groups = {name: getattr(folder.attic, name) for name in declared}
    classes = {name: each if callable(each) else type(each) for name, each in groups.items()}
    assert declared
    assert {name: each.__name__ for name, each in classes.items()} == declared


def test_a_method_of_a_group_can_be_sent_to_another_process(folder):
    folder.attic.stash("Ten.", slug="pool")
    log = pickle.loads(pickle.dumps(folder.attic.history.log))
    assert [entry.slugs for entry in log()] == [("pool",)]
