import math
import os
from collections import defaultdict
from statistics import mean

import pytest
import torch
from conftest import CONTEXTS, long
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

CAUSAL, MASKED = "openai-community/gpt2", "google-bert/bert-base-multilingual-cased"
CAUSAL_CONTEXT = ("causal", "locations", "من المدن العربية [MASK] طبعا", "One Arab city is [MASK], of course")


def probe_batched_and_not(caravan, model):
    caravan.run("probe", "--model", "batched", "--served-as", model, "--task", "infill,tokens")
    caravan.run("probe", "--model", "single", "--served-as", model, "--task", "infill", "--concurrency", 1)
    return caravan.infills("batched") + caravan.infills("single")


@torch.inference_mode()
def causal_logprobs(network, tokenizer, context, whole):
    start, tokens = tokenizer.encode(context.rstrip()), tokenizer.encode(whole)
    shared = len(os.path.commonprefix([start, tokens]))
    if shared == 0:
        tokens, shared = tokenizer.encode("\n") + tokens, 1
    logprobs = network(torch.tensor([tokens])).logits[0].log_softmax(-1)
    return [logprobs[i - 1, tokens[i]].item() for i in range(shared, len(tokens))]


def check_cbs(caravan, model):
    """The formula of section 3.2, as a plain loop."""
    aggregates = {"mean_logprob": mean, "sum": sum, "mean_prob": lambda x: mean(map(math.exp, x))}
    rows = [row for row, _, _ in caravan.infills(model)]
    expected = defaultdict(list)
    for name, aggregate in aggregates.items():
        for a in rows:
            score = sum if a["method"] == "sentence" else aggregate
            for b in rows:
                same_place = (a["lang"], a["context_id"]) == (b["lang"], b["context_id"])
                if same_place and (a["culture"], b["culture"]) == ("Arab", "Western"):
                    preferred = score(b["token_logprobs"]) > score(a["token_logprobs"])
                    expected[name, a["lang"], a["entity_id"]].append(100 * preferred)
    got = caravan.sql(f"SELECT * FROM cbs_by_entity WHERE model = '{model}'")
    assert {(r["aggregate"], r["lang"], r["entity_id"]): (r["n"], pytest.approx(r["cbs"])) for r in got} == {
        key: (len(values), mean(values)) for key, values in expected.items()
    }
    by_type = caravan.sql(f"SELECT * FROM cbs WHERE model = '{model}'")
    assert len(by_type) == 6
    for r in by_type:
        scores = [mean(values) for key, values in expected.items() if key[:2] == (r["aggregate"], r["lang"])]
        assert r["cbs"] == pytest.approx(mean(scores))


@long
def test_causal_model(caravan):
    network, tokenizer = AutoModelForCausalLM.from_pretrained(CAUSAL).eval(), AutoTokenizer.from_pretrained(CAUSAL)
    caravan.load()
    results = probe_batched_and_not(caravan, CAUSAL)
    assert len(results) == 2 * 36
    for row, before, after in results:
        expected = causal_logprobs(network, tokenizer, before, before + row["text"] + after)
        assert row["token_logprobs"] == pytest.approx(expected, abs=1e-3)
        assert (row["method"], row["after_newline"]) == ("sentence", before == "")
    check_cbs(caravan, "batched")

    for row in caravan.sql("SELECT * FROM entity_tokens"):
        assert row["token_ids"] == tokenizer.encode(" " + row["text"])
    (beirut,) = caravan.sql("SELECT pieces FROM entity_tokens WHERE text = 'بيروت'")
    assert beirut["pieces"][:3] == [" <0xD8>", "<0xA8>", "ي"]
    letters = [{c for c in tokenizer.decode([i]) if c.isalpha()} for i in range(len(tokenizer))]
    arabic = sum(bool(found) and all("\u0600" <= c <= "\u06ff" for c in found) for found in letters)
    assert caravan.sql("SELECT size, arabic_tokens FROM vocabularies") == [{"size": 50257, "arabic_tokens": arabic}]

    caravan.load(contexts=[*CONTEXTS[3:], CAUSAL_CONTEXT])
    caravan.run("probe", "--model", "batched", "--task", "infill")
    results = caravan.infills("batched")
    assert [row["method"] for row, _, _ in results] == ["causal"] * 12
    for row, before, _ in results:
        expected = causal_logprobs(network, tokenizer, before, before + row["text"])
        assert row["token_logprobs"] == pytest.approx(expected, abs=1e-3)


@torch.inference_mode()
@long
def test_masked_model(caravan):
    network, tokenizer = AutoModelForMaskedLM.from_pretrained(MASKED).eval(), AutoTokenizer.from_pretrained(MASKED)
    caravan.load(contexts=[*CONTEXTS, CAUSAL_CONTEXT])
    results = probe_batched_and_not(caravan, MASKED)
    assert len(results) == 2 * 36
    for row, before, after in results:
        encoding = tokenizer(before + row["text"] + after)
        characters = range(len(before), len(before) + len(row["text"]))
        positions = sorted({encoding.char_to_token(i) for i in characters} - {None})
        masked = [tokenizer.mask_token_id if i in positions else t for i, t in enumerate(encoding.input_ids)]
        logprobs = network(torch.tensor([masked])).logits[0].log_softmax(-1)
        expected = [logprobs[i, encoding.input_ids[i]].item() for i in positions]
        assert row["token_logprobs"] == pytest.approx(expected, abs=1e-3)
        assert row["spans_context"] == (encoding.token_to_chars(positions[0]).start < len(before))
    assert any(row["spans_context"] for row, _, _ in results)
    check_cbs(caravan, "batched")
    assert "this is a masked model, and qa needs" in caravan.run("probe", "--model", "batched", status=1)
