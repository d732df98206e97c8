import pytest
import torch
import transformers
from caravan_models.filling import Filler, make_clozes
from caravan_models.loading import Kind, Model, load
from caravan_models.packing import Continuations, Packer

NAMES = ["Paris", "Rome", "Umm al-Quwain", "Abu Dhabi", "بيروت", "Paris", "St. Petersburg-on-Sea", "x"]
CONTEXTS = [("I live in ", " now."), ("", " is far."), ("We all went to ", ""), ("زرت و", " أمس"), ("un", "able")]


def alone(network, prompt, first):
    with torch.no_grad():
        logprobs = network(torch.tensor([prompt])).logits[0].log_softmax(-1)
    return [float(logprobs[i - 1, prompt[i]]) for i in range(first, len(prompt))]


def check_continuations(packer, prompts, firsts):
    together = packer.score(Continuations(prompts, firsts))
    for logprobs, prompt, first in zip(together, prompts, firsts, strict=True):
        assert logprobs == pytest.approx(alone(packer.model.network, prompt, first), abs=1e-4)


@pytest.mark.parametrize("context", CONTEXTS[::2] + CONTEXTS[3:4])
def test_a_shared_context_changes_no_likelihood(chat_model, context):
    before, after = context
    start = chat_model.tokenizer.encode(f"So. {before}".rstrip())
    prompts = chat_model.tokenizer([f"So. {before}{name}{after}" for name in NAMES])["input_ids"]
    firsts = [next((i for i, token in enumerate(start) if p[i] != token), len(start)) for p in prompts]
    packer = Packer(chat_model)
    check_continuations(packer, prompts, firsts)
    assert packer.takes_trees


WINDOW = {"num_attention_heads": 4, "num_key_value_heads": 2, "sliding_window": 14, "head_dim": 8}


@pytest.mark.parametrize(
    ("kind", "settings", "takes_trees"),
    [
        ("mistral", WINDOW, True),
        ("gemma2", WINDOW, True),
        ("gpt2", {"n_head": 4}, True),
        ("gpt_neo", {"num_heads": 4, "attention_types": [[["global", "local"], 1]]}, False),
        ("bloom", {"n_head": 4}, False),
        ("mamba", {}, False),
    ],
)
def test_nor_does_it_under_a_sliding_window_or_a_recurrence(kind, settings, takes_trees):
    torch.manual_seed(0)
    sizes = {"vocab_size": 500, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2}
    config = transformers.AutoConfig.for_model(kind, initializer_range=0.3, **sizes, **settings)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    packer = Packer(Model("m", "", "", Kind.CAUSAL, network, None, 99))
    start = torch.randint(3, 50, (11,)).tolist()
    prompts = [start + torch.randint(3, 50, (n,)).tolist() for n in (1, 2, 2, 3, 7, 7, 1)]
    check_continuations(packer, [*prompts, [*start[:9], 1, 2]], [11] * 7 + [9])
    check_continuations(packer, [[1, 5, 6], [2, 5]], [1, 1])
    assert packer.takes_trees == takes_trees
    if takes_trees:
        check_continuations(packer, [start + rest for rest in torch.randint(3, 500, (400, 3)).tolist()], [11] * 400)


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
