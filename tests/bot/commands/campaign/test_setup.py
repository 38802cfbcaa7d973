import discord

from tests.bot.server import labels, raw_text, replies, said, text


async def test_a_new_campaign_starts_with_the_usual_sheet_and_its_creator_as_gm(server):
    created = await server.gm.slash("campaign create", name="  Ashen   Rest ")
    assert not created.response.ephemeral
    assert labels(created.response) == ["Report the mission", "Join", "Set up"]
    sheet = said(await server.onlooker.slash("settlement"))
    for words in ("Ashen Rest", "Credits 100", "Scrap 3", "Population 40", "Salvage 2", "Forge"):
        assert words in sheet


async def test_only_a_server_manager_creates_a_campaign(server):
    refused = await server.ada.slash("campaign create", name="Mine")
    assert refused.response.ephemeral and "Manage Server" in said(refused)
    assert await server.campaign() is None


async def test_keeper_checks_that_it_may_post(server):
    hidden = discord.PermissionOverwrite(embed_links=False, send_messages=False)
    channel = server.guild.create_text_channel("mute", overwrites={server.guild.me: hidden})
    refused = await server.gm.slash("campaign create", channel=channel, name="Hush")
    assert "Embed Links and Send Messages" in said(refused)


async def test_one_campaign_a_channel_each_sealed_from_the_others(server):
    await server.found(players=1)
    assert "already has a campaign" in said(await server.gm.slash("campaign create", name="Second"))
    other = server.guild.create_text_channel("other")
    await server.gm.slash("campaign create", channel=other, name="Second", credits=7)
    await server.reach("salvage")
    assert "Credits 7" in said(await server.gm.slash("settlement", channel=other))
    assert "Elara" not in said(await server.gm.slash("settlement", channel=other))
    assert "watching" in said(await server.ada.slash("upkeep", channel=other))


async def test_a_thread_has_its_own_campaign(server):
    await server.found(players=0)
    parent = server.env.bot.get_channel(server.channel.id)
    await parent.create_thread(name="side", type=discord.ChannelType.public_thread)
    await server.env.settle()
    thread = server.channel.threads[0]
    await server.gm.slash("campaign create", channel=thread, name="Side Story")
    assert "Side Story" in said(await server.gm.slash("phase", channel=thread))
    assert (await server.sheet()).name == "Ashen Rest"


async def test_setting_up_by_buttons_alone(server):
    gm = server.gm
    offer = await gm.slash("phase")
    await gm.fill(await gm.click("Start a campaign", offer), name="Deep Hold", faction=["dwarves"])
    panel = await gm.click("Set up")
    assert "Only a Church" in said(await gm.pick("Buildings", "Chapel", on=panel))
    assert "replace one another" in said(await gm.pick("Buildings", "Tier 1", "Tier 2", on=panel))
    await gm.pick("Buildings", "Mine", "Tier 2", on=panel)
    assert "whole number" in said(await gm.fill(await gm.click("Edit the sheet", panel), credits="lots"))
    await gm.fill(await gm.click("Edit the sheet", panel), credits="1,200", scrap=" 9 ", missions="8")
    await server.ada.fill(await server.ada.click("Join"), name="Brannoch")
    sheet = said(await gm.slash("settlement"))
    for words in (
        "Forge-Guild",
        "Credits 1200",
        "Scrap 9",
        "Salvage 3",
        "8 missions",
        "Mid campaign",
        "Brannoch",
    ):
        assert words in sheet
    await gm.click("Begin at Step 6", panel)
    assert "Step 6" in text(server.latest)


async def test_who_may_add_which_pilots(server):
    gm, ada, ben = server.gm, server.ada, server.ben
    await server.found(players=1)
    assert "already have a living pilot" in said(await ada.slash("pilot add", name="Second"))
    assert "Only the GM" in said(await ada.slash("pilot add", name="Gift", player=ben.member))
    assert "already a pilot called Elara" in said(await ben.slash("pilot add", name="ÉLARA"))
    await gm.slash("pilot add", name="Second", player=ada.member, faction="undead")
    assert (await server.pilot("Second")).faction == "ossuarium"
    await gm.click("Close joining", await gm.slash("campaign setup"))
    assert "Joining is closed" in said(await ben.slash("pilot add", name="Thane"))
    assert [seat.name for seat in (await server.campaign()).desk.seats.values()] == ["gwen", "ada"]


async def test_markup_in_a_name_is_shown_as_typed_and_pings_nobody(server):
    name = "@everyone <@&1> **x** [a](b)"
    await server.found(players=0, name=name)
    await server.ada.slash("pilot add", name=name)
    await server.reach("actions")
    await server.ada.click("Rest", server.ada.dm)
    for message in (server.latest, server.ada.dm, *replies(await server.gm.slash("settlement"))):
        shown = "\n".join(f"{embed.title}\n{embed.description}" for embed in message.embeds)
        assert r"\@everyone \<\@&1\> \*\*x\*\* \[a\](b)" in shown and name not in shown
    assert name in raw_text((await server.gm.slash("phase")).response)
    for call in server.env.http_requests:
        body = call.json.get("data", call.json) if isinstance(call.json, dict) else {}
        if body.get("embeds"):
            assert body["allowed_mentions"]["parse"] == [] and "everyone" not in (body.get("content") or "")


async def test_an_ended_campaign_keeps_its_record(server):
    await server.found()
    assert "Only the GM" in said(await server.ada.slash("campaign end"))
    await server.gm.click("Confirm", await server.gm.slash("campaign end"))
    assert "The campaign has ended" in text(server.latest)
    for command in ("return", "salvage", "action", "mission"):
        assert "has ended" in said(await server.gm.slash(command))
    assert "Elara" in said(await server.ada.slash("settlement"))


async def test_no_privileged_intent_is_asked_for(server):
    assert server.env.bot.intents == discord.Intents(guilds=True)
