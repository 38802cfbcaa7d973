"""A ruler who plays from the menus, knowing only what their domain knows."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeVar

from engine.core.dice.rolling import Dice
from engine.core.turn import Command
from engine.domains.orders.diplomacy import AnswerProposal, obstacle_to
from engine.domains.planning import menus
from engine.domains.planning.ordering import CancelOrder, GiveOrder, SetReady
from engine.domains.planning.plan import ASKS, Plan
from engine.domains.planning.sight import Sight
from engine.domains.rules import Position
from engine.domains.state import Asset, Person, Site
from engine.domains.war.battle.command import ChooseStance
from engine.domains.war.battle.state import Battle

T = TypeVar("T")
PURSE = 250
"""What it keeps back for wages and the steward."""
MOST_STAFF = 9
FEWEST_TO_LEVY = 60
SIEGE_RARITY = 10
_STANCES = ("fortify", "manoeuvre", "manoeuvre", "withdraw", None)
LADDER = ("mine", "smelter", "manufactory", "farm", "mint", "quarry", "workshop", "market")


class AutoRuler:
    """Builds up the chain to coin, explores, and otherwise tries things, by luck of its own."""

    def __init__(self, seed: int, careful: bool = True) -> None:
        self._luck = Dice(f"ruler {seed}".encode()[:64])
        self._draws = count()
        self._careful = careful

    def any(self, candidates: Sequence[T]) -> T:
        return candidates[self._luck.draw(str(next(self._draws)), len(candidates)) - 1]

    def finish(self, plan: Plan) -> GiveOrder | None:
        """Answer the plan's menus, if that can be done without the GM's permission."""
        while ask := menus.next_ask(plan):
            open_ = [option for option in menus.options(plan) if not option.blocked and not option.warning]
            if not open_:
                return None
            # Most menus list what is nearest, cheapest or least known first.
            plan = plan.with_pick(
                ask.role, self.any(open_[:3] if self._careful and len(open_) > 6 else open_).key
            )
        if (
            menus.impossible(plan)
            or menus.shortage(plan)
            or any(option.blocked for _, option in menus.picked(plan))
        ):
            return None
        spends = menus.parcel_range(plan)[1] if plan.kind.parcels else plan.cost.get("gp", 0)
        if self._careful and spends > 0 and spends > menus.spare(plan, "gp") - PURSE:
            return None
        picks = [plan.picks[ASKS[name].role] for name in plan.kind.asks]
        words = {"name": f"Work of month {plan.sight.month}"} if "name" in plan.kind.words else {}
        return GiveOrder(domain=plan.own.id, kind=plan.key, lead=plan.lead, picks=picks, words=words)

    def _wanted_site(self, sight: Sight) -> str:
        owned = [site.kind for site in sight.own.sites[len(sight.rules.start.sites) :]]
        owned += [project.order.picks.get("site", "") for project in sight.own.projects]
        return next((kind for kind in LADDER if kind not in owned), "farm")

    def _plans(self, sight: Sight, lead: Asset) -> Iterator[Plan]:
        wanted = self._wanted_site(sight)
        if self._careful and isinstance(lead, Person):
            if "engineering" in lead.skills:
                yield Plan(sight, "repair", lead.id)
                yield Plan(sight, "build", lead.id, {"site": wanted})
            if "nature" in lead.skills and self.any((True, True, False)):
                yield Plan(sight, "explore_hex", lead.id, {"sought": "r"})
        kinds = [option.key for option in menus.kinds_for(sight, lead) if not option.blocked]
        if self._careful:
            ruling = lead.id == sight.own.head
            reckless = ["build", "buy", "retrain", *(("explore_hex", "delve") if ruling else ())]
            # Every unit of a large army gets this chance each month, so one would always be besieging.
            if self.any(range(SIEGE_RARITY)) != 0:
                reckless.append("siege")
            if sight.own.population < FEWEST_TO_LEVY:
                reckless.append("raise")
            kinds = [
                k
                for k in kinds
                if k not in reckless and (k != "recruit" or len(sight.own.people) < MOST_STAFF)
            ]
        for _ in range(min(len(kinds), 3)):
            yield Plan(sight, self.any(kinds), lead.id)

    def command(self, battle: Battle, domain: int) -> ChooseStance:
        stance = (
            self.any(("fortify", "manoeuvre", None)) if battle.undecided[0].cornered else self.any(_STANCES)
        )
        return ChooseStance.model_validate(
            {"domain": domain, "where": battle.where, "round": battle.round, "stance": stance}
        )

    def month(self, position: Position, domain: int, sites_too: bool = False) -> Iterator[Command]:
        """Each command must be played before the next is asked for."""
        own = Sight(position, domain).own
        for proposal in list(own.proposals):
            possible = not obstacle_to(proposal.pact, own.relation(proposal.sender))
            accept = possible and self.any((True, False))
            yield AnswerProposal(domain=domain, sender=proposal.sender, pact=proposal.pact, accept=accept)
        for standing in position.state.sheet(domain).orders if self._careful else ():
            # Left alone, a siege that was picked by chance would last the whole campaign.
            if standing.kind == "siege" and self.any((True, False)):
                yield CancelOrder(domain=domain, key=standing.key)
        for key in [asset.id for asset in own.assets if sites_too or not isinstance(asset, Site)]:
            sight = Sight(position, domain)
            lead = sight.own.asset(key)
            if lead and not any(key in order.people for order in sight.sheet.orders):
                order = next(filter(None, map(self.finish, self._plans(sight, lead))), None)
                yield from filter(None, [order])
        yield SetReady(domain=domain)
