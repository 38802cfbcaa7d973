"""Lists of loot, rewards and consequences as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.effects import describe
from engine.core.errors import Refusal
from engine.settlement.effects.loot_lists import EXAMPLE, read_effects
from engine.settlement.gm.corrections import GiveLoot
from tests.engine.table import RULES, Table


def read(text, harmful=False):
    return describe(read_effects(RULES, text, harmful), RULES)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("150 Credits + 2 Scrap", "+150 Credits, +2 Scrap"),
        ("200 Credits + 3d6 Scrap + Loot Roll", "+200 Credits, +3d6 Scrap, Loot roll"),
        ("300 Credits + Relic + Lore Discovery", "+300 Credits, Relic roll, +1 Lore Discoveries"),
        ("500 Credits + Legendary Loot", "+500 Credits, Legendary Loot roll"),
        ("2 Scrap + 1d6×10 Credits", "+2 Scrap, +1d6×10 Credits"),
        ("2D6 x 10 credits", "+2d6×10 Credits"),
        ("1d6+2 scrap + d6 settlers", "+1d6+2 Scrap, +d6 Population"),
        ("Scrap 1d6+1", "+1d6+1 Scrap"),
        ("100cr+2scrap", "+100 Credits, +2 Scrap"),
        ("1,200 credits, and a rifle.", "+1200 Credits, Rifle"),
        ("Credits: 50; Scrap: 2", "+50 Credits, +2 Scrap"),
        ("50 credits & 1 food", "+50 Credits, +1 Food"),
        ("• 50 Credits\n• Rifle", "+50 Credits, Rifle"),
        ("* 50 Credits\n* Rifle", "+50 Credits, Rifle"),
        ("- 120 Credits\n- 2 Scrap", "+120 Credits, +2 Scrap"),
        ("2 pistols, 2x Charm, rations x2", "Pistol, Pistol, Charm, Charm, Rations, Rations"),
        ("Rifle + 2 Scrap", "Rifle, +2 Scrap"),
        ("Repair Kit, basic repair kit, buckler", "Repair Kit, Basic Repair Kit, Buckler Shield"),
        ("widow’s bell", "Widow's Bell"),
        ("2 T1 shards, t2 fragment, T3 x2", "+2 T1 Shards, +1 T2 Fragments, +2 T3 Crystals"),
        ("2 T1 Soulstone Shards", "+2 T1 Shards"),
        ("T2 Soulstone Fragment", "+1 T2 Fragments"),
        ("Stability +1, −2 Instability", "+1 Stability, −2 Instability"),
        ("lose 2 Scrap and 50 Credits", "−2 Scrap, −50 Credits"),
        ("relic: Salt and Iron + 50 Credits", "Salt and Iron, +50 Credits"),
        ("relic: Iron Halo and 50 Credits", "Iron Halo, +50 Credits"),
        (
            "“The miller owes us, twice”, 5 credits",
            "+5 Credits, The miller owes us, twice (for the GM to tell)",
        ),
        ("none", ""),
        ("  ", ""),
    ],
)
def test_loot(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lose 2d6 population", "−2d6 Population"),
        ("2d6 population, 1 instability", "−2d6 Population, +1 Instability"),
        ("Instability +2", "+2 Instability"),
        ("Stability -1 and lose 1d6+1 people", "−1 Stability, −(1d6+1) Population"),
        ("gain 2 Instability", "+2 Instability"),
        ("lose 30 income", "−30 Credits of income for 3 phases"),
        ("-30 Credits/phase", "−30 Credits of income for 3 phases"),
        ("Lose Trade Post income (-30 Credits/phase)", "−30 Credits of income for 3 phases"),
        ("Bandits attack settlement (lose 2d6 population)", "−2d6 Population"),
        ("Instability +2 (Engine pulse grows stronger)", "+2 Instability"),
    ],
)
def test_consequences(typed, meant):
    effects = [effect for effect in read_effects(RULES, typed, harmful=True) if effect.do != "story"]
    assert describe(effects, RULES) == meant


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("2 riffles", "Did you mean Rifle"),
        ("sword", "Longsword or Greatsword"),
        ("50 gold", "A list looks like"),
        ("credits", "needs an amount"),
        ("1d6 rifles", "plain count"),
        ("lose a rifle", "plain count"),
        ("gear: Axe", "how many cards"),
        ("30 income", "can only be lost"),
        ("9999999d999999999 scrap", "limit is 1,000 dice"),
        ("99999999999 credits", "at most 1,000,000"),
        ("41 rifles", "at most 40"),
        ("x" * 501, "limit is 500"),
    ],
    ids=lambda text: text[:25],
)
def test_what_cannot_be_read_is_refused_with_advice(typed, advice):
    with pytest.raises(Refusal, match=advice):
        read(typed)


def test_the_example_in_the_help_can_be_played():
    table = Table()
    table.do(GiveLoot(loot=EXAMPLE), seeded=True)
    assert {"Rifle", "Iron Halo"} <= set(table.items)
    assert (table.town.shard_t1, len(table.state.prompts_of("story"))) == (2, 1)


WORDS = '2 0 1d6 d0 x × * + - − , and lose gain a credits scrap rifle T1 income relic: gear: (5 cards) " ٣ ²'


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=6), st.sampled_from([" ", ""]))
def test_any_list_is_applied_or_refused(words, gap):
    table = Table(pilots=0)
    try:
        table.do(GiveLoot(loot=gap.join(words)), seeded=True)
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert table.town.scrap >= 0
