"""What the sweep types. An example is steps apart by `;`, and is taken back afterwards.

`gm`, `player` or `stranger`, then `@home`, `@free` or `@dm`, change who acts and where.
`/command option=value` is a slash command. The value `?` takes the first suggestion.
`press VERB [LABEL]` uses a control of the last answer. `send VERB ARGS` makes the control up.
A last `*` clicks all that follows from the answer, `!` expects a refusal and `~` makes the step optional.
"""

from benchmarks.standin import File
from benchmarks.sweep.campaigns import PLAYER
from bot.campaigns.snapshot import Snapshot
from engine.settlement.state import Stage

FORMS = {
    "name": "Example",
    "faces": "1",
    "bond": "The miller",
    "amount": "1",
    "value": "3",
    "credits": "777",
    "loot": "Rifle, 20 Credits",
    "reward": "200 Credits",
    "told": "It ends well.",
    "method": "By night.",
    "stores": "Rifle, 2 Rations",
    "injuries": "Crushed Hand (Severe)",
}
VARIED = {"act", "aim", "tab", "o_ask", "log", "affair", "page"}
"""Verbs whose work depends on a word that they carry, so that each word is tried."""
ONLY_LOOK = {"forecast", "history", "fortunes", "battle", "chronicle", "campaign export", "map", "pan"}
"""Slow things that change nothing, so that one run is enough."""

_FORCES = "attackers='30 spearmen level 2, 5 knights level 4' defenders='40 militia level 1, cover'"

EITHER = [
    "/phase *",
    "/help *",
    "/rules topic=?; /rules; press rule",
    "/odds table=?",
    "/log *; /log view=treasury; /log view=dice; /log kind=?; player /log; send log entries -1 -1 -1 0",
    "/chronicle",
    "player /me; @dm /me *; send agenda 0; send attend",
    "player /dms on=no",
    "/deadline set length=?; /deadline pause; /deadline resume; /deadline off",
    "/campaign setup *",
    "/campaign end; press resume",
    "/campaign move channel=free; press move",
    "/campaign archive; press archive; /campaign restore name=?; press restore",
    "/campaign export; @free /campaign import file=export; stranger /phase; press claim; press claim;"
    "press withdraw_claim; /phase; press claim; press claim;"
    "gm /phase; press claims; press answer_claim;"
    "stranger /campaign leave; press give_back; gm /campaign delete; press delete",
    "player /campaign leave name=?; press vacate",
    "stranger /campaign recover",
    "/gm cogm member=stranger",
    "/gm seat player=? member=stranger",
    "/gm dismiss player=?; press vacate",
    "/gm rename name=Elsewhere; /undo; press undo; press undo_more ~",
]

SETTLEMENT = [
    *EITHER,
    "/roll dice=4d6kh3+2; /check dc=15 modifier=3; /odds dc=15",
    f"/battle {_FORCES}; /battle {_FORCES} estimate=yes; press fight",
    "@free /campaign create name=Example *; press setup; press begin",
    "@free /campaign create name=Example rules=both events=hundred",
    "@free /campaign create name=Example; /pilot add name=Example player=player;"
    "/campaign setup; press paper *",
    "@free /phase !; press start",
    "@free /salvage; /event dice=10 *",
    "/settlement *; /memorial; send page memorial 0",
    "player /pilot show pilot={pilot} *; /pilot bargains offer=no pilot={pilot}; /log pilot={pilot};"
    "send pilot {pilot_id} 0",
    "/pilot add name=Example player=stranger",
    "stranger /phase; send join",
    "/forecast",
    "/gm set stat=Credits value=7777; /gm set pilot={pilot} stat='Debt to the Exchange' value=33;"
    "player /pilot pay pilot={pilot}",
    "/gm give loot='Rifle, Rations'; /gm item item=? damage=7",
    "/gm injure pilot={pilot} severity=minor; /gm remove pilot={pilot} list=Injuries entry=?",
    "/gm add list=Tactics entry=?; /gm remove list=Tactics entry=?",
    "/gm hand pilot={pilot} player=stranger",
    "/gm retire pilot={pilot}; press resume ~",
    "/pack list *; /pack switches *; /pack export what=?",
    "/pack add name=?; press resume; /pack list; press pack_remove; press resume ~",
    "/pack add file=pack; press resume; /pack remove name=?; press resume ~",
]

_RICH = "/gm set stat=Credits value=7777; /gm give loot='40 Scrap, Rifle, Rations'"

AT_STAGE = {
    Stage.RETURN: [
        "/return *",
        "/gm give loot=Rifle pilot={pilot}; /return; send flew 0 {pilot_id}; press entry *",
        "/pack add file=pack; press resume; /return; press crew_report *",
    ],
    Stage.SALVAGE: [
        "/phase *",
        "/salvage",
        "/gm skip",
        "/salvage dice=1 *",
        "/campaign setup; press dice 'GM types them'; player /salvage; gm /phase; press held *",
    ],
    Stage.UPKEEP: ["/phase *", "/upkeep"],
    Stage.EVENT: [
        "/phase *",
        "/event",
        "/event dice=90; /gm story *",
        "/campaign domains rivals=2; press resume; /event dice=90; /gm story; press envoys; press envoy",
    ],
    Stage.ACTIONS: [
        "/phase *",
        f"{_RICH}; player /action pilot={{pilot}} *",
        f"{_RICH}; player /gear pilot={{pilot}} *; /gear pilot={{pilot}} what=?",
        f"{_RICH}; /gm add list=Buildings entry='Market (Tier 1)' ~; /gm add list=Buildings entry=Forge ~;"
        "player /action pilot={pilot} what='Sell Scrap' *",
        "/gm set stat=Credits value=7777; /pilot add name=Example player=stranger;"
        "/action pilot=Example what=Train target=?",
        "player /action pilot={pilot} what=Scavenge; gm /undo *",
        "/gm set stat=Credits value=-200; /pilot add name=Example player=stranger;"
        "stranger /action what=Train target=Attack !; gm /gm override; press override",
        "/gm act player=?",
        "/gm reopen step=?; press resume ~",
    ],
    Stage.CARE: ["/phase *", "/care"],
    Stage.OFFERS: [
        "/phase *",
        "/mission name=One type=? difficulty=?; /mission name=Two *",
    ],
    Stage.VOTE: ["/mission *", "/gm vote player=? option=?", "player /phase; press answer"],
    Stage.DEPLOY: ["/phase *", "/phase; press open; press prompt; press answer; /mission; press reconsider"],
}

