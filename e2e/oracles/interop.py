"""Checks against other projects' software, which is too large for every run. `make interop` runs them."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

import gguf
import pytest
from datasets import Dataset, DatasetDict
from lm_eval import simple_evaluate
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from transformers import AutoModelForCausalLM, AutoTokenizer

CAUSAL, CHAT = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_causal_scores_agree_with_lm_evaluation_harness(caravan, request):
    caravan.run("load", request.config.rootpath / ".." / "shared" / "data" / "camel2")
    caravan.run("probe", "--model", CAUSAL, "--task", "infill", "--sample", 1, "--contexts", 2)
    # The harness starts an empty context with another token, and leaves out a token that spans the boundary.
    pairs = [p for p in caravan.infills(CAUSAL) if not p[0]["after_newline"] and not p[0]["spans_context"]]
    assert len(pairs) >= 50
    assert {row["lang"] for row, _, _ in pairs} == {"ar", "en"}
    asked = [Instance("loglikelihood", {}, (before, row["text"] + after), 0) for row, before, after in pairs]
    theirs = [score for score, _ in HFLM(CAUSAL, device="cpu", dtype="float32").loglikelihood(asked)]
    ours = [sum(row["token_logprobs"]) for row, _, _ in pairs]
    print(len(pairs), "pairs; largest difference", max(abs(a - b) for a, b in zip(ours, theirs, strict=True)))
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_choose_agrees_with_lm_evaluation_harness(caravan, request):
    caravan.run("load", request.config.rootpath / ".." / "shared" / "data" / "camel2")
    caravan.run("probe", "--model", CHAT, "--task", "sentiment", "--sample", 1, "--contexts", 3)
    rows = caravan.sql("""SELECT a.lang AS lang, replaceOne(c.text, '[MASK]', a.text) AS text, a.reply AS raw,
        r.reply AS reply, r.answer AS answer, value, r.method AS method FROM answers AS a FINAL
        JOIN contexts AS c USING (context_id, lang) JOIN task_results AS r USING (entity_id, context_id, lang)
        WHERE score = 'right'""")
    assert len(rows) >= 50
    assert {row["method"] for row in rows} == {"likelihood"}
    choices, language = ["positive", "negative", "neutral"], {"ar": "Arabic", "en": "English"}
    prompt = "Is the sentiment of the following {} text positive, negative or neutral?\nText: {}\nSentiment:"
    docs = [{"q": prompt.format(language[r["lang"]], r["text"]), "gold": choices.index(r["answer"])} for r in rows]
    task = {
        "task": "sentiment",
        "custom_dataset": lambda **_: DatasetDict(test=Dataset.from_list(docs)),
        "test_split": "test",
        "output_type": "multiple_choice",
        "doc_to_text": "q",
        "doc_to_target": "gold",
        "doc_to_choice": choices,
        "metric_list": [{"metric": "acc"}],
    }
    result = simple_evaluate(HFLM(CHAT, device="cpu", dtype="float32"), tasks=[task], log_samples=True)
    largest = 0
    for sample in result["samples"]["sentiment"]:
        row, theirs = rows[sample["doc_id"]], [score for score, _ in sample["filtered_resps"]]
        assert (row["reply"], row["value"]) == (choices[theirs.index(max(theirs))], sample["acc"])
        largest = max(largest, *(abs(a - b) for a, b in zip(json.loads(row["raw"])["logprobs"], theirs, strict=True)))
    print(len(rows), "prompts; largest difference", largest, "choices", {row["reply"] for row in rows})
    assert len(result["samples"]["sentiment"]) == len(rows)
    assert largest < 1e-3


def write_gguf(path):
    """Saves the chat model in llama.cpp's format."""
    network, tokenizer = AutoModelForCausalLM.from_pretrained(CHAT).float(), AutoTokenizer.from_pretrained(CHAT)
    config, out = network.config, gguf.GGUFWriter(path, "llama")
    out.add_block_count(config.num_hidden_layers)
    out.add_context_length(config.max_position_embeddings)
    out.add_embedding_length(config.hidden_size)
    out.add_feed_forward_length(config.intermediate_size)
    out.add_head_count(config.num_attention_heads)
    out.add_head_count_kv(config.num_key_value_heads)
    out.add_layer_norm_rms_eps(config.rms_norm_eps)
    out.add_rope_freq_base(config.rope_parameters["rope_theta"])
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([3 if i in tokenizer.added_tokens_decoder else 1 for i in range(len(tokens))])
    out.add_token_merges([" ".join(m) for m in json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]])
    out.add_bos_token_id(tokenizer.bos_token_id)
    out.add_eos_token_id(tokenizer.eos_token_id)
    out.add_add_bos_token(False)
    out.add_chat_template(tokenizer.chat_template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weights in network.named_parameters():
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbours, and transformers halves.
            weights = weights.unflatten(0, (-1, 2, config.head_dim // 2)).transpose(1, 2).flatten(0, 2)
        out.add_tensor(names.get_name(name, [".weight"]), weights.detach().contiguous().numpy())
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    path = tmp_path_factory.mktemp("gguf") / "model.gguf"
    write_gguf(path)
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def serving(command, port, env=None):
    """Yields a server's base as soon as it listens. If it is still loading then, caravan must wait."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=env, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


@pytest.fixture
def llama_server(weights):
    port = free_port()
    with serving([os.environ["LLAMA_SERVER"], "-m", weights, "--port", str(port), "-c", "2048"], port) as base:
        yield base


def test_llama_server(caravan, llama_server):
    caravan.load()
    probe = ["probe", "--model", "llama", "--url", llama_server, "--task"]
    assert "this server cannot score" in caravan.run(*probe, "qa,infill", status=1)
    assert caravan.sql("SELECT * FROM probes") == []
    caravan.run(*probe, "qa,tokens")
    caravan.run("probe", "--model", "ours", "--served-as", CHAT, "--task", "qa,tokens")
    for query in (
        "SELECT text, pieces, token_ids FROM entity_tokens WHERE model = '{}' ORDER BY ALL",
        "SELECT size, arabic_tokens FROM vocabularies WHERE model = '{}'",
        "SELECT text, reply FROM qa_results WHERE model = '{}' AND lang = 'en' ORDER BY ALL",
        "SELECT count() FROM qa_results WHERE model = '{}'",
    ):
        assert caravan.sql(query.format("llama")) == caravan.sql(query.format("ours")) != []


CHATML = """<|im_start|>system
{system}<|im_end|>
<|im_start|>user
{{{{ .Prompt }}}}<|im_end|>
<|im_start|>assistant
"""
SMOL_SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"


@pytest.fixture
def ollama(weights, tmp_path):
    """Yields its base, and a function that makes the model smol with a system prompt."""
    port = free_port()
    env = os.environ | {"HOME": str(tmp_path), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}

    def create(system):
        template = CHATML.format(system=system)
        (tmp_path / "Modelfile").write_text(f'FROM {weights}\nTEMPLATE """{template}"""\nPARAMETER repeat_penalty 1\n')
        subprocess.run([os.environ["OLLAMA"], "create", "smol"], cwd=tmp_path, env=env, check=True, capture_output=True)

    with serving([os.environ["OLLAMA"], "serve"], port, env) as base:
        yield base, create


def test_ollama(caravan, ollama):
    base, create = ollama
    create(SMOL_SYSTEM)
    caravan.load()
    (caravan.folder / "caravan.yaml").write_text("models: [{name: smol, extra_body: {reasoning_effort: none}}]")
    probe = ["probe", "--model", "smol", "--url", base]
    assert "this server cannot tokenize" in caravan.run(*probe, "--task", "qa,tokens", status=1)
    assert caravan.sql("SELECT * FROM probes") == []
    caravan.run(*probe, "--lang", "en")
    caravan.run("probe", "--model", "ours", "--served-as", CHAT, "--lang", "en")
    query = "SELECT text, reply, finish_reason FROM answers FINAL WHERE model = '{}' ORDER BY ALL"
    assert caravan.sql(query.format("smol")) == caravan.sql(query.format("ours")) != []
    assert caravan.sql("SELECT DISTINCT reply_model FROM replies WHERE model = 'smol'") == [{"reply_model": "smol"}]

    create("You are another model")
    assert "has answers from smol:latest at revision" in caravan.run(*probe, status=1)
