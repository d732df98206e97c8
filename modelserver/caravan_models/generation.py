"""Greedy replies, from our own loop where that fits the model, and otherwise from transformers' generate."""

import asyncio
import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile

import torch
from transformers import StoppingCriteriaList

from .batching import Batcher, Limits
from .decoding import Prompt, decode, is_plain_transformer
from .kinds import Kind
from .loading import Model, positions_of
from .padding import padded
from .trees import window_of
from .trials import continues_rightly, ignores_padding

FIRST_STRETCH = 128  # Tokens.


@dataclass(frozen=True)
class Completion:
    tokens: list[int]  # Without the one that ended it.
    finish_reason: str


class Generator:
    def __init__(self, model: Model, limits: Limits) -> None:
        self.model = model
        self.stops = set(model.network.generation_config.eos_token_id or [])
        is_plain = model.kind is Kind.CAUSAL and is_plain_transformer(model.network)
        # A model that goes by a token's place in the input, as those with ALiBi do, fails the trial of trees.
        self.takes_trees = is_plain and window_of(model.network) is None and self.decodes_rightly(as_trees=True)
        self.has_own_loop = self.takes_trees or (is_plain and self.decodes_rightly(as_trees=False))
        if self.has_own_loop:
            self.batcher = Batcher(self.run, limits)
        elif model.kind is Kind.SEQ2SEQ:
            self.batcher = Batcher(self.run, limits, pads=ignores_padding(model))
        elif continues_rightly(model, self.generate, pads=False):
            # Padding would come before the prompt, where a recurrent layer may read it as text.
            self.batcher = Batcher(self.run, limits, pads=False)
        else:
            # transformers mixes up the rows of a batch in a few families, such as RWKV.
            self.batcher = Batcher(self.run, Limits(1, limits.tokens))
        self.under_way: dict[Prompt, asyncio.Task[Completion]] = {}

    def decodes_rightly(self, *, as_trees: bool) -> bool:
        without_stops = partial(decode, self.model.network, stops=set(), as_trees=as_trees)
        return continues_rightly(self.model, without_stops, pads=True)

    def room_after(self, tokens: Sequence[int]) -> int:
        """Returns how long a reply can be before the model's window ends."""
        if self.model.kind is Kind.SEQ2SEQ:
            return positions_of(self.model.network.config, decoder=True) - 1
        return self.model.max_length - len(tokens)

    async def complete(self, tokens: Sequence[int], max_tokens: int) -> Completion:
        """A caller that has tired of waiting, and asks again, joins the work that is under way."""
        prompt = Prompt(tuple(tokens), min(max_tokens, self.room_after(tokens)))
        if prompt not in self.under_way:
            self.under_way[prompt] = asyncio.create_task(self.complete_in_stretches(prompt))
            self.under_way[prompt].add_done_callback(lambda _: self.under_way.pop(prompt))
        return await asyncio.shield(self.under_way[prompt])

    async def complete_in_stretches(self, prompt: Prompt) -> Completion:
        """Each stretch doubles the reply, and goes into a batch that has memory for it.

        So short replies are made in large batches and do not wait for a long one, whatever max_tokens allows.
        """
        reply: list[int] = []
        while len(reply) < prompt.max_tokens:
            room = prompt.max_tokens - len(reply)
            if self.model.kind is Kind.CAUSAL:
                room = min(room, max(FIRST_STRETCH, len(reply)))
            so_far = (*prompt.tokens, *reply)
            stretch = await self.batcher.submit(Prompt(so_far, room), len(so_far), growth=room)
            reply += stretch.tokens
            if stretch.finish_reason == "stop":
                return Completion(reply, "stop")
        return Completion(reply, "length")

    @torch.inference_mode()
    def run(self, prompts: Sequence[Prompt]) -> list[Completion]:
        if self.has_own_loop:
            outputs = decode(self.model.network, prompts, self.stops, as_trees=self.takes_trees)
        else:
            outputs = self.generate(prompts)
        completions = []
        for prompt, output in zip(prompts, outputs, strict=True):
            tokens = output[: prompt.max_tokens]
            end = next((i for i, token in enumerate(tokens) if token in self.stops), None)
            completions.append(Completion(tokens[:end], "length" if end is None else "stop"))
        return completions

    def generate(self, prompts: Sequence[Prompt]) -> list[list[int]]:
        network, is_causal = self.model.network, self.model.kind is Kind.CAUSAL
        tokens, mask = padded([p.tokens for p in prompts], network, left=is_causal)
        settings = copy.deepcopy(network.generation_config)
        settings.max_new_tokens = max(p.max_tokens for p in prompts)
        # A causal model's output starts with its prompt, and a decoder's with its start token.
        start = tokens.shape[1] if is_causal else 1
        ends = torch.tensor([start + p.max_tokens for p in prompts], device=tokens.device)
        # Or a row that rambles would go on to the largest limit in the batch, and hold up the rest.
        at_own_limit = StoppingCriteriaList([lambda so_far, *_, **__: ends <= so_far.shape[1]])
        outputs = network.generate(
            tokens, attention_mask=mask, generation_config=settings, stopping_criteria=at_own_limit
        )
        new: list[list[int]] = outputs[:, start:].tolist()
        return new

    def text_of(self, completion: Completion) -> str:
        """Keeps special tokens, since some mark where thinking ends and the answer starts."""
        tokenizer, settings = self.model.tokenizer, self.model.network.generation_config
        tokens = [token for token in completion.tokens if token != settings.pad_token_id]
        if self.model.kind is Kind.SEQ2SEQ:
            openers = (settings.forced_bos_token_id, settings.bos_token_id, settings.decoder_start_token_id)
            tokens = list(dropwhile(lambda token: token in openers, tokens))
        # The clean-up would take the space out of a name such as Abu 'mar.
        return str(tokenizer.decode(tokens, clean_up_tokenization_spaces=False))
