"""Checks against other projects' software, which is too large for every run. `make interop` runs them."""

import json
import os
import socket
import subprocess
import time
import urllib.request

import gguf
import pytest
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


@pytest.fixture
def llama_server(tmp_path):
    write_gguf(tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [os.environ["LLAMA_SERVER"], "-m", tmp_path / "model.gguf", "--port", str(port), "-c", "2048"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/health")
                    break
                except OSError:
                    time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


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
