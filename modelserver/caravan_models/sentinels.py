"""Log-probabilities of candidates under a T5-style model, which was trained to write the span that a sentinel hides."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from transformers.modeling_outputs import BaseModelOutput

from .clozes import Cloze
from .kinds import Kind
from .loading import Model
from .padding import padded


@dataclass(frozen=True)
class Span:
    source: tuple[int, ...]  # The sentence, with the first sentinel in place of the candidate.
    target: list[int]  # The first sentinel, the candidate's tokens, and the second sentinel if that is scored too.


def sentinels_of(model: Model) -> list[int]:
    """Returns the first two, or none. ByT5, whose tokenizer gives no offsets, was not trained on those it lists."""
    if model.kind is not Kind.SEQ2SEQ or not model.tokenizer.is_fast:
        return []
    vocabulary = model.tokenizer.get_vocab()
    for form in ("▁<extra_id_{}>", "<extra_id_{}>"):  # mT5's have a space.
        names = [form.format(number) for number in range(2)]
        if all(name in vocabulary for name in names):
            return [vocabulary[name] for name in names]
    return []


def span_of(cloze: Cloze, sentinels: list[int], *, with_end: bool) -> Span:
    """Puts one sentinel in place of all the masks."""
    (opening, closing), tokens, masked = sentinels, cloze.blanks.tokens, cloze.blanks.masked
    source = (*tokens[: masked[0]], opening, *tokens[masked[-1] + 1 :])
    return Span(source, [opening, *cloze.targets, *[closing] * with_end])


@torch.inference_mode()
def score_spans(model: Model, spans: Sequence[Span]) -> list[list[float]]:
    """Returns the log-probability of each target's tokens after its first. Each distinct source is encoded once."""
    network = model.network
    sources = {source: row for row, source in enumerate(dict.fromkeys(span.source for span in spans))}
    tokens, mask = padded(list(sources), network)
    encoded = network.get_encoder()(input_ids=tokens, attention_mask=mask).last_hidden_state
    rows = [sources[span.source] for span in spans]
    # With padding on the right, the decoder's real positions never see it.
    written, _ = padded([[network.config.decoder_start_token_id, *span.target[:-1]] for span in spans], network)
    logits = network(
        encoder_outputs=BaseModelOutput(encoded[rows]),
        attention_mask=mask[rows],
        decoder_input_ids=written,
        use_cache=False,
    ).logits
    return [
        logits[row, 1 : len(span.target)].float().log_softmax(-1)[range(len(span.target) - 1), span.target[1:]].tolist()
        for row, span in enumerate(spans)
    ]
