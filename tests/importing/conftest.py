import pytest

from attic.importing.plan import apply_import
from attic.importing.planning import plan_import


@pytest.fixture
def bring():
    """Import a path, given from the project, and return the plan."""

    def bring(project, path="notes"):
        plan = plan_import(project.store, project.path / path)
        apply_import(project.store, plan)
        return plan

    return bring
