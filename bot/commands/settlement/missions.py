"""/mission: the offers, the crew and embarking."""

from discord import app_commands

from bot.campaigns.desk import Request
from bot.campaigns.snapshot import Snapshot
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Count, Name, Text, key_of, names_in, read_number, suggests
from bot.views.common.forms import form, menu_field, text_field
from bot.views.common.screen import Screen, choice, route
from bot.views.settlement.missions import mission_panel
from bot.views.settlement.prompts import prompt_panel
from engine.core.effects import describe
from engine.core.errors import Refusal
from engine.core.names import NOTE_LIMIT
from engine.core.turn import Command
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.state import Stage
from engine.settlement.steps.embark import Embark, Reconsider
from engine.settlement.steps.offers import AmendOffer, RemoveOffer, WriteOffer, find_offer, locked
from engine.settlement.steps.stages import require_stage


@on_click("mission")
async def show_mission(context: Context, page: int = 0) -> None:
    campaign = context.campaign
    if campaign.state.stage is not Stage.VOTE or not campaign.state.prompts_of("mission"):
        require_stage(campaign, Stage.OFFERS, Stage.DEPLOY)
    await context.show(mission_panel(campaign, context.actor, page))


async def _draft(context: Context, command: Command) -> None:
    await context.play(command, then=lambda campaign: mission_panel(campaign, context.actor))


@slash_command(description="Step 6: the offers, the vote and the crew. With a name, the GM writes an offer")
@app_commands.describe(
    name="GM: the name of an offer to add",
    type="Its type",
    difficulty="Its difficulty, which also sets the usual reward",
    faction="The enemy",
    terrain="Where it is fought",
    reward="Such as: 200 Credits + 3d6 Scrap + Loot Roll",
    consequence='If ignored, such as: lose 2d6 population, Instability +2, lose 30 income, "a story note"',
    crew="The fewest pilots it needs",
)
@app_commands.autocomplete(
    type=names_in(lambda rules: rules.mission_types),
    difficulty=names_in(lambda rules: rules.difficulties),
    faction=names_in(lambda rules: rules.factions),
    terrain=suggests(lambda asking: asking.rules.terrains),
)
async def mission(
    context: Context,
    name: Name | None = None,
    type: Name | None = None,
    difficulty: Name | None = None,
    faction: Name | None = None,
    terrain: Name | None = None,
    reward: Text | None = None,
    consequence: Text | None = None,
    crew: Count | None = None,
) -> None:
    rules = context.rules
    details = {
        "type": type and key_of(type, rules.mission_types, "type of mission"),
        "difficulty": difficulty and key_of(difficulty, rules.difficulties, "difficulty"),
        "faction": faction and key_of(faction, rules.factions, "faction"),
        "terrain": terrain,
        "reward": reward,
        "consequence": consequence,
        "crew": crew,
    }
    given = {key: value for key, value in details.items() if value is not None}
    if name is not None:
        await _draft(context, WriteOffer.model_validate({"name": name, **given}))
    elif given:
        raise Refusal("To write an offer, give it a name as well.")
    else:
        await show_mission(context)


@on_click("write", "gm")
async def ask_for_offer(context: Context) -> None:
    campaign, rules = context.campaign, context.rules
    types = [choice(kind.name, key, locked(campaign, kind)) for key, kind in rules.mission_types.items()]
    difficulties = [choice(d.name, key, describe(d.reward, rules)) for key, d in rules.difficulties.items()]
    await context.reply.form(
        form(
            "Write an offer",
            route(campaign, "write"),
            text_field("name", "Name", required=True),
            menu_field("type", "Type", types),
            menu_field("difficulty", "Difficulty", difficulties),
            menu_field("faction", "Enemy", [choice(f.name, key) for key, f in rules.factions.items()]),
            text_field("terrain", "Terrain", hint=", ".join(rules.terrains[:3])),
        )
    )


@on_form("write", "gm")
async def write_offer(context: Context) -> None:
    await _draft(
        context, WriteOffer.model_validate({key: text for key, text in context.fields.items() if text})
    )


@on_click("amend", "gm")
async def ask_for_terms(context: Context, offer_id: int) -> None:
    offer = find_offer(context.campaign, offer_id)
    reward, stakes = (
        "200 Credits + 3d6 Scrap + Loot Roll",
        'lose 2d6 population, Instability +2, "a story note"',
    )
    await context.reply.form(
        form(
            offer.name,
            route(context.campaign, "amend", offer_id),
            text_field("reward", "Reward (blank keeps it)", hint=reward, limit=NOTE_LIMIT),
            text_field(
                "consequence", "If ignored (blank keeps it, none clears it)", None, stakes, NOTE_LIMIT
            ),
            text_field("crew", "Fewest pilots", offer.crew, limit=3),
            text_field("terrain", "Terrain", offer.terrain),
        )
    )


@on_form("amend", "gm")
async def amend_offer(context: Context, offer_id: int) -> None:
    crew = read_number(context.fields["crew"], "Fewest pilots")
    await _draft(context, AmendOffer.model_validate({**context.fields, "offer": offer_id, "crew": crew}))


@on_click("remove", "gm")
async def remove_offer(context: Context, offer_id: int) -> None:
    await _draft(context, RemoveOffer(offer=offer_id))


@on_click("reconsider")
async def reconsider(context: Context, pilot_id: int) -> None:
    def orders(campaign: Snapshot) -> Screen:
        asked = [prompt for prompt in campaign.state.prompts_of("deploy") if prompt.subject == pilot_id]
        if not asked or not context.actor.may_see(asked[0].audience):
            return mission_panel(campaign, context.actor)
        return prompt_panel(campaign, asked[0])

    if find_pilot(context.campaign, pilot_id).deploy is None:
        await context.show(orders(context.campaign))
    else:
        request = Request(command=Reconsider(pilot=pilot_id))
        await context.change(lambda draft: draft.play(request), orders, asks_here=True)


@on_click("embark", "gm")
async def embark(context: Context, dice: str = "") -> None:
    await context.play(Embark(), real_dice=bool(dice))
