import pytest

from tests.engine.domains.realm import Realm


@pytest.fixture
def r():
    return Realm()
