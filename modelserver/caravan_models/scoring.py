"""Log-probabilities of given tokens, under a causal model."""

from collections.abc import Sequence

import torch

from .loading import Model
from .padding import padded


@torch.inference_mode()
def score_prompts(model: Model, prompts: Sequence[list[int]]) -> list[list[float]]:
    """Returns the log-probability of each token of each prompt but its first."""
    # With padding on the right, a causal model's real positions never see it.
    tokens, mask = padded(prompts, model.network)
    logits = model.network(tokens, attention_mask=mask, use_cache=False).logits
    results = []
    for row, prompt in enumerate(prompts):
        logprobs = logits[row, : len(prompt) - 1].float().log_softmax(-1)
        targets = torch.tensor(prompt[1:], device=logprobs.device)
        results.append(logprobs.gather(-1, targets[:, None])[:, 0].tolist())
    return results
