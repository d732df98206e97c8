"""What each route takes and answers."""

import asyncio
import json
import math
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from pydantic import BaseModel, Field

from .batching import Batcher
from .extraction import extract, make_question
from .filling import Blanks, Cloze, Filler, make_clozes
from .generation import Prompt, generate
from .loading import Kind, Model
from .packing import Continuations, Packer
from .scoring import score_prompts
from .splitting import Range, UnsplitError, covering, split_one
from .tagging import encode, spans_of, split_tag, split_words, tag

Json = dict[str, Any]

MAX_CANDIDATES = 10_000
LIBRARIES = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers", "tokenizers"))


def finite(logprobs: list[float]) -> list[float]:
    """JSON has neither NaN nor minus infinity, so like vLLM this writes -9999, which fails the prompt."""
    return [logprob if math.isfinite(logprob) else -9999.0 for logprob in logprobs]


class RefusalError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Message(BaseModel):
    role: str
    content: str


class SplitRequest(BaseModel):
    model: str
    split: Range | None = None  # Characters, or a tagger's words, to be given as more tokens.


class ChatRequest(SplitRequest):
    messages: list[Message] = Field(min_length=1)
    max_tokens: int = Field(30, ge=1)
    temperature: float = Field(0, ge=0, le=0)
    stream: Literal[False] = False
    chat_template_kwargs: Json = {}


class CompletionRequest(BaseModel):
    """Only vLLM's way of scoring a prompt."""

    model: str
    prompt: list[int] | list[list[int]] = Field(min_length=1)
    echo: Literal[True]
    logprobs: int
    max_tokens: Literal[1]


class TokenizeRequest(BaseModel):
    model: str
    prompt: str
    add_special_tokens: bool = True


class TokenizeEachRequest(BaseModel):
    model: str
    prompts: list[str] = Field(min_length=1, max_length=MAX_CANDIDATES)


class ScoreRequest(BaseModel):
    model: str
    prompts: list[list[int]] = Field(min_length=1, max_length=MAX_CANDIDATES)
    firsts: list[int]


class DetokenizeRequest(BaseModel):
    model: str
    tokens: list[Annotated[int, Field(ge=0, lt=1 << 31)]]


class FillMaskRequest(SplitRequest):
    before: str
    candidate: str | Annotated[list[str], Field(min_length=1, max_length=MAX_CANDIDATES)]
    after: str


class TagRequest(SplitRequest):
    words: list[str] = Field(min_length=1)
    text: str = ""


class ExtractRequest(SplitRequest):
    question: str
    passage: str


