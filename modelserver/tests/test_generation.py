import asyncio

import torch
from caravan_models.batching import Batcher
from caravan_models.generation import Prompt, generate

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
        prompts.append(Prompt(chat_model.tokenizer.encode(text, add_special_tokens=False), limit))
    completions = generate(chat_model, prompts)
    assert {c.finish_reason for c in completions} == {"stop", "length"}
    for prompt, completion in zip(prompts, completions, strict=True):
        tokens = torch.tensor([prompt.tokens], device=chat_model.network.device)
        alone = chat_model.network.generate(tokens, max_new_tokens=prompt.max_tokens, do_sample=False)
        expected = [t for t in alone[0, len(prompt.tokens) :].tolist() if t != chat_model.tokenizer.eos_token_id]
        assert completion.tokens == expected
        assert generate(chat_model, [prompt]) == [completion]


def test_batches_are_of_like_length_and_one_bad_request_fails_alone():
    batches = []

    def run(items):
        batches.append(sorted(items))
        return [100 // item for item in items]

    async def ask():
        batcher = Batcher(run, max_items=3, max_tokens=1000)
        return await asyncio.gather(*(batcher.submit(n, n) for n in (50, 1, 25, 0, 100, 2)), return_exceptions=True)

    results = asyncio.run(ask())
    assert isinstance(results.pop(3), ZeroDivisionError)
    assert results == [2, 100, 4, 1, 50]
    assert batches[0] == [2, 25, 50]
