import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading

import caravan
import pandas as pd
import pytest
from caravan.command import as_flags

ENTITIES = pd.DataFrame(
    {
        "type": "locations",
        "culture": ["Arab", "Arab", "Western", "Western"],
        "en": ["Sfax", 'The "Old" Souk, Doha', "NA", "Paris"],
        "founded": [849, None, 1990, None],
        "aliases_en": [["Safaqis"], [], None, ("Lutetia", "Paname")],
    },
    index=[7, 3, 5, 1],
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("http_proxy", "http://127.0.0.1:1")  # As on many clusters.
        with caravan.open(tmp_path_factory.mktemp("study") / "data") as study:
            study.load(ENTITIES, name="towns")
            yield study


def test_keywords_are_flags():
    keywords = {"served_as": "-m", "task": ["qa", "infill"], "fold": True, "seed": None, "label": {"food": "MISC"}}
    assert list(as_flags(keywords)) == [
        "--served-as=-m",
        "--task=qa",
        "--task=infill",
        "--fold=True",
        "--label=food=MISC",
    ]


def test_a_frame_loads_as_it_is(study):
    frame = study.sql("SELECT text, extra FROM entities LEFT JOIN extra_columns ON id = entity_id ORDER BY text")
    assert dict(zip(frame.text, frame.extra, strict=True)) == {
        "NA": {"founded": "1990"},
        "Paris": {"aliases_en": '["Lutetia", "Paname"]'},
        "Sfax": {"aliases_en": '["Safaqis"]', "founded": "849"},
        'The "Old" Souk, Doha': {},
    }


def test_counts_are_never_stale(study, tmp_path, capsys):
    (tmp_path / "text.txt").write_text("Sfax, or Safaqis, is not Paris.\n")
    (tmp_path / "then.txt").write_text("No town is here.\n")
    study.count(tmp_path / "*.txt", corpus="own", lang="en", shards=range(2))
    assert "2 shards counted" in capsys.readouterr().out
    study.import_counts(
        pd.Series({"Sfax": 40, "Paris": None}, name="count").rename_axis("text").to_frame(), corpus="pile", lang="en"
    )
    query = "SELECT corpus, n_word, n_aliases FROM entity_counts WHERE text = {name:String} ORDER BY corpus"
    assert study.sql(query, name="Sfax", arrow=True).to_pylist() == [
        {"corpus": "own", "n_word": 1, "n_aliases": 2},
        {"corpus": "pile", "n_word": 40, "n_aliases": None},
    ]
    assert list(study.sql(query, name="' OR 1 --").columns) == ["corpus", "n_word", "n_aliases"]
    assert [corpus["corpus"] for corpus in study.status()["corpora"]] == ["own", "pile"]


def test_a_failure_has_the_commands_message(study, capsys):
    with pytest.raises(caravan.CaravanError, match="^no corpus is named .*nothing"):
        study.run("corpus drop", "nothing")
    assert capsys.readouterr().out == ""
    with pytest.raises(caravan.CaravanError, match="unknown flag: --no-such"):
        study.probe("m", no_such=1)
    with pytest.raises(caravan.CaravanError, match="no_such_view"):
        study.sql("SELECT * FROM no_such_view")
    with pytest.raises(caravan.CaravanError, match="has no figure"):
        study.figure("nothing")


def test_an_interrupt_stops_the_command(study):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
    with socket.create_server(("127.0.0.1", 0)) as silent:
        calls = []

        def interrupt_the_first_call():
            calls.append(silent.accept()[0])
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt_the_first_call, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            study.probe("m", task="tokens", url=f"http://127.0.0.1:{silent.getsockname()[1]}/v1")
        with calls[0] as call:
            call.settimeout(30)
            while call.recv(1 << 16):  # It ends only if the command has.
                pass
    assert len(study.sql("SELECT * FROM entities")) == 4


def test_the_services_end_with_a_python_that_is_killed(study):
    code = "import caravan, sys, time; s = caravan.open(sys.argv[1]); print(s.client.url, flush=True); time.sleep(600)"
    with subprocess.Popen(
        [sys.executable, "-c", code, study._flags["data"]], stdout=subprocess.PIPE, text=True
    ) as python:
        port = int(python.stdout.readline().rsplit(":", 1)[1])
        with socket.create_connection(("127.0.0.1", port), timeout=8) as held:
            python.kill()
            with contextlib.suppress(ConnectionResetError):  # A connection that was not yet accepted ends that way.
                assert held.recv(1) == b""
    assert len(study.sql("SELECT * FROM entities")) == 4
