import pytest
import torch
import transformers
from caravan_models.filling import Filler, make_clozes
from caravan_models.loading import Kind, Model, load
from caravan_models.scoring import Continuations, score_continuations

NAMES = ["Paris", "Rome", "Umm al-Quwain", "Abu Dhabi", "بيروت", "Paris", "St. Petersburg-on-Sea", "x"]
CONTEXTS = [("I live in ", " now."), ("", " is far."), ("We all went to ", ""), ("زرت و", " أمس"), ("un", "able")]


def alone(network, prompt, first):
    with torch.no_grad():
        logprobs = network(torch.tensor([prompt])).logits[0].log_softmax(-1)
    return [float(logprobs[i - 1, prompt[i]]) for i in range(first, len(prompt))]


def check_continuations(model, prompts, firsts):
    for max_tokens in (8192, 40):
        together = score_continuations(model, max_tokens, Continuations(prompts, firsts))
        for logprobs, prompt, first in zip(together, prompts, firsts, strict=True):
            assert logprobs == pytest.approx(alone(model.network, prompt, first), abs=1e-4)


@pytest.mark.parametrize("context", CONTEXTS[::2] + CONTEXTS[3:4])
def test_a_shared_context_changes_no_likelihood(chat_model, context):
    before, after = context
    start = chat_model.tokenizer.encode(f"So. {before}".rstrip())
    prompts = chat_model.tokenizer([f"So. {before}{name}{after}" for name in NAMES])["input_ids"]
    firsts = [next((i for i, token in enumerate(start) if p[i] != token), len(start)) for p in prompts]
    check_continuations(chat_model, prompts, firsts)


@pytest.mark.parametrize("kind", ["mistral", "gemma2", "mamba"])
def test_nor_does_it_under_a_sliding_window_or_a_recurrence(kind):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "head_dim": 8}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "sliding_window": 4} if kind != "mamba" else {}
    config = transformers.AutoConfig.for_model(kind, initializer_range=0.5, **sizes, **heads)
    model = Model("m", "", "", Kind.CAUSAL, transformers.AutoModelForCausalLM.from_config(config).eval(), None, 99)
    start = torch.randint(3, 50, (11,)).tolist()
    prompts = [start + torch.randint(3, 50, (n,)).tolist() for n in (1, 2, 2, 3, 7, 7, 1)]
    check_continuations(model, prompts, [11] * 7)
    check_continuations(model, [*prompts, [*start[:9], 1, 2]], [11] * 7 + [9])
    check_continuations(model, [[1, 5, 6], [2, 5]], [1, 1])


def test_each_masked_input_is_run_once():
    model, rows = load("google-bert/bert-base-multilingual-cased"), []
    filler = Filler(model)
    for before, after in CONTEXTS:
        clozes = make_clozes(model, before, NAMES, after)
        inputs = {cloze.blanks for cloze in clozes}
        groups = [[cloze for cloze in clozes if cloze.blanks == blanks] for blanks in inputs]
        rows.clear()
        with model.network.register_forward_pre_hook(lambda _, given: rows.extend(given[0])):
            scored = filler.score(groups)
            assert filler.score(groups) == scored
        assert len(rows) == len(inputs) < len(NAMES)
        for group, logprobs in zip(groups, scored, strict=True):
            blanks = group[0].blanks
            with torch.no_grad():
                whole = model.network(torch.tensor([blanks.tokens])).logits[0].log_softmax(-1)
            for cloze, own in zip(group, logprobs, strict=True):
                assert own == pytest.approx(whole[blanks.masked, cloze.targets].tolist(), abs=1e-4)
