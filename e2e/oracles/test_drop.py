"""A drop asks a person first, and a script never."""

import os
import pty
import subprocess

from conftest import CARAVAN


def at_a_terminal(caravan, *args, typed=""):
    """Returns the exit status, and what the screen shows."""
    keyboard, terminal = pty.openpty()
    process = subprocess.Popen(
        [CARAVAN, *args], cwd=caravan.folder, env=caravan.env, preexec_fn=lambda: os.login_tty(terminal)
    )
    try:
        os.write(keyboard, typed.encode())
        status = process.wait(timeout=120)
        return status, os.read(keyboard, 1 << 16).decode()
    finally:
        process.kill()
        os.close(keyboard)
        os.close(terminal)


def test_a_drop_asks_at_a_terminal(caravan):
    caravan.load()
    (caravan.folder / "news.txt").write_text("Paris\n")
    caravan.run("count", "--corpus", "news", "--lang", "en", "news.txt")
    end_of_input = "\x04"
    for what, name, typed in (("model", "m", "\n"), ("corpus", "news", "no\n"), ("benchmark", "b", end_of_input)):
        status, screen = at_a_terminal(caravan, what, "drop", name, typed=typed)
        assert status == 1
        assert f'This removes the {what} "{name}"' in screen
        assert "nothing was removed" in screen
    left = "SELECT (SELECT count() FROM corpora) AS corpora, (SELECT count() FROM benchmarks) AS benchmarks"
    assert caravan.sql(left) == [{"corpora": 1, "benchmarks": 1}]

    assert at_a_terminal(caravan, "corpus", "drop", "news", typed="y\n")[0] == 0
    status, screen = at_a_terminal(caravan, "benchmark", "drop", "b", "--yes")
    assert (status, "Go on?" in screen) == (0, False)
    assert caravan.sql(left) == [{"corpora": 0, "benchmarks": 0}]

    caravan.load()
    assert "dropped the benchmark b" in caravan.run("benchmark", "drop", "b")
