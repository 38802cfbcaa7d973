"""Finding the campaign and the domain that a command is about, and checking that the asker may see it."""

from collections.abc import Iterable

from bot.campaigns.snapshot import Snapshot
from bot.interactions.context import Context
from bot.interactions.lookups import find_option, suggests, worlds_of
from bot.interactions.membership import require_member
from engine.core.errors import Refusal
from engine.core.questions import Option
from engine.core.report import Actor
from engine.domains.planning.sight import Sight
from engine.domains.state import Domain, World


async def find_world(context: Context) -> World:
    """In a DM, that of the one domain campaign that the user sits in."""
    if context.found is None and context.reply.in_dm:
        running = await worlds_of(context.client.campaigns, context.interaction.user.id)
        if len(running) != 1:
            some = "You are in several domain campaigns. Use /me, or that campaign's channel."
            raise Refusal(some if running else "You are in no campaign that plays domains.")
        await require_member(context, running[0])
        context.found = running[0]
    return context.campaign.state.world


def open_to(campaign: Snapshot, actor: Actor) -> list[Domain]:
    return list(campaign.state.world.domains.values()) if actor.gm else campaign.state.ruled_by(actor.seat)


def domain_options(domains: Iterable[Domain]) -> list[Option]:
    return [Option(str(domain.id), domain.name) for domain in domains]


any_domain = suggests(lambda asking: domain_options(asking.campaign.state.world.domains.values()))
own_domains = suggests(lambda asking: domain_options(open_to(asking.campaign, asking.actor)))


def domain_in(campaign: Snapshot, typed: str) -> int:
    return int(find_option(typed, domain_options(campaign.state.world.domains.values()), "domain").key)


def sight_of(context: Context, domain: int) -> Sight:
    sight = Sight(context.campaign.domain_position, domain)
    if not context.actor.gm and context.actor.seat not in sight.own.rulers:
        raise Refusal(
            f"Only its ruler and the GM can see into {sight.own.name}. /domain shows what you know of it."
        )
    return sight
