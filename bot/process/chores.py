"""What the running process does by the clock."""

import asyncio
import logging
from datetime import UTC, datetime
from pathlib import Path

from bot.app import Keeper
from bot.campaigns.deadline import HOUR
from bot.process.health import BEAT_SECONDS, report_backups
from bot.process.metrics import Metrics
from bot.store.backups import BackupProblem, back_up_daily

log = logging.getLogger(__name__)


async def keep_watch(bot: Keeper, health_file: Path, metrics: Metrics | None) -> None:
    """Report good health, and take up whatever a process that has since died left due."""
    await bot.wait_until_ready()
    while True:
        bot.courier.sweep()
        bot.timekeeper.sweep()
        try:
            owed = await bot.campaigns.store.count_owed()
            if metrics:
                metrics.owed.set(owed)
            if not any(shard.is_closed() for shard in bot.shards.values()):
                await asyncio.to_thread(health_file.touch)
        except Exception as error:
            log.warning("Unhealthy: %s", error)
        await asyncio.sleep(BEAT_SECONDS)


def tend_backups(database: Path, health_file: Path, now: datetime) -> None:
    try:
        trouble = "\n".join(back_up_daily(database, now))
    except Exception as error:
        trouble = f"Backups are failing, and are tried again each hour. {error}"
        log.error("%s", trouble, exc_info=not isinstance(error, BackupProblem))
    try:
        report_backups(health_file, trouble)
    except OSError as error:
        log.warning("Could not tell `keeper health` about the backups: %s", error)


async def keep_backups(database: Path, health_file: Path) -> None:
    while True:
        await asyncio.to_thread(tend_backups, database, health_file, datetime.now(UTC))
        await asyncio.sleep(HOUR)
