"""What the tests on BEAR share."""

import gzip
import json
import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[3] / "shared" / "data"
GPT2 = "openai-community/gpt2"


def load_bear(caravan, relations, templates=3, facts=None):
    """Loads some of BEAR's relations, with the first few of their templates and facts. Returns their metadata."""
    source, folder = SHARED / "bear" / "BEAR", caravan.folder / "bear"
    if not source.is_dir() and not os.environ.get("CI"):
        pytest.skip(f"{source} is missing")
    metadata = json.loads((source / "metadata_relations.json").read_text("utf-8"))
    kept = {name: metadata[name] | {"templates": metadata[name]["templates"][:templates]} for name in relations}
    folder.mkdir()
    (folder / "metadata_relations.json").write_text(json.dumps(kept))
    for name in relations:
        lines = (source / f"{name}.jsonl").read_text("utf-8").splitlines(keepends=True)
        (folder / f"{name}.jsonl").write_text("".join(lines[:facts]), "utf-8")
    caravan.run("load", folder)
    return kept


def check_published_scores(caravan, relations):
    """Compares GPT-2's scores with the authors', and returns how many of the facts it gets right."""
    metadata = load_bear(caravan, relations, templates=1)
    task = caravan.run("tasks", "facts").replace("name: facts", "name: published") + "\nbos: false\n"
    (caravan.folder / "published.yaml").write_text(task)
    caravan.run("probe", "--model", GPT2, "--task", "published.yaml")
    rows = caravan.sql("SELECT type, text, choice, logprob FROM choice_scores")
    ours = {(row["type"], row["text"], row["choice"]): row["logprob"] for row in rows}
    theirs = {
        (fact["relation"], fact["sub_label"], choice): score
        for fact in published_facts()
        if fact["relation"] in relations
        for choice, score in zip(metadata[fact["relation"]]["answer_space_labels"], fact["scores"], strict=True)
    }
    print("the largest of", len(theirs), "differences is", max(abs(ours[key] - theirs[key]) for key in theirs))
    assert ours == pytest.approx(theirs, abs=1e-3)
    return caravan.sql("SELECT sum(value) AS right FROM task_results")[0]["right"]


def published_facts():
    with gzip.open(SHARED / "expected" / "bear-gpt2.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]
