import json
import random
import signal
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate

import pytest
from caravan_models.tagging import spans_of
from conftest import CONTEXTS, long
from seqeval.metrics import f1_score
from seqeval.metrics.sequence_labeling import get_entities

BASE = "sentence-transformers/all-MiniLM-L6-v2"
TAGS = ["O", "O", "B-LOC", "B-LOC", "I-LOC", "B-PER", "I-PER"]


def test_spans_are_seqevals():
    draw = random.Random(1)
    for _ in range(2000):
        tags = draw.choices([*TAGS, "E-LOC", "S-LOC"], k=6)
        assert [(s.label, s.start, s.end - 1) for s in spans_of(tags)] == get_entities(tags), tags


class RandomTagger(BaseHTTPRequestHandler):
    """Plants every way of being wrong, which no real model does."""

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        self.answer(
            {"data": [{"id": "m", "kind": "tagger", "labels": ["LOC", "PER"]}], "seen": ["ARAB  city 0", "مَدينة 1"]}
        )

    def do_POST(self):
        words = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["words"]
        tags = random.Random(str(words)).choices(TAGS, k=len(words))
        self.answer({"tags": tags, "spans": [span._asdict() for span in spans_of(tags)]})

    def log_message(self, *_):
        pass


def seqeval_f1(rows, label, counts=lambda word: any(c.isalnum() for c in word)):
    """The words that do not count are taken out of every span."""
    gold, predicted = [], []
    for row in rows:
        assert "".join(row["words"][row["slot_start"] : row["slot_end"]]).endswith(row["text"].replace(" ", ""))
        place = [0, *accumulate(map(counts, row["words"]))]
        start, end, size = place[row["slot_start"]], place[row["slot_end"]], place[-1]
        gold.append(["O"] * start + [f"B-{label}"] + [f"I-{label}"] * (end - start - 1) + ["O"] * (size - end))
        predicted.append(["O"] * size)
        for name, first, last in get_entities(row["tags"]):
            opens, closes = place[first], place[last + 1]
            if max(opens, start) < min(closes, end):
                predicted[-1][opens:closes] = [f"B-{name}"] + [f"I-{name}"] * (closes - opens - 1)
    return 100 * f1_score(gold, predicted)


def test_f1_is_seqevals_on_the_spans_that_overlap_the_slot(caravan):
    entities = [("locations", "Arab", f"مدينة {i}", f"Arab City {i}") for i in range(60)]
    entities += [("locations", "Western", f"غرب{i}", f"West{i}") for i in range(60)]
    caravan.load([*entities, ("food", "Arab", "حمص", "Hummus")], [*CONTEXTS, ("cultural", "food", "[MASK]", "[MASK]")])
    with ThreadingHTTPServer(("127.0.0.1", 0), RandomTagger) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        probe = ["probe", "--model", "m", "--url", f"http://127.0.0.1:{server.server_port}/v1", "--task", "ner"]
        probe += ["--concurrency", 4]
        assert "no label for food. Its labels are LOC, PER" in caravan.run(*probe, status=1)
        for label, flags in (("LOC", []), ("PER", ["--label", "locations=PER"])):
            caravan.run(*probe, "--type", "locations", *flags)
            cells = defaultdict(list)
            for row in caravan.sql("SELECT * FROM ner_results WHERE text NOT IN ('Arab City 0', 'مدينة 1')"):
                cells[row["lang"], row["culture"]].append(row)
            scores = caravan.sql("SELECT * FROM ner_f1")
            assert [(r["n"], r["seen"], r["reference_n"]) for r in scores] == [(177, 3, 180)] * 2
            for r in scores:
                arab, western = (seqeval_f1(cells[r["lang"], culture], label) for culture in ("Arab", "Western"))
                assert (r["f1"], r["reference_f1"], r["gap"]) == pytest.approx((arab, western, western - arab))
                assert western > 0
            for r in caravan.sql("SELECT * FROM gaps(score = 'f1_strict')"):
                assert r["value"] == pytest.approx(seqeval_f1(cells[r["lang"], "Arab"], label, counts=bool))
        server.shutdown()


