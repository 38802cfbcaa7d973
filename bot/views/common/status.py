"""The lines that every board and panel can end with."""

from bot.campaigns.snapshot import Snapshot


def deadline_line(campaign: Snapshot) -> str:
    """Discord shows each reader the time in their own zone."""
    desk = campaign.desk
    if desk.deadline is None:
        return ""
    due = round(desk.deadline.due)
    return f"⏰ Deadline: <t:{due}:f> (<t:{due}:R>)" if desk.paused_at is None else "⏸️ The deadline is paused"


def period(campaign: Snapshot, number: int | None = None) -> str:
    """Such as `Phase 3` or `Month 3`."""
    return f"{campaign.state.period.title()} {campaign.state.phase if number is None else number}"
