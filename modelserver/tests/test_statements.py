"""Whole statements and sentinels, against plain transformers."""

import pytest
import tiny
import torch
from caravan_models.kinds import Kind
from caravan_models.loading import load


def test_a_pseudo_likelihood_masks_the_rest_of_each_word():
    server = tiny.Server(load("distilbert/distilbert-base-uncased"))
    tokenizer, network = server.model.tokenizer, server.model.network
    texts = ["Sfax is in Tunisia.", "Sfax is in Umm al-Quwain.", "Sfax is in Libya."]
    scored = server.post("/v1/pseudo-likelihood", prompts=texts)["token_logprobs"]
    for text, logprobs in zip(texts, scored, strict=True):
        tokens = tokenizer.encode(text)
        pieces, expected = tokenizer.convert_ids_to_tokens(tokens), []
        assert pieces[2].startswith("##")
        for at in range(1, len(tokens) - 1):
            end = next(i for i in range(at + 1, len(tokens)) if not pieces[i].startswith("##"))
            masked = tokens[:at] + [tokenizer.mask_token_id] * (end - at) + tokens[end:]
            with torch.no_grad():
                expected.append(float(network(torch.tensor([masked])).logits[0, at].log_softmax(-1)[tokens[at]]))
        assert logprobs == pytest.approx(expected, abs=1e-3)
    assert "the limit is 512" in server.post("/v1/pseudo-likelihood", prompts=["so " * 600])["error"]["message"]


@pytest.mark.parametrize("with_end", [False, True])
def test_a_sentinel_is_filled_as_in_pre_training(with_end):
    server = tiny.Server(load("google-t5/t5-small"))
    tokenizer, network = server.model.tokenizer, server.model.network
    assert server.listed()["has_sentinels"]
    names = ["Rabat", "Kuwait City", "Paris"]
    for before, after in [("The capital of Morocco is ", " today."), ("", " is a capital.")]:
        each = server.post("/v1/fill-mask", before=before, candidate=names, after=after, with_end=with_end)["each"]
        source = tokenizer(f"{before}<extra_id_0>{after}", return_tensors="pt")
        for name, ours in zip(names, each, strict=True):
            labels = tokenizer.encode(f"<extra_id_0> {name}" + "<extra_id_1>" * with_end, add_special_tokens=False)
            with torch.no_grad():
                logprobs = network(**source, labels=torch.tensor([labels])).logits[0].log_softmax(-1)
            expected = logprobs[range(1, len(labels)), labels[1:]].tolist()
            assert ours["token_logprobs"] == pytest.approx(expected, abs=1e-3)


def test_a_seq2seq_model_with_no_sentinels_fills_nothing(tmp_path):
    tiny.save(tmp_path, Kind.SEQ2SEQ.value, "bart")
    server = tiny.Server(load(str(tmp_path)))
    assert not server.listed()["has_sentinels"]
    assert server.post("/v1/fill-mask", before="In ", candidate=["Ur"], after=".")["error"]["code"] == 501
