"""Kills the real process again and again under load, then checks that nothing was lost.

python -m tests.wire.soak [KILLS [SEED]]. The seed fixes delays and choices, but not dice or races.
It uses a new database on the PostgreSQL server that KEEPER_TEST_POSTGRES names, or else SQLite.
"""

import asyncio
import os
import random
import shutil
import signal
import sys
from collections import Counter
from contextlib import nullcontext, suppress
from tempfile import mkdtemp

from bot.store.outbox import LEASE_SECONDS
from tests.bot.databases import new_postgres_database
from tests.wire.audit import audit, has_arrived, open_questions
from tests.wire.database import after_a_kill, query
from tests.wire.domain_table import DomainTable, JoinedTable
from tests.wire.loopback import PATIENCE, stand_in, until
from tests.wire.table import Table

KINDS = (Table, DomainTable, JoinedTable)
BUSY_TABLES = 6
KILLS_FOR_A_NEW_TABLE = 10


def let_time_pass(database):
    """As if Keeper had been down for long enough that its leases ran out."""
    query(database, "UPDATE outbox SET due_at = 0, leased_until = 0")


class Soak:
    def __init__(self, discord, seed, postgres):
        self.discord, self.seed, self.luck = discord, seed, random.Random(seed)
        self.database = postgres or discord.database
        self.settings = {"DATABASE_URL": postgres} if postgres else {}
        self.tables, self.figures, self.owed = [], Counter(), set()
        for _ in range(BUSY_TABLES):
            self.add_table()

    def add_table(self):
        number = len(self.tables)
        self.tables.append(KINDS[number % len(KINDS)](self.discord, number + 1, self.seed))

    async def _kill(self, process):
        assert await process.stop(signal.SIGKILL) == -signal.SIGKILL, process.output
        self.figures["kills"] += 1

    async def kill_while_starting(self):
        process = await self.discord.launch(**self.settings)
        await asyncio.sleep(self.luck.uniform(0.5, 2.5))
        await self._kill(process)
        self.figures["kills while starting"] += 1

    async def kill_under_load(self):
        process, tables = await self.discord.start(**self.settings), self.tables[-BUSY_TABLES:]
        self._note_arrivals()
        await self._redeliver(tables)
        self._lose_answers(tables)
        # Counted in messages, so that a slow machine does as much as a fast one.
        enough = len(self.discord.rest.shown) + self.luck.randint(20, 160)
        playing = [asyncio.create_task(table.play()) for table in tables]
        await until(lambda: len(self.discord.rest.shown) >= enough or any(each.done() for each in playing))
        await asyncio.sleep(self.luck.uniform(0, 0.05))
        await self._kill(process)
        for each in playing:
            each.cancel()
        for each in playing:
            with suppress(asyncio.CancelledError):
                await each
        self._note_what_is_owed()

    async def _redeliver(self, tables):
        for exchange in (exchange for table in tables for exchange in table.sent[-2:]):
            if self.luck.random() < 0.5:
                await self.discord.send(exchange)

    def _lose_answers(self, tables):
        """Discord will do the work of a post to one channel, a DM and a reply, and drop each connection."""
        table = self.luck.choice(tables)
        for channel in (table.channel, self.luck.choice(table.players)):
            self.discord.rest.fail(f"/channels/{channel}/messages", "drop after")
        self.discord.rest.fail(f"/interactions/*{self.luck.randrange(10)}/*", "drop after")

    def _note_what_is_owed(self):
        with after_a_kill(self.database) as copy:
            questions = open_questions(copy)
            self.figures["messages in the outbox at a kill"] += len(query(copy, "SELECT 1 FROM outbox"))
        self._note_arrivals()
        self.owed = {question for question in questions if not has_arrived(self.discord.rest, question)}

    def _note_arrivals(self):
        arrived = {question for question in self.owed if has_arrived(self.discord.rest, question)}
        self.figures["prompts owed at a kill that arrived later"] += len(arrived)
        self.owed -= arrived
        for table in self.tables:
            table.waiting = any(question.channel == table.channel for question in self.owed)

    def _all_delivered(self):
        return not query(self.database, "SELECT 1 FROM outbox")

    async def finish(self):
        discord = self.discord
        discord.rest.mend()
        process = await discord.start(**self.settings)
        with suppress(TimeoutError):
            await until(self._all_delivered, LEASE_SECONDS + PATIENCE, every=0.25)
        assert await process.stop() == 0, process.output
        self._note_what_is_owed()
        figures, wrong = audit(self.database, discord.rest, self.tables)
        self.figures["interactions"] = len(discord.rest.exchanges)
        self.figures["interactions delivered again"] = discord.sent - len(discord.rest.exchanges)
        self.figures["answers lost"] = discord.rest.answers_lost
        self.figures["repeats stopped by a nonce"] = discord.rest.repeated_nonces
        self.figures.update(figures)
        if figures["apologies for a fault"]:
            wrong.append("someone was told that something went wrong")
        wrong += [f"{row} is still in the outbox" for row in query(self.database, "SELECT * FROM outbox")]
        return self.figures, wrong + [f"{question} never arrived" for question in self.owed]


async def soak(folder, kills, seed=0, postgres=None, wait_out_leases=False, progress=lambda _: None):
    """Returns the figures, and a line for each thing that is wrong."""
    async with stand_in(folder) as discord:
        run = Soak(discord, seed, postgres)
        for kill in range(1, kills + 1):
            if kill % KILLS_FOR_A_NEW_TABLE == 5:
                await run.kill_while_starting()
            else:
                await run.kill_under_load()
            if kill % KILLS_FOR_A_NEW_TABLE == 0:
                run.add_table()
            if run.luck.random() < 0.5 if kill < kills else not wait_out_leases:
                let_time_pass(run.database)
            if progress(kill):
                break
        return await run.finish()


def main(kills=200, seed=0):
    folder, interrupted = mkdtemp(prefix="keeper-soak-"), []
    signal.signal(signal.SIGTERM, lambda *_: interrupted.append(True))

    def progress(kill):
        print(f"\r{kill} of {kills} kills", end="", file=sys.stderr, flush=True)
        return bool(interrupted)

    print(f"Its files are in {folder}. SIGTERM ends the run early, with its checks.", flush=True)
    with new_postgres_database() if os.environ.get("KEEPER_TEST_POSTGRES") else nullcontext() as postgres:
        print("On PostgreSQL." if postgres else "On SQLite.", flush=True)
        figures, wrong = asyncio.run(soak(folder, kills, seed, postgres, True, progress))
    print("", *(f"{count:>8,} {name}" for name, count in figures.items()), sep="\n")
    print(*wrong or ["Nothing was lost, half applied, applied twice or posted twice."], sep="\n")
    if not wrong:
        shutil.rmtree(folder)
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
