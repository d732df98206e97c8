import asyncio
import json

import plain
import pytest
import tiny
import torch
from caravan_models.batching import Batcher, Limits
from caravan_models.decoding import Prompt
from caravan_models.generation import Generator
from caravan_models.kinds import Kind
from caravan_models.loading import load
from caravan_models.tuning import QUESTION, only_denoises
from tiny import EOS, PAD, VOCABULARY

QUESTIONS = [
    ("What is the capital of France? Reply with one word.", 30),
    ("Extract the location in: وصلنا إلى بيروت بعد رحلة طويلة.", 12),
    ("Count from one to twenty.", 5),
    ("Extract the drink in: I had mint tea after a long and tiring day. Reply only with the drink.", 30),
]


def test_a_batch_gives_what_transformers_gives_for_each_prompt_alone(chat_model):
    prompts = []
    for question, limit in QUESTIONS:
        text = chat_model.tokenizer.apply_chat_template(
            [{"role": "user", "content": question}], add_generation_prompt=True, tokenize=False
        )
        prompts.append(Prompt(tuple(chat_model.tokenizer.encode(text, add_special_tokens=False)), limit))
    generator = Generator(chat_model, Limits(8, 1000))
    assert generator.takes_trees
    completions = generator.run(prompts)
    assert {c.finish_reason for c in completions} == {"stop", "length"}
    for prompt, completion in zip(prompts, completions, strict=True):
        tokens = torch.tensor([prompt.tokens], device=chat_model.network.device)
        alone = chat_model.network.generate(tokens, max_new_tokens=prompt.max_tokens, do_sample=False)
        expected = [t for t in alone[0, len(prompt.tokens) :].tolist() if t != chat_model.tokenizer.eos_token_id]
        assert completion.tokens == expected


