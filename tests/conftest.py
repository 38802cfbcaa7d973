import pytest

from tests.bot.databases import new_postgres_database


@pytest.fixture
def database_url(tmp_path, request):
    if getattr(request, "param", "sqlite") == "sqlite":
        yield f"sqlite:///{tmp_path}/keeper.db"
    else:
        with new_postgres_database() as url:
            yield url
