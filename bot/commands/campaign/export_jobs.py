"""Writing, reading and checking exports. All but the smallest are handled in a worker's process."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import discord
from msgspec.structs import replace

from bot.campaigns.desk import Desk
from bot.campaigns.formats import exporting, importing
from bot.campaigns.formats.export import MAX_FILES
from bot.campaigns.formats.export_files import Damaged, check_size, unpacked_size
from bot.campaigns.formats.importing import Imported
from bot.campaigns.snapshot import Snapshot
from bot.interactions.context import Context
from bot.interactions.lookups import download
from bot.store.journal import Filter
from bot.store.packed_log import PackedLog
from bot.store.rows import CampaignRow, Log
from bot.views.common.embeds import section_embeds
from bot.views.rulebooks import board, views_of
from bot.workers.jobs import call_apart
from engine.campaign.integrity import tidy_names, try_a_month
from engine.campaign.state import State
from engine.core.errors import DATA_FAULTS, Refusal
from engine.core.report import Actor, Section
from engine.core.saved import decode, encode

T = TypeVar("T")
SMALL = 512 * 1024
"""Up to this many bytes are done in a thread, sooner than a process would start."""
SHORT_LOG = 8 * 1024 * 1024
"""So is a stored log of up to this many, since it is handled an entry at a time."""


class Parcel(NamedTuple):
    """A campaign as it passes between processes."""

    state: bytes
    desk: bytes
    gm_seat: int
    log: Log
    """Packed."""
    parts_left_out: int = 0

    def opened(self) -> Imported:
        state, desk = decode(self.state, State), decode(self.desk, Desk)
        return Imported(state, desk, self.gm_seat, self.log, self.parts_left_out)


class Written(NamedTuple):
    files: list[bytes]
    problem: str
    """Why there are none, or why an import refused them when they were read back."""


def _draw_everything(imported: Imported) -> None:
    trial = Snapshot(CampaignRow(0, 0, 0, 0, b"", "", b""), imported.state, imported.desk)
    board(trial)
    for drawn in chain(trial.rulebook.sheets(Actor(gm=True)), views_of(trial).trial(trial)):
        if isinstance(drawn, Section):
            section_embeds(drawn)
    try_a_month(trial)


def read_and_try(*files: bytes) -> Imported:
    """Also draws every screen once, since a file can be well formed and still make no sense."""
    imported = importing.read(*files)
    try:
        _draw_everything(imported)
    except (Refusal, *DATA_FAULTS):
        raise Damaged("one of its open questions, orders or sheets does not fit the rest") from None
    return imported


def _read(files: list[bytes]) -> Parcel:
    imported = read_and_try(*files)
    state, desk = encode(imported.state), encode(imported.desk)
    return Parcel(state, desk, imported.gm_seat, imported.log, imported.parts_left_out)


def _problem(files: list[bytes], original: Imported) -> str:
    try:
        copy = read_and_try(files[0], *files[1:][1 - MAX_FILES :])
    except Damaged as damaged:
        return f"The cause: {damaged.cause}. Tell whoever hosts Keeper."
    except Refusal as refusal:
        return str(refusal)
    tidy_names(original.state)
    if copy.state != original.state or not (copy.parts_left_out or len(copy.log) == len(original.log)):
        return "It would not give the same campaign."
    return ""


def _write(parcel: Parcel, limit: int, read_back: bool) -> Written:
    campaign = parcel.opened()
    try:
        files = exporting.write(campaign, campaign.log, campaign.gm_seat, limit)
    except exporting.TooLarge as refusal:
        return Written([], str(refusal))
    return Written(files, _problem(files, campaign) if read_back else "")


def _pack(campaign: Snapshot, seat: int, log: PackedLog) -> Parcel:
    state = campaign.state
    in_use = {pack.digest: state.shelf[pack.digest] for pack in state.packs}
    return Parcel(encode(replace(state, shelf=in_use)), encode(campaign.desk), seat, log)


async def _run(work: Callable[[], T], small: bool) -> T:
    return await (asyncio.to_thread(work) if small else call_apart(work))


async def write_export(context: Context, read_back: bool = False) -> Written:
    campaign, journal = context.campaign, context.client.campaigns.store.journal
    async with context.client.workshop.place(context.server):
        async with journal.reading(campaign.row.id, Filter(), campaign.row.revision) as entries:
            log = await asyncio.to_thread(PackedLog, entries)
        parcel = await asyncio.to_thread(_pack, campaign, context.require_seat(), log)
        work = partial(_write, parcel, context.interaction.filesize_limit, read_back)
        return await _run(work, len(parcel.state) <= SMALL and log.unpacked_size <= SHORT_LOG)


async def read_export(context: Context, uploads: Sequence[discord.Attachment]) -> Imported:
    for upload in uploads:
        check_size(upload.size)
    async with context.client.workshop.place(context.server):
        files = [await download(upload) for upload in uploads]
        size = await asyncio.to_thread(unpacked_size, files)
        parcel = await _run(partial(_read, files), size <= SMALL)
        return await asyncio.to_thread(parcel.opened)
