"""The HTTP routes."""

import secrets
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Header, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from .batching import Batcher
from .generation import Prompt, generate
from .loading import Kind, Model

Json = dict[str, Any]


class RefusalError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Message(BaseModel):
    role: str
    content: str


class ChatRequest(BaseModel):
    model: str
    messages: list[Message] = Field(min_length=1)
    max_tokens: int = Field(30, ge=1)
    temperature: float = Field(0, ge=0, le=0)
    stream: Literal[False] = False
    chat_template_kwargs: Json = {}


class Routes:
    def __init__(self, model: Model) -> None:
        self.model = model
        limits = (16, 8192) if model.network.device.type == "cpu" else (128, 32768)
        self.generator = Batcher(partial(generate, model), *limits)

    def check(self, name: str, *kinds: Kind) -> None:
        if name != self.model.name:
            raise RefusalError(404, f"the model {name} is not served here")
        if kinds and self.model.kind not in kinds:
            raise RefusalError(501, f"{name} is a {self.model.kind.name.lower()} model, which cannot do this")

    def check_length(self, tokens: int) -> None:
        if tokens > self.model.max_length:
            raise RefusalError(400, f"the request takes {tokens} tokens, and the limit is {self.model.max_length}")

    async def models(self) -> Json:
        m = self.model
        entry = {"id": m.name, "root": m.root, "revision": m.revision, "max_model_len": m.max_length}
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
            tokens = tokenizer.encode(text, add_special_tokens=False)
        elif self.model.kind is Kind.SEQ2SEQ:
            tokens = tokenizer.encode("\n".join(m.content for m in request.messages))
        else:
            raise RefusalError(501, f"{request.model} has no chat template: QA needs an instruction-tuned model")
        self.check_length(len(tokens) + request.max_tokens)
        completion = await self.generator.submit(Prompt(tokens, request.max_tokens), len(tokens))
        message = {"role": "assistant", "content": tokenizer.decode(completion.tokens, skip_special_tokens=True)}
        return {
            "object": "chat.completion",
            "model": request.model,
            "choices": [{"index": 0, "message": message, "finish_reason": completion.finish_reason}],
            "usage": {"prompt_tokens": len(tokens), "completion_tokens": len(completion.tokens)},
        }


async def error_response(_: Request, error: Exception) -> JSONResponse:
    status = 400 if isinstance(error, RequestValidationError) else getattr(error, "status", 500)
    return JSONResponse({"error": {"message": str(error), "type": type(error).__name__, "code": status}}, status)


def create_app(model: Model, key: str) -> FastAPI:
    async def authorize(authorization: Annotated[str, Header()] = "") -> None:
        if key and not secrets.compare_digest(authorization.encode(), f"Bearer {key}".encode()):
            raise RefusalError(401, "the key is wrong or missing")

    async def health() -> Json:
        return {}

    routes = Routes(model)
    guarded = APIRouter(dependencies=[Depends(authorize)])
    guarded.get("/v1/models")(routes.models)
    guarded.post("/v1/chat/completions")(routes.chat)
    app = FastAPI(openapi_url=None)
    app.get("/health")(health)
    app.include_router(guarded)
    for kind in (RefusalError, RequestValidationError, Exception):
        app.add_exception_handler(kind, error_response)
    return app
