"""A Confirm applies only what it showed. Otherwise the present version is shown, to confirm again."""

from collections.abc import Callable

from bot.campaigns.changing import Edit
from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.interactions.context import Context, Panel
from bot.views.common.prompts import with_notice
from engine.core.errors import Refusal


class Changed(Refusal):
    """An edit found that the campaign is no longer as it was shown."""

    def __init__(self, campaign: Snapshot) -> None:
        self.campaign = campaign


async def confirm(
    context: Context,
    as_shown: Callable[[Snapshot], bool],
    edit: Edit,
    present: Panel,
    then: Panel | None = None,
    asks_here: bool = False,
) -> None:
    """Commit `edit`, or show `present`. The check and the change are made against one revision."""

    def checked(draft: Draft) -> None:
        if not as_shown(draft.before):
            raise Changed(draft.before)
        edit(draft)

    try:
        await context.change(checked, then, asks_here)
    except Changed as changed:
        context.found = changed.campaign
        await context.show(with_notice(present(changed.campaign)))
