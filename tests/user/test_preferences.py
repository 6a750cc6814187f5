"""The user's settings file."""

from pathlib import Path

import pytest

from attic import InvalidInput, Settings
from attic.user.preferences import load_preferences, remember_project


def test_a_project_whose_path_is_not_utf_8_is_refused_in_words(tmp_path):
    remember_project(Settings(), tmp_path)
    with pytest.raises(InvalidInput, match="not UTF-8"):
        remember_project(Settings(), Path("caf\udce9"))
    assert load_preferences(Settings()).projects == (tmp_path,)
