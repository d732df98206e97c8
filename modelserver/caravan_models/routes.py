"""What each route answers."""

import asyncio
import json
import math
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .batching import Batcher, Limits
from .clozes import Blanks, Cloze, make_clozes, make_pseudo_clozes
from .extraction import extract, make_question
from .filling import Filler
from .generation import Generator
from .kinds import Kind
from .loading import NO_LIMIT, Model
from .packing import Continuations, Packer
from .requests import (
    ChatRequest,
    DetokenizeRequest,
    ExtractRequest,
    FillMaskRequest,
    ScoreRequest,
    SplitRequest,
    TagRequest,
    TextsRequest,
    TokenizeRequest,
)
from .scoring import score_prompts
from .sentinels import score_spans, sentinels_of, span_of
from .splitting import UnsplitError, covering, split_one
from .tagging import encode, spans_of, split_tag, split_words, tag
from .trials import ignores_padding, reads_ahead
from .tuning import takes_instructions

Json = dict[str, Any]

LIBRARIES = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers", "tokenizers"))


def finite(logprobs: list[float]) -> list[float]:
    """JSON has neither NaN nor minus infinity, so like vLLM this writes -9999, which fails the prompt."""
    return [logprob if math.isfinite(logprob) else -9999.0 for logprob in logprobs]


