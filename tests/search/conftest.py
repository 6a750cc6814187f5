import pytest

from tests.search.notes import Notes


@pytest.fixture
def notes(folder):
    return Notes(folder)
