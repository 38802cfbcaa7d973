"""What format 1 knew by a title has a tag once it is upgraded."""

from bot.campaigns.formats.upgrades import Upgrader
from bot.store.journal import Filter
from bot.store.schema import journal
from bot.store.store import Store
from engine.campaign.crossings import is_envoy
from engine.core.report import Report
from engine.core.saved import decode
from tests.formats.playing.fixture import FULL
from tests.formats.test_upgrades import released, upgrade_all

RELEASED = FULL[0]


async def test_a_logged_reroll_counts_what_it_took_back(tmp_path):
    name = next(name for name, expected in RELEASED.campaigns.items() if expected["desk"]["rerolls"])
    async with RELEASED.table(name, tmp_path) as table:
        entries = await table.service.store.journal.all(table.campaign.row.id, Filter())
    reports = [decode(entry.report, Report) for entry in entries]
    counted = [each.title for report in reports for each in report.sections[: report.rerolled]]
    titled = [each.title for report in reports for each in report.sections if "a reroll" in each.title]
    assert counted == titled != []


async def test_a_waiting_envoy_can_still_open_diplomacy(tmp_path):
    name = next(
        name for name, expected in RELEASED.campaigns.items() if ":envoy:" in str(expected["buttons"])
    )
    async with RELEASED.table(name, tmp_path) as table:
        assert [prompt.title for prompt in table.state.prompts if is_envoy(prompt)] == ["Faction Envoy"]


async def test_a_rerolled_month_is_still_found_by_its_number(tmp_path):
    report = '{"sections":[{"title":"The GM orders a reroll: Month 77"}],"month":77}'
    store = Store(released(tmp_path, keeping=1))
    await store.open()
    async with store.engine.begin() as connection:
        await connection.execute(journal.update().where(journal.c.revision == 2).values(report=report))
    [key] = await Upgrader(store).outdated()
    await upgrade_all(store)
    [entry] = await store.journal.latest(key, Filter(holding='"month":77}'), 0, 5)
    await store.close()
    assert decode(entry.report, Report).rerolled == 1
