"""Seeded campaigns of each kind, reached by play, GM edits at their extremes, and packs."""

import random
from contextlib import suppress

from engine.campaign.joining import FoundBoth
from engine.campaign.play import play
from engine.campaign.state import Position, State, load_campaign_rules
from engine.core import turn
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.report import Actor
from engine.core.saved import copied
from engine.domains import founding
from engine.domains.autoplay import AutoRuler
from engine.domains.gm import edits, lists, scenes
from engine.domains.gm.editable import find_target, target_options
from engine.domains.month.resolution import CallTime, ReopenOrders, ResolveMonth
from engine.domains.orders import free_actions
from engine.domains.planning.sight import Sight
from engine.domains.planning.steward import CallSteward
from engine.domains.war.battle.command import LIMITS, SetDoctrine
from engine.packs.commands import SWITCHES, AddPack, RemovePack, SetSwitch
from engine.packs.library import digest_of, rules_for
from engine.settlement.autoplay import EVERY_WARNING, GM, Autoplayer
from engine.settlement.founding import Found, SetSheet, blank
from engine.settlement.gm import corrections
from engine.settlement.pilots.roster import Leave
from engine.settlement.state import Stage
from tests.bot.campaigns.test_random_commands import random_command
from tests.engine.packs.random_packs import domains_pack, effects_pack, numbers_pack, valid_pack

NAMES = ("Oda", "😀" * 50, "*_`" * 16, "e\u0301" * 25, '"\\ <@1> \u200d', "שלום")
KEY = "k" * 24
LONG_WORDS = f"""
[domains.start]
units = ["{"U" * 71}"]
sites = ["town", "{KEY}"]
[domains.names]
given = ["{"G" * 100}"]
family = ["{"F" * 100}"]
domain_first = ["{"D" * 100}"]
[domains.sites.{KEY}]
name = "{"S" * 50}"
months = 1
level = 30
[domains.skills.{KEY}]
name = "{"K" * 50}"
stat = "Wisdom"
rarity = "common"
trade = "Adept"
[domains.feats.{KEY}]
name = "{"T" * 50}"
trait = "{KEY}"
bonus = 1000000
[domains.items.{KEY}]
name = "{"I" * 50}"
trait = "{KEY}"
base = "food"
[domains.orders.{KEY}]
name = "Windfall"
text = "More than anyone can count"
effects = [{{ do = "gain", what = "gp", by = "1d6*1000000*1000000*1000" }}]
"""


