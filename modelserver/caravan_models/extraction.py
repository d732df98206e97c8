"""Finds the span of a passage that answers a question, with an extractive QA encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from .loading import Model


@dataclass(frozen=True)
class Question:
    inputs: dict[str, list[int]]
    passage: str
    offsets: dict[int, tuple[int, int]]  # The passage's characters under each position that can start or end a span.


def make_question(model: Model, question: str, passage: str) -> Question:
    encoding = model.tokenizer(
        question, passage, truncation=False, return_offsets_mapping=True, split_special_tokens=True
    )
    located = enumerate(zip(encoding.sequence_ids(), encoding.pop("offset_mapping"), strict=True))
    offsets = {i: (a, b) for i, (sequence, (a, b)) in located if sequence == 1 and passage[a:b].strip()}
    return Question(dict(encoding), passage, offsets)


def best_span(question: Question, starts: torch.Tensor, ends: torch.Tensor) -> str:
    """A span may have any length: a limit in tokens would cut off the names of scripts that take more of them."""
    positions = list(question.offsets)
    scores = starts[positions, None].float() + ends[None, positions].float()
    if not scores.isfinite().all():
        raise ArithmeticError("the model's logits are not finite")
    backwards = torch.ones_like(scores, dtype=torch.bool).tril(-1)
    first, last = divmod(int(scores.masked_fill(backwards, -torch.inf).argmax()), len(positions))
    start, end = question.offsets[positions[first]][0], question.offsets[positions[last]][1]
    # Some tokenizers count the space before a word as part of it.
    return question.passage[start:end].strip()


@torch.inference_mode()
def extract(model: Model, questions: Sequence[Question]) -> list[str]:
    batch = model.tokenizer.pad([q.inputs for q in questions], padding_side="right", return_tensors="pt")
    output = model.network(**batch.to(model.network.device))
    return list(map(best_span, questions, output.start_logits, output.end_logits))
