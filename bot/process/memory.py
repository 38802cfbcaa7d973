"""Python's cycle collector, set for a process that keeps many campaigns in memory."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

YOUNG_OBJECTS = 20_000
SOON, NEVER = 2, 2**30


def settle() -> None:
    """Call once everything is loaded.

    A state has no cycles, but each outlives the default 700 allocations, and the full collections that this
    sets off would walk the libraries and the rules again and again.
    """
    gc.collect()
    gc.freeze()
    # With so little left to walk, the older generations can be collected sooner than usual.
    gc.set_threshold(YOUNG_OBJECTS, SOON, SOON)


@contextmanager
def without_full_collections() -> Iterator[None]:
    """For long work in a thread. A full collection would walk all its scratch data, and stop every thread.

    The first job to end allows them again, so that jobs which overlap cannot put them off for ever.
    """
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, SOON)
