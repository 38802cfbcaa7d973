"""Battles on the map, their commanders, and the month that waits for them."""

import random

import pytest

from engine.campaign.play import play
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.saved import copied
from engine.domains.month.resolution import CallTime, ResolveMonth
from engine.domains.pages.sheets import SHEETS
from engine.domains.state import Secrets
from engine.domains.war.battle.command import ChooseFront, ChooseStance, SetDoctrine
from engine.settlement.autoplay import EVERY_WARNING
from tests.engine.domains.war.field import ROUTS, Field, armour_met, hits
from tests.engine.domains.world import GM, RULES, text_of


def clash(r, where="D3", hour="day", helpers=(), **attackers):
    ours, theirs = r.unit(r.a, **attackers), r.unit(r.b, where)
    r.order(ours, "attack", r.b, where, hour, helpers=helpers)
    return ours, theirs


def count(unit, status):
    return sum(soldier.status == status for soldier in unit.soldiers)


def injured(unit):
    return sum(bool(soldier.injury) for soldier in unit.soldiers)


def test_the_routed_lose_their_fallen_and_the_victors_carry_theirs_off(r):
    r.ally(r.a, r.b)
    ours, theirs = clash(r)
    r.resolve(*ROUTS)
    assert (ours.hex, hits(ours), count(ours, "dead"), injured(ours)) == ("D3", 115, 0, 2)
    assert (theirs.hex, hits(theirs), count(theirs, "dead")) == ("D5", 24, 8)
    assert (r.a.own.relation(r.b.id).dispute, r.a.own.relation(r.b.id).allied) == ("war", False)


def test_losses_are_still_there_in_the_next_battle(r):
    _, theirs = clash(r)
    r.resolve(*ROUTS)
    r.order(theirs, "attack", r.a, "D3", "day")
    r.resolve(1, 1, 10, 10)
    assert [roll.outcome.split(": ")[1] for roll in r.rolled(", attack")] == [
        "14 × 1 = 14 damage",
        "56 × 1 = 56 damage",
    ]
    assert r.b.own.units == []


def test_a_battle_leaves_walls_in_other_hexes_alone(r):
    far, near = (r.build(r.b, "fortification", where) for where in ("D5", "D3"))
    clash(r, gear=("weapons", "drill", "engines"))
    r.resolve(1, 1, 14, 1, 1, 10, 1)
    assert (far.hits, near.hits) == (60, 45)


def test_the_fallen_die_when_both_sides_rout(r):
    ours, theirs = clash(r)
    r.resolve(1, 1, 10, 10, 1, 1)
    assert (count(ours, "dead"), count(theirs, "dead")) == (4, 4)


def test_a_side_that_withdraws_goes_home_with_its_fallen_injured(r):
    r.do(SetDoctrine(domain=r.b.id, withdraw_below=101), by=r.b.actor)
    _, theirs = clash(r)
    r.resolve(10, 10, 7)
    assert (theirs.hex, hits(theirs), count(theirs, "dead"), injured(theirs)) == ("D5", 80, 0, 4)


def storm(r):
    """Level 4 attackers deal half of 100, so that 3 defenders fall. The rest break against DC 12."""
    clash(r, "D5", level=4)
    r.b.own.stocks = {}
    r.resolve(1, 20, 1, 1, 20, 1)


def test_a_garrison_that_breaks_surrenders_and_is_disbanded(r):
    storm(r)
    assert (r.b.own.units, r.b.own.population) == ([], 307)


def test_a_towns_household_is_not_captured_when_its_garrison_surrenders(r):
    storm(r)
    assert (r.b.own.units, r.b.warden.status) == ([], "free")


def test_an_officer_lends_skill_and_is_captured_with_a_defeated_unit(r):
    clash(r, helpers=[r.a.warden], hits=1)
    r.resolve(1, 1, 10, 10)
    assert (r.rolled("Ash, contact")[0].total, r.rolled("Ash, attack")[0].total) == (1 + 5, 10 + 6 + 2)
    assert (r.a.own.units, [each.id for each in r.b.own.prisoners]) == ([], [r.a.warden.id])


def test_someone_who_is_out_exploring_does_not_command_at_the_town(r):
    r.b.ruler.skills = {"diplomacy": 5}
    r.b.warden.skills["nature"] = 5
    r.order(r.b.warden, "explore_hex", "D8", "r")
    clash(r, "D5")
    r.resolve(10, 10, seeded=True)
    assert r.rolled("Birch, contact")[0].total == 12


