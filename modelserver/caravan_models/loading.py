"""Loads a model, on a GPU if there is one."""

from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any

import torch
import transformers

from .lifetime import UnavailableError
from .revisions import digest_of, resolve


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


def load_tokenizer(name: str, *, for_words: bool, revision: str | None = None, trust_remote_code: bool = False) -> Any:
    read = partial(
        transformers.AutoTokenizer.from_pretrained, name, revision=revision, trust_remote_code=trust_remote_code
    )
    tokenizer: Any = read()
    if for_words and not getattr(tokenizer, "add_prefix_space", True):
        # Otherwise a byte-level tokenizer would run the words together.
        return read(add_prefix_space=True)
    return tokenizer


def max_length_of(config: Any, tokenizer: Any) -> int:
    positions = getattr(config.get_text_config(), "max_position_embeddings", None) or 1 << 20
    return int(min(positions, tokenizer.model_max_length))


def load(name: str, *, precision: str | None = None, trust_remote_code: bool = False) -> Model:
    """trust_remote_code is always passed on: left unsaid, transformers asks on standard input, and waits."""
    transformers.logging.set_verbosity_error()
    # Every file is read at the commit, since a branch can move meanwhile.
    repository, commit = resolve(name)
    source: dict[str, Any] = {"revision": commit, "trust_remote_code": trust_remote_code}
    try:
        config = transformers.AutoConfig.from_pretrained(repository, **source)
        kind = kind_of(config)
        tokenizer = load_tokenizer(repository, for_words=kind is Kind.TAGGER, **source)
        device = best_device()
        # Half precision is what lets a large model fit a GPU, but most processors only emulate it.
        dtype = precision or ("auto" if device == "cuda" else "float32")
        network, report = kind.value.from_pretrained(repository, dtype=dtype, output_loading_info=True, **source)
    except (OSError, ValueError, ImportError) as error:
        if "trust_remote_code" in str(error) and not trust_remote_code:
            raise UnavailableError(
                f"{name} comes with Python code of its own, which would run as you. "
                "If you trust it, set trust_remote_code: true for this model in the settings"
            ) from error
        raise UnavailableError(f"cannot load {name}", error) from error
    if report["missing_keys"]:
        raise UnavailableError(f"{name} lacks weights, which would be random: {sorted(report['missing_keys'])[:3]}")
    # A folder is known by its weights, wherever it lies.
    root, weights = (repository, commit) if commit else ("folder", digest_of(name))
    limit = max_length_of(config, tokenizer)
    return Model(name, root, weights, kind, network.to(device).eval(), tokenizer, limit)
