"""Runs the caravan program: turns keywords into flags, shows its progress, and raises its errors."""

import codecs
import contextlib
import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import termios
import tty
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TextIO

PACKAGED = Path(__file__).parent / "bin" / "caravan"

ERROR_MARK = "caravan: "
CLEAR_LINE = "\r\x1b[K"
NOTEBOOK_WIDTH = 100


class CaravanError(Exception):
    """A command has failed. The message is the command's own."""


def program() -> str:
    """The program in this package or, when the package is imported from a checkout, the one on the PATH."""
    found = str(PACKAGED) if PACKAGED.exists() else shutil.which("caravan")
    if found is None:
        raise CaravanError("the caravan program is neither in this package nor on the PATH")
    return found


def environment() -> dict[str, str]:
    """This Python comes first on the PATH, since the program makes the model server's environment from `python3`."""
    return {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
    }


def as_flags(keywords: Mapping[str, object]) -> Iterator[str]:
    """served_as="x" is --served-as=x. A list repeats its flag, a dict gives each KEY=VALUE, and None nothing."""
    for keyword, given in keywords.items():
        values: Iterable[object]
        if given is None:
            values = []
        elif isinstance(given, Mapping):
            values = [f"{key}={value}" for key, value in given.items()]
        elif isinstance(given, Iterable) and not isinstance(given, str):
            values = given
        else:
            values = [given]
        for value in values:
            yield f"--{keyword.replace('_', '-')}={value}"


def command_line(command: str, arguments: Iterable[object], keywords: Mapping[str, object]) -> list[str]:
    return [program(), *command.split(), *as_flags(keywords), "--", *map(str, arguments)]


def run(line: list[str], *, capture: bool = False, text_in: str = "") -> str:
    """Runs a command, and shows its progress. Its output is shown too or, with `capture`, returned."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as captured:
        given.write(text_in.encode())
        given.seek(0)
        reading, writing = _screen()
        with os.fdopen(reading, "rb", buffering=0) as shown:
            try:
                # In a session of its own, it hears of Ctrl-C only from here, and so only once.
                process = subprocess.Popen(
                    line,
                    stdin=given,
                    stdout=captured if capture else writing,
                    stderr=writing,
                    env=environment(),
                    start_new_session=True,
                )
            finally:
                os.close(writing)
            message = _follow(process, shown.fileno())
        if process.returncode != 0:
            raise CaravanError(message or f"caravan ended with the status {process.returncode}")
        captured.seek(0)
        return captured.read().decode(errors="replace")


def _in_notebook() -> bool:
    return "ipykernel" in sys.modules


def _screen() -> tuple[int, int]:
    """Where someone is watching, a terminal for the program to draw its bar on. Elsewhere a pipe, for plain lines."""
    if not _in_notebook() and not sys.stdout.isatty():
        return os.pipe()
    reading, writing = pty.openpty()
    tty.setraw(writing)
    termios.tcsetwinsize(writing, (24, NOTEBOOK_WIDTH if _in_notebook() else shutil.get_terminal_size().columns))
    return reading, writing


def _follow(process: subprocess.Popen[bytes], screen: int) -> str:
    """Shows a process's output until it ends, and returns its error's message.

    An interrupt lets it store its work, and a second one kills it.
    """
    echo = _Echo(sys.stdout)
    try:
        echo.copy(screen)
    except BaseException:
        process.send_signal(signal.SIGINT)
        try:
            echo.copy(screen)
        except BaseException:
            process.kill()
        raise
    finally:
        process.wait()
    return echo.message()


class _Echo:
    """Copies the program's output, but for its closing error, which is to be the exception's message."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._held = ""  # From the start of a line that is, or may turn out to be, the error.
        self._at_line_start = True

    def copy(self, screen: int) -> None:
        with contextlib.suppress(OSError):  # That is how a terminal says that its program has ended.
            while data := os.read(screen, 1 << 16):
                self._show(self._decoder.decode(data))

    def _show(self, text: str) -> None:
        # Notebooks go back at "\r", but not all of them clear the line.
        clear = "\r" + " " * NOTEBOOK_WIDTH + "\r" if _in_notebook() else CLEAR_LINE
        text, self._held = self._held + text, ""
        while text:
            if self._at_line_start and text.startswith(ERROR_MARK[: len(text)]):
                self._held = text
                break
            line, newline, rest = text.partition("\n")
            bar, cleared, after = line.partition(CLEAR_LINE)
            self._out.write(bar + clear if cleared else line + newline)
            self._at_line_start = bool(cleared or newline)
            text = after + newline + rest if cleared else rest
        self._out.flush()

    def message(self) -> str:
        return self._held.removeprefix(ERROR_MARK).strip()
