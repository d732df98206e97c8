"""Log-probabilities of given tokens, under a causal model."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from .loading import Model
from .padding import padded


@dataclass(frozen=True)
class Scored:
    logprobs: list[float]  # Of each token after the first, and then of next_token.
    next_token: int


@torch.inference_mode()
def score_prompts(model: Model, prompts: Sequence[list[int]]) -> list[Scored]:
    # With padding on the right, a causal model's real positions never see it.
    tokens, mask = padded(prompts, model.network)
    logits = model.network(tokens, attention_mask=mask, use_cache=False).logits
    results = []
    for row, prompt in enumerate(prompts):
        logprobs = logits[row, : len(prompt)].float().log_softmax(-1)
        next_token = int(logprobs[-1].argmax())
        targets = torch.tensor([*prompt[1:], next_token], device=logprobs.device)
        results.append(Scored(logprobs.gather(-1, targets[:, None])[:, 0].tolist(), next_token))
    return results
