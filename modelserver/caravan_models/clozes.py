"""Makes the inputs of a masked model: one for each candidate in a context, or for each token of a statement."""

from dataclasses import dataclass
from typing import Any

from .loading import Model
from .splitting import Range, covering, split_one


@dataclass(frozen=True)
class Blanks:
    """A model's input."""

    tokens: tuple[int, ...]
    masked: tuple[int, ...]  # The positions whose tokens are scored.


@dataclass(frozen=True)
class Cloze:
    blanks: Blanks
    targets: list[int]  # The candidate's tokens.
    spans_context: bool  # A masked token also covers some of the text around the candidate.


@dataclass(frozen=True)
class Located:
    """A sentence's tokens, and which of them have any of the candidate."""

    tokens: list[int]
    positions: list[int]
    spans_context: bool


def make_clozes(model: Model, before: str, candidates: list[str], after: str, part: Range | None = None) -> list[Cloze]:
    """Tokenizes the whole sentence, so that a candidate has the tokens that it would have in real text."""
    tokenizer = model.tokenizer
    if tokenizer.is_fast:
        sentences = locate_by_offsets(tokenizer, before, candidates, after, part)
    else:
        sentences = [locate_by_comparing(tokenizer, before, candidate, after) for candidate in candidates]
    clozes, mask = [], tokenizer.mask_token_id
    for sentence in sentences:
        tokens = list(sentence.tokens)
        for i in sentence.positions:
            tokens[i] = mask
        targets = [sentence.tokens[i] for i in sentence.positions]
        clozes.append(Cloze(Blanks(tuple(tokens), tuple(sentence.positions)), targets, sentence.spans_context))
    return clozes


def make_pseudo_clozes(model: Model, texts: list[str]) -> list[list[Cloze]]:
    """Masks each token of each text in turn, and the later tokens of its word with it (Kauf and Ivanova, 2023)."""
    encoding, mask = model.tokenizer(texts, split_special_tokens=True), model.tokenizer.mask_token_id
    each = []
    for number, tokens in enumerate(encoding["input_ids"]):
        words, clozes = encoding.word_ids(number), []
        for at, word in enumerate(words):
            if word is not None:  # It is None for a token that the tokenizer adds.
                hidden = [mask if i >= at and words[i] == word else token for i, token in enumerate(tokens)]
                clozes.append(Cloze(Blanks(tuple(hidden), (at,)), [tokens[at]], spans_context=False))
        each.append(clozes)
    return each


def locate_by_offsets(
    tokenizer: Any, before: str, candidates: list[str], after: str, part: Range | None
) -> list[Located]:
    texts = [before + candidate + after for candidate in candidates]
    encoding = tokenizer(texts, return_offsets_mapping=True, return_attention_mask=False, split_special_tokens=True)
    sentences = []
    for text, tokens, offsets in zip(texts, encoding["input_ids"], encoding["offset_mapping"], strict=True):
        if part:
            split = split_one(tokenizer, tokens, covering(offsets, part))
            tokens, offsets = split.tokens(tokens), split.spread(offsets)
        start, end = len(before), len(text) - len(after)
        inside = covering(offsets, (start, end))
        spans_context = any(text[offsets[i][0] : start].strip() or text[end : offsets[i][1]].strip() for i in inside)
        sentences.append(Located(tokens, inside, spans_context))
    return sentences


def locate_by_comparing(tokenizer: Any, before: str, candidate: str, after: str) -> Located:
    """For a tokenizer that gives no offsets, such as XLM's. The candidate's tokens are those that the context lacks."""
    sentence = tokenizer(before + candidate + after, return_special_tokens_mask=True, split_special_tokens=True)
    written = [i for i, is_added in enumerate(sentence["special_tokens_mask"]) if not is_added]
    whole = [sentence["input_ids"][i] for i in written]
    head, with_candidate, tail = (
        tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        for text in (before.rstrip(), before + candidate, after)
    )
    start, end = shared_length(whole, head), len(with_candidate)
    joins_tail = whole[:end] != with_candidate
    if joins_tail:
        end = len(whole) - shared_length(whole[start + 1 :][::-1], tail[::-1])
    return Located(sentence["input_ids"], written[start:end], start < len(head) or joins_tail)


def shared_length(first: list[int], second: list[int]) -> int:
    """Returns how many tokens both start with."""
    shorter = min(len(first), len(second))
    return next((i for i in range(shorter) if first[i] != second[i]), shorter)
