"""Nobody is shown more than their domain knows."""

import random
import re

import pytest

from bot.views.common.screen import Route
from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    close_dms,
    domain,
    give,
    heard,
    menus,
    offered,
    orders,
    person_of,
    press,
    resolve,
    sheet_is_shown,
    undo,
    world,
)
from tests.bot.server import Server, controls, labels, raw_text, replies, said, text

TIME = re.compile(r"\d{10}(\.\d+)?")
LOOKS = [
    *((command, {}) for command in ("month", "phase", "me", "help", "rules", "odds", "chronicle", "undo")),
    *(("log", {"view": view}) for view in ("entries", "treasury", "dice")),
    *(("domain", {"name": name}) for name in ("Brack", "Nowhere")),
    *((command, {"domain": "Brack"}) for command in ("order", "map")),
    *((command, {}) for command in ("gm override", "gm reopen", "campaign export")),
    ("log", {"phase": 1}),
    ("odds", {"table": "Theft"}),
    ("rules", {"topic": "Bodyguard"}),
    ("month", {"dice": "7"}),
    ("map", {"hex": "Z99"}),
    ("gm set", {"stat": "gp", "value": 1, "of": "Brack"}),
    ("gm result", {"domain": "Brack", "order": "Bodyguard", "result": "Hard"}),
]
QUIET_ORDERS = [
    ("Warden", "Bodyguard"),
    ("Farm",),
    ("Spy", "Counter-Intel"),
    ("Lumber Camp",),
    ("Market", "Sell"),
]


async def appearance(message):
    """All that reaches the user's device, but for the campaign's id and the times."""
    parts = []
    for control in controls(message):
        route = Route.parse(control["custom_id"])
        parts.append({**control, "id": None, "custom_id": (route.verb, route.stamp, route.args)})
    words = re.sub(r"<[@#]\d+>", "<mention>", raw_text(message))
    colours = [embed.colour for embed in message.embeds]
    files = [await each.read() for each in message.attachments]
    return TIME.sub("time", repr((words, colours, parts))), files


class Tour:
    """Opens every screen that someone can, taking the same turnings in either world."""

    def __init__(self, server, person, seed):
        self.server, self.person, self.luck, self.seen = server, person, random.Random(seed), []

    async def note(self, result):
        self.seen += [await appearance(message) for message in replies(result)]
        return result

    async def look_around(self):
        person, rival = self.person, await domain(self.server, "Brack")
        for command, options in [*LOOKS, ("map", {"hex": rival.seat})]:
            await self.note(await person.slash(command, **options))
        log = await person.slash("log")
        for option in menus(log)[0]["options"] if menus(log) else ():
            await self.note(await press(person, log.response, menus(log)[0], option["value"]))
        await self.note(await person.click("Older", log)) if self._can(log, "Older") else None
        await self.note(await person.click("My report", await person.slash("month")))
        sheet = await self.note(await person.slash("domain"))
        for tab in ("People", "Rivals"):
            if self._can(sheet, tab):
                await self.note(await person.click(tab, sheet))
        await self.note(await person.slash("order"))

    @staticmethod
    def _can(result, label):
        return any(c.get("label") == label and not c.get("disabled") for c in controls(result.response))

    async def type_in_every_option(self):
        filled = {"of": "Brack", "domain": "Brack", "list": "Specialists"}
        for command in self.server.env.bot.tree.walk_commands():
            names = [each.name for each in getattr(command, "parameters", ())]
            for option in (each.name for each in getattr(command, "parameters", ()) if each.autocomplete):
                others = {key: value for key, value in filled.items() if key in names and key != option}
                choices = await self.person.suggest(command.qualified_name, option, **others)
                own_id = f"{(await self.server.campaign()).row.id:x}"
                self.seen.append((command.qualified_name, option, repr(choices).replace(own_id, "")))

    async def try_every_order(self):
        """Each kind of order once, down a random path, and then withdrawn."""
        person, tried = self.person, set()
        leads = offered(await person.slash("order"), LEADS)
        for lead in self.luck.sample(leads, len(leads)):
            first = await self.note(await person.pick(LEADS, lead, on=await person.slash("order")))
            kinds = [kind for kind in (offered(first) if menus(first) else ()) if kind not in tried]
            for kind in kinds:
                tried.add(kind)
                await self._finish(await person.pick(LEADS, lead, on=await person.slash("order")), kind)
        return tried

    async def _finish(self, result, label):
        while not result.modal and not sheet_is_shown(result) and menus(result):
            assert "Cancel order" not in labels(result.response), "an earlier order was left on the sheet"
            options = menus(result)[0]["options"]
            option = next((o for o in options if o["label"] == label), None) or self.luck.choice(options)
            result = await self.note(
                await press(self.person, result.response, menus(result)[0], option["value"])
            )
            label = None
        for button in (
            () if result.modal else ("Helpers and odds", "Officers and odds", "Details", "Cancel order")
        ):
            if button in labels(result.response):
                result = await self.note(await self.person.click(button, result))


