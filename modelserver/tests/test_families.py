"""Checks the server against transformers, in a few families of each design. interop_families.py has the rest."""

import plain
import pytest
import tiny
import transformers
from caravan_models.batching import Limits
from caravan_models.generation import Generator
from caravan_models.kinds import Kind
from caravan_models.loading import load
from caravan_models.packing import Packer

# Whether each takes our own loop, and whether it takes trees.
CAUSAL = {
    "llama": (True, True),
    "gpt2": (True, True),
    # Sliding or chunked windows.
    "mistral": (True, True),
    "gemma3_text": (True, True),
    "gpt_oss": (True, True),
    "llama4_text": (True, True),
    "gpt_neo": (True, False),
    # ALiBi, and steps of its own in generation.
    "bloom": (False, False),
    "phi3": (False, True),
    # Recurrent, and hybrids.
    "mamba": (False, False),
    "rwkv": (False, False),
    "recurrent_gemma": (False, False),
    "jamba": (False, False),
    "lfm2": (False, False),
    "qwen3_next": (False, False),
}
MASKED = ["bert", "xlm-roberta", "modernbert", "deberta-v2", "albert", "mobilebert", "convbert", "fnet", "funnel"]
SEQ2SEQ = ["t5", "mt5", "bart", "mbart", "m2m_100", "t5gemma"]


@pytest.mark.parametrize("family", CAUSAL)
def test_causal(tmp_path, family):
    network = tiny.save(tmp_path, Kind.CAUSAL.value, family)
    model = load(str(tmp_path))
    server = tiny.Server(model)
    plain.check_replies(server, network)
    plain.check_likelihoods(server, network)
    generator = Generator(model, Limits(8, 1000))
    assert (generator.has_own_loop, Packer(model).takes_trees) == CAUSAL[family]
    assert generator.takes_trees == (family in ("llama", "gpt2"))


@pytest.mark.parametrize("family", ["mistral3", "llava"])
def test_causal_models_that_also_take_images(tmp_path, family):
    network = tiny.save(tmp_path, transformers.AutoModelForImageTextToText, family)
    server = tiny.Server(load(str(tmp_path)))
    plain.check_replies(server, network)
    plain.check_likelihoods(server, network)


@pytest.mark.parametrize("family", MASKED)
def test_masked(tmp_path, family):
    network = tiny.save(tmp_path, Kind.MASKED.value, family)
    plain.check_clozes(tiny.Server(load(str(tmp_path))), network)


@pytest.mark.parametrize("family", SEQ2SEQ)
def test_seq2seq(tmp_path, family):
    network = tiny.save(tmp_path, Kind.SEQ2SEQ.value, family)
    plain.check_replies(tiny.Server(load(str(tmp_path))), network)


def test_a_tagger_that_padding_would_change(tmp_path):
    network = tiny.save(tmp_path, Kind.TAGGER.value, "fnet", num_labels=9)
    server, sentences = tiny.Server(load(str(tmp_path))), [list("Ur"), list("Rome"), list("Alexandria")]
    answers = server.post_all("/v1/tag", [{"words": words, "text": "".join(words)} for words in sentences])
    for words, answer in zip(sentences, answers, strict=True):
        best = plain.logprobs(network, server.model.tokenizer.encode("".join(words)))[1:].argmax(-1).tolist()
        assert answer["tags"] == [network.config.id2label[label] for label in best]
