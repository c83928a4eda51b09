"""The `moriarty` command."""

import os
import signal
import sys

from moriarty import _core


def main() -> int:
    """Runs the command with this process's arguments, and returns its exit status."""
    # Python's own handler only sets a flag, which nothing would look at until the command ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    if os.name == "nt":
        # Windows' shells leave wildcards to the program.
        from glob import glob

        arguments = [path for word in arguments for path in sorted(glob(word)) or [word]]
    return _core.run(["moriarty", *arguments])


if __name__ == "__main__":
    sys.exit(main())
