"""Playing a campaign into the position in which it is saved."""

from bot.campaigns.desk import Request
from tests.bot.commands.domains.marches import confirmed
from tests.bot.server import said
from tests.formats.playing.buttons import REFUSED
from tests.formats.playing.table import GM, Table

PEOPLE = ["gwen", "ada", "ben", "cleo", "dev", "fay", "gus", "hal", "ivy", "olaf"]
PILOTS = {"ada": "Elara", "ben": "Thane", "cleo": "Kael", "dev": "Marcus"}
ADA, BEN, CLEO, DEV = 2, 3, 4, 5
"""Their seats, when they join in that order."""


class Scene(Table):
    """Slash commands and clicks go through the bot. Engine commands go straight to its service."""

    def __init__(self, hall, channel):
        self.hall, self.service, self.campaign = hall, hall.service, None
        self.name, self.packs = channel, {}
        hall.go_to(channel)

    def caller(self, seat):
        self.hall.env.backend.advance_clock(60)
        self._times = iter([self.hall.env.now().timestamp()])
        return super().caller(seat)

    async def after(self, interaction):
        """Let a minute pass, and then this happen. It must not be refused."""
        self.hall.env.backend.advance_clock(60)
        result = await interaction
        assert result.modal or REFUSED not in said(result), said(result)
        self.campaign = await self.hall.campaign() or self.campaign
        return result

    async def slash(self, who, command, /, **options):
        """Whatever it asks is confirmed."""
        person = self.hall.people[who]
        result = await self.after(person.slash(command, **options))
        return await self.after(confirmed(person, result))

    async def gm(self, command, /, **options):
        return await self.slash("gwen", command, **options)

    async def do(self, command, seat=GM, faces=()):
        outcome = await self.play(seat, command, faces)
        assert outcome.held is None, outcome.held.text

    async def hold(self, seat, command, needs, faces=()):
        request = Request(command=command, faces=list(faces))
        outcome = await self.change(seat, lambda draft: draft.play(request))
        assert outcome.held.needs == needs

    async def found(self, name, players=3, **options):
        await self.gm("campaign create", name=name, **options)
        for who, pilot in list(PILOTS.items())[:players]:
            await self.slash(who, "pilot add", name=pilot)

    async def add_pack(self, file_name, data):
        self.packs[file_name] = data
        await self.gm("pack add", file=(file_name, data))

    async def set_dice(self, mode):
        await self.after(self.hall.gm.pick("ice", mode, on=await self.hall.gm.slash("campaign setup")))

    def pilot(self, name):
        return next(pilot.id for pilot in self.state.settlement.pilots if pilot.name == name)

    def question(self, kind):
        return self.state.prompts_of(kind)[0]

    def domain(self, name):
        return next(domain for domain in self.state.world.domains.values() if domain.name == name)
