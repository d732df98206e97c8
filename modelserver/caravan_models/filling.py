"""Log-probabilities of candidates under a masked model. In one context, those of one length make the same input."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from .generation import padded
from .loading import Model
from .splitting import Range, covering, split_one

REMEMBERED_BYTES = 256 << 20


@dataclass(frozen=True)
class Blanks:
    """A model's input."""

    tokens: tuple[int, ...]
    masked: tuple[int, ...]  # Positions.


@dataclass(frozen=True)
class Cloze:
    blanks: Blanks
    targets: list[int]  # The candidate's tokens.
    spans_context: bool  # A masked token also covers some of the text around the candidate.


def make_clozes(model: Model, before: str, candidates: list[str], after: str, part: Range | None = None) -> list[Cloze]:
    """Tokenizes the whole sentence, so that a candidate has the tokens that it would have in real text."""
    texts = [before + candidate + after for candidate in candidates]
    encoding = model.tokenizer(
        texts, return_offsets_mapping=True, return_attention_mask=False, split_special_tokens=True
    )
    clozes, mask = [], model.tokenizer.mask_token_id
    for text, tokens, offsets in zip(texts, encoding["input_ids"], encoding["offset_mapping"], strict=True):
        if part:
            split = split_one(model.tokenizer, tokens, covering(offsets, part))
            tokens, offsets = split.tokens(tokens), split.spread(offsets)
        start, end = len(before), len(text) - len(after)
        masked = covering(offsets, (start, end))
        spans_context = any(text[offsets[i][0] : start].strip() or text[end : offsets[i][1]].strip() for i in masked)
        targets = [tokens[i] for i in masked]
        for i in masked:
            tokens[i] = mask
        clozes.append(Cloze(Blanks(tuple(tokens), tuple(masked)), targets, spans_context))
    return clozes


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
        tokens, mask = padded([list(blanks.tokens) for blanks in inputs], network.device, left=False)
        tokens[mask == 0] = self.model.tokenizer.pad_token_id
        hidden = torch.zeros_like(mask, dtype=torch.bool)
        for row, blanks in enumerate(inputs):
            hidden[row, list(blanks.masked)] = True

        def keep_masked(_module: Any, _inputs: Any, output: Any) -> None:
            """Spares the head, which with a large vocabulary is most of the work, every other position."""
            output.last_hidden_state = output.last_hidden_state[hidden][None]

        with network.base_model.register_forward_hook(keep_masked):
            logits = network(tokens, attention_mask=mask).logits[0]
        return [part.float().log_softmax(-1) for part in logits.split([len(blanks.masked) for blanks in inputs])]
