"""Rate limits, the log, metrics and settings."""

import json
import logging
import subprocess
import sys
from types import SimpleNamespace

import aiohttp
import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.process.logs import Format
from bot.process.metrics import Metrics
from bot.process.settings import Settings
from bot.workers import allowance, workshop
from engine.core.errors import Refusal
from tests.bot.server import Server, said


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    for module in (allowance, workshop):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


async def test_a_user_who_goes_too_fast_waits_and_nobody_else_does(server, clock):
    await server.found(players=2)
    server.env.bot.pace = allowance.Pace()
    for credits in range(50):
        await server.gm.slash("gm set", stat="credits", value=credits)
    clock.now += 4
    refused = said(await server.gm.slash("gm set", stat="credits", value=999))
    assert "too fast" in refused and "6 seconds" in refused and (await server.sheet()).credits == 49
    assert "too fast" not in said(await server.ada.slash("phase"))
    clock.now += 6
    await server.gm.slash("gm set", stat="credits", value=999)
    assert (await server.sheet()).credits == 999


def test_a_crowded_server_is_limited_as_a_whole(clock):
    pace = allowance.Pace()
    for user in range(500):
        pace.admit(user, server=1)
    with pytest.raises(Refusal, match="This server"):
        pace.admit(501, server=1)
    pace.admit(501, server=2)


async def test_a_server_that_has_used_its_share_of_slow_work_leaves_the_others_theirs(server, clock):
    far = Server(server.env, server.database_url)
    await server.found(players=0)
    await far.found(players=0)
    async with server.env.bot.workshop.long.place(server.guild.id):
        clock.now += 60
    assert "had its share" in said(await server.gm.slash("campaign export"))
    assert "Credits" in said(await server.gm.slash("settlement"))
    assert (await far.gm.slash("campaign export")).response.attachments
    clock.now += 300
    assert (await server.gm.slash("campaign export")).response.attachments


@pytest.mark.faulty
async def test_an_errors_reference_finds_its_log_line_and_the_metrics_count_it(server, caplog, monkeypatch):
    await server.found(players=0)
    metrics = Metrics("127.0.0.1", 0)
    server.env.bot.observe = metrics.observe

    async def broken(change):
        raise RuntimeError("Bot the.token, at /webhooks/42/reply-token, in postgresql://me:p@ss@db/keeper")

    monkeypatch.setattr(server.env.bot.campaigns.store.writer, "commit", broken)
    reference = said(await server.gm.slash("gm set", stat="credits", value=1)).split()[-1].rstrip(".")
    lines = [Format("the.token", as_json=True).format(record) for record in caplog.records]
    (entry,) = [json.loads(line) for line in lines if reference in line]
    campaign = await server.campaign()
    assert (entry["reference"], entry["command"], entry["campaign"]) == (
        reference,
        "gm set",
        str(campaign.row.id),
    )
    assert (
        "Bot [hidden], at /webhooks/42/[hidden], in postgresql://me:[hidden]@db/keeper" in entry["traceback"]
    )
    assert campaign.row.seed.hex() not in "".join(lines) and repr(campaign.row.seed) not in repr(campaign.row)

    address = f"http://127.0.0.1:{metrics.server.server_port}/metrics"
    async with aiohttp.ClientSession() as session, session.get(address) as page:
        served = await page.text()
    metrics.server.shutdown()
    metrics.server.server_close()
    assert "keeper_errors_total 1.0" in served and 'seconds_count{command="gm set"} 1.0' in served


def test_the_plain_log_hides_the_token_too():
    record = logging.LogRecord("x", logging.INFO, "", 0, "token %s", ("the.token",), None)
    assert Format("the.token", as_json=False).format(record).endswith("token [hidden]")


def test_settings(monkeypatch):
    assert Settings(_env_file=None).metrics_port is None
    monkeypatch.setenv("SHARD_COUNT", "8")
    monkeypatch.setenv("SHARDS", "4 – 7")
    assert Settings(_env_file=None).shards == [4, 5, 6, 7]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"SHARDS": "0-3", "SHARD_COUNT": "2"}, "SHARDS needs a SHARD_COUNT of at least 4"),
        ({"SHARDS": "first"}, "SHARDS must be one shard or a range"),
        ({"METRICS_PORT": "yes"}, "METRICS_PORT should be"),
        ({"DATABASE_URL": "sqlite://"}, "DATABASE_URL must name a file"),
        ({"DATABASE_URL": "sqlite:///:memory:"}, "DATABASE_URL must name a file"),
    ],
)
def test_a_bad_setting_is_named(settings, advice):
    result = CliRunner().invoke(app, ["health"], env=settings)
    assert result.exit_code == 1 and advice in result.output


def test_an_env_file_is_read_as_editors_save_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    typed = 'DATABASE_URL = " sqlite:///~/keeper.db " \r\nLOG_FORMAT=text  # for now\r\n'
    (tmp_path / ".env").write_bytes(typed.encode("utf-8-sig"))
    assert (Settings().database_url, Settings().log_format) == (f"sqlite:///{tmp_path}/keeper.db", "text")
    (tmp_path / ".env").write_bytes(typed.encode("utf-16"))
    assert "save it with the encoding UTF-8" in CliRunner().invoke(app, ["health"]).output


def test_the_light_commands_load_neither_discord_nor_the_rules():
    script = """
import sys
from typer.testing import CliRunner
from bot.cli import app
for word in ("--help", "health", "backup"):
    CliRunner().invoke(app, [word], env={"DATABASE_URL": "sqlite:///none.db"}, catch_exceptions=False)
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert {"bot.process.health", "bot.store.backups"} <= loaded
    assert not loaded & {"discord", "matplotlib", "icepool", "engine.core.content"}
