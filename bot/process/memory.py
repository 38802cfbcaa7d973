"""Python's cycle collector, set for a process that keeps many campaigns in memory."""

import gc

YOUNG_OBJECTS = 20_000


def settle() -> None:
    """Call once everything is loaded.

    A state has no cycles, but each outlives the default 700 allocations, and the full collections that this
    sets off would walk the libraries and the rules again and again.
    """
    gc.collect()
    gc.freeze()
    # With so little left to walk, the older generations can be collected sooner than usual.
    gc.set_threshold(YOUNG_OBJECTS, 2, 2)
