"""Finds out, by running a model, what its config does not say."""

from collections.abc import Callable, Sequence

import torch

from .decoding import Prompt
from .kinds import Kind
from .loading import Model
from .padding import padded
from .placement import last_layer

# A shortcut is taken only if it changes no score by this much. Half precision rounds by more, and so takes none.
TOLERANCE = 1e-3
# What a model raises when it is given inputs that it was not written for.
MISFITS = (RuntimeError, ValueError, TypeError, IndexError, AssertionError)
TEXTS = ["They said that we reached the old port on Monday, and left at", "They drank mint", "They live far from the"]


def logits_of(model: Model, rows: Sequence[Sequence[int]]) -> torch.Tensor:
    tokens, mask = padded(rows, model.network)
    inputs: dict[str, object] = {"input_ids": tokens, "attention_mask": mask}
    if model.kind is Kind.CAUSAL:
        inputs["use_cache"] = False
    if model.kind is Kind.SEQ2SEQ:
        inputs["decoder_input_ids"] = tokens[:, :2]
    output = model.network(**inputs)
    logits: torch.Tensor = output.start_logits if model.kind is Kind.EXTRACTOR else output.logits
    return logits


def is_rounding(model: Model, change: torch.Tensor, scale: torch.Tensor) -> bool:
    """Whether a change in some logits is so small, beside the scale, that rounding can have made it."""
    share = torch.finfo(model.network.dtype).eps ** 0.5
    return not change.abs().mean() > share * scale.abs().mean()


@torch.inference_mode()
def ignores_padding(model: Model) -> bool:
    """For any kind but causal. Encoders that mix tokens by convolution, pooling or a Fourier transform do not."""
    rows = model.encode(TEXTS)
    for row, in_batch in zip(rows, logits_of(model, rows), strict=True):
        alone = logits_of(model, [row])[0]
        if not torch.allclose(in_batch[: len(alone)], alone, rtol=0, atol=TOLERANCE):
            return False
    return True


@torch.inference_mode()
def reads_ahead(model: Model) -> bool:
    """Whether a model that loads as causal sees later tokens, as XLNet does. It would see the token that it scores."""
    tokens = model.encode(TEXTS)[0]
    middle = len(tokens) // 2
    first, second = logits_of(model, [tokens, tokens[:middle] + tokens[middle:][::-1]])
    change = first - second
    return not is_rounding(model, change[:middle], scale=change[middle:])


@torch.inference_mode()
def continues_rightly(model: Model, way: Callable[[list[Prompt]], list[list[int]]], *, pads: bool) -> bool:
    """Continues a batch in some way, and checks the last step's logits against a plain pass over each row alone."""
    rows = model.encode(TEXTS)
    if not pads:
        rows = [row[-min(map(len, rows)) :] for row in rows]
    steps: list[torch.Tensor] = []
    with last_layer(model.network).register_forward_hook(lambda _layer, _given, logits: steps.append(logits[:, -1])):
        try:
            outputs = way([Prompt(tuple(row), 3) for row in rows])
        except MISFITS:
            return False
        in_batch = steps[-1]
        for i, (row, output) in enumerate(zip(rows, outputs, strict=True)):
            logits_of(model, [row + output[:-1]])
            alone = steps[-1][0]
            if not is_rounding(model, in_batch[i] - alone, scale=alone - alone.mean()):
                return False
    return True
