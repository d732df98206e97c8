"""No test here needs a GPU: a placement is worked out from a config and the free bytes."""

import plain
import pytest
import tiny
import torch
import transformers
from caravan_models.kinds import Kind
from caravan_models.lifetime import UnavailableError
from caravan_models.loading import load
from caravan_models.placement import Placement, place
from caravan_models.trials import TEXTS, logits_of

GB = 10**9


def place_7b(free, precision=None, **settings):
    """Llama's default sizes make 6.7 billion parameters."""
    config = transformers.LlamaConfig(**{"dtype": "bfloat16"} | settings)
    return place("m", Kind.CAUSAL, config, precision, [size * GB for size in free])


def test_float32_is_taken_wherever_it_fits():
    assert place_7b([]).dtype == "float32"
    assert place_7b([80, 80]) == Placement("float32", "cuda:0")
    assert place_7b([20, 20]) == Placement("float32", "auto", {0: 18 * GB, 1: 18 * GB})


def test_and_otherwise_a_half_precision_that_the_model_can_take():
    assert place_7b([24]) == Placement("bfloat16", "cuda:0")
    assert place_7b([24], dtype="float16").dtype == "float16"
    assert place_7b([24], dtype="float32").dtype == "bfloat16"
    assert place_7b([10, 10]) == Placement("bfloat16", "auto", {0: 9 * GB, 1: 9 * GB})


def test_a_name_keeps_its_precision_or_is_told_what_to_do():
    assert place_7b([80], "bfloat16").dtype == place_7b([], "bfloat16").dtype == "bfloat16"
    with pytest.raises(UnavailableError, match=r"takes 27\.0 GB in float32.* 24\.0 GB .*--precision bfloat16"):
        place_7b([24], "float32")
    with pytest.raises(UnavailableError, match=r"takes 13\.5 GB in bfloat16.*You can use more GPUs, or .*--url"):
        place_7b([8])


def test_a_quantized_model_is_sized_by_transformers():
    assert place_7b([10], quantization_config={"quant_method": "mxfp4"}) == Placement("auto", "auto", {0: 9 * GB})


def test_a_model_that_spills_onto_the_disk_is_refused(tmp_path, monkeypatch):
    """The CPU stands in for a GPU that is too small."""
    network = tiny.save(tmp_path, Kind.CAUSAL.value, "llama")
    size = 4 * network.num_parameters()
    monkeypatch.setattr("caravan_models.loading.place", lambda *_, **__: Placement("float32", "auto", {"cpu": room}))
    room = 2 * size
    plain.check_replies(tiny.Server(load(str(tmp_path))), network)
    room = size // 2
    with pytest.raises(UnavailableError, match="leaves no room to run"):
        load(str(tmp_path))


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
@pytest.mark.parametrize(
    ("kind", "family"),
    [
        (Kind.CAUSAL, "gemma2"),
        (Kind.CAUSAL, "mamba"),
        (Kind.MASKED, "bert"),
        (Kind.SEQ2SEQ, "bart"),
        (Kind.TAGGER, "bert"),
        (Kind.EXTRACTOR, "bert"),
    ],
)
@torch.inference_mode()
def test_the_last_layer_computes_in_float32(tmp_path, kind, family, precision):
    tiny.save(tmp_path, kind.value, family, initializer_range=0.1)
    half, whole = load(str(tmp_path), precision=precision), load(str(tmp_path))
    assert tiny.Server(half).listed()["precision"] == precision
    logits, exact = (logits_of(model, model.encode(TEXTS[:1])) for model in (half, whole))
    assert (logits != logits.to(half.network.dtype)).float().mean() > 0.9
    assert torch.allclose(logits, exact, atol=0.1)
