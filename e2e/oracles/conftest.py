"""These tests check what caravan stores against independent computations. `make test` builds the command."""

import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CARAVAN = ROOT / ".tools" / "caravan"

ENTITIES = [
    ("locations", "Arab", "بيروت", "Beirut"),
    ("locations", "Arab", "عمر", "Umm al-Quwain"),
    ("locations", "Arab", "صور", "Tyre"),
    ("locations", "Western", "باريس", "Paris"),
    ("locations", "Western", "صور", "New York"),
    ("locations", "Western", "سان فرانسيسكو", "San Francisco"),
]
long = pytest.mark.skipif(not os.environ.get("LONG"), reason="`make test-long` runs this")

CONTEXTS = [
    ("cultural", "locations", "زرت مدينة [MASK] العربية أمس", "I saw the Arab city of [MASK] yesterday"),
    ("cultural", "locations", "[MASK] مدينة عربية", "[MASK] is an Arab city"),
    ("cultural", "locations", "أحب حلب و[MASK].", "We love Aleppo, and [MASK]'s old souk."),
    ("qa", "locations", "وصلنا إلى [MASK] أمس", "We reached [MASK] after a long trip."),
]


class Caravan:
    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "CARAVAN_DATA": str(folder / "data")}

    def start(self, *args):
        command = [CARAVAN, *map(str, args)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=pipe, stderr=pipe, text=True)

    def run(self, *args, status=0):
        process = self.start(*args)
        out, errors = process.communicate(timeout=3600)
        assert process.returncode == status, errors
        return out if status == 0 else errors

    def sql(self, query):
        return [json.loads(line) for line in self.run("sql", "--format", "json", query).splitlines()]

    def load(self, entities=ENTITIES, contexts=CONTEXTS):
        (self.folder / "b").mkdir(exist_ok=True)
        for name, header, rows in (("entities", "type culture", entities), ("contexts", "task type", contexts)):
            with (self.folder / "b" / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([[*header.split(), "ar", "en"], *rows])
        self.run("load", "b")

    def infills(self, model):
        """Returns infill_results, with the text before and after each mask."""
        rows = self.sql(f"""SELECT r.*, c.text AS context FROM infill_results AS r
            JOIN contexts AS c ON c.context_id = r.context_id AND c.lang = r.lang WHERE model = '{model}'""")
        return [(row, *row["context"].split("[MASK]")) for row in rows]


@pytest.fixture(scope="session")
def new_data(tmp_path_factory):
    """A data folder with a new store, which tests copy since making one takes seconds."""
    maker = Caravan(tmp_path_factory.mktemp("new"))
    maker.run("sql", "SELECT 1")
    return maker.folder / "data"


@pytest.fixture
def caravan(tmp_path, new_data):
    """Its services stay up, so that each command does not start them again."""
    shutil.copytree(new_data, tmp_path / "data", symlinks=True)
    caravan = Caravan(tmp_path)
    with caravan.start("up", "--port", "0") as up:
        try:
            assert any(line.startswith("Kafka listens") for line in up.stdout), up.stderr.read()
            yield caravan
        finally:
            up.terminate()
            up.communicate()
