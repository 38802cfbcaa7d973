"""One call of the function that the argument names, with what goes in and comes out pickled."""

import os
import pickle
import sys
from pkgutil import resolve_name
from traceback import format_exc

from engine.core.errors import Refusal


def main() -> None:
    if hasattr(os, "nice"):
        # Behind the bot even when six run at once, but not so far that a busy host starves it.
        os.nice(10)
    try:
        # Imported before reading, so that it loads while its arguments are still being worked out.
        function = resolve_name(sys.argv[1])
        result = function(*pickle.load(sys.stdin.buffer))
    except Refusal as refusal:
        result = Refusal(str(refusal))
    except Exception:
        result = RuntimeError(f"The worker for {sys.argv[1]} failed:\n{format_exc()}")
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main()
