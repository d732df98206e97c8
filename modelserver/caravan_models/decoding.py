"""A faster greedy loop than transformers' own, for plain causal transformers.

It reads what the prompts share once, and drops each row as it ends.
"""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache, GenerationMixin
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from .caches import read_as_trees
from .padding import padded

LONGEST_IN_A_TREE = 2048  # Tokens. A tree's mask has the square of its size.


@dataclass(frozen=True)
class Prompt:
    tokens: tuple[int, ...]
    max_tokens: int


def is_plain_transformer(network: Any) -> bool:
    """True if the model's only state is keys and values, and its family adds no step of its own to generation."""
    family = type(network)
    if not family.__module__.startswith("transformers."):
        return False
    steps = ("generate", "prepare_inputs_for_generation", "_update_model_kwargs_for_generation")
    if any(getattr(family, step) is not getattr(GenerationMixin, step) for step in steps):
        return False
    if not {"cache", "position_ids", "logits_to_keep"} <= inspect.signature(network.forward).parameters.keys():
        return False
    layers = DynamicCache(config=network.config).layers
    return all(type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) for layer in layers)


def decode(network: Any, prompts: Sequence[Prompt], stops: set[int], *, as_trees: bool) -> list[list[int]]:
    """Returns each prompt's new tokens, with the one that stopped it."""
    starts = [p.tokens for p in prompts]
    tokens, mask = padded(starts, network, left=True)
    cache = DynamicCache(config=network.config)
    if as_trees and all(1 < len(start) <= LONGEST_IN_A_TREE for start in starts):
        cache, tokens = read_as_trees(network, starts, max(p.max_tokens for p in prompts)), tokens[:, -1:]

    outputs: list[list[int]] = [[] for _ in prompts]
    running = list(range(len(prompts)))
    while True:
        positions = (mask.cumsum(-1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        logits = network(
            tokens, attention_mask=mask, position_ids=positions, cache=cache, use_cache=True, logits_to_keep=1
        ).logits
        tokens = logits[:, -1:].argmax(-1)
        for i, token in zip(running, tokens[:, 0].tolist(), strict=True):
            outputs[i].append(token)
        rows = without_holes([outputs[i][-1] not in stops and len(outputs[i]) < prompts[i].max_tokens for i in running])
        if not rows:
            return outputs
        if len(rows) < len(running):
            kept = torch.tensor(rows, device=tokens.device)
            cache.reorder_cache(kept)  # type: ignore[arg-type]
            tokens, mask, running = tokens[kept], mask[kept], [running[r] for r in rows]
        mask = torch.nn.functional.pad(mask, (0, 1), value=1)


def without_holes(goes_on: list[bool]) -> list[int]:
    """Returns the rows that go on. The last of them take the places of those that do not, so that few must move."""
    left = sum(goes_on)
    last = (row for row in range(left, len(goes_on)) if goes_on[row])
    return [row if goes_on[row] else next(last) for row in range(left)]
