"""The HTTP application: paths, the key and errors."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Header, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from .lifetime import UnavailableError
from .loading import Model
from .routes import Json, RefusalError, Routes
from .splitting import UnsplitError
from .trials import MISFITS


async def error_response(_: Request, error: Exception) -> JSONResponse:
    status = 400 if isinstance(error, RequestValidationError) else getattr(error, "status", 500)
    return JSONResponse({"error": {"message": str(error), "type": type(error).__name__, "code": status}}, status)


def create_app(model: Model, key: str) -> FastAPI:
    async def authorize(authorization: Annotated[str, Header()] = "") -> None:
        if key and not secrets.compare_digest(authorization.encode(), f"Bearer {key}".encode()):
            raise RefusalError(401, "the key is wrong or missing")

    async def health() -> Json:
        return {}

    try:
        routes = Routes(model)
    except MISFITS as error:  # Setting them up is the first time that the model runs.
        raise UnavailableError(f"{model.name} loads, but transformers cannot run it here", error) from error
    guarded = APIRouter(dependencies=[Depends(authorize)])
    guarded.get("/v1/models")(routes.models)
    guarded.post("/v1/chat/completions")(routes.chat)
    guarded.post("/tokenize")(routes.tokenize)
    guarded.post("/detokenize")(routes.detokenize)
    # No standard server has the rest.
    guarded.post("/v1/fill-mask")(routes.fill_mask)
    guarded.post("/v1/pseudo-likelihood")(routes.pseudo_likelihood)
    guarded.post("/v1/score")(routes.score)
    guarded.post("/v1/tokenize-each")(routes.tokenize_each)
    guarded.post("/v1/tag")(routes.tag)
    guarded.post("/v1/extract")(routes.extract)
    guarded.get("/v1/vocabulary")(routes.vocabulary)
    guarded.get("/v1/seen")(routes.seen)
    app = FastAPI(openapi_url=None)
    app.get("/health")(health)
    app.include_router(guarded)
    for kind in (RefusalError, UnsplitError, RequestValidationError, Exception):
        app.add_exception_handler(kind, error_response)
    return app
