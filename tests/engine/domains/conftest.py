import pytest

from tests.engine.domains.world import Realm


@pytest.fixture
def r():
    return Realm()
