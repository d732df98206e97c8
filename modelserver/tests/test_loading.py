import io
import json
import math

import plain
import pytest
import sentencepiece
import tiny
import transformers
from caravan_models.kinds import Kind
from caravan_models.lifetime import UnavailableError
from caravan_models.loading import load, load_tokenizer
from caravan_models.routes import finite

OWN_CODE = """
from transformers import GPT2Config, GPT2LMHeadModel

class OwnConfig(GPT2Config):
    model_type = "own"

class OwnModel(GPT2LMHeadModel):
    config_class = OwnConfig
"""


def test_a_models_own_code_runs_only_if_it_is_trusted(tmp_path, chat_model):
    transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=1, n_head=1, n_embd=8)).save_pretrained(tmp_path)
    chat_model.tokenizer.save_pretrained(tmp_path)
    (tmp_path / "own.py").write_text(OWN_CODE)
    config = json.loads((tmp_path / "config.json").read_text())
    classes = {"AutoConfig": "own.OwnConfig", "AutoModelForCausalLM": "own.OwnModel"}
    (tmp_path / "config.json").write_text(json.dumps(config | {"model_type": "own", "auto_map": classes}))
    with pytest.raises(UnavailableError, match="set trust_remote_code: true"):
        load(str(tmp_path))
    assert type(load(str(tmp_path), trust_remote_code=True).network).__name__ == "OwnModel"


def test_a_tokenizer_that_is_only_a_sentencepiece_model(tmp_path):
    """As mDeBERTa's is."""
    trained = io.BytesIO()
    lines = iter(["we saw Beirut", "we saw Paris"])
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=trained, vocab_size=14, minloglevel=2
    )
    (tmp_path / "spm.model").write_bytes(trained.getvalue())
    transformers.DebertaV2Config().save_pretrained(tmp_path)
    assert "".join(load_tokenizer(str(tmp_path), for_words=True).tokenize("we saw")) == "▁we▁saw"


def test_a_log_probability_that_json_lacks_is_marked():
    assert finite([math.nan, -math.inf, -2.5]) == [-9999, -9999, -2.5]


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text()) | changes
    (folder / "config.json").write_text(json.dumps({key: value for key, value in config.items() if value is not None}))


@pytest.mark.parametrize(
    ("family", "architecture"),
    [
        ("bert", None),
        ("bert", "BertModel"),
        ("bert", "BertLMHeadModel"),
        ("bert", "BertForPreTraining"),
        ("xlm-roberta", None),
        ("xlm", "XLMWithLMHeadModel"),
        ("flaubert", "FlaubertWithLMHeadModel"),
    ],
)
def test_an_encoder_is_masked_whatever_its_config_calls_it(tmp_path, family, architecture):
    network = tiny.save(tmp_path, Kind.MASKED.value, family)
    edit_config(tmp_path, architectures=architecture and [architecture])
    server = tiny.Server(load(str(tmp_path)))
    assert server.listed()["kind"] == "masked"
    plain.check_clozes(server, network)


@pytest.mark.parametrize(("family", "flag"), [("bert", "is_decoder"), ("xlm", "causal")])
def test_unless_it_was_trained_as_a_decoder(tmp_path, family, flag):
    network = tiny.save(tmp_path, Kind.CAUSAL.value, family, **{flag: True})
    plain.check_likelihoods(tiny.Server(load(str(tmp_path))), network)


@pytest.mark.parametrize(
    ("auto_class", "family"),
    [
        (transformers.AutoModel, "bert"),
        (transformers.AutoModel, "xlm"),
        (transformers.AutoModel, "distilbert"),
        (transformers.AutoModelForPreTraining, "electra"),
        (transformers.AutoModelForSequenceClassification, "gpt2"),
        (transformers.AutoModelForSequenceClassification, "bart"),
    ],
)
def test_a_model_with_no_trained_head_is_refused(tmp_path, auto_class, family):
    tiny.save(tmp_path, auto_class, family)
    with pytest.raises(UnavailableError, match="has no trained head"):
        load(str(tmp_path))


def test_a_model_that_cannot_run_is_refused_with_the_cause(tmp_path):
    """A Fourier transform has no form in bfloat16."""
    tiny.save(tmp_path, Kind.MASKED.value, "fnet")
    with pytest.raises(UnavailableError, match="cannot run it here: Unsupported dtype"):
        tiny.Server(load(str(tmp_path), precision="bfloat16"))
