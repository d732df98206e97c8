"""The keys and values that a batch of prompts starts its replies from."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from .trees import trees


class RoomyLayer(DynamicLayer):
    """Has room for the replies. DynamicLayer copies all that it holds for each new token, and whenever a row ends."""

    def __init__(self, like: Any, rows: int, filled: int, room: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.lazy_initialization(like.keys, like.values)
        self.stores = [s.new_zeros(rows, s.shape[1], filled + room, s.shape[3]) for s in (like.keys, like.values)]
        self.show(rows, filled)

    def show(self, rows: int, filled: int) -> None:
        self.filled = filled
        self.keys, self.values = (store[:rows, :, :filled] for store in self.stores)

    def update(self, key_states: torch.Tensor, value_states: torch.Tensor, *_: Any, **__: Any) -> Any:
        rows, end = len(key_states), self.filled + key_states.shape[2]
        for store, states in zip(self.stores, (key_states, value_states), strict=True):
            store[:rows, :, self.filled : end] = states
        self.show(rows, end)
        return self.keys, self.values

    def reorder_cache(self, beam_idx: torch.Tensor) -> None:
        """Copies only the rows that change places."""
        sources = beam_idx.to(self.device)
        (moved,) = torch.where(sources != torch.arange(len(sources), device=self.device))
        for store in self.stores:
            store[moved] = store[sources[moved]]
        self.show(len(sources), self.filled)


def read_as_trees(network: Any, prompts: Sequence[Sequence[int]], room: int) -> DynamicCache:
    """Returns the cache of all but the prompts' last tokens, padded on the left. What prompts share is read once."""
    cache, filled = DynamicCache(config=network.config), max(map(len, prompts)) - 1
    layers: list[Any] = cache.layers
    for tree in trees(prompts, range(len(prompts))):
        read = DynamicCache(config=network.config)
        network(**tree.inputs(network), cache=read, use_cache=True, logits_to_keep=1)
        rows = list(tree.paths)
        nodes = torch.tensor([[0] * (filled - len(path)) + path for path in tree.paths.values()])
        own_layers: list[Any] = read.layers
        for i, own in enumerate(own_layers):
            if not own.is_initialized:
                continue  # It uses another layer's.
            if not isinstance(layers[i], RoomyLayer):
                layers[i] = RoomyLayer(own, len(prompts), filled, room)
            for store, states in zip(layers[i].stores, (own.keys, own.values), strict=True):
                store[rows, :, :filled] = states[0][:, nodes].transpose(0, 1)
    return cache
