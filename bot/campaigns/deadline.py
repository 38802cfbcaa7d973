"""Play by post: reading a length of time, and keeping the deadline in step with the table."""

import re

from bot.campaigns.desk import KEEPER, Deadline
from bot.campaigns.snapshot import Snapshot
from engine.core.errors import Refusal
from engine.core.names import counted

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 604_800
SHORTEST, LONGEST = MINUTE, 60 * DAY
REMIND_WITH_PART_LEFT = 0.25

_UNITS = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), WEEK),
    **dict.fromkeys(("fortnight", "fortnights"), 2 * WEEK),
    **dict.fromkeys(("month", "months"), 30 * DAY),
}
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
_WORDS = {"half an?": "0.5", "an?": "1"} | {word: str(n) for n, word in enumerate(_COUNTING.split(), 1)}
_PART = re.compile(r"(\d{1,6}(?:\.\d{1,3}|,\d{1,2})?|\.\d{1,3})[ -]?([a-z]+)\.?(?:,|\s|and\b|\+)*", re.ASCII)


def read_duration(typed: str) -> int:
    """Seconds, from such as `48h`, `2 days`, `1d 12h`, `1.5 weeks` or `a week`."""
    text = " ".join(typed.lower().split()).removeprefix("in ")
    text = re.sub(r"\b([a-z]+) and a half$", r"\1 0.5 \1", text)
    text = re.sub(r"(\d ?h ?\d\d)$", r"\1m", text)
    for word, figure in _WORDS.items():
        text = re.sub(rf"\b{word}\b", figure, text)
    if text.isdecimal():
        raise Refusal(f"{text[:20]} what? Add the unit, like {text[:20]}h or {text[:20]} days.")
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text) or any(unit not in _UNITS for _, unit in parts):
        raise Refusal(
            f"I cannot read “{typed[:40]}” as a length of time. Write it like 48h, 2 days or 1d 12h."
        )
    seconds = round(sum(float(figure.replace(",", ".")) * _UNITS[unit] for figure, unit in parts))
    if not SHORTEST <= seconds <= LONGEST:
        raise Refusal(f"A deadline can be from {duration_text(SHORTEST)} to {duration_text(LONGEST)}.")
    return seconds


def duration_text(seconds: float) -> str:
    days, rest = divmod(round(seconds / MINUTE), DAY // MINUTE)
    parts = ((days, "day"), (rest // 60, "hour"), (rest % 60, "minute"))
    return " ".join(counted(count, unit) for count, unit in parts if count) or "under a minute"


def keep_time(campaign: Snapshot, now: float) -> float | None:
    """Start, keep or drop the deadline on this campaign's desk. Returns when it next needs waking."""
    desk = campaign.desk
    running = desk.time_allowed and campaign.row.channel_id is not None and KEEPER not in desk.held
    moment = campaign.rulebook.deadline_for(desk.ask_for_dice) if running else None
    if moment is None or desk.time_allowed is None:
        desk.deadline = None
        return None
    if desk.deadline is None or desk.deadline.moment != moment:
        desk.deadline = Deadline(moment=moment, due=(desk.paused_at or now) + desk.time_allowed)
    if desk.paused_at is not None:
        return None
    early = 0 if desk.deadline.reminded else desk.time_allowed * REMIND_WITH_PART_LEFT
    return desk.deadline.due - early
