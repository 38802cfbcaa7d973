"""Kills the real process again and again under load, then checks that nothing was lost.

python -m tests.wire.soak [KILLS [SEED]]. The seed fixes delays and choices, but not dice or races.
"""

import asyncio
import random
import shutil
import signal
import sys
from collections import Counter
from contextlib import suppress
from tempfile import mkdtemp

from bot.store.outbox import LEASE_SECONDS
from tests.wire.audit import audit, copy_of, has_arrived, open_questions, query
from tests.wire.loopback import PATIENCE, stand_in, until
from tests.wire.table import Table

BUSY_TABLES = 6
KILLS_FOR_A_NEW_TABLE = 10


def let_time_pass(database):
    """As if Keeper had been down for long enough that its leases ran out."""
    query(database, "UPDATE outbox SET due_at = 0, leased_until = 0")


class Soak:
    def __init__(self, discord, seed):
        self.discord, self.seed, self.luck = discord, seed, random.Random(seed)
        self.tables = [Table(discord, number + 1, seed) for number in range(BUSY_TABLES)]
        self.figures = Counter()
        self.owed = set()

    async def _kill(self, process):
        assert await process.stop(signal.SIGKILL) == -signal.SIGKILL, process.output
        self.figures["kills"] += 1

    async def kill_while_starting(self):
        process = await self.discord.launch()
        await asyncio.sleep(self.luck.uniform(0.5, 2.5))
        await self._kill(process)
        self.figures["kills while starting"] += 1

    async def kill_under_load(self):
        process, tables = await self.discord.start(), self.tables[-BUSY_TABLES:]
        self._note_arrivals()
        await self._redeliver(tables)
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

    def _note_what_is_owed(self):
        with copy_of(self.discord.database) as copy:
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

    async def finish(self):
        discord = self.discord
        process = await discord.start()
        with suppress(TimeoutError):
            await until(lambda: not query(discord.database, "SELECT 1 FROM outbox"), LEASE_SECONDS + PATIENCE)
        assert await process.stop() == 0, process.output
        self._note_what_is_owed()
        figures, wrong = audit(discord.database, discord.rest, self.tables)
        self.figures["interactions"] = len(discord.rest.exchanges)
        self.figures["interactions delivered again"] = discord.sent - len(discord.rest.exchanges)
        self.figures["repeats stopped by a nonce"] = discord.rest.repeated_nonces
        self.figures.update(figures)
        if figures["apologies for a fault"]:
            wrong.append("someone was told that something went wrong")
        wrong += [f"{row} is still in the outbox" for row in query(discord.database, "SELECT * FROM outbox")]
        return self.figures, wrong + [f"{question} never arrived" for question in self.owed]


async def soak(folder, kills, seed=0, wait_out_leases=False, progress=lambda _: None):
    """Returns the figures, and a line for each thing that is wrong."""
    async with stand_in(folder) as discord:
        run = Soak(discord, seed)
        for kill in range(1, kills + 1):
            if kill % KILLS_FOR_A_NEW_TABLE == 5:
                await run.kill_while_starting()
            else:
                await run.kill_under_load()
            if kill % KILLS_FOR_A_NEW_TABLE == 0:
                run.tables.append(Table(discord, len(run.tables) + 1, seed))
            if run.luck.random() < 0.5 if kill < kills else not wait_out_leases:
                let_time_pass(discord.database)
            if progress(kill):
                break
        return await run.finish()


def main(kills=200, seed=0):
    folder, interrupted = mkdtemp(prefix="keeper-soak-"), []
    signal.signal(signal.SIGTERM, lambda *_: interrupted.append(True))

    def progress(kill):
        print(f"\r{kill} of {kills} kills", end="", file=sys.stderr, flush=True)
        return bool(interrupted)

    print(f"The database and logs are in {folder}. SIGTERM ends the run early, with its checks.", flush=True)
    figures, wrong = asyncio.run(soak(folder, kills, seed, wait_out_leases=True, progress=progress))
    print("", *(f"{count:>8,} {name}" for name, count in figures.items()), sep="\n")
    print(*wrong or ["Nothing was lost, half applied or applied twice."], sep="\n")
    if not wrong:
        shutil.rmtree(folder)
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
