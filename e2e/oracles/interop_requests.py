"""Validates the requests that caravan sends with the request models of the servers that cannot be run here."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openai.types import BatchCreateParams
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import ConfigDict, TypeAdapter, ValidationError
from sglang.srt.entrypoints.openai import protocol as sglang
from vllm.entrypoints.launchers.run_batch import BatchRequestInput, BatchRequestOutput, BatchResponseData
from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest, ChatCompletionResponse
from vllm.entrypoints.openai.completion.protocol import CompletionRequest
from vllm.entrypoints.serve.tokenize.protocol import TokenizeCompletionRequest

CHAT, SCORE, TOKENIZE = "/v1/chat/completions", "/v1/completions", "/tokenize"


def answer(path, body):
    if path == CHAT:
        return {"choices": [{"message": {"content": "Paris"}, "finish_reason": "stop"}]}
    if path == SCORE:
        return {"choices": [{"logprobs": {"token_logprobs": [None] + [-1] * len(body["prompt"])}}]}
    if isinstance(body["prompt"], list):
        return {"tokens": [list(text.encode()) for text in body["prompt"]]}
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


@pytest.mark.filterwarnings("ignore:max_tokens is deprecated")  # SGLang says so whenever it reads that field itself.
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


def batch_requests(caravan, model):
    caravan.load()
    caravan.run("probe", "--model", model, "--task", "qa", "--batch-out", "requests.jsonl")
    return (caravan.folder / "requests.jsonl").read_text().splitlines()


def store_results(caravan, model, lines):
    """The last result is an error, and the others are right."""
    (caravan.folder / "results.jsonl").write_text("\n".join(lines))
    assert "too long" in caravan.run("probe", "--model", model, "--task", "qa", "--batch-in", "results.jsonl", status=1)
    assert caravan.sql("SELECT pending, failed > 0 AS has_failed FROM probes") == [{"pending": 0, "has_failed": 1}]
    assert caravan.sql("SELECT DISTINCT reply FROM qa_results") == [{"reply": "Paris"}]


PARIS = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Paris"}}


def test_a_batch_for_vllm(caravan):
    requests = [BatchRequestInput.model_validate_json(line) for line in batch_requests(caravan, "org/m")]
    for request in requests:
        assert isinstance(request.body, ChatCompletionRequest) and not request.body.model_extra
        sampling = request.body.to_sampling_params(30, MODELS_OWN)
        assert (sampling.temperature, sampling.repetition_penalty) == (0, 1)
    body = ChatCompletionResponse(model="org/m", choices=[PARIS], usage={})
    results = [
        BatchRequestOutput(
            id="r", custom_id=r.custom_id, response=BatchResponseData(request_id="r", body=body), error=None
        )
        for r in requests
    ]
    results[-1].response = BatchResponseData(status_code=400, request_id="r")
    results[-1].error = {"error": {"message": "too long", "type": "BadRequestError", "code": 400}}
    store_results(caravan, "org/m", [result.to_json_line() for result in results])


def test_a_batch_for_openai(caravan):
    requests = [json.loads(line) for line in batch_requests(caravan, "gpt-4o-mini")]
    adapter = TypeAdapter(list[CompletionCreateParamsNonStreaming], config=ConfigDict(extra="forbid"))
    for request in adapter.validate_python([request["body"] for request in requests]):
        assert len(list(request["messages"])) == 1
    ((method, url),) = {(request["method"], request["url"]) for request in requests}
    job = {"completion_window": "24h", "endpoint": url, "input_file_id": "file"}
    assert method == "POST" and TypeAdapter(BatchCreateParams).validate_python(job)
    assert len({request["custom_id"] for request in requests}) == len(requests)
    body = ChatCompletion(id="c", object="chat.completion", created=0, model="gpt-4o-mini-2024-07-18", choices=[PARIS])
    responses = [{"status_code": 200, "body": body.model_dump()} for _ in requests]
    responses[-1] = {"status_code": 400, "body": {"error": {"message": "too long"}}}
    results = [
        {"custom_id": r["custom_id"], "response": response, "error": None}
        for r, response in zip(requests, responses, strict=True)
    ]
    store_results(caravan, "gpt-4o-mini", map(json.dumps, results))
