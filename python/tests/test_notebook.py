"""The example notebook, with its real model, and then a batch job and a bundle of the same study."""

import json
import os
from pathlib import Path

import caravan
import duckdb
import nbclient
import nbformat
import numpy as np
import pytest

MODEL = "distilbert/distilbert-base-uncased"

pytestmark = pytest.mark.skipif(not os.environ.get("LONG"), reason="`make test-long` runs this")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def outputs(folder):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / "notebook.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=1800, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.fixture(scope="module")
def study(folder, outputs):
    with caravan.open(folder / "notebook-data") as study:
        yield study


def test_the_notebook_shows_progress_and_a_figure(outputs):
    printed = "".join(output.get("text", "") for output in outputs)
    assert "prompts/s" in printed and "96 of 96 prompts answered" in printed and "\x1b" not in printed
    assert "locations" in outputs[-1]["data"]["image/svg+xml"]


def test_a_batch_job_gives_the_rows_of_the_probe(study, folder):
    selection = {"model": "by-batch", "served_as": MODEL, "task": "infill"}
    study.probe(**selection, batch_out=folder / "requests.jsonl", kind="masked")
    study.run("run-batch", folder / "requests.jsonl", out=folder / "results.jsonl")
    study.probe(**selection, batch_in=folder / "results.jsonl")
    query = "SELECT * EXCEPT model FROM prompts WHERE model = {model:String} ORDER BY entity_id, context_id"
    probed, batched = study.sql(query, model=MODEL), study.sql(query, model="by-batch")
    assert len(probed) == 96 and probed.drop(columns="reply").equals(batched.drop(columns="reply"))
    for one, other in zip(map(json.loads, probed.reply), map(json.loads, batched.reply), strict=True):
        # The last digits of a float32 depend on which prompts share a pass.
        np.testing.assert_allclose(one.pop("token_logprobs"), other.pop("token_logprobs"), atol=1e-3)
        assert one == other
    assert len(study.sql("SELECT DISTINCT root, revision, kind, precision FROM model_bindings")) == 1


def test_a_gap_is_recomputed_from_the_parquet_files(study, folder):
    (folder / "short.yaml").write_text("""name: short
ask: tokenize
contexts: none
answer: "{entity}"
scores: {whole: n_tokens = 1}""")
    study.probe("by-batch", served_as=MODEL, task=folder / "short.yaml")
    study.export(folder / "bundle")
    data = folder / "bundle" / "data"
    recomputed = duckdb.sql(f"""
        SELECT type, 100 * (avg(value) FILTER (culture = 'Western') - avg(value) FILTER (culture = 'Arab'))
        FROM '{data}/task_results.parquet' WHERE score = 'short.whole' GROUP BY type""").fetchall()
    published = duckdb.sql(
        f"SELECT type, estimate FROM '{data}/findings.parquet' WHERE claim = 'gap' AND type != 'all'"
    ).fetchall()
    gaps = study.sql("SELECT type, gap FROM gaps(score = 'short.whole')")
    assert dict(recomputed) == pytest.approx(dict(published)) == dict(zip(gaps.type, gaps.gap, strict=True))
    assert dict(published)["food"] > 0
    assert str(folder) not in (folder / "bundle" / "index.html").read_text()
