"""A simulated server whose ids and clock come out the same each time, so that a saved database fits it."""

import sqlite3
from contextlib import asynccontextmanager, closing
from unittest.mock import patch

import discord
import simcord
from simcord.env import Env

from bot.app import create_bot
from tests.bot.server import Person, Server

OWNER = "gwen"


class Hall(Server):
    """It has a channel for each campaign. `channel` is the one in use."""

    def __init__(self, env, database, people, channels):
        self.env, self.database, self.interactions = env, database, 0
        self.database_url = f"sqlite:///{database}"
        users = {name: self._at_the_next_second(env.create_user, name) for name in people}
        self.guild = self._at_the_next_second(env.create_guild, owner=users[OWNER])
        self.channels = {
            name: self._at_the_next_second(self.guild.create_text_channel, name) for name in channels
        }
        self.people = {name: Person(self, name, user) for name, user in users.items()}
        self.dm_channels = {
            name: self._at_the_next_second(getattr, user, "dm_channel") for name, user in users.items()
        }
        self.gm = self.people[OWNER]

    def _at_the_next_second(self, make, *args, **options):
        """An id is the time at which its thing was made."""
        self.env.backend.advance_clock(1)
        return make(*args, **options)

    @property
    def ids(self):
        return {
            "guild": self.guild.id,
            "people": {name: person.id for name, person in self.people.items()},
            "channels": {name: channel.id for name, channel in self.channels.items()},
        }

    @property
    def service(self):
        return self.env.bot.campaigns

    def go_to(self, channel):
        self.channel = self.channels[channel]

    def heard(self):
        """The channels, and the people by DM, that have had a message."""
        places = self.channels | self.dm_channels
        return sorted(name for name, channel in places.items() if channel.last_message)

    async def copy(self):
        """The database as it stands, in memory."""
        await self.service.store.writer.flush()
        copy = sqlite3.connect(":memory:")
        with closing(sqlite3.connect(self.database)) as live:
            live.backup(copy)
        return copy

    async def put_back(self, copy):
        await self.service.store.writer.flush()
        with closing(sqlite3.connect(self.database)) as live:
            live.execute("PRAGMA synchronous=OFF")
            copy.backup(live)
        self.service.forget_all()


@asynccontextmanager
async def opened_hall(database, people, channels, at=None):
    """Keeper starts on this database once the server stands, and the clock has reached `at`."""
    # simcord checks only every 50 ms whether the bot is idle, and has no option to check sooner.
    with patch.dict(Env._settle_internal.__kwdefaults__, idle=0.002):
        placeholder = discord.Client(intents=discord.Intents(guilds=True))
        # A saved database says that its commands are synced, which a new simulator does not know.
        async with simcord.run(placeholder, strict_sync=False, settle_timeout=30) as env:
            hall = Hall(env, database, people, channels)
            if at is not None:
                env.backend.advance_clock(at - env.now().timestamp())
            await env.restart_bot(create_bot(hall.database_url))
            try:
                yield hall
            finally:
                await hall.service.store.close()
