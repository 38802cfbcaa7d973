"""Menus and sheets at the edges of Discord's limits."""

import pytest

from bot.views.common.screen import option_menu
from engine.core.questions import Option
from tests.bot.limits import check_message
from tests.bot.server import labels, menu, said, text


@pytest.mark.parametrize(("count", "shown", "arrows"), [(0, 0, 0), (25, 25, 0), (26, 25, 1), (51, 25, 2)])
def test_a_menu_pages_only_past_25(count, shown, arrows):
    options = [Option(str(number), f"Option {number}") for number in range(count)]
    choices, buttons = option_menu("Choose", options, "id", 0, str)
    assert (sum(len(each["options"]) for each in choices), len(buttons)) == (shown, arrows)


async def test_a_menu_with_no_choices_is_an_explanation(server):
    await server.found(players=1)
    await server.reach("actions")
    assert "no gear is broken" in said(await server.ada.slash("action", what="repair equipment"))


async def test_a_hundred_pilots_with_the_longest_names(server):
    gm = server.gm
    await server.found(players=0, credits=5000)
    names = [f"{number:03}" + "*😀" * 23 + "_" for number in range(100)]
    for name in names:
        await gm.slash("pilot add", name=name, player=server.ada.member)
    sheet, seen = await gm.slash("settlement"), ""
    while names[-1] not in seen:
        seen += said(sheet)
        await gm.click(labels(sheet.response)[-1], sheet)
    assert all(name in seen for name in names)

    draft = await gm.slash("return")
    for _ in range(3):
        await gm.click(labels(draft.response)[-1], draft)
    await gm.pick("die", "099", on=draft)
    await gm.click("Confirm", draft)
    assert all(f"{name}'s Morale 2 → 1" in text(*server.public) for name in names[:99])
    await server.ada.click("No memorial")
    await server.reach("deploy")
    assert (
        len(server.ada.dms) == 2
        and len(menu((await gm.slash("mission")).response, "Answer")["options"]) == 25
    )
    for message in (*server.channel.history(viewer=gm.member), *server.ada.dms):
        rows = [row.to_dict() for row in message.components]
        check_message(message.content, [embed.to_dict() for embed in message.embeds], rows)
