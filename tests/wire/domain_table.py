"""A GM and two rulers who keep a domain campaign busy, and a table that plays both rulebooks."""

from tests.wire.payloads import controls
from tests.wire.table import Table, verb

CLEARING = "Clear a Hex"


def option(control, label):
    return next((each["value"] for each in control.get("options", ()) if label in each["label"]), None)


def verbs_of(message):
    return {verb(control).partition("@")[0]: control for control in reversed(controls(message))}


async def give_orders(table, user, panel):
    """One step on an order sheet or in a battle. The militia goes where the GM then puts a lair."""
    verbs, luck = verbs_of(panel), table.luck.random()
    if "stance" in verbs:
        stances = [control for control in controls(panel) if verb(control) == "stance"]
        await table.press(user, panel, table.luck.choice(stances))
    elif "o_lead" in verbs and luck < 0.5:
        await _order(table, user, panel, verbs["o_lead"])
    elif "o_steward" in verbs and luck < 0.7:
        await table.press(user, panel, verbs["o_steward"])
    elif "o_ready" in verbs:
        await table.press(user, panel, verbs["o_ready"])


async def _order(table, user, panel, menu):
    wanted = option(menu, "Militia") if table.luck.random() < 0.4 else None
    clearing = False
    for _ in range(6):
        value = wanted or table.luck.choice(menu["options"])["value"]
        if clearing:
            await table.slash("gm set", of=value, stat="Lair level", value=1)
        clearing = value == option(menu, CLEARING)
        replies = (await table.press(user, panel, menu, value)).replies
        if not replies or "o_steward" in verbs_of(panel := replies[-1]):
            return
        if (menu := next((each for each in controls(panel) if "options" in each), None)) is None:
            return
        wanted = option(menu, CLEARING)


class DomainTable(Table):
    rules = "domains"

    def founding(self):
        return [(self.gm, "campaign create")]

    async def give(self):
        """Only the GM and the domain's ruler are told, so it must arrive by DM."""
        name = f"Realm {self.luck.choice(self.players)}"
        return await self.slash("gm give", of=name, loot=f"{self.luck.randint(1, 9)} gp", reason=self.mark())

    async def step(self):
        user = self.luck.choice(self.players)
        board = (await self.slash("phase", user)).replies[-1]
        verbs = verbs_of(board)
        if "found" in verbs and f"Realm {user}" not in str(board["embeds"]):
            await self.fill(await self.press(user, board, verbs["found"]), name=f"Realm {user}")
        elif "resolve" in verbs and self.luck.random() < 0.2:
            await self.follow(self.gm, await self.press(self.gm, board, verbs["resolve"]), presses=1)
        elif "orders" in verbs:
            for dm in self.discord.rest.channels[user][-1:]:
                if "stance" in verbs_of(dm):
                    await give_orders(self, user, dm)
            for panel in (await self.press(user, board, verbs["orders"])).replies[-1:]:
                await give_orders(self, user, panel)


class JoinedTable(Table):
    rules = "both"

    async def step(self):
        if self.luck.random() < 0.25:
            user = self.luck.choice(self.players)
            for panel in (await self.slash("order", user)).replies[-1:]:
                await give_orders(self, user, panel)
        else:
            await super().step()
