"""After an upgrade of Keeper, brings every campaign up to date while play goes on."""

import logging

from bot.campaigns.formats.upgrades import Upgrader
from bot.delivery.background import Background, now
from bot.delivery.timekeeper import Timekeeper
from engine.upgrades.chain import VERSION

log = logging.getLogger(__name__)


class CatchingUp(Background):
    """A campaign that is used before its turn is upgraded then, so nothing waits for this."""

    def __init__(self, upgrader: Upgrader, timekeeper: Timekeeper) -> None:
        super().__init__()
        self._upgrader = upgrader
        self._timekeeper = timekeeper

    async def do_what_is_due(self) -> None:
        outdated, failed = await self._upgrader.outdated(), 0
        for campaign_id in outdated:
            try:
                await self._upgrade(campaign_id)
            except Exception:
                failed += 1
                log.exception("Could not upgrade campaign %s", campaign_id, extra={"campaign": campaign_id})
            if self._closing:
                return
        if outdated:
            log.info(
                "Upgraded %s of %s campaigns to format %s", len(outdated) - failed, len(outdated), VERSION
            )

    async def _upgrade(self, campaign_id: int) -> None:
        while not self._closing:
            row = await self._upgrader.advance(campaign_id)
            if row is None or row.version >= VERSION:
                if row and row.wake_at is not None:
                    self._timekeeper.sweep_in(row.wake_at - now())
                return
