"""Scores prompts that start alike as one tree of tokens, in which each sees only those above it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import torch

from .loading import Model
from .scoring import score_prompts
from .trials import MISFITS, TOLERANCE

TREE_TOKENS = 512  # Beyond its first prompt's. Attention costs the square of this.


@dataclass(frozen=True)
class Continuations:
    prompts: list[list[int]]
    firsts: list[int]  # The position of each one's first token that is scored: at least 1.


@dataclass
class Tree:
    nodes: dict[tuple[int, int], int] = field(default_factory=dict)  # By parent and token.
    paths: dict[int, list[int]] = field(default_factory=dict)  # By prompt. No last token is there, as none is read.

    def add(self, number: int, prompt: list[int]) -> None:
        node, self.paths[number] = -1, []
        for token in prompt[:-1]:
            node = self.nodes.setdefault((node, token), len(self.nodes))
            self.paths[number].append(node)


def trees(prompts: list[list[int]], numbers: Sequence[int]) -> Iterator[Tree]:
    tree, limit = Tree(), 0
    for number in sorted(numbers, key=prompts.__getitem__):
        limit = limit or len(prompts[number]) + TREE_TOKENS
        tree.add(number, prompts[number])
        if len(tree.nodes) >= limit:
            yield tree
            tree, limit = Tree(), 0
    if tree.paths:
        yield tree


class Packer:
    def __init__(self, model: Model) -> None:
        self.model = model
        config = model.network.config.get_text_config()
        # A tree's mask takes the place of a window, so only prompts that lie within it can go into one.
        self.longest = min(
            getattr(layer, name, None) or 1 << 30
            for layer in config.per_layer_config
            for name in ("sliding_window", "attention_chunk_size", "window_size")
        )

    @torch.inference_mode()
    def score(self, asked: Continuations) -> dict[int, list[float]]:
        """Returns the log-probabilities of the prompts that can go into a tree, by their place in asked."""
        scored: dict[int, list[float]] = {}
        fitting = [i for i, prompt in enumerate(asked.prompts) if len(prompt) <= self.longest and self.takes_trees]
        for tree in trees(asked.prompts, fitting):
            scored |= self.run(tree, asked)
        return scored

    @cached_property
    @torch.inference_mode()
    def takes_trees(self) -> bool:
        """Tries a full one. A recurrent model, or one that goes by a token's place in the input, gets it wrong."""
        vocabulary = self.model.network.get_input_embeddings().num_embeddings
        drawn = torch.randint(vocabulary, (TREE_TOKENS + 9, 3), generator=torch.Generator().manual_seed(0)).tolist()
        asked = Continuations([drawn[0][:2] + rest for rest in drawn], [2] * len(drawn))
        tree = next(trees(asked.prompts, range(len(drawn))))
        last_few = list(tree.paths)[-4:]
        try:
            together = self.run(tree, asked)
        except MISFITS:
            return False
        plain = score_prompts(self.model, [asked.prompts[number] for number in last_few])
        return all(
            abs(ours - theirs) < TOLERANCE
            for number, logprobs in zip(last_few, plain, strict=True)
            for ours, theirs in zip(together[number], logprobs[1:], strict=True)
        )

    def run(self, tree: Tree, asked: Continuations) -> dict[int, list[float]]:
        network, size = self.model.network, len(tree.nodes)
        sees = torch.eye(size, dtype=torch.bool)
        for (parent, _), node in tree.nodes.items():
            if parent >= 0:
                sees[node] |= sees[parent]
        mask = torch.zeros(size, size, dtype=network.dtype).masked_fill(~sees, torch.finfo(network.dtype).min)
        read = {number: path[asked.firsts[number] - 1 :] for number, path in tree.paths.items()}
        kept, rows = torch.tensor([node for path in read.values() for node in path]).unique(return_inverse=True)
        logits = network(
            torch.tensor([[token for _, token in tree.nodes]], device=network.device),
            attention_mask=mask[None, None].to(network.device),
            position_ids=(sees.sum(-1) - 1)[None].to(network.device),
            logits_to_keep=kept.to(network.device),
            use_cache=False,
        ).logits[0]
        if len(logits) != len(kept):
            raise ValueError("the model gives logits for every position")
        targets = [token for number in read for token in asked.prompts[number][asked.firsts[number] :]]
        logprobs = iter(logits.float().log_softmax(-1)[rows.tolist(), targets].tolist())
        return {number: [next(logprobs) for _ in path] for number, path in read.items()}
