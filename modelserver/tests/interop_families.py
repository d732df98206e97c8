"""Checks the server against transformers in every family that it knows. `make interop-families` runs this."""

import plain
import pytest
import tiny
import torch
from caravan_models.kinds import Kind
from caravan_models.loading import load
from caravan_models.trials import reads_ahead
from transformers.models.auto import modeling_auto

EVERY_FAMILY = {
    Kind.CAUSAL: modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    Kind.MASKED: modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    Kind.SEQ2SEQ: modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
}


def save_if_transformers_can_run_it(folder, kind, family):
    """Some families cannot be made tiny by tiny.SIZES alone, or need images or sound."""
    try:
        is_dual = kind is Kind.CAUSAL and hasattr(tiny.make_config(family), "is_decoder")
        settings = {"is_decoder": True} if is_dual else {}
        with torch.device("meta"):
            if kind.value.from_config(tiny.make_config(family, **settings)).num_parameters() > 20_000_000:
                pytest.skip("it is still large")
        network = tiny.save(folder, kind.value, family, **settings)
        kind.value.from_pretrained(folder)
        if kind is Kind.MASKED:
            plain.logprobs(network, plain.ids(plain.START))
        else:
            plain.reply(network, *plain.QUESTIONS[0])
    except Exception as error:
        pytest.skip(f"transformers cannot run it: {error!r:.100}")
    return network


@pytest.mark.parametrize(("kind", "family"), [(kind, name) for kind, names in EVERY_FAMILY.items() for name in names])
def test_every_family(tmp_path, kind, family):
    network = save_if_transformers_can_run_it(tmp_path, kind, family)
    model = load(str(tmp_path))
    server = tiny.Server(model)
    if model.kind is Kind.MASKED:
        plain.check_clozes(server, network)
    else:
        plain.check_replies(server, network)
    if model.kind is Kind.CAUSAL:
        assert reads_ahead(model) == (family in ("cpmant", "xlnet"))
        if not reads_ahead(model):
            plain.check_likelihoods(server, network)
