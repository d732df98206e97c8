"""Log-probabilities of given tokens, under causal and masked models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from .generation import padded
from .loading import Model
from .splitting import Range, covering, split_one


@dataclass(frozen=True)
class Scored:
    logprobs: list[float]  # Of each token after the first, and then of next_token.
    next_token: int


@torch.inference_mode()
def score_prompts(model: Model, prompts: Sequence[list[int]]) -> list[Scored]:
    # With padding on the right, a causal model's real positions never see it.
    tokens, mask = padded(prompts, model.network.device, left=False)
    logits = model.network(tokens, attention_mask=mask, use_cache=False).logits
    results = []
    for row, prompt in enumerate(prompts):
        logprobs = logits[row, : len(prompt)].float().log_softmax(-1)
        next_token = int(logprobs[-1].argmax())
        targets = torch.tensor([*prompt[1:], next_token], device=logprobs.device)
        results.append(Scored(logprobs.gather(-1, targets[:, None])[:, 0].tolist(), next_token))
    return results


@dataclass(frozen=True)
class Cloze:
    tokens: list[int]
    masked: list[int]  # Positions.
    spans_context: bool  # A masked token also covers some of the text around the candidate.


def make_cloze(model: Model, before: str, candidate: str, after: str, part: Range | None = None) -> Cloze:
    """Tokenizes the whole sentence, so that the candidate has the tokens that it would have in real text."""
    text = before + candidate + after
    start, end = len(before), len(before) + len(candidate)
    encoding = model.tokenizer(text, return_offsets_mapping=True, split_special_tokens=True)
    tokens, offsets = encoding["input_ids"], encoding["offset_mapping"]
    if part:
        split = split_one(model.tokenizer, tokens, covering(offsets, part))
        tokens, offsets = split.tokens(tokens), split.spread(offsets)
    masked = covering(offsets, (start, end))
    spans_context = any(text[offsets[i][0] : start].strip() or text[end : offsets[i][1]].strip() for i in masked)
    return Cloze(tokens, masked, spans_context)


@torch.inference_mode()
def score_clozes(model: Model, clozes: Sequence[Cloze]) -> list[list[float]]:
    """Masks all of each candidate's tokens at once."""
    tokens, mask = padded([c.tokens for c in clozes], model.network.device, left=False)
    tokens[mask == 0] = model.tokenizer.pad_token_id
    hidden = torch.zeros_like(mask, dtype=torch.bool)
    for row, cloze in enumerate(clozes):
        hidden[row, cloze.masked] = True

    def keep_masked(_module: Any, _inputs: Any, output: Any) -> None:
        """Spares the head, which with a large vocabulary is most of the work, every other position."""
        output.last_hidden_state = output.last_hidden_state[hidden][None]

    with model.network.base_model.register_forward_hook(keep_masked):
        logits = model.network(tokens.masked_fill(hidden, model.tokenizer.mask_token_id), attention_mask=mask).logits
    logprobs = logits[0].float().log_softmax(-1).gather(-1, tokens[hidden][:, None])[:, 0]
    return [part.tolist() for part in logprobs.split([len(c.masked) for c in clozes])]
