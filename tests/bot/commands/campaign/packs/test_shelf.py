"""A pack's text is kept for as long as undo may need it, and no longer than a preview needs it."""

import pytest

from tests.bot.commands.campaign.packs.test_pack_edges import SHRINE, add, remove
from tests.bot.commands.domains.marches import confirmed
from tests.bot.server import said


def numbered(number):
    return f"[numbers]\ndebt_limit = {1000 + number}\n"


async def preview(server, number):
    return await server.gm.slash("pack add", file=(f"draft{number}.toml", numbered(number).encode()))


async def stored_texts(server):
    campaign = await server.campaign()
    return list((await server.env.bot.campaigns.store.packs(campaign.row.id)).values())


@pytest.mark.parametrize("cancelled", [True, False])
async def test_previews_do_not_crowd_out_a_removed_pack(server, cancelled):
    await server.found(players=1)
    await add(server, SHRINE)
    await confirmed(server.gm, await remove(server))
    for number in range(41):
        asked = await preview(server, number)
        if cancelled:
            await server.gm.click("Cancel", on=asked)
    assert len(await stored_texts(server)) == (1 if cancelled else 2)

    await confirmed(server.gm, await server.gm.slash("undo"))
    assert "Shrine" in said(await server.gm.slash("rules", topic="Shrine"))
    assert [pack.name for pack in (await server.campaign()).state.packs if not pack.removed] == ["house"]
