import json

import plain
import pytest
import tiny
import torch
import transformers
from caravan_models.clozes import locate_by_comparing, locate_by_offsets, make_clozes
from caravan_models.filling import Filler
from caravan_models.kinds import Kind
from caravan_models.loading import load
from caravan_models.packing import Continuations, Packer

NAMES = ["Paris", "Rome", "Umm al-Quwain", "Abu Dhabi", "بيروت", "Paris", "St. Petersburg-on-Sea", "x"]
CONTEXTS = [("I live in ", " now."), ("", " is far."), ("We all went to ", ""), ("زرت و", " أمس"), ("un", "able")]


def alone(network, prompt, first):
    with torch.no_grad():
        logprobs = network(torch.tensor([prompt])).logits[0].log_softmax(-1)
    return [float(logprobs[i - 1, prompt[i]]) for i in range(first, len(prompt))]


def check_continuations(packer, prompts, firsts):
    together = packer.score(Continuations(prompts, firsts))
    for number, (prompt, first) in enumerate(zip(prompts, firsts, strict=True)):
        assert together[number] == pytest.approx(alone(packer.model.network, prompt, first), abs=1e-4)


def test_a_shared_context_changes_no_likelihood(chat_model):
    packer = Packer(chat_model)
    for before, after in CONTEXTS[::2] + CONTEXTS[3:4]:
        start = chat_model.tokenizer.encode(f"So. {before}".rstrip())
        prompts = chat_model.tokenizer([f"So. {before}{name}{after}" for name in NAMES])["input_ids"]
        firsts = [next((i for i, token in enumerate(start) if p[i] != token), len(start)) for p in prompts]
        check_continuations(packer, prompts, firsts)


def test_nor_do_several_trees(tmp_path):
    tiny.save(tmp_path, Kind.CAUSAL.value, "gpt2", n_layer=1)
    packer, start = Packer(load(str(tmp_path))), torch.randint(3, 50, (11,)).tolist()
    check_continuations(packer, [start + rest for rest in torch.randint(3, 100, (600, 3)).tolist()], [11] * 600)
    check_continuations(packer, [[1, 5, 6], [2, 5]], [1, 1])


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_tree_that_is_only_a_little_wrong_is_not_used(tmp_path, monkeypatch, precision):
    """GPT-Neo's window goes by a token's place in the input. With small weights, that changes a likelihood little."""
    tiny.save(tmp_path, Kind.CAUSAL.value, "gpt_neo", initializer_range=0.01)
    model = load(str(tmp_path), precision=precision)
    assert not Packer(model).takes_trees
    monkeypatch.setattr("caravan_models.packing.TOLERANCE", 0.15)
    assert Packer(model).takes_trees


def test_a_model_that_sees_later_tokens_scores_none(tmp_path):
    tiny.save(tmp_path, Kind.CAUSAL.value, "xlnet")
    server = tiny.Server(load(str(tmp_path)))
    error = server.post("/v1/score", prompts=[[5, 6, 7]], firsts=[1])["error"]
    assert (error["code"], "sees later tokens" in error["message"]) == (501, True)


def test_an_end_token_that_the_tokenizer_adds_is_not_scored_with_the_entity(tmp_path):
    tiny.save(tmp_path, Kind.CAUSAL.value, "gpt2", tokenizer=tiny.make_tokenizer(template="<s> $A </s>"))
    server = tiny.Server(load(str(tmp_path)))
    assert server.model.tokenizer.encode("Ur")[-1] == tiny.EOS
    assert server.post("/v1/tokenize-each", prompts=["Ur", ""])["tokens"] == [[tiny.BOS, *plain.ids("Ur")], [tiny.BOS]]
    assert server.post("/tokenize", prompt="Ur")["tokens"] == [tiny.BOS, *plain.ids("Ur")]


def test_xlm_with_its_own_tokenizer_which_gives_no_offsets(tmp_path):
    pieces = ["<s>", "</s>", "<pad>", "<unk>", "<special0>", "<special1>", "in</w>", "u", "r</w>", ".</w>"]
    (tmp_path / "vocab.json").write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    (tmp_path / "merges.txt").write_text("i n</w>\n")
    tokenizer = transformers.XLMTokenizer(tmp_path / "vocab.json", tmp_path / "merges.txt")
    network = tiny.save(tmp_path, Kind.MASKED.value, "xlm", tokenizer=tokenizer)
    server = tiny.Server(load(str(tmp_path)))
    assert not server.model.tokenizer.is_fast
    answer = server.post("/v1/fill-mask", before="In ", candidate=["Ur"], after=".")
    expected = plain.logprobs(network, [0, 6, 5, 5, 9, 1])[[2, 3], [7, 8]]
    assert answer["each"][0]["token_logprobs"] == pytest.approx(expected.tolist(), abs=1e-4)


def test_comparing_tokens_finds_what_offsets_do():
    tokenizer = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-multilingual-cased")
    for before, after in [*CONTEXTS[:4], ("I saw ", "'s port."), ("", "")]:
        expected = locate_by_offsets(tokenizer, before, NAMES, after, None)
        assert [locate_by_comparing(tokenizer, before, name, after) for name in NAMES] == expected
    assert (
        locate_by_comparing(tokenizer, "A ", "Paris", "ian cafe")
        == locate_by_offsets(tokenizer, "A ", ["Paris"], "ian cafe", None)[0]
    )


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
