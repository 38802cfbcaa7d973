"""What the running process does by the clock."""

import asyncio
import logging
from datetime import UTC, datetime
from pathlib import Path

from bot.app import Keeper
from bot.campaigns.deadline import HOUR
from bot.health import BEAT_SECONDS
from bot.metrics import Metrics
from bot.store.backups import back_up_daily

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


async def keep_backups(database: Path) -> None:
    while True:
        try:
            await asyncio.to_thread(back_up_daily, database, datetime.now(UTC))
        except Exception:
            log.exception("Today's backup failed, and will be tried again in an hour")
        await asyncio.sleep(HOUR)
