"""How these processes end."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

EXIT_UNAVAILABLE = 3


class UnavailableError(Exception):
    """The model cannot be fetched, or is not one that can be served."""

    def __init__(self, message: str, cause: Exception | None = None) -> None:
        super().__init__(f"{message}: {' '.join(str(cause).split())[:400]}" if cause else message)


@contextmanager
def exit_if_unavailable() -> Iterator[None]:
    try:
        yield
    except UnavailableError as error:
        print(error, file=sys.stderr)
        sys.exit(EXIT_UNAVAILABLE)


def exit_with_stdin() -> None:
    """Ends the process when standard input closes, which it does however the parent dies."""

    def watch() -> None:
        while os.read(0, 1024):
            pass
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
