"""Attention that skips most of what a tree's mask hides, which on a CPU saves about a seventh of a pass.

A token in a tree sees only those above it, but plain attention weighs it against every token and then masks them.
Here the tokens go in blocks of neighbours, and a block is weighed against only the tokens that any of them sees.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch.utils.weak import WeakTensorKeyDictionary
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

BLOCK_TOKENS = 48


@dataclass(frozen=True)
class Blocks:
    """Places in the row, by block. A block is filled up with repeated queries, and with keys that its mask hides."""

    queries: torch.Tensor
    keys: torch.Tensor
    mask: torch.Tensor


# By the whole mask. A model that changes its mask, or has attention of its own, just does not take the shortcut.
BLOCKS = WeakTensorKeyDictionary()


def mask_of(sees: torch.Tensor, network: Any) -> torch.Tensor:
    """Returns the attention mask of one row, in which token i sees token j if sees[i, j]."""
    mask = torch.zeros_like(sees, dtype=network.dtype).masked_fill_(~sees, torch.finfo(network.dtype).min)
    whole = mask[None, None].to(network.device)
    if whole.is_cpu:
        size = len(sees)
        queries = torch.arange(size + -size % BLOCK_TOKENS).clamp(max=size - 1).view(-1, BLOCK_TOKENS)
        is_seen = sees[queries].any(1)
        keys = is_seen.argsort(descending=True, stable=True)[:, : int(is_seen.sum(1).max())]
        BLOCKS[whole] = Blocks(queries, keys, mask[queries[:, None, :, None], keys[:, None, None, :]])
    return whole


def attend(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, attention_mask: Any, **options: Any
) -> tuple[torch.Tensor, None]:
    """Takes the place of transformers' attention, and leaves to it all that is not a tree."""
    blocks = None if attention_mask is None else BLOCKS.get(attention_mask)
    if blocks is None:
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    attended = torch.nn.functional.scaled_dot_product_attention(
        in_blocks(query, blocks.queries),
        in_blocks(key, blocks.keys),
        in_blocks(value, blocks.keys),
        blocks.mask,
        scale=options.get("scaling"),
        enable_gqa=True,
    )
    by_token = attended.transpose(1, 2).flatten(0, 1)
    return by_token[None, : query.shape[2]], None


def in_blocks(states: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
    """From (1, head, token, size) to (block, head, token, size)."""
    by_token = states[0].transpose(0, 1)
    return by_token.index_select(0, places.flatten()).view(*places.shape, *by_token.shape[1:]).transpose(1, 2)


AttentionInterface.register("sdpa", attend)
