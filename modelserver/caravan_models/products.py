"""Has oneDNN multiply a model's matrices on the CPU, still in float32.

torch's default, MKL, does not use AVX-512 on AMD's processors, and is then half as fast.
"""

from functools import partial
from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

FEWEST_ROWS = 16  # With fewer, oneDNN spends more on laying out the weights than it saves.


def use_onednn(network: Any) -> None:
    if network.device.type != "cpu" or network.dtype != torch.float32:
        return
    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        return
    for layer in network.modules():
        if type(layer) is Conv1D:  # GPT-2's linear layer, whose weights are the other way round.
            layer.weight.data = layer.weight.data.T.contiguous().T
        if type(layer) in (torch.nn.Linear, Conv1D):
            layer.forward = partial(multiply, layer)


def multiply(layer: Any, given: torch.Tensor) -> torch.Tensor:
    weight = layer.weight.T if type(layer) is Conv1D else layer.weight
    if given.numel() < FEWEST_ROWS * given.shape[-1] or torch.is_grad_enabled():
        return torch.nn.functional.linear(given, weight, layer.bias)
    product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(given, weight, layer.bias, "none", [], "")  # noqa: SLF001
    return product
