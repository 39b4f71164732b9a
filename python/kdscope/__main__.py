"""The `kdscope` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only run once the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    page = os.path.join(os.path.dirname(__file__), "page")
    return _native.run(["kdscope", *sys.argv[1:]], page if os.path.isdir(page) else None)


if __name__ == "__main__":
    sys.exit(main())
