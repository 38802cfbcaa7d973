"""Long campaigns played straight on the campaign service, where Discord would only slow the test."""

from datetime import UTC, datetime

from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller
from bot.campaigns.rewind import take_back
from bot.campaigns.undo import Undoable
from engine.settlement.autoplay import Autoplayer
from engine.settlement.founding import Found


def caller(user):
    return Caller(user, f"user {user}", datetime.now(UTC))


class ServiceTable:
    """User 1 is the GM in seat 1, and users 2 to 5 hold seats 2 to 5."""

    def __init__(self, service, seed=0):
        self.service = service
        self.sensible = Autoplayer(seed)

    async def found(self, channel=1):
        self.campaign = (await self.service.create(1, channel, caller(1), Found(name="Ashen Rest"))).campaign
        await self.change(1, lambda draft: [draft.desk.seat_for(user, "player") for user in range(2, 6)])
        return self

    async def change(self, user, edit):
        outcome = await self.service.change(self.campaign, caller(user), edit)
        self.campaign = outcome.campaign
        for owed in outcome.owed:
            self.service.store.writer.settle_soon(owed)
        return outcome

    async def play(self, user, command, faces=(), overriding=False):
        outcome = await self.change(
            user, lambda draft: draft.play(Request(command=command, faces=list(faces)))
        )
        while held := outcome.held:
            if held.needs != "override":
                outcome = await self.change(
                    held.seat if held.needs == "confirmation" else 1,
                    lambda draft, held=held: draft.resume(held.id),
                )
            elif overriding:
                outcome = await self.change(1, lambda draft, held=held: draft.override(held.id, ""))
            else:
                break
        return outcome

    async def play_sensibly(self):
        actor, command = self.sensible.next_move(self.campaign)
        return await self.play(actor.seat, command)

    async def undo(self):
        last = Undoable.of(await self.service.store.journal.last_undoable(self.campaign.row.id))
        return await self.change(1, lambda draft: take_back(draft, last))
