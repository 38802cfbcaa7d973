"""What format 1 knew by a title has a tag once it is upgraded."""

from bot.store.journal import Filter
from engine.campaign.crossings import is_envoy
from engine.core.report import Report
from engine.core.saved import decode, encode
from engine.upgrades.chain import upgrade
from tests.formats.playing.fixture import FULL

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


def test_a_rerolled_month_is_still_found_by_its_number():
    report = {"sections": [{"title": "The GM orders a reroll: Month 3"}], "month": 3}
    upgrade(report, "Report", 1)
    assert encode(report).endswith(b'"rerolled":1,"month":3}')
