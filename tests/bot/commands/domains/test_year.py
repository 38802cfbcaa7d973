"""Three rulers and a GM play a year."""

from tests.bot.commands.domains.marches import (
    DOMAINS,
    begin,
    domain,
    give,
    orders,
    person_of,
    read_all,
    ready,
    resolve,
    world,
)
from tests.bot.server import said, text


async def by_dm(person, lead, *picks):
    return await give(person, lead, *picks, on=await person.click("Give orders", person.dm))


async def first_month(server):
    ada, ben, cleo = server.players[:3]
    await ada.click("Repeat monthly", await give(ada, "Farm", "2 Food", on=ada.dm))
    await give(ada, "Ruler", "Create Alliance", "Brack")
    await ben.click("Repeat monthly", await give(ben, "Warden", "Bodyguard", "Town"))
    await cleo.click("Ask the steward", cleo.dm)
    exploring = await cleo.click("Helpers and odds", await give(cleo, "Scout", "Explore a Hex"))
    await cleo.pick("Helpers", (await person_of(server, "Corve", "warden")).name, on=exploring)
    assert any(order.helpers for order in await orders(server, "Corve"))


async def second_month(server):
    ada, ben = server.players[:2]
    sheet = await ben.click("Give orders", ben.dm)
    assert "Aldmark proposes" in said(sheet)
    await ben.click("Accept", sheet)
    assert "Brack" in text(ada.dm) and "alli" in text(ada.dm).lower()


LATER = {
    3: ("ada", "Spy", "Gather Intel", "Corve"),
    4: ("ben", "Engineer", "Build", "Farm"),
    5: ("cleo", "Ruler", "Recruit a Specialist"),
    6: ("ada", "Scout", "Research a Skill"),
    7: ("ben", "Ruler", "Train for XP"),
    8: ("cleo", "Spy", "Theft", "Brack"),
    9: ("ada", "Market", "Sell", "Food"),
    10: ("ben", "Ruler", "Create Trade Agreement", "Aldmark"),
    11: ("cleo", "Market", "Buy", "Stone"),
    12: ("ada", "Warden", "Counter-Intel"),
}


async def test_three_rulers_and_a_gm_play_twelve_months(server):
    await begin(server, rulers=3)
    rulers = {name: getattr(server, player) for player, name in DOMAINS.items()}
    rules, families = (await server.campaign()).rules.domains, set()
    for month in range(1, 13):
        if month in LATER:
            player, *order = LATER[month]
            await (by_dm if month % 2 else give)(getattr(server, player), *order)
        else:
            await (first_month if month == 1 else second_month)(server)
        if month == 6:
            await server.restart()
        given = {name: await orders(server, name) for name in rulers}
        families |= {rules.orders[order.kind].family for sheet in given.values() for order in sheet}
        for person in rulers.values():
            await ready(person)
        assert str(server.gm.id) in server.latest.content and "Everyone is ready" in text(server.latest)

        dms = {name: len(person.dms) for name, person in rulers.items()}
        everything = await read_all(server.gm, await resolve(server))
        assert f"The news of month {month}" in text(server.latest)
        for name, person in rulers.items():
            report = text(person.dm)
            assert len(person.dms) == dms[name] + 1
            assert [other for other in rulers if f"{other}, month {month}" in report] == [name]
            assert "Behind the screen" not in report and "DC" not in report
            assert f"{name}, month {month}" in everything
            own = await domain(server, name)
            for order in given[name]:
                told = f"{site.name}:" if (site := own.site(order.lead)) else order.text
                assert told in report and told in everything

    assert (await world(server)).month == 13
    assert families >= {
        "Economy",
        "Espionage",
        "Diplomacy",
        "Exploration",
        "Recruiting",
        "Research",
        "Training",
    }
    assert [order.text for order in await orders(server, "Aldmark")] == ["Collect Resources: 2 Food"]
    assert (await domain(server, "Aldmark")).relation((await domain(server, "Brack")).id).allied
    channel = text(*server.public)
    assert not [word for word in (" gp", "🎲", "DC", "Theft", "Gather Intel", "Bodyguard") if word in channel]
    assert not server.onlooker.dms and not server.dev.dms
