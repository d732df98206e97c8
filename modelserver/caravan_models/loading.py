"""Loads a model, on a GPU if there is one."""

import hashlib
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.utils.hub import cached_file


class UnavailableError(Exception):
    """The model cannot be fetched, or is not one that can be served."""


class Kind(Enum):
    CAUSAL = transformers.AutoModelForCausalLM
    SEQ2SEQ = transformers.AutoModelForSeq2SeqLM
    MASKED = transformers.AutoModelForMaskedLM
    TAGGER = transformers.AutoModelForTokenClassification
    EXTRACTOR = transformers.AutoModelForQuestionAnswering


@dataclass(frozen=True)
class Model:
    name: str
    root: str
    revision: str
    kind: Kind
    network: Any
    tokenizer: Any
    max_length: int


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def kind_of(config: Any) -> Kind:
    architecture = (config.architectures or [""])[0]
    if architecture.endswith("ForTokenClassification"):
        return Kind.TAGGER
    if architecture.endswith("ForQuestionAnswering"):
        return Kind.EXTRACTOR
    if architecture.endswith(("ForMaskedLM", "ForPreTraining")):
        return Kind.MASKED
    return Kind.SEQ2SEQ if config.is_encoder_decoder else Kind.CAUSAL


def revision_of(name: str) -> str:
    """Returns the commit of a model on the hub, or a digest of the weights in a folder."""
    if not Path(name).is_dir():
        return Path(str(cached_file(name, "config.json"))).parent.name
    digest = hashlib.sha256()
    for path in sorted(Path(name).iterdir()):
        if path.suffix in (".safetensors", ".bin"):
            with path.open("rb") as weights:
                digest.update(hashlib.file_digest(weights, "sha256").digest())
    return digest.hexdigest()[:40]


def load_tokenizer(name: str, *, for_words: bool, trust_remote_code: bool = False) -> Any:
    read = partial(transformers.AutoTokenizer.from_pretrained, name, trust_remote_code=trust_remote_code)
    tokenizer: Any = read()
    if for_words and not getattr(tokenizer, "add_prefix_space", True):
        # Otherwise a byte-level tokenizer would run the words together.
        return read(add_prefix_space=True)
    return tokenizer


def max_length_of(config: Any, tokenizer: Any) -> int:
    positions = getattr(config.get_text_config(), "max_position_embeddings", None) or 1 << 20
    return int(min(positions, tokenizer.model_max_length))


def load(name: str, *, trust_remote_code: bool = False) -> Model:
    """trust_remote_code is always passed on: left unsaid, transformers asks on standard input, and waits."""
    transformers.logging.set_verbosity_error()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=trust_remote_code)
        kind = kind_of(config)
        tokenizer = load_tokenizer(name, for_words=kind is Kind.TAGGER, trust_remote_code=trust_remote_code)
        device = best_device()
        # Half precision is what lets a large model fit a GPU, but most processors only emulate it.
        dtype = "auto" if device == "cuda" else torch.float32
        network, report = kind.value.from_pretrained(
            name, dtype=dtype, output_loading_info=True, trust_remote_code=trust_remote_code
        )
    except (OSError, ValueError, ImportError) as error:
        if "trust_remote_code" in str(error) and not trust_remote_code:
            raise UnavailableError(
                f"{name} comes with Python code of its own, which would run as you. "
                "If you trust it, set trust_remote_code: true for this model in the settings"
            ) from error
        raise UnavailableError(f"cannot load {name}: {' '.join(str(error).split())[:400]}") from error
    if report["missing_keys"]:
        raise UnavailableError(f"{name} lacks weights, which would be random: {sorted(report['missing_keys'])[:3]}")
    # A folder is known by its weights, wherever it lies.
    root = "folder" if Path(name).is_dir() else name
    limit = max_length_of(config, tokenizer)
    return Model(name, root, revision_of(name), kind, network.to(device).eval(), tokenizer, limit)
