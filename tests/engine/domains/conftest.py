import pytest

from tests.engine.domains.world import WorldTable


@pytest.fixture
def r():
    return WorldTable()
