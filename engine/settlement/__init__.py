"""The Settlement Phase of Penance. `content` reads the tables, and `steps` plays a phase."""

from engine.core.registry import import_all

import_all(__name__)
