"""Scores prompts that start alike together, as trees of tokens."""

from dataclasses import dataclass
from functools import cached_property

import torch

from .loading import NO_LIMIT, Model
from .scoring import score_prompts
from .trees import TREE_TOKENS, Tree, trees, window_of
from .trials import MISFITS, TOLERANCE


@dataclass(frozen=True)
class Continuations:
    prompts: list[list[int]]
    firsts: list[int]  # The position of each one's first token that is scored: at least 1.


class Packer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.longest = window_of(model.network) or NO_LIMIT  # Only prompts that lie within a window can go into a tree.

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
        network = self.model.network
        read = {number: path[asked.firsts[number] - 1 :] for number, path in tree.paths.items()}
        kept, rows = torch.tensor([node for path in read.values() for node in path]).unique(return_inverse=True)
        logits = network(**tree.inputs(network), logits_to_keep=kept.to(network.device), use_cache=False).logits[0]
        if len(logits) != len(kept):
            raise ValueError("the model gives logits for every position")
        targets = [token for number in read for token in asked.prompts[number][asked.firsts[number] :]]
        logprobs = iter(logits.float().log_softmax(-1)[rows.tolist(), targets].tolist())
        return {number: [next(logprobs) for _ in path] for number, path in read.items()}
