"""A GM and two players who keep one campaign busy, knowing only what Keeper has shown them."""

import random

from tests.wire.payloads import controls
from tests.wire.rest import EPHEMERAL

NOT_TAKEN = ("too fast", "restarting")
GM_VERBS = ("salvage", "upkeep", "event", "care", "generate", "open_vote")
PATIENT_STEPS = 40
"""After this many steps in one stage, the GM presses anything."""


def stamp(control):
    return control["custom_id"].split(":")[2]


def verb(control):
    return control["custom_id"].split(":")[3]


class Table:
    rules = "settlement"

    def __init__(self, discord, number, seed=0):
        self.discord, self.luck = discord, random.Random(f"{seed} {number}")
        self.guild, self.channel = number << 22, number * 100
        self.gm, *self.players = range(self.channel + 1, self.channel + 4)
        discord.gateway.guilds.add(self.guild)
        self.sent = []
        self.waiting = False
        """A prompt is owed, so nobody may play on and hide its loss."""
        self._to_found = self.founding()
        self._stamp, self._steps = None, 0

    def founding(self):
        return [(self.gm, "campaign create"), *((each, "pilot add") for each in self.players)]

    async def _ask(self, exchange):
        self.sent.append(exchange)
        return await self.discord.ask(exchange)

    async def slash(self, command, user=None, **options):
        where = (user or self.gm, self.guild, self.channel)
        return await self._ask(self.discord.slash(*where, command, **options))

    async def press(self, user, message, control, value=None):
        values = [value or self.luck.choice(control["options"])["value"]] if "options" in control else []
        return await self._ask(self.discord.click(user, self.guild, message, control, *values))

    async def fill(self, opened, **answers):
        if opened.form:
            await self._ask(self.discord.submit(opened, answers))

    async def found(self):
        """Carries on from where a kill stopped it."""
        while self._to_found:
            user, command = self._to_found[0]
            rules = {"rules": self.rules} if command == "campaign create" else {}
            said = (await self.slash(command, user, name=f"Name {user}", **rules)).said
            if not any(words in said for words in NOT_TAKEN):
                self._to_found.pop(0)

    def mark(self):
        return f"gift{self.channel}x{len(self.sent)}"

    async def give(self):
        """A command that would apply twice if it could, with a mark to find it by."""
        return await self.slash("gm give", loot=f"{self.luck.randint(1, 9)} Credits", reason=self.mark())

    async def play(self):
        await self.found()
        while True:
            if self.luck.random() < 0.1:
                await self.discord.send(self.luck.choice(self.sent[-10:]))
            elif self.waiting or self.luck.random() < 0.25:
                await self.give()
            else:
                await self.step()

    async def step(self):
        board = (await self.slash("phase", self.luck.choice([self.gm, *self.players]))).replies[-1]
        if not (offered := controls(board)):
            return
        self._steps = self._steps + 1 if stamp(offered[0]) == self._stamp else 0
        self._stamp = stamp(offered[0])
        verbs = {verb(control): control for control in reversed(offered)}
        if self._steps > PATIENT_STEPS:
            await self.follow(self.gm, await self.press(self.gm, board, self.luck.choice(offered)))
        elif "report" in verbs:
            await self.follow(self.gm, await self.slash("return"))
        elif "resolve" in verbs:
            await self.follow(self.gm, await self.press(self.gm, board, verbs["resolve"]), presses=1)
        elif step := next((verbs[each] for each in GM_VERBS if each in verbs), None):
            await self.press(self.gm, board, step)
        elif not await self._answer_dms():
            user = self.luck.choice([self.gm, *self.players])
            await self.follow(user, await self.press(user, board, self.luck.choice(offered[:2])))

    async def _answer_dms(self):
        pressed = False
        for player in self.players:
            for dm in self.discord.rest.channels[player][-1:]:
                if current := [control for control in controls(dm) if stamp(control) == self._stamp]:
                    await self.press(player, dm, self.luck.choice(current[:2]))
                    pressed = True
        return pressed

    async def follow(self, user, exchange, presses=3):
        """Press on through private panels, confirming where asked."""
        for _ in range(presses):
            panel = exchange.replies[-1] if exchange.replies else None
            if not panel or not panel["flags"] & EPHEMERAL or not (offered := controls(panel)):
                return
            confirm = next((control for control in offered if control.get("label") == "Confirm"), None)
            exchange = await self.press(user, panel, confirm or offered[0])