async def change_in_secret(server, luck):
    gm, known = server.gm, (await domain(server, "Aldmark")).surveys
    for name in luck.sample([name for name in (await world(server)).hexes if name not in known], 3):
        await gm.slash("gm set", of=name, stat=luck.choice(["Level", "Lair level", "Ore"]), value=9)
        await gm.slash("gm hex", hex=name, cleared=luck.random() < 0.5, feature="A buried bell")
    for name in list(known)[:7]:
        await gm.slash("gm set", of=name, stat="Dungeon level", value=luck.randint(1, 9))
    await gm.slash("gm give", of="Brack", loot=f"{luck.randint(1, 999)} gp, 3 ore, 2 trouble, 40 population")
    await gm.slash("gm add", of="Brack", list="Specialists", entry=f"Stranger {luck.randrange(10**6)}")
    await gm.slash("gm add", of="Brack", list="Units", entry=f"Band {luck.randrange(10**6)}")
    for title, stat in (("ruler", "Will"), ("ruler", "Level"), ("warden", "Perception")):
        target = await person_of(server, "Brack", title)
        key = f"#a{(await domain(server, 'Brack')).id}.{target.id}"
        await gm.slash("gm set", of=key, stat=stat, value=luck.randint(6, 20))
    own = luck.choice((await domain(server, "Aldmark")).people[1:]).name
    await gm.slash("gm add", of="Brack", list="Informants", entry=f"{own} of Aldmark")
    await gm.slash("gm add", of="Brack", list="Intel", entry=f"{own} of Aldmark")
    for order in luck.sample(QUIET_ORDERS, 3):
        await give(server.ben, *order)


@pytest.mark.parametrize("seed", range(2))
async def test_worlds_that_differ_only_in_secrets_look_the_same(server, seed, monkeypatch):
    monkeypatch.setattr("bot.campaigns.service.secrets.token_bytes", lambda size: bytes([seed]) * size)
    other, luck, tours = Server(server.env, server.database_url), random.Random(seed), []
    for each in (server, other):
        await begin(each, seed=seed)
        await give(each.ada, "Farm")
        if each is other:
            await change_in_secret(each, luck)
            await give(each.ben, "Scout", "Explore a Hex")
        await resolve(each)
        if each is other:
            await change_in_secret(each, luck)
            spy = await person_of(each, "Aldmark", "spy")
            key = f"#a{(await domain(each, 'Aldmark')).id}.{spy.id}"
            await each.gm.slash("gm add", of=key, list="False hire", entry="charlatan")
            assert spy.id in (await world(each)).secrets[(await domain(each, "Aldmark")).id].shams
            assert await orders(each, "Brack") and (await domain(each, "Brack")).informants
        ruler, onlooker = Tour(each, each.ada, seed), Tour(each, each.onlooker, seed)
        ruler.seen += [await appearance(message) for message in (*each.public, *each.ada.dms)]
        await ruler.look_around()
        await onlooker.look_around()
        await ruler.type_in_every_option()
        assert len(await ruler.try_every_order()) > 15
        tours.append(ruler.seen + onlooker.seen)
    for one, two in zip(*tours, strict=True):
        assert one == two


