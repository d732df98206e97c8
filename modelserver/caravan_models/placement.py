"""Chooses the precision that a model runs in, and the devices that it runs on."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from .kinds import Kind, auto_class_of
from .lifetime import UnavailableError

# The shares of the GPUs' free memory that weights may take. The rest is for the batches.
COMFORTABLE_SHARE = 0.7
LARGEST_SHARE = 0.9


@dataclass(frozen=True)
class Placement:
    """Arguments of transformers' from_pretrained."""

    dtype: str
    device_map: str
    max_memory: dict[int | str, int] | None = None


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def free_gpu_bytes() -> list[int]:
    return [torch.cuda.mem_get_info(gpu)[0] for gpu in range(torch.cuda.device_count())]


def place(
    name: str, kind: Kind, config: Any, precision: str | None, free: Sequence[int], *, trust_remote_code: bool = False
) -> Placement:
    """free has the free bytes of each NVIDIA GPU. Only the config is read, so a refusal comes before the download."""
    if not free:
        return Placement(precision or "float32", best_device())
    spread: dict[int | str, int] = {gpu: int(LARGEST_SHARE * size) for gpu, size in enumerate(free)}
    if getattr(config, "quantization_config", None):
        # Its kernels set its precision, and only transformers knows its size.
        return Placement(precision or "auto", "auto", spread)

    with torch.device("meta"):
        empty = auto_class_of(kind, config).from_config(copy.deepcopy(config), trust_remote_code=trust_remote_code)
    parameters = empty.num_parameters()
    if precision is None:
        fits_whole = parameters * torch.float32.itemsize <= COMFORTABLE_SHARE * sum(free)
        precision = "float32" if fits_whole else half_precision_of(config)
    size = parameters * getattr(torch, precision).itemsize
    if size <= COMFORTABLE_SHARE * free[0]:
        return Placement(precision, "cuda:0")
    if size <= sum(spread.values()):
        return Placement(precision, "auto", spread)
    raise too_large(f"{name} takes {size / 1e9:.1f} GB in {precision}, which", precision, free)


def half_precision_of(config: Any) -> str:
    """A model that was not saved in float16 may overflow in it."""
    return "float16" if config.dtype == torch.float16 else "bfloat16"


def check_placed(name: str, network: Any, placement: Placement, free: Sequence[int]) -> None:
    """transformers leaves on the disk what the GPUs have no room for, and would read it again for every token."""
    if "disk" in getattr(network, "hf_device_map", {}).values():
        raise too_large(name, placement.dtype, free)


def too_large(subject: str, precision: str, free: Sequence[int]) -> UnavailableError:
    ways = ["use more GPUs", "serve it elsewhere with vLLM and give --url"]
    if precision == "float32":
        ways.insert(0, "give --precision bfloat16 (under another name, if this one has answers)")
    return UnavailableError(
        f"{subject} leaves no room to run in the {sum(free) / 1e9:.1f} GB of GPU memory that is free. "
        f"You can {', or '.join(ways)}. With CUDA_VISIBLE_DEVICES set to nothing, it runs on the CPU"
    )


def last_layer(network: Any) -> torch.nn.Module:
    """Returns the layer that gives the logits of a language model's words, or of an encoder's labels."""
    layer: torch.nn.Module | None = network.get_output_embeddings()
    return layer or [module for module in network.modules() if isinstance(module, torch.nn.Linear)][-1]


def widen_last_layer(network: Any) -> None:
    """Makes the last layer compute in float32. In bfloat16, logits near 20 are 0.125 apart, and so many would tie."""
    layer = last_layer(network)
    if type(layer) is not torch.nn.Linear or layer.weight.dtype == torch.float32:
        return
    # These are copies, since the weights may be the embeddings' too.
    weight = layer.weight.detach().float()
    bias = None if layer.bias is None else layer.bias.detach().float()

    def forward(hidden: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(hidden.to(weight), weight, bias)

    layer.forward = forward  # type: ignore[method-assign, assignment]
