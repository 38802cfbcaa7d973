"""The defaults must let a careful ruler grow, with no one order always the best."""

from contextlib import suppress
from functools import cache

from engine.core.errors import Refusal
from engine.domains.planning.steward import CallSteward
from tests.engine.domains.world import RULES, WorldTable

BOOK = RULES.domains
MONTHS, SEEDS = 48, 3


def worth(domain):
    return domain.gp + sum(BOOK.value(key) * amount for key, amount in domain.stocks.items())


@cache
def fortunes(*habits):
    """A domain's average worth after each month of the same habits."""
    totals = [0] * MONTHS
    for seed in range(SEEDS):
        r = WorldTable(upkeep=True, seed=b"%d" % seed)
        orders = {
            "force": (r.a.ruler, "force_labour", r.a.farm),
            "steal": (r.a.spy, "theft", r.g, "any"),
            "meet a guard": (r.g.warden, "bodyguard", r.g.town),
        }
        for month in range(MONTHS):
            for habit in habits:
                with suppress(Refusal, StopIteration):
                    r.order(*orders[habit]) if habit in orders else r.do(CallSteward(domain=r.a.id))
            r.resolve(seeded=True)
            totals[month] += worth(r.a.own) / SEEDS
    return totals


def test_a_careful_ruler_grows_faster_than_an_idle_one_and_ever_faster():
    careful, idle = fortunes("tend"), fortunes()
    assert careful[-1] > 1.3 * idle[-1] and careful[-1] - careful[-13] > careful[12] - careful[0]


def test_forced_labour_pays_for_a_year_but_not_for_four():
    forced, careful = fortunes("tend", "force"), fortunes("tend")
    assert forced[11] > careful[11] and forced[-1] < careful[-1]


def test_theft_pays_mostly_while_nobody_guards_against_it():
    honest = fortunes("tend")[-1]
    assert (
        fortunes("tend", "steal", "meet a guard")[-1] - honest < (fortunes("tend", "steal")[-1] - honest) / 2
    )
