"""Tells a model that takes instructions from one that was only pre-trained."""

import re

from .decoding import Prompt
from .generation import Generator
from .kinds import Kind

QUESTION = "Which city is named in this text? Reply with its name alone. Text: We flew to Rome on Monday."
# What T5's relatives are pre-trained to put before each span that they restore.
SENTINEL = re.compile(r"<extra_id_\d+>")


def takes_instructions(generator: Generator) -> bool:
    """A tuned causal model has a chat template. Flan-T5 and mT0 have none, so a seq2seq model is asked a question."""
    model = generator.model
    if model.tokenizer.chat_template:
        return True
    if model.kind is Kind.CAUSAL:
        return False
    (tokens,) = model.encode([QUESTION])
    (completion,) = generator.run([Prompt(tuple(tokens), min(len(tokens) + 8, generator.room_after(tokens)))])
    return not only_denoises(generator.text_of(completion))


def only_denoises(reply: str) -> bool:
    """Whether the reply to QUESTION is what pre-training teaches: a missing span, or as in BART the input again."""
    return bool(SENTINEL.search(reply)) or QUESTION.casefold() in reply.casefold()
