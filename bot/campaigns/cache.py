"""The campaigns in memory: the latest loaded or changed, within a budget."""

from collections import OrderedDict

from bot.campaigns.snapshot import Snapshot

MOST_CAMPAIGNS = 256
MOST_SAVED_BYTES = 1_500_000
"""Of stored states. A parsed one takes 25 to 60 times as much, and a world can be large."""


class Cache:
    def __init__(self) -> None:
        self._campaigns: OrderedDict[int, Snapshot] = OrderedDict()
        self._channels: dict[int | None, int] = {}
        self._bytes = 0

    def by_id(self, campaign_id: int) -> Snapshot | None:
        return self._campaigns.get(campaign_id)

    def in_channel(self, channel_id: int) -> Snapshot | None:
        return self._campaigns.get(self._channels.get(channel_id, 0))

    def keep(self, campaign: Snapshot) -> Snapshot:
        row = campaign.row
        self.drop(row.id)
        self._campaigns[row.id], self._channels[row.channel_id] = campaign, row.id
        self._bytes += len(row.state)
        while len(self._campaigns) > (MOST_CAMPAIGNS if self._bytes <= MOST_SAVED_BYTES else 1):
            self.drop(next(iter(self._campaigns)))
        return campaign

    def drop(self, campaign_id: int) -> None:
        if campaign := self._campaigns.pop(campaign_id, None):
            self._bytes -= len(campaign.row.state)
            if self._channels.get(campaign.row.channel_id) == campaign_id:
                del self._channels[campaign.row.channel_id]
