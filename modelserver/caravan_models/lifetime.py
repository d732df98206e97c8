"""How these processes end."""

import os
import threading

EXIT_UNAVAILABLE = 3


def exit_with_stdin() -> None:
    """Ends the process when standard input closes, which it does however the parent dies."""

    def watch() -> None:
        while os.read(0, 1024):
            pass
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
