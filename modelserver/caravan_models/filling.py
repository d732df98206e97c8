"""Log-probabilities of candidates under a masked model. In one context, those of one length make the same input."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import torch

from .clozes import Blanks, Cloze
from .loading import Model
from .padding import padded
from .placement import last_layer

REMEMBERED_BYTES = 256 << 20


class Filler:
    """Runs each distinct input once, and remembers the latest distributions for the calls that follow."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.remembered: OrderedDict[Blanks, torch.Tensor] = OrderedDict()

    @torch.inference_mode()
    def score(self, groups: Sequence[list[Cloze]]) -> list[list[list[float]]]:
        """Each group has clozes with one input."""
        if new := list(dict.fromkeys(g[0].blanks for g in groups if g[0].blanks not in self.remembered)):
            self.remembered.update(zip(new, self.distributions(new), strict=True))
        results = []
        for group in groups:
            self.remembered.move_to_end(group[0].blanks)
            logprobs = self.remembered[group[0].blanks]
            targets = torch.tensor([cloze.targets for cloze in group], device=logprobs.device)
            results.append(logprobs.gather(-1, targets.T).T.tolist())
        held = sum(logprobs.nbytes for logprobs in self.remembered.values())
        while held > REMEMBERED_BYTES:
            held -= self.remembered.popitem(last=False)[1].nbytes
        return results

    def distributions(self, inputs: Sequence[Blanks]) -> list[torch.Tensor]:
        network = self.model.network
        tokens, mask = padded([blanks.tokens for blanks in inputs], network)
        is_masked = torch.zeros(tokens.shape, dtype=torch.bool)
        for row, blanks in enumerate(inputs):
            is_masked[row, list(blanks.masked)] = True

        def keep_masked(_layer: Any, given: tuple[torch.Tensor]) -> tuple[torch.Tensor]:
            """Spares the last layer, which with a large vocabulary is most of the work, every other position."""
            return (given[0][is_masked],)

        with last_layer(network).register_forward_pre_hook(keep_masked):
            logits = network(tokens, attention_mask=mask).logits
        if logits.ndim == 3:  # MobileBERT and a few others take the layer's weights, and never call it.
            logits = logits[:, : tokens.shape[1]][is_masked]
        return [part.float().log_softmax(-1) for part in logits.split([len(blanks.masked) for blanks in inputs])]
