"""Playing a command in a campaign that has only the settlement."""

from functools import partial

from engine.core.play import run_command
from engine.settlement.steps.flow import sync_prompts

play = partial(run_command, sync_prompts)
