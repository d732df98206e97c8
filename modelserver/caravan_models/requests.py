"""What each route takes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from .splitting import Range

MAX_CANDIDATES = 10_000


class Message(BaseModel):
    role: str
    content: str


class SplitRequest(BaseModel):
    model: str
    split: Range | None = None  # Characters, or a tagger's words, to be given as more tokens.


class ChatRequest(SplitRequest):
    messages: list[Message] = Field(min_length=1)
    # OpenAI's newer name is taken too. With neither, the reply may run to the end of the model's window.
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    temperature: float = Field(0, ge=0, le=0)
    stream: Literal[False] = False
    chat_template_kwargs: dict[str, Any] = {}


class TokenizeRequest(BaseModel):
    model: str
    prompt: str
    add_special_tokens: bool = True


class TextsRequest(BaseModel):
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
    candidate: list[str] = Field(min_length=1, max_length=MAX_CANDIDATES)
    after: str
    with_end: bool = False  # A T5-style model is also scored on the sentinel that ends the candidate.


class TagRequest(SplitRequest):
    words: list[str] = Field(min_length=1)
    text: str = ""


class ExtractRequest(SplitRequest):
    question: str
    passage: str
