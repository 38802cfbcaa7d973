"""Settings, from the environment or a `.env` file."""

import re
from pathlib import Path
from tempfile import gettempdir
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, SecretStr, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def _shard_range(typed: str) -> list[int]:
    found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", typed)
    if not found or int(found[2] or found[1]) < int(found[1]):
        raise ValueError("must be one shard or a range, like 0 or 0-3.")
    return list(range(int(found[1]), int(found[2] or found[1]) + 1))


def _lasting_database(typed: str) -> str:
    url = typed.strip()
    if re.fullmatch(r"sqlite[+\w]*:///?(:memory:)?", url):
        raise ValueError("must name a file, like sqlite:///data/keeper.db")
    # No shell has seen it, and SQLite would use a folder named ~.
    return re.sub(r"(?<=:///)~(?=/)", lambda _: str(Path.home()), url)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", extra="ignore", env_ignore_empty=True
    )

    discord_token: SecretStr = SecretStr("")
    database_url: Annotated[str, AfterValidator(_lasting_database)] = "sqlite:///data/keeper.db"
    start_afresh: str = ""
    discord_api_url: HttpUrl = HttpUrl("https://discord.com/api/v10")
    shard_count: int | None = Field(default=None, ge=1)
    shards: Annotated[list[int], BeforeValidator(_shard_range), NoDecode] = Field([], validate_default=False)
    log_format: Literal["json", "text"] = "json"
    health_file: Path = Path(gettempdir(), "keeper-health")
    metrics_port: int | None = Field(default=None, ge=1, le=65535)
    metrics_address: str = "127.0.0.1"

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shards and self.shards[-1] >= (self.shard_count or 0):
            raise ValueError(f"SHARDS needs a SHARD_COUNT of at least {self.shards[-1] + 1}.")
        return self
