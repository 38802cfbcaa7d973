"""Monthly domain actions. `content` reads the tables, and `month` plays a month."""

from engine.core.registry import import_all

import_all(__name__)
