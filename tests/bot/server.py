"""A simulated server with a GM, players and an onlooker, driven as people would drive it."""

import re

from bot.app import create_bot

PLAYERS = {"ada": "Elara", "ben": "Thane", "cleo": "Kael", "dev": "Marcus"}


def controls(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [control for row in rows for control in row["components"]]


def labels(message):
    return [control["label"] for control in controls(message) if "label" in control]


def menu(message, hint):
    return next(control for control in controls(message) if hint in control.get("placeholder", ""))


def raw_text(*messages):
    parts = []
    for message in messages:
        parts.append(message.content)
        for embed in message.embeds:
            parts += [embed.author.name, embed.title, embed.description, embed.footer.text]
    return "\n".join(filter(None, parts))


def text(*messages):
    """The words as a reader sees them, without markup."""
    plain = re.sub(r"\\(.)|\*|__", lambda found: found[1] or "", raw_text(*messages))
    return plain.replace("\u00a0", " ")


def replies(result):
    return [message for message in (result.response, *result.followups) if message]


def said(result):
    return text(*replies(result))


class Person:
    def __init__(self, server, name, user=None):
        self.server = server
        self.member = server.guild.add_member(user or server.env.create_user(name))
        self.id = self.member.id

    @property
    def dm(self):
        return self.member.user.dm_channel.last_message

    @property
    def dms(self):
        return self.member.user.dm_channel.history()

    def _actor(self, message):
        channel = message.channel_id if hasattr(message, "channel_id") else message.channel.id
        return self.member.user if channel == self.member.user.dm_channel.id else self.member

    def _counted(self, result, actor=None):
        self.server.interactions += 1
        assert result.acknowledged
        result.actor = actor or self.member
        return result

    async def slash(self, command, /, channel=None, **options):
        return self._counted(await self.member.slash(channel or self.server.channel, command, **options))

    async def suggest(self, command, option, typed="", **filled):
        return await self.member.autocomplete(self.server.channel, command, option, typed, **filled)

    async def click(self, label, on=None):
        """Press a button on a message, on a reply, or else on the channel's latest message."""
        message = getattr(on, "response", on) or self.server.latest
        actor = self._actor(message)
        return self._counted(await actor.click(message, label=label), actor)

    async def pick(self, hint, *wanted, on=None):
        message = getattr(on, "response", on) or self.server.latest
        control, actor = menu(message, hint), self._actor(message)
        values = [next(o["value"] for o in control["options"] if label in o["label"]) for label in wanted]
        return self._counted(await actor.select(message, values, custom_id=control["custom_id"]), actor)

    async def fill(self, shown, **values):
        return self._counted(await shown.actor.submit_modal(shown, values), shown.actor)


class Server:
    def __init__(self, env, database_url):
        self.env = env
        self.database_url = database_url
        self.interactions = 0
        owner = env.create_user("gwen")
        self.guild = env.create_guild(owner=owner)
        self.channel = self.guild.create_text_channel("campaign")
        self.gm = Person(self, "gwen", owner)
        self.players = [Person(self, name) for name in PLAYERS]
        self.ada, self.ben, self.cleo, self.dev = self.players
        self.onlooker = Person(self, "olaf")

    @property
    def public(self):
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    @property
    def latest(self):
        return self.public[-1]

    async def campaign(self):
        return await self.env.bot.campaigns.in_channel(self.channel.id)

    async def sheet(self):
        return (await self.campaign()).state.settlement

    async def pilot(self, name):
        return next(pilot for pilot in (await self.sheet()).pilots if pilot.name == name)

    async def stage(self):
        return (await self.campaign()).state.stage

    async def found(self, players=4, buildings=(), **options):
        await self.gm.slash("campaign create", **{"name": "Ashen Rest", **options})
        if buildings:
            await self.gm.pick("Buildings", *buildings, on=await self.gm.slash("campaign setup"))
        for player, name in list(zip(self.players, PLAYERS.values(), strict=True))[:players]:
            await player.slash("pilot add", name=name)

    async def reach(self, stage):
        """Play an uneventful phase as far as this stage: 1 Scrap of salvage or so, and Quiet Days."""
        while (now := await self.stage()) != stage:
            if now == "return":
                await self.gm.click("Confirm", await self.gm.slash("return"))
            elif now == "salvage":
                await self.gm.slash("salvage", dice="1")
            elif now == "event":
                await self.gm.slash("event", dice="30")
            elif now in ("upkeep", "care"):
                await self.gm.slash(now)
            elif now in ("actions", "bargains"):
                moved = await self.gm.click("GM: move on", await self.gm.slash("phase"))
                if "Confirm" in labels(moved.response):
                    await self.gm.click("Confirm", moved)
            elif now == "offers":
                await self.gm.click("Generate offers", await self.gm.slash("mission"))
            elif now == "vote":
                board = (await self.gm.slash("phase")).response
                await self.gm.click("Confirm", await self.gm.click(labels(board)[0], board))
            else:
                raise AssertionError(f"cannot pass {now} on the way to {stage}")
            assert await self.stage() != now

    async def restart(self, down_for=0):
        old = self.env.bot
        if down_for:
            await old.timekeeper.close()
            await self.env.advance_time(down_for)
        await self.env.restart_bot(create_bot(self.database_url))
        await old.campaigns.store.close()

    def rate_limited_calls(self, since=0):
        exempt = ("/interactions/", "/webhooks/")
        return [call for call in self.env.http_requests[since:] if not call.path.startswith(exempt)]
