import pytest

from tests.engine.domains.war.field import Field


@pytest.fixture
def r():
    return Field()