class RandomCampaign:
    def __init__(self, seed, rulebook_choice):
        self.seed, self.luck = seed, random.Random(f"{rulebook_choice} {seed}")
        self.players, self.ruler = Autoplayer(seed), AutoRuler(seed, careful=False)
        self.state = State(home=None if rulebook_choice == "domains" else blank(load_campaign_rules()).home)
        self.reports = []
        missions = self.luck.choice((0, 0, 10_000))
        found = Found(name=self.luck.choice(NAMES), figures={"missions": missions})
        if rulebook_choice == "domains":
            self.play(founding.FoundWorld(name=found.name, seed=seed))
        else:
            self.play(FoundBoth(founding=found) if rulebook_choice == "both" else found)

    @property
    def position(self):
        return Position(self.state, rules_for(self.state))

    @property
    def domain_position(self):
        return turn.Position(self.state, rules_for(self.state).domains)

    def play(self, command, actor=GM, shelving=None):
        state = copied(self.state)
        state.shelf |= shelving or {}
        with suppress(Refusal):
            dice = Dice(f"dice {self.seed}".encode())
            report = play(state, command, dice, rules_for(state), actor, EVERY_WARNING, "2026-01-01")
            self.reports.append((command.do, report))
            self.state = state

    def add_pack(self, text):
        command = AddPack(name=self.luck.choice("ABC"), digest=digest_of(text))
        self.play(command, shelving={command.digest: text})

    def change_rules(self):
        pick, state = self.luck.choice, self.state
        makers = [effects_pack, numbers_pack] if state.home else []
        if state.domains:
            makers += [domains_pack, None]
        if state.packs and self.luck.random() < 0.5:
            self.play(RemovePack(name=pick(state.packs).name))
        elif self.luck.random() < 0.2:
            self.play(SetSwitch(key=pick(list(SWITCHES)), value=pick((0, 1, 1_000_000))))
        else:
            maker = pick(makers)
            self.add_pack(valid_pack(self.luck.random(), maker) if maker else LONG_WORDS)
            if state.domains:
                self.play(founding.RemakeWorld(rivals=2))

    def edit_settlement(self):
        pick, (state, rules) = self.luck.choice, (self.state, rules_for(self.state))
        pilot = pick([0, *(each.id for each in state.settlement.pilots)])
        item = pick([0, *(each.id for each in state.settlement.items)])
        stat, own = pick(list(rules.stats)), pick(list(rules.pilot_stats))
        extremes = [
            SetSheet(figures={stat: pick((rules.stats[stat].min, rules.stats[stat].max))}),
            SetSheet(name=pick(NAMES)),
            corrections.SetPilotStat(pilot=pilot, stat=own, value=rules.pilot_stats[own].max),
            corrections.GiveLoot(loot=f"10 {pick(list(rules.items.values())).name}", pilot=pilot or None),
            corrections.SetItem(item=item, damage=corrections.MAX_UPGRADES, broken=True),
            corrections.AddInjury(pilot=pilot, severity="permanent", name=pick(NAMES)),
        ]
        self.play(pick(extremes) if self.luck.random() < 0.3 else random_command(self.luck, self.position))

    def edit_world(self):
        pick, rules, world = self.luck.choice, self.domain_position.rules, self.state.world
        keys = [option.key for option in target_options(world)]
        kind = pick("ddaaah")
        key = pick([each for each in keys if each[0] == kind])
        thing, domain = find_target(world, key), pick(list(world.domains.values()))
        name, figure = pick(list(edits.figures(rules, thing.it).items()))
        amounts = f"{pick(('1000000', 'lose 1', '½'))} {rules.name_of(pick(list(rules.resources)))}"
        unit = pick([None, *(f"a{domain.id}.{each.id}" for each in domain.units)])
        rarely = [
            edits.RemoveDomain(domain=domain.id),
            founding.RemakeWorld(rivals=pick((1, 3))),
            Leave(seat=pick((2, 3, 4))),
            CallTime(),
            ReopenOrders(),
        ]
        commands = [
            *[edits.SetFigure(thing=key, figure=name, value=pick((figure.least, figure.most)))] * 4,
            edits.Grant(thing=key, amounts=amounts),
            edits.Rename(thing=pick((key, None)), name=pick(NAMES)),
            edits.SetHex(hex=pick(list(world.hexes)), station=unit, reveal_to=domain.id, sight=pick(NAMES)),
            founding.FoundDomain(name=pick(NAMES), seat=pick((None, 2, 3, 4))),
            founding.SetRuler(domain=domain.id, seat=pick((2, 3, 4)), rules=pick((True, False))),
            scenes.EnterAction(domain=domain.id, what=pick(NAMES), dc=pick((None, 1)), amounts=amounts),
            SetDoctrine(domain=domain.id, withdraw_below=pick(list(LIMITS)), by_hand=True),
            pick(rarely),
        ]
        with suppress(Refusal):
            commands += [self._list_edit(key, thing)] * 6
        self.play(pick([*commands, self._affair(domain)]))

    def _list_edit(self, key, thing):
        pick = self.luck.choice
        fitting = [name for name, each in lists.LISTS.items() if isinstance(thing.it, each.of)]
        name, adding = pick(fitting or ["people"]), self.luck.random() < 0.6
        entries = lists.LISTS[name].choices(self.domain_position, thing, adding)
        entry = pick(list(entries or (*NAMES, "mine", "S" * 50)))
        return lists.EditWorldList(thing=key, list=name, adding=adding, entry=entry)

    def _affair(self, domain):
        pick, sight = self.luck.choice, Sight(self.domain_position, domain.id)
        name, affair = pick(list(free_actions.AFFAIRS.items()))
        first = pick([option.key for option in affair.first(sight)] or [""])
        seconds = [option.key for option in affair.second(sight, first)] if affair.second and first else []
        return free_actions.Manage(domain=domain.id, affair=name, first=first, second=pick(seconds or [""]))

    def play_on(self):
        state = self.state
        if state.domains and (battles := state.world.battles):
            commander = battles[0].undecided[0].commander if battles[0].undecided else None
            self.play(self.ruler.command(battles[0], commander) if commander else ResolveMonth())
        elif state.domains and (state.home is None or (state.stage is Stage.MONTH and not state.blocker)):
            self._order_or_resolve()
        elif not state.ending:
            actor, command = self.players.next_move(self.position)
            self.play(command, actor)

    def _order_or_resolve(self):
        if self.luck.random() < 0.25 or not self.state.world.domains:
            self.play(ResolveMonth())
            return
        domain = self.luck.choice(list(self.state.world.domains.values()))
        actor = Actor(domain.rulers[0]) if domain.rulers and not domain.shared else GM
        for command in list(self.ruler.month(self.domain_position, domain.id, sites_too=True))[-12:]:
            self.play(command, actor)
        self.play(CallSteward(domain=domain.id), actor)

    def step(self):
        chance, state = self.luck.random(), self.state
        if chance < 0.02:
            self.change_rules()
        elif chance < 0.6:
            self.play_on()
        elif state.domains and state.world.domains and (state.home is None or chance < 0.8):
            self.edit_world()
        elif state.home:
            self.edit_settlement()
        else:
            self.play(founding.FoundDomain(name="Anew", seat=2))
