"""Tags words with a token classifier. A word takes the tag of its first token."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from .generation import padded

OUTSIDE = "O"


@dataclass(frozen=True)
class Words:
    tokens: list[int]
    firsts: list[int | None]  # Each word's first token. A word of invisible characters has none.


class Span(NamedTuple):
    label: str
    start: int
    end: int


def encode(tokenizer: Any, words: list[str], max_length: int | None = None) -> Words:
    encoding = tokenizer(
        words,
        is_split_into_words=True,
        split_special_tokens=True,
        truncation=max_length is not None,
        max_length=max_length,
    )
    firsts: list[int | None] = [None] * len(words)
    for position, word in enumerate(encoding.word_ids()):
        if word is not None and firsts[word] is None:
            firsts[word] = position
    return Words(encoding["input_ids"], firsts)


def logits_of(network: Any, sentences: Sequence[Words]) -> torch.Tensor:
    tokens, mask = padded([s.tokens for s in sentences], network.device, left=False)
    tokens[mask == 0] = network.config.pad_token_id or 0
    logits: torch.Tensor = network(tokens, attention_mask=mask).logits
    return logits


@torch.inference_mode()
def tag(network: Any, sentences: Sequence[Words]) -> list[list[str]]:
    best, names = logits_of(network, sentences).argmax(-1).tolist(), network.config.id2label
    return [
        [OUTSIDE if first is None else names[row[first]] for first in sentence.firsts]
        for row, sentence in zip(best, sentences, strict=True)
    ]


def split_tag(name: str) -> tuple[str, str]:
    """Returns a tag's position in its span, and its label. A bare label is inside one."""
    if name[:1] in "BIESLU" and name[1:2] in ("-", "_"):
        return name[0], name[2:]
    return ("O", "") if name == OUTSIDE else ("I", name)


def spans_of(tags: Sequence[str]) -> list[Span]:
    """Reads IOB, IOBES or BILOU tags as the CoNLL scorer does: a stray I begins a span."""
    spans: list[Span] = []
    open_label = None
    for i, (position, label) in enumerate(map(split_tag, tags)):
        if position in "IEL" and label == open_label:
            spans[-1] = spans[-1]._replace(end=i + 1)
        elif position != "O":
            spans.append(Span(label, i, i + 1))
        open_label = label if position in "BI" else None
    return spans
