"""Checks the server against transformers' own results, taken one input at a time."""

import pytest
import torch
from tiny import BOS, EOS, PAD, VOCABULARY

START = "Name the city in: "
QUESTIONS = [
    (START + "we went to Sfax", 14),
    (START + "we went to Rome", 6),
    (START + "Tyre", 20),
    (START + "they sailed from Umm al-Quwain at dawn, and came back", 9),
]
NAMES = ["Sfax", "Rome", "Ur", "Umm al-Quwain", "Sfax"]


def ids(text):
    return [VOCABULARY.index(character) for character in text]


@torch.inference_mode()
def reply(network, text, max_tokens):
    prompt = torch.tensor([ids(text)])
    settings = {"max_new_tokens": max_tokens, "do_sample": False, "eos_token_id": EOS, "forced_eos_token_id": None}
    output = network.generate(prompt, attention_mask=torch.ones_like(prompt), **settings)[0].tolist()
    tokens = output[1:] if network.config.is_encoder_decoder else output[prompt.shape[1] :]
    written = "".join(VOCABULARY[token] for token in tokens if token not in (PAD, EOS))
    while network.config.is_encoder_decoder and written.startswith("<s>"):
        written = written.removeprefix("<s>")
    return written, "stop" if tokens[-1] == EOS else "length"


def check_replies(server, network):
    assert server.chat_all(QUESTIONS) == [reply(network, *question) for question in QUESTIONS]


@torch.inference_mode()
def logprobs(network, tokens, **inputs):
    tokens = torch.tensor([tokens])
    return network(tokens, attention_mask=torch.ones_like(tokens), **inputs).logits[0].float().log_softmax(-1)


def check_likelihoods(server, network):
    """Some prompts lie within the tiny models' windows, and some do not."""
    starts = [[BOS, *ids(start)] for start in ("In ", START) for _ in NAMES]
    prompts = [start + ids(name) for start, name in zip(starts, NAMES * 2, strict=True)]
    answer = server.post("/v1/score", prompts=prompts, firsts=list(map(len, starts)))
    for start, prompt, ours in zip(starts, prompts, answer["token_logprobs"], strict=True):
        # Each token is scored by a pass that ends before it, and so cannot have seen it.
        scored = range(len(start), len(prompt))
        expected = [float(logprobs(network, prompt[:i], use_cache=False)[-1, prompt[i]]) for i in scored]
        assert ours == pytest.approx(expected, abs=1e-3)
    alone = server.post("/v1/score", prompts=prompts[-1:], firsts=[len(starts[-1])])
    assert alone["token_logprobs"][0] == pytest.approx(answer["token_logprobs"][-1], abs=1e-3)


def check_clozes(server, network):
    before, after = "We saw ", " today."
    answer = server.post("/v1/fill-mask", before=before, candidate=NAMES, after=after)
    for name, ours in zip(NAMES, answer["each"], strict=True):
        tokens = [BOS, *ids(before), *[VOCABULARY.index("<mask>")] * len(name), *ids(after)]
        expected = logprobs(network, tokens)[range(1 + len(before), 1 + len(before + name)), ids(name)]
        assert ours["token_logprobs"] == pytest.approx(expected.tolist(), abs=1e-3)
