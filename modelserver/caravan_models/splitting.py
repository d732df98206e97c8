"""Gives part of a text as more tokens, which decode to the same text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

Range = tuple[int, int]
WORD_STARTS = "▁Ġ"


class UnsplitError(Exception):
    status = 422


@dataclass(frozen=True)
class Split:
    at: int  # The position of the token that is replaced.
    into: list[int]

    def tokens(self, tokens: list[int]) -> list[int]:
        return [*tokens[: self.at], *self.into, *tokens[self.at + 1 :]]

    def spread(self, values: Sequence[T]) -> list[T]:
        """Gives each new token what the old one had."""
        return [*values[: self.at], *[values[self.at]] * len(self.into), *values[self.at + 1 :]]

    def moved(self, position: int) -> int:
        return position + (len(self.into) - 1) * (position > self.at)


def covering(offsets: Iterable[Range], part: Range) -> list[int]:
    """Returns the positions of the tokens that have any of a range of characters."""
    return [i for i, (a, b) in enumerate(offsets) if a < part[1] and b > part[0] and a < b]


def split_one(tokenizer: Any, tokens: list[int], positions: Iterable[int]) -> Split:
    """Splits the longest of some tokens that it can, into as few as it can, and as near to the middle."""
    model, written = tokenizer.backend_tokenizer.model, tokenizer.decode(tokens)
    mark = getattr(model, "continuing_subword_prefix", None) or ""

    def spell(rest: str) -> list[int] | None:
        """Takes the longest piece that a word can go on with, again and again."""
        for end in range(len(rest), 0, -1):
            if (token := model.token_to_id(mark + rest[:end])) is not None:
                more = spell(rest[end:]) if rest[end:] else []
                return None if more is None else [token, *more]
        return None

    pieces = {
        i: tokenizer.convert_ids_to_tokens(tokens[i]) for i in positions if tokens[i] not in tokenizer.all_special_ids
    }
    stems = {i: piece.removeprefix(mark).lstrip(WORD_STARTS) for i, piece in pieces.items()}
    for at in sorted(pieces, key=lambda i: -len(stems[i])):
        ways = []
        for kept in range(1, len(stems[at])):
            first, rest = model.token_to_id(pieces[at][:-kept]), spell(pieces[at][-kept:])
            if first is not None and rest is not None:
                ways.append((len(rest), abs(2 * kept - len(stems[at])), [first, *rest]))
        for _, _, into in sorted(ways):
            if tokenizer.decode(Split(at, into).tokens(tokens)) == written:
                return Split(at, into)
    raise UnsplitError("the entity cannot be given as more tokens")
