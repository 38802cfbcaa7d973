"""The usual bot design: an async ORM, normalised tables and one commit for each command."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship, selectinload


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


class Child:
    campaign_id: Mapped[int] = mapped_column(sa.ForeignKey("campaign.id"), index=True)
    amount: Mapped[int] = mapped_column(default=0)
    note: Mapped[str] = mapped_column(default="n" * 130)


class Pilot(Child, Base):
    __tablename__ = "pilot"


class Building(Child, Base):
    __tablename__ = "building"


class Item(Child, Base):
    __tablename__ = "item"


class Entry(Child, Base):
    __tablename__ = "entry"


class Campaign(Base):
    __tablename__ = "campaign"
    credits: Mapped[int] = mapped_column(default=0)
    revision: Mapped[int] = mapped_column()
    pilots: Mapped[list[Pilot]] = relationship()
    buildings: Mapped[list[Building]] = relationship()
    items: Mapped[list[Item]] = relationship()
    __mapper_args__ = {"version_id_col": revision}


@asynccontextmanager
async def _bot(campaigns: int, path: str) -> AsyncIterator[Callable[[int], Awaitable[None]]]:
    # With the usual waits, 200 writers or a burst end in errors and not in a figure.
    engine = create_async_engine(
        f"sqlite+aiosqlite:///{path}", connect_args={"timeout": 120}, pool_timeout=120
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def durable(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        cursor.execute("pragma journal_mode=wal")
        cursor.execute("pragma synchronous=full")

    async with engine.begin() as connection:
        await connection.run_sync(Base.metadata.create_all)
    unit = async_sessionmaker(engine, expire_on_commit=False)
    async with unit.begin() as db:
        for key in range(campaigns):
            pilots, buildings = [Pilot() for _ in range(8)], [Building() for _ in range(10)]
            db.add(Campaign(id=key, pilots=pilots, buildings=buildings, items=[Item() for _ in range(40)]))
    children = [selectinload(each) for each in (Campaign.pilots, Campaign.buildings, Campaign.items)]

    async def command(key: int) -> None:
        async with unit.begin() as db:
            campaign = await db.get_one(Campaign, key, options=children)
            campaign.credits += 1
            campaign.pilots[3].amount += 1
            campaign.items[5].amount += 1
            db.add(Entry(campaign_id=key))

    try:
        yield command
    finally:
        await engine.dispose()


async def rate(campaigns: int, path: str, seconds: float) -> float:
    """Commands a second."""
    async with _bot(campaigns, path) as command:
        start = time.perf_counter()

        async def client(key: int) -> int:
            done = 0
            while time.perf_counter() - start < seconds:
                await command(key)
                done += 1
            return done

        total = sum(await asyncio.gather(*map(client, range(campaigns))))
        return total / (time.perf_counter() - start)


async def burst(campaigns: int, path: str) -> list[float]:
    """Seconds until each could answer, when every campaign sends one command in the same instant."""
    async with _bot(campaigns, path) as command:
        start = time.perf_counter()

        async def client(key: int) -> float:
            await command(key)
            return time.perf_counter() - start

        return await asyncio.gather(*map(client, range(campaigns)))
