"""Greedy generation for a batch of prompts. A model's own sampling settings and penalties are not applied."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache, GenerationConfig
from transformers.cache_utils import DynamicLayer

from .loading import Kind, Model


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    max_tokens: int


@dataclass(frozen=True)
class Completion:
    tokens: list[int]
    finish_reason: str


def stop_tokens(model: Model) -> set[int]:
    configured = model.network.generation_config.eos_token_id
    return {*(configured if isinstance(configured, list) else [configured]), model.tokenizer.eos_token_id} - {None}


def padded(rows: Sequence[list[int]], device: Any, *, left: bool) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the rows as one tensor, and its attention mask."""
    side = "left" if left else "right"
    pad = torch.nn.utils.rnn.pad_sequence
    tokens = pad([torch.tensor(row) for row in rows], batch_first=True, padding_side=side)
    mask = pad([torch.ones(len(row), dtype=torch.long) for row in rows], batch_first=True, padding_side=side)
    return tokens.to(device), mask.to(device)


@torch.inference_mode()
def generate(model: Model, prompts: Sequence[Prompt]) -> list[Completion]:
    stops = stop_tokens(model)
    outputs = decode_seq2seq(model, prompts) if model.kind is Kind.SEQ2SEQ else decode_causal(model, prompts, stops)
    completions = []
    for prompt, output in zip(prompts, outputs, strict=True):
        tokens = output[: prompt.max_tokens]
        end = next((i for i, token in enumerate(tokens) if token in stops), None)
        completions.append(Completion(tokens[:end], "length" if end is None else "stop"))
    return completions


def decode_seq2seq(model: Model, prompts: Sequence[Prompt]) -> list[list[int]]:
    tokens, mask = padded([p.tokens for p in prompts], model.network.device, left=False)
    greedy = GenerationConfig(max_new_tokens=max(p.max_tokens for p in prompts), do_sample=False, num_beams=1)
    outputs = model.network.generate(tokens, attention_mask=mask, generation_config=greedy)
    return [row[1:] for row in outputs.tolist()]


def shared_prefix(prompts: Sequence[Prompt]) -> list[int]:
    """Returns the tokens that all start with, leaving each at least one."""
    first, last = min(p.tokens for p in prompts), max(p.tokens for p in prompts)
    limit = min(len(p.tokens) for p in prompts) - 1
    return first[: next((i for i in range(limit) if first[i] != last[i]), limit)]


def decode_causal(model: Model, prompts: Sequence[Prompt], stops: set[int]) -> list[list[int]]:
    """Runs the prompts' shared start once, and drops each row as it ends, which transformers' generate does not."""
    network, device = model.network, model.network.device
    cache = DynamicCache(config=network.config)
    # Padding then lies between the prefix and the rest, which a sliding window or a recurrent layer would feel.
    prefix = shared_prefix(prompts) if all(type(layer) is DynamicLayer for layer in cache.layers) else []
    if prefix:
        network(torch.tensor([prefix], device=device), past_key_values=cache, use_cache=True, logits_to_keep=1)
        cache.batch_repeat_interleave(len(prompts))
    tokens, mask = padded([p.tokens[len(prefix) :] for p in prompts], device, left=True)
    mask = torch.nn.functional.pad(mask, (len(prefix), 0), value=1)

    outputs: list[list[int]] = [[] for _ in prompts]
    running = list(range(len(prompts)))
    while True:
        positions = (mask.cumsum(-1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        logits = network(
            tokens, attention_mask=mask, position_ids=positions, past_key_values=cache, use_cache=True, logits_to_keep=1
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
            kept = torch.tensor(rows, device=device)
            cache.reorder_cache(kept)  # type: ignore[arg-type]
            tokens, mask, running = tokens[kept], mask[kept], [running[r] for r in rows]
        mask = torch.nn.functional.pad(mask, (0, 1), value=1)
