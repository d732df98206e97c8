"""A faster greedy loop than transformers' own, for plain causal transformers.

It runs the prompts' shared start once, and drops each row as it ends.
"""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache, GenerationMixin
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from .padding import padded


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


def shared_prefix(prompts: Sequence[Prompt]) -> tuple[int, ...]:
    """Returns the tokens that all start with, leaving each at least one."""
    first, last = min(p.tokens for p in prompts), max(p.tokens for p in prompts)
    limit = min(len(p.tokens) for p in prompts) - 1
    return first[: next((i for i in range(limit) if first[i] != last[i]), limit)]


def start_cache(network: Any, prompts: Sequence[Prompt]) -> tuple[DynamicCache, int]:
    """Returns a cache for the first columns of the prompts when they are padded on the left, and how many those are."""
    cache = DynamicCache(config=network.config)
    prefix = shared_prefix(prompts)
    layers: list[Any] = cache.layers
    if not prefix or any(type(layer) is not DynamicLayer for layer in layers):
        return cache, 0
    network(torch.tensor([prefix], device=network.device), cache=cache, use_cache=True, logits_to_keep=1)
    # A row's padding pushes its copy of the prefix to the right. What wraps around lands under that padding.
    longest = max(len(p.tokens) for p in prompts)
    paddings = [longest - len(p.tokens) for p in prompts]
    for layer in layers:
        if layer.is_initialized:
            layer.keys = torch.cat([layer.keys.roll(padding, dims=-2) for padding in paddings])
            layer.values = torch.cat([layer.values.roll(padding, dims=-2) for padding in paddings])
    return cache, len(prefix)


def decode(network: Any, prompts: Sequence[Prompt], stops: set[int]) -> list[list[int]]:
    """Returns each prompt's new tokens, with the one that stopped it."""
    tokens, mask = padded([p.tokens for p in prompts], network, left=True)
    cache, cached = start_cache(network, prompts)
    tokens = tokens[:, cached:]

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
        rows = [
            r for r, i in enumerate(running) if outputs[i][-1] not in stops and len(outputs[i]) < prompts[i].max_tokens
        ]
        if not rows:
            return outputs
        if len(rows) < len(running):
            kept = torch.tensor(rows, device=tokens.device)
            cache.reorder_cache(kept)  # type: ignore[arg-type]
            tokens, mask, running = tokens[kept], mask[kept], [running[r] for r in rows]
        mask = torch.nn.functional.pad(mask, (0, 1), value=1)
