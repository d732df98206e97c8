"""Validates the requests that caravan sends with the request models of the servers that cannot be run here."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import ConfigDict, TypeAdapter, ValidationError
from sglang.srt.entrypoints.openai import protocol as sglang
from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
from vllm.entrypoints.openai.completion.protocol import CompletionRequest
from vllm.entrypoints.serve.tokenize.protocol import TokenizeCompletionRequest

CHAT, SCORE, TOKENIZE = "/v1/chat/completions", "/v1/completions", "/tokenize"


def answer(path, body):
    if path == CHAT:
        return {"choices": [{"message": {"content": "Paris"}, "finish_reason": "stop"}]}
    if path == SCORE:
        return {"choices": [{"logprobs": {"token_logprobs": [None] + [-1] * len(body["prompt"])}}]}
    return {"tokens": list(body["prompt"].encode())}


@contextmanager
def recording(owner):
    """Yields the base of a server that says whose it is, and the bodies that it is sent, by path."""
    sent = {}

    class Handler(BaseHTTPRequestHandler):
        def reply(self, value):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

        def do_GET(self):
            self.reply({"data": [{"id": "m", "owned_by": owner}]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            sent.setdefault(self.path, []).append(body)
            self.reply(answer(self.path, body))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", sent
        finally:
            server.shutdown()


def requests_to(caravan, owner, tasks, extra_body):
    caravan.load()
    (caravan.folder / "caravan.yaml").write_text(f"models: [{{name: m, extra_body: {extra_body}}}]")
    with recording(owner) as (base, sent):
        caravan.run("probe", "--model", "m", "--url", base, "--task", tasks, "--concurrency", 2)
    return sent


def validate(sent, models):
    """Returns a request for each path, and the keys that no model knows: the servers would ignore those in silence."""
    assert sent.keys() == models.keys()
    parsed = {path: [models[path].model_validate(body) for body in sent[path]] for path in sent}
    unknown = {key for path in sent for body in sent[path] for key in body if key not in models[path].model_fields}
    return {path: requests[0] for path, requests in parsed.items()}, unknown


NO_THINKING = "{chat_template_kwargs: {enable_thinking: false}}"
MODELS_OWN = {"temperature": 0.7, "repetition_penalty": 1.1}


def test_vllm(caravan):
    sent = requests_to(caravan, "vllm", "qa,infill,tokens", NO_THINKING)
    models = {CHAT: ChatCompletionRequest, SCORE: CompletionRequest, TOKENIZE: TokenizeCompletionRequest}
    requests, unknown = validate(sent, models)
    assert unknown == set()
    sampling = requests[CHAT].to_sampling_params(30, MODELS_OWN)
    assert (sampling.temperature, sampling.repetition_penalty) == (0, 1)
    assert requests[SCORE].to_sampling_params(1, MODELS_OWN).prompt_logprobs == 1


def test_sglang(caravan):
    sent = requests_to(caravan, sglang.ModelCard(id="m").owned_by, "qa,infill,tokens", NO_THINKING)
    models = {CHAT: sglang.ChatCompletionRequest, SCORE: sglang.CompletionRequest, TOKENIZE: sglang.TokenizeRequest}
    requests, unknown = validate(sent, models)
    assert unknown == {"return_token_strs"}  # It gives ids only.
    sampling = requests[CHAT].to_sampling_params([], MODELS_OWN)
    assert (sampling["temperature"], sampling["repetition_penalty"]) == (0, 1)
    assert sampling["max_new_tokens"] == sent[CHAT][0]["max_tokens"] > 30


@pytest.mark.parametrize(
    ("extra_body", "keys"),
    [
        ("{}", {"max_tokens", "temperature"}),
        ("{max_tokens: null, temperature: null, max_completion_tokens: 2000}", {"max_completion_tokens"}),
        ("{reasoning_effort: none}", {"max_tokens", "temperature", "reasoning_effort"}),
    ],
)
def test_openai(caravan, extra_body, keys):
    # OpenAI refuses a key that it does not know.
    adapter = TypeAdapter(list[CompletionCreateParamsNonStreaming], config=ConfigDict(extra="forbid"))
    bodies = requests_to(caravan, "openai", "qa", extra_body)[CHAT]
    for request in adapter.validate_python(bodies):
        assert request.keys() == {"model", "messages"} | keys
        assert len(list(request["messages"])) == 1  # They are validated as they are read.
    with pytest.raises(ValidationError):
        adapter.validate_python([bodies[0] | {"repetition_penalty": 1}])
