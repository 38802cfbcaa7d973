import socket
import sqlite3
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.bot.standin import start_and_stop
from tests.wire.loopback import TOKEN, stand_in


def simulate(*options):
    return CliRunner().invoke(app, ["simulate", *options])


def test_simulate_plays_the_same_campaign_for_the_same_seed():
    first = simulate("--phases", "20", "--seed", "1")
    assert first.exit_code == 0 and first.output.count("=== Phase") == 20
    assert first.output == simulate("--phases", "20", "--seed", "1").output
    assert first.output != simulate("--phases", "20", "--seed", "2").output
    assert simulate("--phases", "0").exit_code == 2


async def test_run_prints_the_invite_link_and_stops_cleanly_on_sigterm(tmp_path):
    standin, output = await start_and_stop(sys.executable, tmp_path)
    assert "https://discord.com/oauth2/authorize?client_id=42" in output and TOKEN not in output
    assert standin.gateway.identified[0]["intents"] == 1
    assert {"campaign", "return", "salvage", "roll"} <= {command["name"] for command in standin.rest.syncs[0]}
    assert not (tmp_path / "data" / "keeper.db-wal").exists()


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "wrong"}, "refused the token"),
        ({"DISCORD_TOKEN": TOKEN, "DATABASE_URL": "keeper.db"}, "DATABASE_URL is not usable"),
        ({"DISCORD_TOKEN": TOKEN, "DATABASE_URL": "sqlite:///notes.txt"}, "Could not open the database"),
        ({"DISCORD_TOKEN": TOKEN, "DATABASE_URL": "sqlite:///newer.db"}, "from a newer Keeper"),
    ],
)
async def test_run_says_briefly_what_to_put_right(tmp_path, settings, advice):
    (tmp_path / "notes.txt").write_text("not a database, but long enough to be taken for one " * 9)
    with closing(sqlite3.connect(tmp_path / "newer.db")) as newer:
        newer.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('z')"
        )
    before = (tmp_path / "newer.db").read_bytes()
    async with stand_in(tmp_path) as discord:
        process = await discord.launch(**settings)
        assert await process.ended() == 1
    assert advice in process.output and "Traceback" not in process.output
    assert (tmp_path / "newer.db").read_bytes() == before


def test_demo_says_when_its_port_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["demo", "--no-browser", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1 and "Leave out --port" in result.output


@pytest.mark.parametrize("rules", ["domains", "both"])
def test_simulate_plays_the_other_rulebook(rules):
    result = simulate("--phases", "3", "--rules", rules)
    assert result.exit_code == 0 and "news of month 2" in result.output


def test_simulate_compares_a_house_rule_over_many_runs_and_plots_it(tmp_path):
    (tmp_path / "dear.toml").write_text("[numbers]\nbase_upkeep = 5000")
    chart = tmp_path / "chart.png"
    result = simulate(
        "--phases", "4", "--runs", "6", "--pack", str(tmp_path / "dear.toml"), "--plot", str(chart)
    )
    debt = next(line for line in result.stdout.splitlines() if line.startswith("Ever in debt")).split()
    assert debt[-1] == "100%" != debt[-2] and "Playing" in result.stderr
    assert chart.read_bytes().startswith(b"\x89PNG")
    assert "No such file" in simulate("--pack", str(tmp_path / "none.toml")).output