def test_an_unconscious_officer_does_not_command(r):
    r.b.ruler.hits = r.b.warden.hits = 0
    clash(r, "D5")
    r.resolve(10, 10, seeded=True)
    assert r.rolled("Birch, contact")[0].total == 12


@pytest.mark.parametrize(("sham", "grade"), [("rogue", "Moderate"), ("fake", "Easy")])
def test_a_false_hire_commands_at_their_true_skill_and_is_not_unmasked(r, sham, grade):
    """A 7 meets DC 10 at the +5 that is claimed, and misses it at the unit's own +2."""
    r.world.secrets[r.a.id] = Secrets(shams={r.a.warden.id: sham})
    clash(r, helpers=[r.a.warden])
    r.resolve(7, 10, seeded=True)
    contact = r.rolled("Ash, contact")[0]
    assert (contact.total, contact.outcome) == (12, grade)
    assert "false hire" not in r.told(r.a) and "DC" not in r.told(r.a)
    assert ("a false hire adds 3" in text_of(r.report.sections)) == (sham == "fake")


@pytest.mark.parametrize(
    ("land", "hour", "gear", "attack", "armours"),
    [
        ({}, "day", "armour", 16, (15, 17)),
        ({}, "day", "horses", 18, (15, 15)),
        ({}, "night", "drill", 16, (20, 20)),
        ({"terrain": "hills"}, "day", "drill", 16, (17, 15)),
        ({"terrain": "mountains"}, "day", "drill", 16, (17, 15)),
        ({"forest": True}, "day", "drill", 16, (17, 15)),
        ({"terrain": "swamp"}, "day", "drill", 16, (15, 15)),
    ],
)
def test_speed_ground_and_night(r, land, hour, gear, attack, armours):
    r.land("D3", **land)
    clash(r, hour=hour, gear=("weapons", gear))
    r.resolve(1, 1, 10, 10, seeded=True)
    blows = r.rolled(", attack")[:2]
    assert (blows[0].total, tuple(map(armour_met, blows))) == (attack, armours)


def test_a_side_checks_with_its_best_units_skill(r):
    clash(r, gear=("weapons",))
    r.order(r.unit(r.a, level=4), "attack", r.b, "D3", "day")
    r.resolve(10, 10, seeded=True)
    assert r.rolled("Ash, contact")[0].total == 10 + 4 // 2 + 2


@pytest.mark.parametrize(("on_foot", "attack"), [("a", 16), ("b", 18)])
def test_a_side_is_as_fast_as_its_slowest_unit(r, on_foot, attack):
    clash(r, gear=("weapons", "horses"))
    if on_foot == "a":
        r.order(r.unit(r.a), "attack", r.b, "D3", "day")
    else:
        r.unit(r.b, "D3", gear=("weapons", "horses"))
    r.resolve(1, 1, 10, 10, seeded=True)
    assert r.rolled("Ash, attack")[0].total == attack


@pytest.mark.parametrize(("allies", "fights_for"), [("", ""), ("a", "Ash"), ("b", "Birch"), ("ab", "")])
def test_a_third_domain_fights_beside_its_ally_unless_it_is_torn(r, allies, fights_for):
    for letter in allies:
        r.ally(r.c, getattr(r, letter))
    clash(r)
    r.unit(r.c, "D3")
    r.resolve(seeded=True)
    sides = {roll.label.split(",")[0] for roll in r.rolled("contact")}
    assert sides == {name + " and Cedar" * (name == fights_for) for name in ("Ash", "Birch")}
    assert bool([each for each in r.rounds if each in r.report.seen_by(r.c.actor)]) == bool(fights_for)


def test_three_domains_that_are_all_at_war_make_no_common_cause(r):
    for side in (r.a, r.b):
        r.war(r.c, side)
    clash(r)
    r.unit(r.c, "D3")
    r.resolve(seeded=True)
    sides = {roll.label.split(",")[0] for roll in r.rolled("contact")}
    assert len(sides) == 2 and sides < {"Ash", "Birch", "Cedar"}


def test_strangers_at_peace_share_a_hex(r):
    r.unit(r.b, "D3")
    r.order(unit := r.unit(r.a), "march", "D3")
    r.resolve()
    assert (unit.hex, r.rounds) == ("D3", [])


def test_a_unit_with_nobody_fit_offers_no_battle(r):
    ours, theirs = clash(r)
    for soldier in theirs.soldiers:
        soldier.hits = 0
    r.resolve()
    assert (ours.hex, r.rounds) == ("D3", [])


