"""Lays out prompts that start alike as one tree of tokens, in which each sees only those above it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from .attention import mask_of

TREE_TOKENS = 1024  # Beyond its first prompt's. Its mask has the square of this.


@dataclass
class Tree:
    nodes: dict[tuple[int, int], int] = field(default_factory=dict)  # By parent and token.
    paths: dict[int, list[int]] = field(default_factory=dict)  # By prompt, for all its tokens but the last.

    def add(self, number: int, prompt: Sequence[int]) -> None:
        node, self.paths[number] = -1, []
        for token in prompt[:-1]:
            node = self.nodes.setdefault((node, token), len(self.nodes))
            self.paths[number].append(node)

    def inputs(self, network: Any) -> dict[str, torch.Tensor]:
        """Returns the arguments that have a network read the tree as one row."""
        size = len(self.nodes)
        sees = torch.eye(size, dtype=torch.bool)
        for (parent, _), node in self.nodes.items():
            if parent >= 0:
                sees[node] |= sees[parent]
        return {
            "input_ids": torch.tensor([[token for _, token in self.nodes]], device=network.device),
            "attention_mask": mask_of(sees, network),
            "position_ids": (sees.sum(-1) - 1)[None].to(network.device),
        }


def trees(prompts: Sequence[Sequence[int]], numbers: Iterable[int]) -> Iterator[Tree]:
    tree, limit = Tree(), 0
    for number in sorted(numbers, key=lambda n: list(prompts[n])):
        limit = limit or len(prompts[number]) + TREE_TOKENS
        tree.add(number, prompts[number])
        if len(tree.nodes) >= limit:
            yield tree
            tree, limit = Tree(), 0
    if tree.paths:
        yield tree


def window_of(network: Any) -> int | None:
    """Returns how far back the most short-sighted layer sees, if any does not see all. A tree's mask overrides that."""
    windows = (
        getattr(layer, name, None)
        for layer in network.config.get_text_config().per_layer_config
        for name in ("sliding_window", "attention_chunk_size", "window_size")
    )
    return min(filter(None, windows), default=None)