class Routes:
    def __init__(self, model: Model) -> None:
        self.model = model
        limits = (96, 16384) if model.network.device.type == "cpu" else (128, 32768)
        self.generator = Batcher(partial(generate, model), *limits)
        # Scoring holds logits for every position, which take far more memory than a cache does.
        self.scorer = Batcher(partial(score_prompts, model), limits[0], limits[1] // 16)
        packer = Packer(model)
        self.continuer: Batcher[Continuations, list[list[float]]] = Batcher(lambda one: [packer.score(one[0])], 1, 1)
        self.filler = Batcher(Filler(model).score, *limits)
        self.tagger = Batcher(partial(tag, model.network), *limits)
        self.extractor = Batcher(partial(extract, model), *limits)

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

    def check_prompts(self, prompts: list[list[int]]) -> None:
        vocabulary = self.model.network.get_input_embeddings().num_embeddings
        for prompt in prompts:
            self.check_length(len(prompt) + 1)
            if not prompt or min(prompt) < 0 or max(prompt) >= vocabulary:
                raise RefusalError(400, "a prompt is empty or has a token that is not in the vocabulary")

    async def models(self) -> Json:
        m = self.model
        entry: Json = {"id": m.name, "root": m.root, "revision": m.revision, "max_model_len": m.max_length}
        entry |= {"kind": m.kind.name.lower(), "splits": True, "batches": True}
        entry["precision"] = str(m.network.dtype).removeprefix("torch.")
        entry["libraries"] = LIBRARIES
        entry["lacks_chat_template"] = m.kind is Kind.CAUSAL and not m.tokenizer.chat_template
        if m.kind is Kind.TAGGER:
            entry["labels"] = sorted({split_tag(name)[1] for name in m.network.config.id2label.values()} - {""})
        return {"object": "list", "data": [{"object": "model", "owned_by": "caravan", **entry}]}

    async def chat(self, request: ChatRequest) -> Json:
        self.check(request.model, Kind.CAUSAL, Kind.SEQ2SEQ)
        tokenizer = self.model.tokenizer
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                [m.model_dump() for m in request.messages],
                add_generation_prompt=True,
                tokenize=False,
                **request.chat_template_kwargs,
            )
        elif self.model.kind is Kind.SEQ2SEQ:
            text = "\n".join(m.content for m in request.messages)
        else:
            raise RefusalError(501, f"{request.model} has no chat template: QA needs an instruction-tuned model")
        encoding = tokenizer(
            text, add_special_tokens=not tokenizer.chat_template, return_offsets_mapping=request.split is not None
        )
        tokens = encoding["input_ids"]
        if request.split:
            said = request.messages[-1].content
            if (found := text.rfind(said.strip())) < 0:
                raise UnsplitError("the chat template does not keep the message as it is")
            start = found - (len(said) - len(said.lstrip()))
            inside = covering(encoding["offset_mapping"], (start + request.split[0], start + request.split[1]))
            tokens = split_one(tokenizer, tokens, inside).tokens(tokens)
        self.check_length(len(tokens) + request.max_tokens)
        completion = await self.generator.submit(Prompt(tokens, request.max_tokens), len(tokens))
        message = {"role": "assistant", "content": tokenizer.decode(completion.tokens, skip_special_tokens=True)}
        return {
            "object": "chat.completion",
            "model": request.model,
            "choices": [{"index": 0, "message": message, "finish_reason": completion.finish_reason}],
            "usage": {"prompt_tokens": len(tokens), "completion_tokens": len(completion.tokens)},
        }

    async def completions(self, request: CompletionRequest) -> Json:
        self.check(request.model, Kind.CAUSAL)
        prompts = cast(list[list[int]], request.prompt if isinstance(request.prompt[0], list) else [request.prompt])
        self.check_prompts(prompts)
        results = await asyncio.gather(*(self.scorer.submit(prompt, len(prompt)) for prompt in prompts))
        choices = [
            {
                "index": i,
                "text": self.model.tokenizer.decode([*prompt, scored.next_token]),
                "logprobs": {"token_logprobs": [None, *finite(scored.logprobs)]},
                "finish_reason": "length",
            }
            for i, (prompt, scored) in enumerate(zip(prompts, results, strict=True))
        ]
        return {"object": "text_completion", "model": request.model, "choices": choices}

    async def score(self, request: ScoreRequest) -> Json:
        """The log-probabilities of each prompt's tokens, from its first on."""
        self.check(request.model, Kind.CAUSAL)
        prompts, firsts = request.prompts, request.firsts
        self.check_prompts(prompts)
        if len(firsts) != len(prompts) or not all(0 < n < len(p) for n, p in zip(firsts, prompts, strict=True)):
            raise RefusalError(400, "each prompt needs a first position, after its first token and before its end")
        results = await self.continuer.submit(Continuations(prompts, firsts), 1)
        return {"model": request.model, "token_logprobs": [finite(logprobs) for logprobs in results]}

    async def tokenize_each(self, request: TokenizeEachRequest) -> Json:
        self.check(request.model)
        return {"model": request.model, "tokens": self.model.tokenizer(request.prompts)["input_ids"]}

    async def tokenize(self, request: TokenizeRequest) -> Json:
        self.check(request.model)
        tokens = self.model.tokenizer.encode(request.prompt, add_special_tokens=request.add_special_tokens)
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
        self.check(request.model, Kind.MASKED)
        candidates = [request.candidate] if isinstance(request.candidate, str) else request.candidate
        clozes = make_clozes(self.model, request.before, candidates, request.after, request.split)
        groups: dict[Blanks, list[Cloze]] = {}
        for cloze in clozes:
            groups.setdefault(cloze.blanks, []).append(cloze)
        for blanks in groups:
            self.check_length(len(blanks.tokens))
            if not blanks.masked:
                raise RefusalError(400, "the candidate has no tokens")
        scored = await asyncio.gather(*(self.filler.submit(g, len(blanks.tokens)) for blanks, g in groups.items()))
        logprobs, unknown = dict(zip(groups, map(iter, scored), strict=True)), self.model.tokenizer.unk_token_id
        each = [
            {
                "token_logprobs": finite(next(logprobs[cloze.blanks])),
                "spans_context": cloze.spans_context,
                "unknown_tokens": cloze.targets.count(unknown),
            }
            for cloze in clozes
        ]
        return {"model": request.model, **(each[0] if isinstance(request.candidate, str) else {"each": each})}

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