async def test_a_ruler_who_is_removed_can_no_longer_use_their_old_panels(server):
    ada = server.ada
    await begin(server)
    sheet = await give(ada, "Scout", "Explore a Hex")
    panels = [
        sheet.response,
        (await ada.pick(LEADS, "Scout", on=await ada.slash("order"))).response,
        (await ada.pick(LEADS, "Spy", on=await ada.slash("order"))).response,
        (await ada.slash("domain")).response,
        (await ada.slash("map", domain="Aldmark")).response,
        ada.dm,
    ]
    await server.gm.slash("gm domain", name="Aldmark", ruler=ada.member, remove=True)
    before = (await server.campaign()).state
    for panel in panels:
        for control in (each for each in controls(panel) if not each.get("disabled")):
            value = control["options"][0]["value"] if "options" in control else None
            refused = said(await press(ada, panel, control, value))
            assert "That did not happen" in refused and "500" not in refused
    assert (await server.campaign()).state == before


async def test_a_rival_who_presses_anothers_open_button_reads_nothing_of_theirs(server):
    await begin(server)
    close_dms(server, server.ada)
    await server.gm.slash("gm give", of="Aldmark", loot="123 gp")
    await resolve(server)
    nudge = next(message for message in server.public if "Open" in labels(message))
    assert "623" not in text(nudge)
    for person in (server.ben, server.onlooker):
        result = await person.click("Open", nudge)
        assert result.response.ephemeral and "Aldmark" not in said(result)
    assert "623 → 923" in said(await server.ada.click("Open", nudge))


@pytest.mark.parametrize("command", ["order", "map"])
async def test_naming_a_rivals_domain_is_refused(server, command):
    await begin(server)
    for person in (server.ada, server.onlooker):
        assert "Only its ruler and the GM" in said(await person.slash(command, domain="Brack"))


async def test_an_onlooker_sees_only_common_knowledge(server):
    olaf = server.onlooker
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    await resolve(server)
    board, posts = server.latest, len(server.public)
    results = [await olaf.click(label, board) for label in labels(board) if label != "Found a domain"]
    results += [await olaf.slash(command) for command in ("month", "domain", "map", "log", "order", "me")]
    chronicle = await (await olaf.slash("chronicle")).response.attachments[0].read()
    seen = "\n".join([*map(said, results), chronicle.decode()])
    assert (await person_of(server, "Aldmark", "ruler")).name in seen and "as everyone knows it" in seen
    hidden = [(await person_of(server, "Aldmark", "spy")).name, "Theft", "500", "🎲", "seed"]
    assert not [word for word in hidden if word in seen]
    assert len(server.public) == posts and (await world(server)).month == 2


async def test_secret_orders_and_edits_make_no_sound_in_the_channel(server):
    gm = server.gm
    await begin(server)
    before = heard(server, server.ben)
    await give(server.ada, "Spy", "Assassinate", "Brack")
    await gm.click("Allow", await gm.slash("gm override"))
    await gm.slash("gm result", domain="Aldmark", order="Assassinate", result="Hard")
    await gm.slash("gm order", domain="Aldmark", action="Dig a tunnel")
    await gm.slash("gm set", of="A1", stat="Level", value=9)
    await gm.slash("gm give", of="Aldmark", loot="5 gp")
    await server.env.advance_time(600)
    assert heard(server, server.ben) == before and len(await orders(server, "Aldmark")) == 2


async def test_undoing_a_secret_edit_is_as_silent_as_making_it(server):
    await begin(server)
    await server.gm.slash("gm set", of="A1", stat="Lair level", value=9)
    before = heard(server, server.ada, server.ben)
    await undo(server)
    assert heard(server, server.ada, server.ben) == before


async def test_undoing_a_rivals_secret_change_does_not_interrupt_an_order(server):
    ada = server.ada
    await begin(server)
    await server.gm.slash("gm give", of="Brack", loot="5 gp")
    halfway = await ada.pick(LEADS, "Farm", on=await ada.slash("order"))
    await undo(server)
    assert "Ordered" in said(await ada.pick("", "1 Food", on=halfway)) and await orders(server, "Aldmark")


async def test_the_channel_cannot_tell_that_someone_has_asked_leave_for_a_plot(server):
    await begin(server)
    await server.gm.slash("dms", on=False)
    before = heard(server)
    await give(server.ada, "Spy", "Assassinate", "Brack")
    assert heard(server) == before


async def test_the_channel_cannot_tell_whose_plot_the_gm_has_allowed(server):
    await begin(server)
    await server.ada.slash("dms", on=False)
    await give(server.ada, "Spy", "Assassinate", "Brack")
    before = heard(server)
    await server.gm.click("Allow", await server.gm.slash("gm override"))
    assert heard(server) == before
