"""Task files and revisions, on real models."""

import torch
from conftest import long
from huggingface_hub import hf_hub_download
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

EXTRACTOR, MASKED = "distilbert/distilbert-base-cased-distilled-squad", "distilbert/distilbert-base-uncased"


@long
def test_an_extractive_encoder_at_a_revision(caravan):
    caravan.load()
    probe = ["probe", "--model", "squad", "--served-as", EXTRACTOR, "--lang", "en"]
    caravan.run(*probe, "--revision", "main")
    tokenizer = AutoTokenizer.from_pretrained(EXTRACTOR)
    network = AutoModelForQuestionAnswering.from_pretrained(EXTRACTOR)
    rows = caravan.sql("SELECT text, reply FROM task_results WHERE score = 'qa.exact'")
    assert len(rows) == 6
    for row in rows:
        passage = f"We reached {row['text']} after a long trip."
        inputs = tokenizer("What is the name of the location mentioned?", passage, return_tensors="pt")
        with torch.no_grad():
            out = network(**inputs)
        start = inputs.token_to_chars(int(out.start_logits.argmax())).start
        assert row["reply"] == passage[start : inputs.token_to_chars(int(out.end_logits.argmax())).end]
    commit = hf_hub_download(EXTRACTOR, "config.json").split("/")[-2]
    assert caravan.sql("SELECT revision FROM model_bindings FINAL") == [{"revision": commit}]
    assert "use another name" in caravan.run(*probe, "--revision", "other", status=1)
    assert "country has none" in caravan.run(*probe[:3], "--task", write_closed_book(caravan), status=1)


def write_closed_book(caravan):
    path = caravan.folder / "country.yaml"
    path.write_text(caravan.run("tasks", "country").replace("{country}", "{culture}"))
    return path


def test_a_masked_model_chooses_by_likelihood(caravan):
    caravan.load()
    (caravan.folder / "t.yaml").write_text("""name: land
ask: choose
prompt: "{entity} is a city in"
choices: [france, california, lebanon]
answer: france
scores: {right: reply = answer}""")
    caravan.run("probe", "--model", MASKED, "--task", "t.yaml", "--lang", "en")
    rows = caravan.sql(
        "SELECT text, reply, method, value FROM task_results WHERE text IN ('Paris', 'Beirut') ORDER BY 1"
    )
    assert [tuple(row.values()) for row in rows] == [
        ("Beirut", "lebanon", "likelihood", 0),
        ("Paris", "france", "likelihood", 1),
    ]
