import functools

import pytest
import torch
import transformers
from caravan_models.app import create_app
from caravan_models.kinds import Kind
from caravan_models.loading import Model, greedy_settings, load_tokenizer
from fastapi.testclient import TestClient

TOKENIZERS = {
    "WordPiece": "google-bert/bert-base-multilingual-cased",
    "SentencePiece": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "byte-level": "openai-community/gpt2",
}
SENTENCES = [("I saw ", "Paris", " and Paris saw me"), ("زرت ", "بيروت", " أمس"), ("😀 in ", "Abu Dhabi", "")]

read_tokenizer = functools.cache(load_tokenizer)  # The largest takes seconds.


def serve(name, kind):
    """A network of random weights, which keeps the ids that reach it."""
    tokenizer = read_tokenizer(name, for_words=kind is Kind.TAGGER)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.mask_token = tokenizer.mask_token or tokenizer.eos_token
    tokenizer.chat_template = "Q: {{ messages[0].content | trim }}\nA:"
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 12, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.GPT2Config(**sizes) if kind is Kind.CAUSAL else transformers.BertConfig(**sizes)
    torch.manual_seed(0)
    network, inputs = kind.value.from_config(config).eval(), []
    if kind is Kind.CAUSAL:
        network.generation_config = greedy_settings(kind, network.generation_config, tokenizer)
    network.get_input_embeddings().register_forward_pre_hook(lambda _, given: inputs.extend(given[0][0].tolist()))
    client = TestClient(create_app(Model("m", "", "", kind, network, tokenizer, 512), ""))

    def ask(route, **body):
        inputs.clear()
        response = client.post(f"/v1/{route}", json={"model": "m", **body})
        return response, list(inputs)

    return tokenizer, ask


def check_split(tokenizer, whole, split, name):
    assert len(split) > len(whole)
    assert tokenizer.decode(split) == tokenizer.decode(whole)
    first = next(i for i, (a, b) in enumerate(zip(whole, split, strict=False)) if a != b)
    assert whole[first + 1 :] == split[len(split) - len(whole) + first + 1 :]
    # The token that was replaced is one of the first mention's.
    assert name not in tokenizer.decode(whole[:first])
    assert tokenizer.decode(whole[: first + 1]).removesuffix("\ufffd")[-1] in name + " "


@pytest.mark.parametrize("name", TOKENIZERS.values(), ids=TOKENIZERS)
@pytest.mark.parametrize("kind", [Kind.TAGGER, Kind.EXTRACTOR, Kind.CAUSAL])
def test_the_network_gets_other_ids_for_the_same_text(name, kind):
    tokenizer, ask = serve(name, kind)
    for before, entity, after in SENTENCES:
        text, part = before + entity + after, [len(before), len(before + entity)]
        if kind is Kind.TAGGER:
            route, body = "tag", {"words": text.split()}
            part = [len(before.split()), len((before + entity).split())]
        elif kind is Kind.EXTRACTOR:
            route, body = "extract", {"question": "Where?", "passage": text}
        else:
            route, body = "chat/completions", {"messages": [{"role": "user", "content": f"  {text}"}], "max_tokens": 1}
            part = [end + 2 for end in part]
        (_, whole), (response, split) = ask(route, **body), ask(route, **body, split=part)
        assert response.status_code == 200
        check_split(tokenizer, whole, split, entity)


@pytest.mark.parametrize("name", TOKENIZERS.values(), ids=TOKENIZERS)
def test_each_piece_of_a_candidate_is_masked(name):
    _, ask = serve(name, Kind.MASKED)
    body = {"before": "I saw ", "candidate": ["Paris"], "after": " today"}
    answers = [ask("fill-mask", **body, split=part)[0].json() for part in (None, [6, 11])]
    assert [len(answer["each"][0]["token_logprobs"]) for answer in answers] == [1, 2]
    assert ask("fill-mask", **body, split=[0, 1])[0].status_code == 422