AFTER_A_PHASE = ["/history"]

_ADEPT = (
    "/gm give of={domain} loot='9000 gp'; /gm add of={domain} list=Specialists entry=Adept;"
    "/gm set of=Adept stat=Arcana value=9; /gm set of=Adept stat=Stealth value=9;"
    "/gm set of=Adept stat=Diplomacy value=9"
)
# What is rare in play is staged against a new rival, of whom everything is known.
_RIVAL = "/gm domain name=Elsewhere ruler=stranger"
_RESOLVE = "gm /month; press resolve; press resume ~"
_FIGHT_ON = "press resolve 'fight on' ~; press resume ~"

DOMAINS = [
    *EITHER,
    "/month *",
    "/order; send which o 0; /order domain=?",
    "/domain name=? *; /domain",
    "player /domain *; /domain name={rival}; send stranger {rival_id} 0; send affairs 0 {domain_id} dismiss",
    "stranger /domain; send gazetteer 0",
    "/map *; /map hex={town} domain=?; player /map",
    "player /battle *",
    "stranger /month; press found",
    "player /order *",
    f"{_RIVAL}; stranger /order; press o_steward",
    f"{_ADEPT}; player /order; send o_kinds {{domain_id}} {{person}} *;"
    "send o_more 0 {domain_id} {person} theft",
    f"{_RIVAL}; {_ADEPT}; player /order; send o_ask {{domain_id}} {{person}} assassinate {{rival_id}};"
    "press o_ask ~; send o_order {domain_id} {person} 0 *; gm /gm override; press leave",
    f"{_RIVAL}; {_ADEPT}; player /order; send o_ask {{domain_id}} {{person}} alliance {{rival_id}};"
    f"gm /gm result domain={{domain}} order=Adept result=Hard check=?; {_RESOLVE}; {_FIGHT_ON};"
    "stranger /order; press o_answer",
    f"{_RIVAL}; /gm add of={{rival}} list=Units entry=Wardens;"
    "/gm add of={domain} list=Units entry=Raiders;"
    "/gm hex hex={rival_town} unit=Raiders; stranger /order; press o_ready; press resume ~;"
    f"player /order; send o_ask {{domain_id}} {{unit}} attack {{rival_id}} {{rival_town}} day; {_RESOLVE};"
    "stranger /battle *; send fronts {rival_id} 0",
    f"{_ADEPT}; /gm add of={{domain}} list=Sites entry=Laboratory;"
    "/gm give of={domain} loot='20 Ritual Components';"
    "player /order; send o_ask {domain_id} {person} research_power arcana 1",
    "/gm order domain={domain} action='Hold a feast' dc=12 skill=?",
    "/gm set of={domain} stat=gp value=7777; /gm rename of={domain} name=Elsewhere",
    "/gm add of={domain} list=Units entry=Wardens; /gm remove of={domain} list=Units entry=?",
    "/gm hex hex={town} feature='A ruin' reveal_to=?",
    "/gm world rivals=1; press resume",
]

WITH_ORDERS_GIVEN = [
    f"{_RESOLVE}; /undo; press undo",
    f"{_RESOLVE}; {_FIGHT_ON}; player /history; /forecast;"
    "send fortunes {domain_id}; send prospects {domain_id}",
    f"{_RESOLVE}; {_FIGHT_ON}; send log_entry {{latest}};"
    "player send letter {latest} 0; send last_report; /log",
]


def pack(number: int) -> File:
    text = f'[actions]\ndrill = {{ name = "Drill {number}", text = "+1 Stability", effects = [] }}\n'
    questions = """
        [report_questions]
        rescue = { name = "Rescue", of = "crew" }
        saved = { name = "People saved", of = "crew", max = 20 }
    """
    return File("drill.toml", (text + questions).encode())


def facts(campaign: Snapshot) -> dict[str, object]:
    """What the examples' braces stand for."""
    found: dict[str, object] = {}
    if home := campaign.state.home:
        for pilot in [each for each in home.active if each.seat == PLAYER][:1]:
            found |= {"pilot": f"'{pilot.name}'", "pilot_id": pilot.id}
    else:
        own, *_, rival = campaign.state.world.domains.values()
        found |= {"domain": f"'{own.name}'", "domain_id": own.id, "town": own.seat}
        found |= {"rival": f"'{rival.name}'", "rival_id": rival.id, "rival_town": rival.seat}
        found |= {"person": own.people[-1].id, "unit": own.units[-1].id if own.units else 0}
    return found