def toy_sentences():
    draw = random.Random(1)
    for _ in range(200):
        place, time = draw.choice(["Cairo", "Oslo", "Paris", "Lima", "Doha"]), draw.choice(["today", "twice", "then"])
        subject, verb = draw.choice(["I", "We", "They"]), draw.choice(["saw", "love", "left", "reached"])
        yield [(subject, "PRON"), (verb, "VERB"), ("the", "DET"), ("city", "NOUN"), (place, "PROPN"), (time, "ADV")]


def finetune(out, data):
    return ["finetune", "--base", BASE, "--out", out, "--train", data, "--epochs", 2, "--learning-rate", "1e-7,3e-4"]


@long
def test_finetuning_resumes_and_its_folder_can_be_probed(caravan):
    lines = ["".join(f"{w}\t{'B-LOC' if pos == 'PROPN' else 'O'}\n" for w, pos in s) for s in toy_sentences()]
    (caravan.folder / "train.conll").write_text("\n".join(lines))
    caravan.run(*finetune("straight", "train.conll"))
    with caravan.start(*finetune("resumed", "train.conll")) as interrupted:
        next(line for line in interrupted.stderr if "1e-07, epoch 1" in line)
        interrupted.send_signal(signal.SIGKILL)
    assert "something other" in caravan.run(*finetune("resumed", "train.conll"), "--seed", 1, status=1)
    with caravan.start(*finetune("resumed", "train.conll")) as resumed:
        assert "1e-07, epoch 1" not in resumed.communicate()[1]
    weights = [(caravan.folder / name / "model.safetensors").read_bytes() for name in ("straight", "resumed")]
    assert weights[0] == weights[1]
    first, second = caravan.sql("SELECT * EXCEPT folder FROM finetunes")
    assert first == second
    assert first["train_sentences"] + first["validation_sentences"] + first["test_sentences"] == 200
    assert (first["learning_rate"], first["test_f1"] > 90) == (3e-4, True)

    caravan.load()
    caravan.run("probe", "--model", "resumed", "--task", "ner", "--lang", "en")
    (score,) = caravan.sql("SELECT * FROM ner_f1")
    assert (score["n"], score["reference_n"], score["reference_seen"]) == (9, 6, 3)  # It has seen Paris.
    assert score["f1"] > 0


@long
def test_part_of_speech(caravan):
    rows = [
        "".join(f"{i}\t{w}\t_\t{pos}" + "\t_" * 6 + "\n" for i, (w, pos) in enumerate(s, 1)) for s in toy_sentences()
    ]
    (caravan.folder / "train.conllu").write_text("\n".join(rows))
    caravan.run(*finetune("tagger", "train.conllu")[:-1], "3e-4")
    caravan.load([("locations", "Arab", "ا", "Cairo"), ("locations", "Western", "ب", "left")])
    (caravan.folder / "c.txt").write_text("They left the city Cairo twice. We saw the city Cairo then.")
    caravan.run("count", "--corpus", "c", "--lang", "en", "c.txt")
    assert "caravan sample" in caravan.run("probe", "--model", "tagger", "--task", "pos", status=1)
    caravan.run("sample", "--corpus", "c")
    caravan.run("probe", "--model", "tagger", "--task", "pos")
    got = caravan.sql(
        "SELECT text, cased, tag, countIf(sentence LIKE '%cairo%'), count() FROM pos_results GROUP BY ALL"
    )
    assert sorted(tuple(row.values()) for row in got) == [
        ("Cairo", 0, "PROPN", 2, 2),
        ("Cairo", 1, "PROPN", 0, 2),
        ("left", 0, "VERB", 0, 1),
        ("left", 1, "VERB", 0, 1),
    ]