def test_a_beaten_escort_loses_its_cargo_to_the_victor(r):
    r.b.own.stocks["ore"] = 5.0
    r.order(r.unit(r.b), "transport", r.a, "ore", 5)
    r.resolve()
    r.order(r.unit(r.a), "attack", r.b, "D3", "day")
    r.resolve(*ROUTS)
    assert (r.a.own.amount("ore"), r.b.own.amount("ore")) == (5, 0)


def in_command(r, where="D3"):
    """Both rulers have given orders, and asked to choose each round."""
    for side in (r.a, r.b):
        r.do(SetDoctrine(domain=side.id, by_hand=True), by=side.actor)
        r.order(side.farm, "collect", 2)
    units = *clash(r, where), r.unit(r.b, where)
    r.resolve()
    return units


def test_the_month_waits_for_both_commanders_and_then_goes_on(r):
    ours, *_ = in_command(r)
    with pytest.raises(Refusal, match="locked"):
        r.order(r.c.farm, "collect", 1)
    r.choose(r.a, "withdraw")
    assert (r.world.month, r.rounds, r.a.own.gp) == (1, [], 500)
    r.choose(r.b, "fortify")
    assert (r.world.month, r.world.battles, r.world.record, r.state.locked) == (2, [], None, False)
    assert (ours.hex, r.a.spent) == ("D1", 140 + 10)


def test_a_stance_is_secret_until_the_round_is_fought():
    def seen(stance):
        in_command(r := Field())
        r.choose(r.a, stance)
        return r.told(r.b), r.told(r.c), text_of(draw(r.sight(r.b)) for _, draw in SHEETS.values())

    assert seen("fortify") == seen("withdraw") == seen("manoeuvre")


def test_only_a_sides_own_ruler_commands_it_and_only_in_the_round_shown(r):
    in_command(r)
    for domain, number, by in ((r.a, 0, r.b), (r.c, 0, r.c), (r.a, 1, r.a)):
        with pytest.raises(Refusal):
            r.do(ChooseStance(domain=domain.id, where="D3", round=number, stance="withdraw"), by=by.actor)


def test_nobody_withdraws_from_their_own_town(r):
    in_command(r, "D5")
    with pytest.raises(Refusal, match="own Town"):
        r.choose(r.b, "withdraw")


def test_the_commander_chooses_who_takes_the_concentrated_damage(r):
    _, first, second = in_command(r)
    with pytest.raises(Refusal):
        r.do(ChooseFront(domain=r.b.id, where="D3", round=0, troop=2), by=r.b.actor)
    for troop in (0, 1):
        r.do(ChooseFront(domain=r.b.id, where="D3", round=0, troop=troop), by=r.b.actor)
    r.choose(r.a, "fortify")
    r.choose(r.b, "fortify", 10, 1, 10, 10, seeded=False)
    assert (hits(first), hits(second), r.world.month) == (150 - 13, 150 - 26 - 13, 1)


@pytest.mark.parametrize("command", [ResolveMonth(), CallTime()])
def test_the_doctrine_takes_over_from_an_absent_commander_but_a_choice_still_counts(r, command):
    ours, *_ = in_command(r)
    r.choose(r.a, "withdraw")
    r.do(command, seeded=True)
    assert (r.world.month, len(r.rounds), ours.hex, hits(ours)) == (2, 1, "D1", 150)


def test_a_ruler_who_gave_no_orders_and_the_gm_are_not_waited_for(r):
    r.b.own.doctrine.by_hand = r.g.own.doctrine.by_hand = True
    clash(r)
    r.unit(r.g, "G6")
    r.order(r.unit(r.c), "attack", r.g, "G6", "day")
    r.resolve(seeded=True)
    assert (r.world.month, len({section.title.split(",")[0] for section in r.rounds})) == (2, 2)


def reload(r):
    orders = {key: copied(sheet) for key, sheet in r.state.orders.items()}
    r.state = copied(r.state)
    r.state.orders, r.world = orders, r.state.world


@pytest.mark.parametrize("seed", range(3))
def test_a_pause_and_a_restart_change_nothing(seed):
    def month(pausing, restarting=False):
        r = Field(b"%d" % seed)
        r.a.own.doctrine.by_hand = pausing
        clash(r)
        r.order(r.b.market, "sell", "food", 5)
        r.order(r.unit(r.c, level=20), "raid_route", r.b, "E5")
        r.order(r.c.spy, "theft", r.a, "food")
        r.resolve(seeded=True)
        assert r.world.month == (1 if pausing else 2)
        while r.world.battles:
            if restarting:
                reload(r)
            side = r.world.battles[0].sides[0]
            r.choose(r.a, "withdraw" if side.hits * 4 < side.first_hits else "manoeuvre")
        r.world.domains[r.a.id].doctrine.by_hand = False
        reports = [section for section in r.report.sections if "month 1" in section.title]
        return r.world, r.state.orders, text_of(reports)

    assert month(False) == month(True) == month(True, restarting=True)


