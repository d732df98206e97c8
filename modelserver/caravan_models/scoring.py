"""Log-probabilities of given tokens, under a causal model."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from .generation import padded
from .loading import Model


@dataclass(frozen=True)
class Scored:
    logprobs: list[float]  # Of each token after the first, and then of next_token.
    next_token: int


@torch.inference_mode()
def score_prompts(model: Model, prompts: Sequence[list[int]]) -> list[Scored]:
    # With padding on the right, a causal model's real positions never see it.
    tokens, mask = padded(prompts, model.network.device, left=False)
    logits = model.network(tokens, attention_mask=mask, use_cache=False).logits
    results = []
    for row, prompt in enumerate(prompts):
        logprobs = logits[row, : len(prompt)].float().log_softmax(-1)
        next_token = int(logprobs[-1].argmax())
        targets = torch.tensor([*prompt[1:], next_token], device=logprobs.device)
        results.append(Scored(logprobs.gather(-1, targets[:, None])[:, 0].tolist(), next_token))
    return results


@dataclass(frozen=True)
class Continuations:
    prompts: list[list[int]]
    firsts: list[int]  # The position of each one's first token that is scored: at least 1.


def picked(logits: torch.Tensor, tokens: Sequence[int]) -> list[float]:
    logits = logits.float()
    chosen = logits.gather(-1, torch.tensor(tokens, device=logits.device, dtype=torch.long)[:, None])[:, 0]
    return (chosen - logits.logsumexp(-1)).tolist()


@torch.inference_mode()
def score_continuations(model: Model, max_tokens: int, asked: Continuations) -> list[list[float]]:
    """Runs the start that the prompts share once, and no prompt's last token at all."""
    network, prompts = model.network, asked.prompts
    low, high = min(prompts), max(prompts)
    shared = next((i for i in range(min(asked.firsts)) if low[i] != high[i]), min(asked.firsts))
    cache = DynamicCache(config=network.config)
    if not shared or any(type(layer) not in (DynamicLayer, DynamicSlidingWindowLayer) for layer in cache.layers):
        alone = (score_prompts(model, [prompt])[0].logprobs for prompt in prompts)
        return [logprobs[first - 1 : -1] for logprobs, first in zip(alone, asked.firsts, strict=True)]
    start = torch.tensor([low[:shared]], device=network.device)
    after_start = network(start, past_key_values=cache, use_cache=True, logits_to_keep=1).logits[0, -1]
    following = after_start.float().log_softmax(-1)[[prompt[shared] for prompt in prompts]].tolist()
    results = [[logprob] for logprob in following]

    # Rows of one length need no padding. Each has a copy of the cache, and logits for its own positions.
    for length in sorted({len(prompt) for prompt in prompts} - {shared + 1}):
        alike = [i for i, prompt in enumerate(prompts) if len(prompt) == length]
        size = max(1, min(max_tokens // length, max_tokens // 8 // (length - shared)))
        for rows in (alike[at : at + size] for at in range(0, len(alike), size)):
            own = copy.deepcopy(cache)
            own.batch_repeat_interleave(len(rows))
            tokens = torch.tensor([prompts[i][shared:-1] for i in rows], device=network.device)
            for i, logits in zip(rows, network(tokens, past_key_values=own, use_cache=True).logits, strict=True):
                results[i] += picked(logits, prompts[i][shared + 1 :])
    return [logprobs[first - shared :] for logprobs, first in zip(results, asked.firsts, strict=True)]
