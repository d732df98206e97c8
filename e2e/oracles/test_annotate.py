import csv
import itertools
import random
import re

import openpyxl
import pytest
from sklearn.metrics import cohen_kappa_score

LABELS = ["Arab", "Western", "Foreign", "Not culture-specific", "Not an entity"]


def test_kappa_equals_scikit_learns(caravan):
    rng = random.Random(1)
    truth = {f"طبق {i}": rng.choices(LABELS, [9, 5, 2, 1, 1])[0] for i in range(400)}
    with (caravan.folder / "candidates.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("type", "ar", "en"), *(("food", text, "=1+1") for text in truth)])
    caravan.run("annotate", "start", "--annotators", "a,b,c", "--out", "labels", "candidates.csv")

    said = {}
    for name, noise, choices in (("a", 0.1, LABELS), ("b", 0.3, [*LABELS, None]), ("c", 1.0, LABELS[:2])):
        said[name] = {text: rng.choice(choices) if rng.random() < noise else label for text, label in truth.items()}
        book = openpyxl.load_workbook(caravan.folder / "labels" / f"{name}.xlsx")
        assert "Not an entity" in book.active.data_validations.dataValidation[0].formula1
        for _, _, text, english, culture, *_ in book.active.iter_rows(min_row=2):
            assert (english.value, english.data_type) == ("=1+1", "s")
            culture.value = said[name][text.value]
        book.save(caravan.folder / "labels" / f"{name}.xlsx")

    output = caravan.run("annotate", "compare", "labels")
    for first, second in itertools.combinations(said, 2):
        pairs = [(said[first][text], said[second][text]) for text in truth if said[first][text] and said[second][text]]
        kappa = re.search(rf"{first} and {second}, culture: Cohen's kappa (\S+) .* of {len(pairs)} ", output)[1]
        assert float(kappa) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)), abs=1e-6)
