"""Times everything that a user can ask of Keeper, at three sizes."""

import sys
from argparse import ArgumentParser

from benchmarks.sweep.run import Incomplete, sweep

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("--seed", type=int, help="drawn afresh if left out")
    try:
        sweep(parser.parse_args().seed)
    except Incomplete as incomplete:
        sys.exit(str(incomplete))
