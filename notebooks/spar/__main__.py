"""The commands that pip installs."""

import os
import signal
import sys

from ._errors import SparError
from ._home import home, path


def main() -> None:
    """Becomes the spar program."""
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        program = home().program
        os.execv(program, [str(program), *sys.argv[1:]])
    except (SparError, OSError) as error:
        print(f"spar: {error}", file=sys.stderr)
        sys.exit(3)


def print_path() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        print("usage: spar-path NAME, as in spar-path configs/quickstart.json", file=sys.stderr)
        sys.exit(0 if sys.argv[1:] == ["--help"] else 2)
    try:
        print(path(sys.argv[1]))
    except SparError as error:
        print(f"spar-path: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
