"""One campaign, played on the service by choices that depend on nothing but the position."""

from datetime import UTC, datetime
from itertools import count

from bot.campaigns.draft import Caller
from engine.core.questions import Answer, CloseVote, leaders, options_of
from engine.domains.month.resolution import ResolveMonth
from engine.domains.war.battle.command import ChooseStance
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.state import Stage
from engine.settlement.steps.actions import Act
from engine.settlement.steps.care import Care
from engine.settlement.steps.embark import Embark
from engine.settlement.steps.events import Event, SettleStory
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.mission_report import Return, Salvage, uneventful
from engine.settlement.steps.offers import GenerateOffers
from engine.settlement.steps.upkeep import Upkeep
from tests.bot.service_table import ServiceTable

GM = 1
STEPS = {
    Stage.SALVAGE: Salvage(),
    Stage.UPKEEP: Upkeep(),
    Stage.EVENT: Event(),
    Stage.ACTIONS: MoveOn(),
    Stage.MONTH: ResolveMonth(),
    Stage.CARE: Care(),
    Stage.OFFERS: GenerateOffers(),
    Stage.DEPLOY: Embark(),
}


class Table(ServiceTable):
    """People are named by their seats. The GM stands in for a seat that nobody holds."""

    def __init__(self, service, campaign, at):
        self.service, self.campaign = service, campaign
        self._times = count(at)

    @property
    def state(self):
        return self.campaign.state

    def caller(self, seat):
        holder = self.campaign.desk.seats[seat]
        return Caller(holder.user, holder.name, datetime.fromtimestamp(next(self._times), UTC))

    def holder_or_gm(self, seat):
        return seat if seat and self.campaign.desk.seats[seat].user else GM

    async def change(self, seat, edit):
        outcome = await self.service.change(self.campaign, self.caller(self.holder_or_gm(seat)), edit)
        self.campaign = outcome.campaign
        return outcome

    def open_options(self, prompt):
        return [option for option in options_of(self.campaign, prompt) if not option.blocked]

    async def answer(self, prompt):
        """The first option that needs no confirming, which in a vote must also be in the lead."""
        if prompt.kind == "story":
            await self.play(GM, SettleStory(prompt=prompt.id, told="It ends well."))
        elif prompt.kind == "new_pilot":
            await self.play(prompt.seat, AddPilot(name=f"Newcomer {prompt.id}", seat=prompt.seat))
        elif prompt.kind == "actions":
            pilot = next(each for each in self.state.settlement.active if each.seat == prompt.seat)
            while self.state.prompt(prompt.id):
                await self.play(prompt.seat, Act(pilot=pilot.id, action="scavenge"))
        elif prompt.asks == "vote":
            await self._vote(prompt)
        else:
            option = min(self.open_options(prompt), key=lambda option: bool(option.warning))
            await self.play(prompt.seat, Answer(prompt=prompt.id, option=option.key))

    async def _vote(self, prompt):
        key = leaders(prompt, self.open_options(prompt))[0].key
        for seat in prompt.undecided(self.state.players):
            if self.state.prompt(prompt.id):
                await self.play(seat, Answer(prompt=prompt.id, option=key, voter=seat))
        if self.state.prompt(prompt.id):
            await self.play(GM, CloseVote(prompt=prompt.id, option=key))

    async def resume(self, held):
        """Also whatever it then asks for."""
        if held.needs == "override":
            outcome = await self.change(GM, lambda draft: draft.override(held.id, "This once"))
        else:
            seat = GM if held.needs == "gm_dice" else held.seat
            outcome = await self.change(seat, lambda draft: draft.resume(held.id))
        if outcome.held:
            await self.resume(outcome.held)

    async def step(self):
        state = self.state
        if held := self.campaign.desk.rolls_for_gm:
            await self.resume(held[0])
        elif state.prompts:
            await self.answer(state.blocker or state.prompts[0])
        elif state.home is None:
            await self.play(GM, ResolveMonth())
        elif state.stage is Stage.RETURN:
            await self.play(GM, Return(report=self.campaign.desk.draft or uneventful(self.campaign)))
        else:
            await self.play(GM, STEPS[state.stage], overriding=True)

    async def play_until(self, reached):
        for _ in range(200):
            if reached():
                return
            await self.step()
        raise AssertionError(f"{self.state.name} is stuck at {self.state.stage}")

    async def reach(self, stage):
        await self.play_until(lambda: self.state.stage is stage and not self.state.blocker)

    async def play_on(self):
        """Through the rest of this phase or month, and the whole of the next."""
        last = self.state.phase + 1
        await self.play_until(lambda: self.state.phase > last or self.state.ending)

    async def fight_on(self):
        while battles := self.state.world.battles:
            domain = self.state.world.domains[battles[0].undecided[0].commander]
            choice = ChooseStance(
                domain=domain.id, where=battles[0].where, round=battles[0].round, stance="manoeuvre"
            )
            await self.play(domain.rulers[0], choice)

    async def undo_all(self):
        """Returns how many changes were taken back."""
        undone = 0
        while await self.service.store.journal.last_undoable(self.campaign.row.id):
            await self.undo()
            undone += 1
        return undone
