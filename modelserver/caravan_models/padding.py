"""Makes one tensor of inputs that differ in length."""

from collections.abc import Sequence
from typing import Any

import torch


def padded(rows: Sequence[Sequence[int]], network: Any, *, left: bool = False) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the rows as one tensor on the network's device, and its attention mask."""
    side = "left" if left else "right"
    pad = torch.nn.utils.rnn.pad_sequence
    filler = max(0, getattr(network.config, "pad_token_id", None) or 0)
    tokens = pad([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler, padding_side=side)
    mask = pad([torch.ones(len(row), dtype=torch.long) for row in rows], batch_first=True, padding_side=side)
    return tokens.to(network.device), mask.to(network.device)
