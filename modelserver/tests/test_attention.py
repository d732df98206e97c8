import random

import pytest
import tiny
import torch
from caravan_models.attention import BLOCK_TOKENS
from caravan_models.kinds import Kind
from caravan_models.loading import load
from caravan_models.trees import trees


@pytest.mark.parametrize("seed", range(3))
@torch.inference_mode()
def test_blocks_weigh_fewer_tokens_and_give_what_the_whole_mask_gives(tmp_path, monkeypatch, seed):
    tiny.save(tmp_path, Kind.CAUSAL.value, "llama")
    network, draw = load(str(tmp_path)).network.cpu(), random.Random(seed)  # noqa: S311
    prompts = [draw.choices(range(20, 24), k=draw.randint(2, 30)) for _ in range(40)]
    (tree,) = trees(prompts, range(len(prompts)))
    assert len(tree.nodes) > 4 * BLOCK_TOKENS

    attention, keys_weighed = torch.nn.functional.scaled_dot_product_attention, []

    def watched(query, key, *others, **options):
        keys_weighed.append(key.shape[2])
        return attention(query, key, *others, **options)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", watched)
    inputs = tree.inputs(network)
    in_blocks = network(**inputs).logits
    assert max(keys_weighed) <= BLOCK_TOKENS + 30
    whole = network(**inputs | {"attention_mask": inputs["attention_mask"].clone()}).logits
    assert max(keys_weighed) == len(tree.nodes)
    torch.testing.assert_close(in_blocks, whole, rtol=0, atol=1e-4)
