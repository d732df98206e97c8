"""Models of random weights, small enough to make in a moment, and a way to call the server on them."""

import asyncio
import string

import httpx2
import tokenizers
import torch
import transformers
from caravan_models.app import create_app
from fastapi.testclient import TestClient

SPECIAL = [
    "<s>",
    "<pad>",
    "</s>",
    "<unk>",
    "<mask>",
    "<extra_id_0>",
    "<|channel|>",
    "<|message|>",
    "<|end|>",
    "[THINK]",
]
VOCABULARY = SPECIAL + list(string.ascii_letters + string.digits + string.punctuation + " \n")
BOS, PAD, EOS = 0, 1, 2

# A config takes those of these that it has. The windows are shorter than the tests' prompts.
SIZES = {
    **dict.fromkeys(["hidden_size", "d_model", "n_embd", "emb_dim", "embedding_size", "word_embed_proj_dim"], 32),
    **dict.fromkeys(["attention_hidden_size", "lru_width", "dim", "hidden_dim", "d_inner", "n_inner"], 32),
    **dict.fromkeys(["intermediate_size", "moe_intermediate_size", "shared_expert_intermediate_size"], 32),
    **dict.fromkeys(["d_ff", "ffn_dim", "encoder_ffn_dim", "decoder_ffn_dim", "intermediate_size_mlp"], 32),
    **dict.fromkeys(["num_hidden_layers", "num_layers", "num_decoder_layers", "encoder_layers", "decoder_layers"], 4),
    **dict.fromkeys(["num_attention_heads", "num_key_value_heads", "num_heads", "n_head", "n_heads"], 4),
    **dict.fromkeys(["encoder_attention_heads", "decoder_attention_heads", "mamba_n_heads", "mamba_num_heads"], 4),
    **dict.fromkeys(["linear_num_key_heads", "linear_num_value_heads"], 4),
    **dict.fromkeys(["head_dim", "d_kv", "d_head", "linear_key_head_dim", "linear_value_head_dim", "rotary_dim"], 8),
    **dict.fromkeys(["qk_rope_head_dim", "qk_nope_head_dim", "v_head_dim", "kv_lora_rank", "q_lora_rank"], 8),
    **dict.fromkeys(["state_size", "mamba_d_state", "ssm_state_size", "chunk_size", "mamba_chunk_size"], 8),
    **dict.fromkeys(["num_experts", "num_local_experts", "n_routed_experts"], 4),
    **dict.fromkeys(["sliding_window", "attention_chunk_size", "attention_window_size", "window_size"], 12),
    **dict.fromkeys(["initializer_range", "init_std"], 0.3),
    **dict.fromkeys(["n_group", "topk_group", "n_groups", "mamba_n_groups", "first_k_dense_replace"], 1),
    "num_experts_per_tok": 2,
    "vocab_size": len(VOCABULARY),
    "bos_token_id": BOS,
    "pad_token_id": PAD,
    "eos_token_id": EOS,
    "decoder_start_token_id": EOS,
}
# What some families need besides, to be valid or to have each of their kinds of layer.
NEEDS = {
    "bamba": {"attn_layer_indices": [1]},
    "deepseek_v2": {"num_experts_per_tok": 2},
    "gemma4_text": {"vocab_size_per_layer_input": len(VOCABULARY)},
    "gpt_neo": {"attention_types": [[["global", "local"], 2]]},
    "granitemoehybrid": {"layer_types": ["linear_attention", "full_attention"] * 2},
    "hrm_text": {"initializer_range": 0.1},  # Its many passes would magnify rounding.
    "hunyuan_v1_dense": {"head_dim": 8},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1},
    "lfm2": {"full_attn_idxs": [1, 3]},
    "mamba2": {"head_dim": 16},
    "ministral": {"head_dim": 8},
}


def make_tokenizer(*, template="<s> $A", chats=True):
    """A character is a token."""
    pieces = {token.replace(" ", "Ġ").replace("\n", "Ċ"): i for i, token in enumerate(VOCABULARY)}
    backend = tokenizers.Tokenizer(tokenizers.models.BPE(pieces, [], unk_token="<unk>"))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        template, "<s> $A </s> $B </s>", [("<s>", BOS), ("</s>", EOS)]
    )
    backend.decoder = tokenizers.decoders.ByteLevel()
    names = dict(zip(["bos_token", "pad_token", "eos_token", "unk_token", "mask_token"], SPECIAL, strict=False))
    tokenizer = transformers.TokenizersBackend(tokenizer_object=backend, extra_special_tokens=SPECIAL[5:], **names)
    tokenizer.chat_template = "{{ messages[0].content }}" if chats else None
    return tokenizer


def shrunk(config):
    """Returns the settings that make a config tiny, and those inside it."""
    stated = config.to_dict()
    names = {config.attribute_map.get(name, name): size for name, size in SIZES.items()}
    settings = {name: size for name, size in names.items() if stated.get(name) or name.endswith("_token_id")}
    for name in config.sub_configs:
        if inner := getattr(config, name):
            settings[name] = {"model_type": inner.model_type, **shrunk(inner)}
    return settings


def make_config(family, **settings):
    settings = shrunk(transformers.AutoConfig.for_model(family)) | NEEDS.get(family, {}) | settings
    return transformers.AutoConfig.for_model(family, **settings)


def save(folder, auto_class, family, *, tokenizer=None, **settings):
    """Saves a tiny model in the folder, and returns its network."""
    torch.manual_seed(0)
    network = auto_class.from_config(make_config(family, **settings)).eval()
    network.save_pretrained(folder)
    (tokenizer or make_tokenizer()).save_pretrained(folder)
    return network


class Server:
    def __init__(self, model):
        self.model = model
        self.app = create_app(model, "")

    def post_all(self, route, bodies):
        """Sends the requests at once, so that they go into batches, and returns the answers' bodies."""

        async def send():
            async with httpx2.AsyncClient(transport=httpx2.ASGITransport(self.app), base_url="http://server") as client:
                posts = (client.post(route, json={"model": self.model.name, **body}) for body in bodies)
                return [response.json() for response in await asyncio.gather(*posts)]

        return asyncio.run(send())

    def listed(self):
        with TestClient(self.app) as client:
            return client.get("/v1/models").json()["data"][0]

    def post(self, route, **body):
        return self.post_all(route, [body])[0]

    def chat_all(self, questions):
        """Takes each prompt with its max_tokens, and returns each reply with its finish_reason."""
        bodies = [{"messages": [{"role": "user", "content": text}], "max_tokens": limit} for text, limit in questions]
        choices = [answer["choices"][0] for answer in self.post_all("/v1/chat/completions", bodies)]
        return [(choice["message"]["content"], choice["finish_reason"]) for choice in choices]

    def chat(self, text, max_tokens):
        return self.chat_all([(text, max_tokens)])[0]
