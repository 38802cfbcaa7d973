"""Compares the database with what people were shown."""

import json
import re
import shutil
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.campaigns.desk import Desk
from bot.campaigns.formats.saving import load
from bot.campaigns.snapshot import stamp_of
from engine.core.saved import decode
from tests.wire.payloads import controls, text
from tests.wire.rest import EPHEMERAL

FIGURES = ("credits", "scrap")
MARK = re.compile(r"gift\d+x\d+")
# A warning of debt says what would happen, and is no result.
CHANGE = re.compile(r"(?<!into debt: )(Credits|Scrap|Morale) ([−\d,]+) → ([−\d,]+)")


class Question(NamedTuple):
    channel: int
    user: int
    prompt: int
    buttons: str
    """How the custom id of any button that answers it begins."""


def query(path, sql, *values):
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        return database.execute(sql, values).fetchall()


@contextmanager
def copy_of(path):
    """Opening a killed Keeper's database would recover it, which is for the next Keeper to do."""
    with TemporaryDirectory() as folder:
        for file in (path, Path(f"{path}-wal")):
            if file.exists():
                shutil.copy(file, folder)
        yield Path(folder, path.name)


def open_questions(path):
    found = set()
    for key, channel, state, desk in _campaigns(path):
        buttons = f"k:{key:x}:{stamp_of(state, desk)}:"
        for prompt in state.prompts:
            if prompt.kind in ("actions", "deploy"):
                found.add(Question(channel, desk.seats[prompt.seat].user, prompt.id, buttons))
    return found


def _campaigns(path):
    for key, channel, state, desk in query(path, "SELECT id, channel_id, state, desk FROM campaigns"):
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


def audit(path, rest, tables):
    """Returns the figures, and a line for each thing that is wrong."""
    figures, wrong = Counter(), []
    if (health := query(path, "PRAGMA integrity_check")) != [("ok",)]:
        wrong.append(f"the database is damaged: {health}")
    seen, posted = defaultdict(str), defaultdict(Counter)
    homes = {place: table.channel for table in tables for place in (table.channel, *table.players)}
    for message, _ in rest.shown:
        seen[homes[int(message["channel_id"])]] += text(message) + "\n"
    for table in tables:
        for message in rest.channels[table.channel]:
            if not message["flags"] & EPHEMERAL:
                posted[table.channel].update(MARK.findall(text(message)))
    campaigns = {channel: (key, state) for key, channel, state, _ in _campaigns(path)}
    for channel, words in seen.items():
        if channel not in campaigns:
            wrong.append(f"{channel}: a campaign that was shown is not stored")
            continue
        problems = _audit_campaign(path, *campaigns[channel], words, posted[channel], figures)
        wrong += [f"{channel}: {problem}" for problem in problems]
    return figures, wrong


def _audit_campaign(path, key, state, words, posted, figures):
    entries = query(path, "SELECT revision, report FROM journal WHERE campaign_id = ? ORDER BY 1", key)
    [(revision,)] = query(path, "SELECT revision FROM campaigns WHERE id = ?", key)
    if [number for number, _ in entries] != list(range(1, revision + 1)):
        yield "the journal does not have one entry for each revision"
    sections = [section for _, report in entries for section in json.loads(report)["sections"]]
    changes = [line for section in sections for line in section["lines"] if line["kind"] == "changed"]
    for figure in FIGURES:
        steps = [line for line in changes if line["stat"] == figure]
        ends = [*(line["before"] for line in steps[1:]), getattr(state.settlement, figure)]
        if steps and [line["after"] for line in steps] != ends:
            yield f"the journal's {figure} do not add up to the sheet's"
    stored = Counter(mark for _, report in entries for mark in set(MARK.findall(report)))
    recorded = {(line["label"].split()[-1], line["before"], line["after"]) for line in changes}
    recorded |= _changes(" ".join(report for _, report in entries))  # A recap has its figures in words.
    shown = _changes(words) | set(MARK.findall(words))
    yield from (f"{each} was shown but is not stored" for each in shown - recorded - set(stored))
    yield from (f"{mark} was applied {times} times" for mark, times in stored.items() if times > 1)
    yield from (f"{mark} is stored but never reached the channel" for mark in stored.keys() - posted.keys())
    figures["apologies for a fault"] += words.count("Something went wrong")
    figures["campaigns"] += 1
    figures["phases finished"] += max(state.phase - 1, 0)
    figures["changes stored"] += revision
    figures["results seen and checked"] += len(shown)
    figures["marked gifts stored"] += len(stored)
    figures["marked gifts posted more than once"] += sum(times > 1 for times in posted.values())
