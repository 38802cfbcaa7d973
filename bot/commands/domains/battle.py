"""/battle: a single fight between typed forces, and a commander's choices in a campaign's own."""

import asyncio
import secrets

from discord import app_commands

from bot.commands.domains.lookups import find_world, sight_of
from bot.commands.domains.orders import play_in_panel
from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Faces, Text
from bot.views.common.embeds import card, first_page, pack, section_embeds
from bot.views.common.screen import PRIMARY, Screen, button, route
from bot.views.common.text import escape, unescape
from bot.views.domains.battle import battle_panel, doctrine_panel
from bot.views.domains.orders import orders_panel
from engine.core.dice.rolling import Dice, read_faces
from engine.core.errors import Refusal
from engine.core.names import tidy
from engine.core.report import Section
from engine.domains.planning.sight import Sight
from engine.domains.war.battle.command import ChooseFront, ChooseStance, SetDoctrine
from engine.domains.war.battle.skirmish import estimate, fight_out, muster_lines
from engine.domains.war.battle.state import Battle, Stance
from engine.domains.war.battle.typed_forces import EXAMPLE, read_side

AS_TYPED = "The forces, as typed"


def _read(context: Context, attackers: str, defenders: str, darkness: bool) -> Battle:
    domain_rules = context.rules.domains
    return Battle(
        sides=(read_side(domain_rules, attackers, True), read_side(domain_rules, defenders, False)),
        darkness=darkness,
    )


async def _fight(context: Context, battle: Battle, dice: str | None) -> None:
    source = Dice(secrets.token_bytes(32), read_faces(dice) if dice else (), roll_rest=True)
    muster = Section("Battle is joined", "", muster_lines(battle), "neutral")
    rounds = await context.off_loop(fight_out, context.rules.domains, battle, source)
    source.check_all_used()
    for embeds in pack(embed for section in (muster, *rounds) for embed in section_embeds(section)):
        await context.reply.public(Screen(embeds))


@slash_command(
    description="Fight a battle between forces that you type. With none, your own battle or doctrine"
)
@app_commands.describe(
    attackers=f"Such as: {EXAMPLE}",
    defenders="Also: cover, walls 60, advantage 1, defence 1, cornered, patrol, fortify, withdraw at 50%",
    estimate="Show each side's chance of winning first",
    darkness="Gives both sides +5 AC",
    dice="Faces of real d20s: each round's contact checks, attacks, then morale, attackers first",
)
async def battle(
    context: Context,
    attackers: Text | None = None,
    defenders: Text | None = None,
    estimate: bool = False,
    darkness: bool = False,
    dice: Faces | None = None,
) -> None:
    if attackers and defenders:
        typed = _read(context, attackers, defenders, darkness)
        await (
            _show_chances(context, typed, attackers, defenders) if estimate else _fight(context, typed, dice)
        )
        return
    if not (attackers or defenders) and (
        context.reply.in_dm or (context.found and context.found.state.domains)
    ):
        await find_world(context)
        context.campaign.state.require_running()
        ruled = context.campaign.state.ruled_by(context.actor.seat)
        if sights := [sight_of(context, domain.id) for domain in ruled]:
            sight = min(sights, key=lambda each: not each.battles)
            await context.show((battle_panel if sight.battles else doctrine_panel)(context.campaign, sight))
            return
    raise Refusal(f"Type both the attackers and the defenders, each like: {EXAMPLE}")


async def _show_chances(context: Context, battle: Battle, attackers: str, defenders: str) -> None:
    """With nowhere to save them, the forces ride in the message until Fight is pressed."""
    async with context.client.workshop.long.place(context.server):
        chances = await asyncio.to_thread(estimate, context.rules.domains, battle)
    typed = card(AS_TYPED)
    typed.description = "\n".join(escape(tidy(each.replace("\n", ";"))) for each in (attackers, defenders))
    fight = button("Fight", route(None, "fight", int(battle.darkness)), PRIMARY)
    await context.show(Screen([first_page(chances), typed], [[fight]]))


@on_click("fight", "anyone")
async def fight(context: Context, darkness: bool) -> None:
    message = context.interaction.message
    attackers, defenders = unescape((message and message.embeds[-1].description) or "\n").split("\n")
    await _fight(context, _read(context, attackers, defenders, darkness), None)


@on_click("stance")
async def choose_stance(
    context: Context, domain: int, where: str, round: int, stance: Stance | None = None
) -> None:
    command = ChooseStance(domain=domain, where=where, round=round, stance=stance)
    await play_in_panel(context, command)


@on_click("front")
async def choose_front(context: Context, domain: int, where: str, round: int, troop: int) -> None:
    command = ChooseFront(domain=domain, where=where, round=round, troop=troop)
    await play_in_panel(context, command)


@on_click("fronts")
async def turn_fronts(context: Context, domain: int, page: int) -> None:
    campaign, sight = context.campaign, sight_of(context, domain)
    await context.show(
        battle_panel(campaign, sight, page) if sight.battles else orders_panel(campaign, domain)
    )


@on_click("doctrine")
async def set_doctrine(context: Context, domain: int, field: str | None = None, value: str = "") -> None:
    if field is None:
        await context.show(doctrine_panel(context.campaign, sight_of(context, domain)))
        return
    command = SetDoctrine.model_validate({"domain": domain, field: value})
    await context.play(command, then=lambda now: doctrine_panel(now, Sight(now.domain_position, domain)))
