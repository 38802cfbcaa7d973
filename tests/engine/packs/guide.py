"""The examples in the guide to house rules."""

import re
from pathlib import Path

GUIDE = (Path(__file__).parents[3] / "docs" / "packs.md").read_text("utf-8")
BREWERY, FAIRS = re.findall(r"```toml\n(.*?)```", GUIDE, re.S)
(SCAVENGE,) = re.findall(r"```csv\n(.*?)```", GUIDE, re.S)
