import html
import re
import shlex
import signal
import subprocess
import sys
import time
import urllib.request

import pytest
from conftest import long

MODEL = "google/flan-t5-small"


@pytest.fixture
def server():
    """caravan's own model server, as a user would start it on another machine."""
    command = [sys.executable, "-m", "caravan_models", "--port=0", MODEL]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, f"http://127.0.0.1:{process.stdout.readline().split()[1]}/v1"
        finally:
            process.kill()


@pytest.fixture
def offered(caravan):
    """Gives a function that waits until Progress offers a command under some title, and returns its arguments."""
    with caravan.start("ui", "--listen", "127.0.0.1:0") as ui:
        address, token = ui.stdout.readline().split()[1].split("/?token=")
        request = urllib.request.Request(f"{address}/progress", headers={"Authorization": f"Bearer {token}"})

        def command(title):
            for _ in range(120):
                with urllib.request.urlopen(request) as page:
                    found = re.search(title + r'</h3>.*?"commands">(.*?)\n', page.read().decode(), re.DOTALL)
                if found:
                    return shlex.split(html.unescape(found[1]))[1:]
                time.sleep(0.5)
            pytest.fail(f"Progress never says {title!r}")

        try:
            yield command
        finally:
            ui.terminate()


def wait_for(caravan, condition):
    while not caravan.sql(f"SELECT 1 FROM probes WHERE {condition}"):
        time.sleep(0.1)


@long
def test_a_probe_that_failed_and_was_interrupted_ends_by_the_command_that_progress_gives(caravan, server, offered):
    process, url = server
    caravan.load([("locations", ("Arab", "Western")[i % 2], f"مدينة {i}", f"Town {i}") for i in range(120)])
    probe = ["probe", "--model", MODEL, "--url", url, "--sample", "all", "--timeout", "2s", "--concurrency", "2"]
    with caravan.start(*probe) as asking:
        wait_for(caravan, "answered > 0")
        process.send_signal(signal.SIGSTOP)  # The calls in flight now time out.
        wait_for(caravan, "failed > 0")
        process.send_signal(signal.SIGCONT)
        asking.send_signal(signal.SIGINT)
        assert "interrupted" in asking.stderr.read()

    assert caravan.sql("SELECT 1 FROM probes WHERE failed > 0 AND pending > 0")
    assert "--retry-failed" in offered("failed")
    caravan.run(*offered("has stopped"))
    assert caravan.sql("SELECT answered, failed, pending FROM probes") == [{"answered": 240, "failed": 0, "pending": 0}]