class RefusalError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Routes:
    def __init__(self, model: Model) -> None:
        """Sets up what the model's kind needs. A route checks the kind before it uses any of that."""
        self.model = model
        limits = Limits(96, 16384) if model.network.device.type == "cpu" else Limits(128, 32768)
        self.is_base_model = False
        if model.kind in (Kind.CAUSAL, Kind.SEQ2SEQ):
            self.generator = Generator(model, limits)
            self.is_base_model = not takes_instructions(self.generator)
        self.sentinels = sentinels_of(model)
        # Scoring holds logits for every position, which take far more memory than a cache does.
        scoring_limits = Limits(limits.items, limits.tokens // 16)
        if model.kind is Kind.SEQ2SEQ:
            self.span_scorer = Batcher(partial(score_spans, model), scoring_limits)
        elif model.kind is Kind.CAUSAL:
            self.reads_ahead = reads_ahead(model)
            self.scorer = Batcher(partial(score_prompts, model), scoring_limits)
            packer = Packer(model)
            self.packer: Batcher[Continuations, dict[int, list[float]]] = Batcher(
                lambda one: [packer.score(one[0])], Limits(1, 1)
            )
        elif model.kind is Kind.MASKED:
            self.filler = Batcher(Filler(model).score, limits, pads=ignores_padding(model))
        elif model.kind is Kind.TAGGER:
            self.tagger = Batcher(partial(tag, model.network), limits, pads=ignores_padding(model))
        elif model.kind is Kind.EXTRACTOR:
            self.extractor = Batcher(partial(extract, model), limits, pads=ignores_padding(model))

    def check(self, name: str, *kinds: Kind) -> None:
        if name != self.model.name:
            raise RefusalError(404, f"the model {name} is not served here, only {self.model.name}")
        if kinds and self.model.kind not in kinds:
            raise RefusalError(
                501, f"{name} is a model of the kind {self.model.kind.name.lower()}, which cannot do this"
            )

    def check_length(self, tokens: int) -> None:
        if tokens > self.model.max_length:
            raise RefusalError(400, f"the request takes {tokens} tokens, and the limit is {self.model.max_length}")

    def check_split(self, request: SplitRequest) -> None:
        if request.split and not self.model.tokenizer.is_fast:
            raise UnsplitError("the tokenizer does not say which characters a token covers")

    def check_scorable(self, prompts: list[list[int]]) -> None:
        if self.reads_ahead:
            raise RefusalError(501, f"{self.model.name} sees later tokens, and so would see each token that it scores")
        vocabulary = self.model.network.get_input_embeddings().num_embeddings
        for prompt in prompts:
            self.check_length(len(prompt))
            if not prompt or min(prompt) < 0 or max(prompt) >= vocabulary:
                raise RefusalError(400, "a prompt is empty or has a token that is not in the vocabulary")

    async def models(self) -> Json:
        m = self.model
        entry: Json = {"id": m.name, "root": m.root, "revision": m.revision, "max_model_len": m.max_length}
        entry["kind"] = m.kind.name.lower()
        entry["precision"] = str(m.network.dtype).removeprefix("torch.")
        entry["libraries"] = LIBRARIES
        entry["lacks_chat_template"] = self.is_base_model
        entry["has_sentinels"] = bool(self.sentinels)
        if m.kind is Kind.CAUSAL:  # A model with no BOS has read its documents with EOS between them.
            entry["bos_token_id"] = m.tokenizer.bos_token_id if m.tokenizer.bos_token else m.tokenizer.eos_token_id
        if m.kind is Kind.TAGGER:
            entry["labels"] = sorted({split_tag(name)[1] for name in m.network.config.id2label.values()} - {""})
        return {"object": "list", "data": [{"object": "model", "owned_by": "caravan", **entry}]}

    async def chat(self, request: ChatRequest) -> Json:
        self.check(request.model, Kind.CAUSAL, Kind.SEQ2SEQ)
        if self.is_base_model:
            raise RefusalError(501, f"{request.model} is a base model, and QA needs an instruction-tuned one")
        tokens = self.chat_tokens(request)
        # A causal model's reply shares the window with the prompt, and needs room for one token at least.
        self.check_length(len(tokens) + 1 if self.model.kind is Kind.CAUSAL else len(tokens))
        max_tokens = request.max_completion_tokens or request.max_tokens or NO_LIMIT
        completion = await self.generator.complete(tokens, max_tokens)
        message = {"role": "assistant", "content": self.generator.text_of(completion)}
        return {
            "object": "chat.completion",
            "model": request.model,
            "choices": [{"index": 0, "message": message, "finish_reason": completion.finish_reason}],
            "usage": {"prompt_tokens": len(tokens), "completion_tokens": len(completion.tokens)},
        }

    def chat_tokens(self, request: ChatRequest) -> list[int]:
        self.check_split(request)
        tokenizer = self.model.tokenizer
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                [m.model_dump() for m in request.messages],
                add_generation_prompt=True,
                tokenize=False,
                **request.chat_template_kwargs,
            )
        else:
            text = "\n".join(m.content for m in request.messages)
        encoding = tokenizer(
            text, add_special_tokens=not tokenizer.chat_template, return_offsets_mapping=request.split is not None
        )
        tokens: list[int] = encoding["input_ids"]
        if request.split:
            said = request.messages[-1].content
            if (found := text.rfind(said.strip())) < 0:
                raise UnsplitError("the chat template does not keep the message as it is")
            start = found - (len(said) - len(said.lstrip()))
            inside = covering(encoding["offset_mapping"], (start + request.split[0], start + request.split[1]))
            tokens = split_one(tokenizer, tokens, inside).tokens(tokens)
        return tokens

    async def score(self, request: ScoreRequest) -> Json:
        """The log-probabilities of each prompt's tokens, from its first on."""
        self.check(request.model, Kind.CAUSAL)
        prompts, firsts = request.prompts, request.firsts
        self.check_scorable(prompts)
        if len(firsts) != len(prompts) or not all(0 < n < len(p) for n, p in zip(firsts, prompts, strict=True)):
            raise RefusalError(400, "each prompt needs a first position, after its first token and before its end")
        # A lone prompt shares its start with no other. It is quicker in a batch with those of other requests.
        results = await self.packer.submit(Continuations(prompts, firsts), 1) if len(prompts) > 1 else {}
        rest = [i for i in range(len(prompts)) if i not in results]
        plainly = await asyncio.gather(*(self.scorer.submit(prompts[i], len(prompts[i])) for i in rest))
        for i, logprobs in zip(rest, plainly, strict=True):
            results[i] = logprobs[firsts[i] - 1 :]
        return {"model": request.model, "token_logprobs": [finite(results[i]) for i in range(len(prompts))]}

    async def tokenize_each(self, request: TextsRequest) -> Json:
        self.check(request.model)
        return {"model": request.model, "tokens": self.model.encode(request.prompts)}

    async def tokenize(self, request: TokenizeRequest) -> Json:
        self.check(request.model)
        if request.add_special_tokens:
            (tokens,) = self.model.encode([request.prompt])
        else:
            tokens = self.model.tokenizer.encode(request.prompt, add_special_tokens=False)
        return {
            "model": request.model,
            "count": len(tokens),
            "tokens": tokens,
            "token_strs": self.model.tokenizer.convert_ids_to_tokens(tokens),
        }

    async def detokenize(self, request: DetokenizeRequest) -> Json:
        self.check(request.model)
        return {"model": request.model, "prompt": self.model.tokenizer.decode(request.tokens)}

    async def fill_mask(self, request: FillMaskRequest) -> Json:
        self.check(request.model, Kind.SEQ2SEQ if self.sentinels else Kind.MASKED)
        self.check_split(request)
        clozes = make_clozes(self.model, request.before, request.candidate, request.after, request.split)
        self.check_clozes(clozes)
        if self.sentinels:
            spans = [span_of(cloze, self.sentinels, with_end=request.with_end) for cloze in clozes]
            scored = await asyncio.gather(*(self.span_scorer.submit(span, len(span.target)) for span in spans))
        else:
            scored = await self.fill(clozes)
        unknown = self.model.tokenizer.unk_token_id
        each = [
            {
                "token_logprobs": finite(logprobs),
                "spans_context": cloze.spans_context,
                "unknown_tokens": cloze.targets.count(unknown),
            }
            for cloze, logprobs in zip(clozes, scored, strict=True)
        ]
        return {"model": request.model, "each": each}

    async def pseudo_likelihood(self, request: TextsRequest) -> Json:
        """The log-probability of each token of each text, given all the others but the rest of its own word."""
        self.check(request.model, Kind.MASKED)
        if not self.model.tokenizer.is_fast:
            raise RefusalError(400, "the tokenizer does not say which word a token is of, which a statement needs")
        for tokens in self.model.encode(request.prompts):
            self.check_length(len(tokens))
        by_text = make_pseudo_clozes(self.model, request.prompts)
        scored = iter(await self.fill([cloze for clozes in by_text for cloze in clozes]))
        logprobs = [finite([next(scored)[0] for _ in clozes]) for clozes in by_text]
        return {"model": request.model, "token_logprobs": logprobs}

    def check_clozes(self, clozes: list[Cloze]) -> None:
        for cloze in clozes:
            self.check_length(len(cloze.blanks.tokens))
            if not cloze.targets:
                raise RefusalError(400, "the candidate has no tokens")

    async def fill(self, clozes: list[Cloze]) -> list[list[float]]:
        """Runs those that have the same input together."""
        groups: dict[Blanks, list[Cloze]] = {}
        for cloze in clozes:
            groups.setdefault(cloze.blanks, []).append(cloze)
        scored = await asyncio.gather(*(self.filler.submit(g, len(blanks.tokens)) for blanks, g in groups.items()))
        logprobs = dict(zip(groups, map(iter, scored), strict=True))
        return [next(logprobs[cloze.blanks]) for cloze in clozes]

    async def tag(self, request: TagRequest) -> Json:
        self.check(request.model, Kind.TAGGER)
        try:
            words = encode(self.model.tokenizer, request.words, text=request.text)
        except ValueError as error:
            raise RefusalError(400, str(error)) from error
        if request.split:
            words = split_words(self.model.tokenizer, words, request.split)
        self.check_length(len(words.tokens))
        tags = await self.tagger.submit(words, len(words.tokens))
        return {"model": request.model, "tags": tags, "spans": [span._asdict() for span in spans_of(tags)]}

    async def extract(self, request: ExtractRequest) -> Json:
        self.check(request.model, Kind.EXTRACTOR)
        question = make_question(self.model, request.question, request.passage, request.split)
        tokens = len(question.inputs["input_ids"])
        self.check_length(tokens)
        if not question.offsets:
            raise RefusalError(400, "the passage has no tokens")
        return {"model": request.model, "text": await self.extractor.submit(question, tokens)}

    async def vocabulary(self) -> Json:
        return {"token_strs": list(self.model.tokenizer.get_vocab())}

    async def seen(self) -> Json:
        """The entities that the model saw in `caravan finetune`; null for any other model."""
        path = Path(self.model.name, "seen.json")
        return {"seen": json.loads(path.read_text("utf-8")) if path.is_file() else None}
