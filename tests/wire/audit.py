"""Compares the database with what people were shown."""

import json
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from bot.campaigns.desk import Desk
from bot.campaigns.formats.saving import load
from bot.campaigns.snapshot import stamp_of
from engine.core.saved import decode
from tests.wire.database import damage, query
from tests.wire.payloads import controls, text

FIGURES = ("credits", "scrap")
MARK = re.compile(r"gift\d+x\d+|The news of month \d+")
"""What is stored once, and so must be posted once."""
# A warning of debt says what would happen, and is no result.
CHANGE = re.compile(r"(?<!into debt: )(Credits|Scrap|Morale|\bgp) ([−\d,]+) → ([−\d,]+)")


class Question(NamedTuple):
    channel: int
    user: int
    prompt: int
    buttons: str
    """How the custom id of any button that answers it begins."""


def open_questions(place):
    found = set()
    for key, channel, state, desk in _campaigns(place):
        buttons = f"k:{key:x}:{stamp_of(state, desk)}:"
        for prompt in state.prompts:
            if prompt.kind in ("actions", "deploy"):
                found.add(Question(channel, desk.seats[prompt.seat].user, prompt.id, buttons))
    return found


def _campaigns(place):
    for key, channel, state, desk in query(place, "SELECT id, channel_id, state, desk FROM campaigns"):
        yield key, channel, load(state), decode(desk, Desk)


def has_arrived(rest, question):
    return any(
        control["custom_id"].startswith(question.buttons)
        for message, reader in reversed(rest.shown)
        if question.user in (reader, int(message["channel_id"]))
        for control in controls(message)
    )


def _changes(words):
    return {
        (label, *(int(each.replace("−", "-").replace(",", "")) for each in figures))
        for label, *figures in CHANGE.findall(words)
    }


def audit(place, rest, tables):
    """Returns the figures, and a line for each thing that is wrong."""
    figures, wrong = Counter(), [f"the database is damaged: {line}" for line in damage(place)]
    seen, marks = defaultdict(str), defaultdict(Counter)
    homes = {room: table.channel for table in tables for room in (table.channel, table.gm, *table.players)}
    for message, reader in rest.shown:
        home = homes[int(message["channel_id"])]
        seen[home] += text(message) + "\n"
        if reader is None:
            # A message counts once, however often it was edited.
            marks[home, message["id"]] |= Counter(MARK.findall(text(message)))
    posted = defaultdict(Counter)
    for (home, _), found in marks.items():
        posted[home] += found
    campaigns = {channel: (key, state) for key, channel, state, _ in _campaigns(place)}
    for channel, words in seen.items():
        if channel not in campaigns:
            wrong.append(f"{channel}: a campaign that was shown is not stored")
            continue
        problems = _audit_campaign(place, *campaigns[channel], words, posted[channel], figures)
        wrong += [f"{channel}: {problem}" for problem in problems]
    return figures, wrong


def _audit_accounts(state, changes):
    for figure in FIGURES if state.home else ():
        steps = [line for line in changes if line["stat"] == figure]
        ends = [*(line["before"] for line in steps[1:]), getattr(state.home, figure)]
        if steps and [line["after"] for line in steps] != ends:
            yield f"the journal's {figure} do not add up to the sheet's"
    for domain in state.domains.domains.values() if state.domains else ():
        # Only the sum, since a month's accounts come after any gift made while a battle paused it.
        steps = [line for line in changes if (line["stat"], line["subject"]) == ("gp", domain.id)]
        if not domain.shared and sum(line["after"] - line["before"] for line in steps) != domain.gp:
            yield f"the journal's gp do not add up to those of {domain.name}"


def _audit_campaign(place, key, state, words, posted, figures):
    entries = query(place, f"SELECT revision, report FROM journal WHERE campaign_id = {key} ORDER BY 1")
    [(revision,)] = query(place, f"SELECT revision FROM campaigns WHERE id = {key}")
    if [number for number, _ in entries] != list(range(1, revision + 1)):
        yield "the journal does not have one entry for each revision"
    sections = [section for _, report in entries for section in json.loads(report)["sections"]]
    changes = [line for section in sections for line in section["lines"] if line["kind"] == "changed"]
    yield from _audit_accounts(state, changes)
    stored = Counter(mark for _, report in entries for mark in set(MARK.findall(report)))
    recorded = {(line["label"].split()[-1], line["before"], line["after"]) for line in changes}
    recorded |= _changes(" ".join(report for _, report in entries))  # A recap has its figures in words.
    shown = _changes(words) | set(MARK.findall(words))
    yield from (f"{each} was shown but is not stored" for each in shown - recorded - set(stored))
    yield from (f"{mark} was applied {times} times" for mark, times in stored.items() if times > 1)
    yield from (f"{mark} is stored but was never posted" for mark in stored.keys() - posted.keys())
    yield from (f"{mark} was posted {times} times" for mark, times in posted.items() if times > 1)
    figures["apologies for a fault"] += words.count("Something went wrong")
    if state.home and state.domains:
        figures["joined campaigns"] += 1
    else:
        figures["settlement campaigns" if state.home else "domain campaigns"] += 1
    figures["phases finished"] += max(state.phase - 1, 0) if state.home else 0
    figures["months resolved"] += state.domains.month - 1 if state.domains else 0
    figures["months paused by a battle"] += sum("comes to battle" in each["title"] for each in sections)
    figures["changes stored"] += revision
    figures["results seen and checked"] += len(shown)
    figures["marked results stored"] += len(stored)
    figures["marked results posted more than once"] += sum(times > 1 for times in posted.values())