def campaign(r, luck):
    """Orders for three units a side that move, take and lose ore, and never make or use any."""
    orders, sides = [], (r.a, r.b, r.c)
    for side in sides:
        side.own.stocks["ore"] = 12.0
        for _ in range(3):
            rival, where = luck.choice([each for each in sides if each is not side]), f"D{luck.randint(2, 4)}"
            choices = [
                ("raid", rival, rival.town),
                ("raid_route", rival, rival.own.seat),
                ("raid_route", rival, where),
                ("attack", rival, where, "day"),
                ("siege", rival, rival.own.seat),
                ("transport", rival, "ore", luck.randint(1, 4)),
                ("transport", rival, "ore", 4),
                ("patrol", side.own.seat, "-"),
                ("march", where),
            ]
            orders.append((r.unit(side, level=luck.randint(1, 12)), *luck.choice(choices)))
    return orders


@pytest.mark.parametrize("seed", range(20))
def test_war_neither_makes_nor_loses_goods(seed):
    r = Field(b"%d" % seed)
    for lead, kind, *picks in campaign(r, random.Random(seed)):
        r.order(lead, kind, *picks, standing=kind not in ("march", "transport"))
    for _ in range(3):
        r.resolve(seeded=True)
        carried = sum(unit.journey.lots for side in r.sides for unit in side.own.units if unit.journey)
        assert carried + sum(side.own.amount("ore") for side in r.sides) == 36


@pytest.mark.parametrize("seed", range(8))
def test_the_sequence_in_which_military_orders_arrive_changes_nothing(seed):
    def month(shuffle):
        r = Field(b"%d" % seed)
        orders = campaign(r, random.Random(seed))
        random.Random(shuffle).shuffle(orders)
        for order in orders:
            r.order(*order)
        r.resolve(seeded=True)
        return r.world, r.state.orders, r.report

    assert month(1) == month(2)


class LevelDice(Dice):
    """The same face for everyone, since seeded dice are keyed by the domain's id."""

    def draw(self, key, sides):
        return sides * 3 // 5 + 1


@pytest.mark.parametrize("cast", ["acb", "bac", "bca", "cab", "cba"])
def test_the_sequence_in_which_domains_were_founded_changes_nothing(cast):
    def months(cast):
        r = Field(cast=cast)
        r.b.own.stocks["ore"] = r.c.own.stocks["ore"] = 8.0
        clash(r, level=2)
        r.order(r.unit(r.b, level=12), "raid", r.c, r.c.town)
        r.order(r.unit(r.c, level=12), "raid", r.b, r.b.town)
        r.order(r.unit(r.c, level=3), "siege", r.a, "D1")
        r.order(r.unit(r.a), "patrol", "D1", "-")
        r.order(r.unit(r.b), "transport", r.c, "ore", 4)
        r.order(r.a.farm, "collect", 2)
        for _ in range(2):
            play(r.state, ResolveMonth(), LevelDice(b""), RULES, GM, EVERY_WARNING)
        return [
            (own.gp, own.stocks, bool(own.besieged_by), [(unit.hex, unit.soldiers) for unit in own.units])
            for own in (r.a.own, r.b.own, r.c.own)
        ]

    assert months(cast) == months("abc")


def test_a_brainwashed_officer_does_not_work_against_their_captor(r):
    r.world.secrets[r.a.id] = Secrets(spares={r.a.warden.id: [r.b.id]})
    clash(r, helpers=[r.a.warden], hits=1)
    r.resolve(1, 1, 10, 10)
    assert (r.rolled("Ash, contact")[0].total, r.rolled("Ash, attack")[0].total) == (1 + 2, 10 + 6)


def test_a_brainwashed_sapper_does_not_work_against_their_captor(r):
    r.world.secrets[r.a.id] = Secrets(spares={r.a.engineer.id: [r.b.id]})
    walls = r.build(r.b, "fortification", "D5")
    r.order(r.a.engineer, "sap", r.b, walls)
    r.resolve(20)
    assert walls.hits == 60
