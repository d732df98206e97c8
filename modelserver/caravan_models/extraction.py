"""Finds the span of a passage that answers a question, with an extractive QA encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from .loading import Model
from .splitting import Range, covering, split_one


@dataclass(frozen=True)
class Question:
    inputs: dict[str, list[int]]
    passage: str
    offsets: dict[int, tuple[int, int]]  # The passage's characters under each position that can start or end a span.


def make_question(model: Model, question: str, passage: str, part: Range | None = None) -> Question:
    encoding = model.tokenizer(
        question, passage, truncation=False, return_offsets_mapping=True, split_special_tokens=True
    )
    pairs = zip(encoding.sequence_ids(), encoding.pop("offset_mapping"), strict=True)
    inputs, offsets = dict(encoding), [offset if sequence == 1 else (0, 0) for sequence, offset in pairs]
    if part:
        split = split_one(model.tokenizer, inputs["input_ids"], covering(offsets, part))
        spread = {name: split.spread(values) for name, values in inputs.items()}
        inputs, offsets = spread | {"input_ids": split.tokens(inputs["input_ids"])}, split.spread(offsets)
    return Question(inputs, passage, {i: (a, b) for i, (a, b) in enumerate(offsets) if passage[a:b].strip()})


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
