"""The GM has left the server, and the campaign has lost its channel."""

import discord
import pytest

from tests.bot.server import labels, replies, said, text


@pytest.fixture
def founder(server):
    role = server.guild.create_role("mods", permissions=discord.Permissions(manage_guild=True))
    return server.guild.add_member(server.env.create_user("founder"), roles=[role])


async def delete_channel(server, channel):
    await server.env.bot.get_channel(channel.id).delete()
    await server.env.settle()


async def test_a_manager_brings_it_back_and_deletes_it(server, founder):
    owner, ada, lost = server.gm, server.ada, server.guild.create_text_channel("lost")
    await founder.slash(lost, "campaign create", name="Orphan", rules="both")
    await ada.slash("pilot add", channel=lost, name="Elara")
    server.guild.remove_member(founder)
    await delete_channel(server, lost)

    assert await ada.suggest("campaign restore", "name") == []
    assert "no campaign of yours" in said(await ada.slash("campaign restore", name="orphan"))
    assert "/campaign restore" in said(await owner.slash("campaign delete"))
    asked = await owner.slash("campaign restore", name="orphan")
    assert not asked.response.attachments
    await owner.click("Confirm", asked)
    assert "Orphan" in text(server.latest)
    refused = await owner.slash("campaign delete")
    assert "/campaign recover" in said(refused) and not refused.response.attachments
    assert "Manage Server" in said(await ada.slash("campaign recover"))

    await owner.slash("campaign recover")
    asked = await owner.slash("campaign delete")
    assert asked.response.attachments
    await owner.click("Confirm", asked)
    assert await server.campaign() is None


@pytest.mark.parametrize("archived", [True, False])
async def test_a_manager_cannot_bring_out_a_campaign_whose_gm_is_still_there(server, founder, archived):
    private = server.guild.create_text_channel("private")
    await founder.slash(private, "campaign create", name="Private")
    if archived:
        await founder.click((await founder.slash(private, "campaign archive")).response, label="Confirm")
    else:
        await delete_channel(server, private)
    refused = await server.gm.slash("campaign restore", name="private")
    assert "still on this server" in said(refused) and labels(refused.response) == []


async def test_a_manager_cannot_pull_a_campaign_out_of_a_thread_that_is_only_archived(server, founder):
    thread = server.guild.create_text_channel("quiet")
    await founder.slash(thread, "campaign create", name="Quiet")
    # Discord leaves archived threads out of what it tells a bot at the start.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(discord.Guild, "get_channel_or_thread", lambda *_: None)
        refused = await server.gm.slash("campaign restore", name="quiet")
    assert "still exists" in said(refused) and [labels(message) for message in replies(refused)] == [[]]
