"""Tags words with a token classifier. A word takes the tag of its first token."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from .padding import padded
from .splitting import Range, split_one

OUTSIDE = "O"
# The positions in a span of two words that share a token, by the position of that token.
SPREAD = {"B": "BI", "S": "BE", "E": "IE", "U": "BL", "L": "IL"}


@dataclass(frozen=True)
class Words:
    tokens: list[int]
    firsts: list[int | None]  # Each word's first token. A word of invisible characters has none.
    # In running text, the words that lie inside the token of the word before. They go with that word.
    carried: frozenset[int] = frozenset()


class Span(NamedTuple):
    label: str
    start: int
    end: int


def encode(tokenizer: Any, words: list[str], max_length: int | None = None, text: str = "") -> Words:
    """Given the text that the words are part of, it tokenizes that, and finds the words by their offsets."""
    encoding = tokenizer(
        text or words,
        is_split_into_words=not text,
        return_offsets_mapping=bool(text),
        split_special_tokens=True,
        truncation=max_length is not None,
        max_length=max_length,
    )
    if text:
        return locate(words, text, encoding["input_ids"], encoding["offset_mapping"])
    firsts: list[int | None] = [None] * len(words)
    for position, word in enumerate(encoding.word_ids()):
        if word is not None and firsts[word] is None:
            firsts[word] = position
    return Words(encoding["input_ids"], firsts)


def split_words(tokenizer: Any, words: Words, part: Range) -> Words:
    """Gives a range of the words as more tokens."""
    inside = [first for first in words.firsts[part[0] : part[1]] if first is not None]
    end = next((first for first in words.firsts[part[1] :] if first is not None), len(words.tokens))
    split = split_one(tokenizer, words.tokens, range(min(inside, default=end), end))
    firsts = [None if first is None else split.moved(first) for first in words.firsts]
    return Words(split.tokens(words.tokens), firsts, words.carried)


def locate(words: list[str], text: str, tokens: list[int], offsets: list[tuple[int, int]]) -> Words:
    token_at: dict[int, int] = {}
    for position, (start, end) in enumerate(offsets):
        for character in range(start, end):
            token_at.setdefault(character, position)
    firsts: list[int | None] = []
    carried, end, last = set(), 0, None
    for i, word in enumerate(words):
        start = text.find(word, end)
        if start < 0:
            raise ValueError(f"the word {word[:40]!r} is not in the text, after the words before it")
        end = start + len(word)
        own = [token_at[character] for character in range(start, end) if character in token_at]
        if own and own[-1] == last:
            carried.add(i)
        firsts.append(next((token for token in own if token != last), None))
        last = own[-1] if own else last
    return Words(tokens, firsts, frozenset(carried))


def logits_of(network: Any, sentences: Sequence[Words]) -> torch.Tensor:
    tokens, mask = padded([s.tokens for s in sentences], network)
    logits: torch.Tensor = network(tokens, attention_mask=mask).logits
    return logits


@torch.inference_mode()
def tag(network: Any, sentences: Sequence[Words]) -> list[list[str]]:
    best, names = logits_of(network, sentences).argmax(-1).tolist(), network.config.id2label
    return [
        carry([OUTSIDE if first is None else names[row[first]] for first in sentence.firsts], sentence.carried)
        for row, sentence in zip(best, sentences, strict=True)
    ]


def carry(tags: list[str], carried: frozenset[int]) -> list[str]:
    """Spreads a token's tag over all its words, so that they are in one span."""
    for i in sorted(carried):
        tags[i] = name = tags[i - 1]
        if name[1:2] in ("-", "_") and name[0] in SPREAD:
            tags[i - 1], tags[i] = (position + name[1:] for position in SPREAD[name[0]])
    return tags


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