def test_batches_are_of_like_length_and_one_bad_request_fails_alone():
    batches = []

    def run(items):
        batches.append(sorted(items))
        return [100 // item for item in items]

    async def ask():
        batcher = Batcher(run, Limits(items=3, tokens=1000))
        return await asyncio.gather(*(batcher.submit(n, n) for n in (50, 1, 25, 0, 100, 2)), return_exceptions=True)

    results = asyncio.run(ask())
    assert isinstance(results.pop(3), ZeroDivisionError)
    assert results == [2, 100, 4, 1, 50]
    assert batches[0] == [2, 25, 50]


def script(model, pieces):
    """Makes a model say these tokens, one a step, and returns a server for it."""
    server, said = tiny.Server(model), iter(pieces)

    def say(_layer, _given, logits):
        return torch.zeros_like(logits).index_fill(-1, torch.tensor(VOCABULARY.index(next(said))), 1)

    model.network.get_output_embeddings().register_forward_hook(say)
    return server


@pytest.mark.parametrize(
    ("kind", "family", "said", "reply"),
    [
        (
            Kind.CAUSAL,
            "mamba",
            ["<|channel|>", "a", "<|end|>", "<pad>", "<|message|>", "b"],
            "<|channel|>a<|end|><|message|>b",
        ),
        (Kind.CAUSAL, "mamba", ["[THINK]", "<s>", "<unk>"], "[THINK]<s><unk>"),
        (Kind.CAUSAL, "mamba", list("Abu 'mar ."), "Abu 'mar ."),
        (Kind.SEQ2SEQ, "bart", ["<s>", "<s>", "[THINK]", "a"], "[THINK]a"),
    ],
)
def test_a_reply_keeps_its_marks_and_loses_only_its_frame(tmp_path, kind, family, said, reply):
    tokenizer = tiny.make_tokenizer()
    tokenizer.clean_up_tokenization_spaces = True
    tiny.save(tmp_path, kind.value, family, tokenizer=tokenizer)
    assert script(load(str(tmp_path)), [*said, "</s>"]).chat("Hello", 30) == (reply, "stop")


DISTORTIONS = {
    "repetition_penalty": 3.0,
    "encoder_repetition_penalty": 0.3,
    "no_repeat_ngram_size": 1,
    "encoder_no_repeat_ngram_size": 1,
    "num_beams": 3,
    "do_sample": True,
    "temperature": 5.0,
    "min_length": 30,
    "max_length": 4,
    "forced_eos_token_id": EOS,
    "suppress_tokens": list(range(10, 60)),
    "bad_words_ids": [[token] for token in range(60, 90)],
    "sequence_bias": [[[99], 50.0]],
    "return_dict_in_generate": True,
}


@pytest.mark.parametrize(("kind", "family"), [(Kind.SEQ2SEQ, "bart"), (Kind.CAUSAL, "llama"), (Kind.CAUSAL, "mamba")])
@pytest.mark.parametrize("file", ["generation_config.json", "config.json"])
def test_a_models_own_generation_settings_are_off(tmp_path, kind, family, file):
    """Older models have them in config.json, and no other file."""
    network = tiny.save(tmp_path, kind.value, family)
    settings = json.loads((tmp_path / file).read_text()) | DISTORTIONS
    settings.pop("_from_model_config", None)
    (tmp_path / "generation_config.json").unlink()
    (tmp_path / file).write_text(json.dumps(settings))
    assert kind.value.from_pretrained(tmp_path).generation_config.no_repeat_ngram_size == 1
    plain.check_replies(tiny.Server(load(str(tmp_path))), network)


def never_ending(folder, kind, family, **settings):
    """Saves a model that says neither the end token nor padding."""
    network = tiny.save(folder, kind.value, family, tie_word_embeddings=False, **settings)
    network.get_output_embeddings().weight.data[[EOS, PAD]] = 0
    network.save_pretrained(folder)
    return network


def test_a_reply_of_thousands_of_tokens(tmp_path):
    """The tokenizer has the length that the model was tuned at, which is not its window."""
    tokenizer = tiny.make_tokenizer()
    tokenizer.model_max_length = 512
    never_ending(tmp_path, Kind.CAUSAL, "llama", tokenizer=tokenizer, num_hidden_layers=1, max_position_embeddings=8192)
    message = {"role": "user", "content": "Think."}
    answer = tiny.Server(load(str(tmp_path))).post("/v1/chat/completions", messages=[message], max_tokens=3000)
    assert (answer["usage"]["completion_tokens"], answer["choices"][0]["finish_reason"]) == (3000, "length")


@pytest.mark.parametrize("family", ["llama", "mistral", "mamba"])
def test_a_reply_that_is_made_in_stretches_is_the_same(tmp_path, monkeypatch, family):
    monkeypatch.setattr("caravan_models.generation.FIRST_STRETCH", 2)
    network = tiny.save(tmp_path, Kind.CAUSAL.value, family)
    plain.check_replies(tiny.Server(load(str(tmp_path))), network)


@pytest.mark.parametrize(("kind", "family", "room"), [(Kind.CAUSAL, "gpt2", 80 - 70), (Kind.SEQ2SEQ, "bart", 80 - 1)])
def test_a_reply_ends_with_the_window_and_says_so(tmp_path, kind, family, room):
    network = never_ending(tmp_path, kind, family, max_position_embeddings=80)
    server, prompt = tiny.Server(load(str(tmp_path))), "a" * 70
    expected = plain.reply(network, prompt, room)
    assert expected[1] == "length"
    assert server.chat_all([(prompt, 4000), (prompt, None), ("b", 4000)])[:2] == [expected, expected]
    too_long = server.post("/v1/chat/completions", messages=[{"role": "user", "content": "a" * 81}])
    assert "the limit is 80" in too_long["error"]["message"]


@pytest.mark.parametrize(("kind", "family"), [(Kind.SEQ2SEQ, "bart"), (Kind.CAUSAL, "mamba")])
def test_a_row_that_rambles_stops_at_its_own_limit_beside_one_that_has_more_room(tmp_path, kind, family):
    tiny.save(tmp_path, kind.value, family)
    model = load(str(tmp_path))
    generator, rambles, steps = Generator(model, Limits(8, 1000)), VOCABULARY.index("a"), []

    def say(_layer, _given, logits):
        steps.append(len(logits))
        return torch.zeros_like(logits).scatter(-1, torch.tensor([[[rambles]], [[EOS]]]), 1)

    model.network.get_output_embeddings().register_forward_hook(say)
    short, roomy = generator.run([Prompt((20, 21), 3), Prompt((22, 23), 50)])
    assert (short.tokens, short.finish_reason, roomy.finish_reason) == ([rambles] * 3, "length", "stop")
    assert len(steps) == 3


def test_a_request_that_is_sent_again_is_worked_out_once(tmp_path):
    never_ending(tmp_path, Kind.CAUSAL, "llama")
    server, rows = tiny.Server(load(str(tmp_path))), []
    server.model.network.get_input_embeddings().register_forward_pre_hook(lambda _, given: rows.append(len(given[0])))
    first, second = server.chat_all([("Hello", 5)] * 2)
    assert first == second
    assert set(rows) == {1}


def test_a_batch_leaves_room_for_its_replies():
    sizes = []

    def run(items):
        sizes.append(len(items))
        return list(items)

    async def ask():
        batcher = Batcher(run, Limits(items=10, tokens=1000))
        await asyncio.gather(*(batcher.submit(n, 10, growth=240) for n in range(10)))

    asyncio.run(ask())
    assert sizes == [4, 4, 2]


@pytest.mark.parametrize(("learnt", "is_refused"), [(["<extra_id_0>", "."], True), (list("Rome"), False)])
def test_a_seq2seq_model_that_only_restores_spans_is_a_base_model(tmp_path, learnt, is_refused):
    """Raw mT5 opens every reply with a sentinel. Neither it nor its tuned forms have a chat template."""
    network = tiny.save(tmp_path, Kind.SEQ2SEQ.value, "mt5", tokenizer=tiny.make_tokenizer(chats=False))
    optimizer = torch.optim.Adam(network.parameters(), lr=0.02)
    for _ in range(30):
        optimizer.zero_grad()
        network(torch.randint(10, 100, (4, 20)), labels=torch.tensor([[*plain.ids(learnt), EOS]] * 4)).loss.backward()
        optimizer.step()
    network.save_pretrained(tmp_path)

    server = tiny.Server(load(str(tmp_path)))
    answer = server.post("/v1/chat/completions", messages=[{"role": "user", "content": "Where?"}], max_tokens=9)
    assert server.listed()["lacks_chat_template"] == is_refused
    if is_refused:
        assert "is a base model" in answer["error"]["message"]
    else:
        assert answer["choices"][0]["message"]["content"] == "Rome"


def test_so_is_one_that_gives_its_input_back():
    assert only_denoises(f" {QUESTION}")
    assert not only_denoises("We flew to Rome on Monday.")
