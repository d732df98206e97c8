"""Prints one answer of a masked model, with plain transformers."""

import sys

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer


def main(name: str) -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForMaskedLM.from_pretrained(name)
    inputs = tokenizer(f"I ate {tokenizer.mask_token} today.", return_tensors="pt")
    with torch.inference_mode():
        logprobs = model(**inputs).logits[inputs.input_ids == tokenizer.mask_token_id].log_softmax(-1)
    print(logprobs[0, tokenizer.convert_tokens_to_ids("rice")].item(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
