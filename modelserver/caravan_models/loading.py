"""Loads a model, with its tokenizer."""

from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

import transformers

from .kinds import Kind, auto_class_of, kind_of
from .lifetime import UnavailableError
from .placement import check_placed, free_gpu_bytes, place, widen_last_layer
from .products import use_onednn
from .revisions import digest_of, resolve

NO_LIMIT = 1 << 20  # The window, in tokens, of a model that states none.


@dataclass(frozen=True)
class Model:
    name: str
    root: str
    revision: str
    kind: Kind
    network: Any
    tokenizer: Any
    max_length: int

    def encode(self, texts: list[str]) -> list[list[int]]:
        """Returns each text's tokens, with the special tokens that the model expects."""
        return [tokens[: len(tokens) - self.unwanted_ending] for tokens in self.tokenizer(texts)["input_ids"]]

    @cached_property
    def unwanted_ending(self) -> int:
        """Some tokenizers close each text with EOS or [SEP], which a causal model would score as part of the entity."""
        if self.kind is not Kind.CAUSAL:
            return 0
        is_added: list[int] = self.tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
        return is_added[::-1].index(0)


def load_tokenizer(name: str, *, for_words: bool, revision: str | None = None, trust_remote_code: bool = False) -> Any:
    read = partial(
        transformers.AutoTokenizer.from_pretrained, name, revision=revision, trust_remote_code=trust_remote_code
    )
    tokenizer: Any = read()
    if for_words and not getattr(tokenizer, "add_prefix_space", True):
        # Otherwise a byte-level tokenizer would run the words together.
        return read(add_prefix_space=True)
    return tokenizer


def positions_of(config: Any, *, decoder: bool = False) -> int:
    """Returns how many tokens the config says that a model can read or, with decoder, that its decoder can."""
    own = "max_decoder_position_embeddings" if decoder else "max_encoder_position_embeddings"
    text_config = config.get_text_config(decoder=decoder or None)
    stated = (getattr(text_config, name, None) or 0 for name in (own, "max_position_embeddings", "max_seq_len"))
    return next((positions for positions in stated if positions > 0), NO_LIMIT)


def max_length_of(kind: Kind, config: Any, tokenizer: Any) -> int:
    """RoBERTa's config counts two positions that no token can have, and its tokenizer has the true limit.

    The tokenizer of a causal model often has the length that it was fine-tuned at, which is less than its window.
    """
    positions = positions_of(config)
    if kind is Kind.CAUSAL and positions != NO_LIMIT:
        return positions
    return int(min(positions, tokenizer.model_max_length))


def greedy_settings(kind: Kind, own: Any, tokenizer: Any) -> transformers.GenerationConfig:
    """Keeps only the tokens that open and end a reply. Penalties, bans, beams and sampling would all distort a copy."""
    ends = own.eos_token_id if isinstance(own.eos_token_id, list) else [own.eos_token_id]
    return transformers.GenerationConfig(
        do_sample=False,
        num_beams=1,
        eos_token_id=sorted({*ends, tokenizer.eos_token_id} - {None}) or None,
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=own.bos_token_id,
        decoder_start_token_id=own.decoder_start_token_id,
        forced_bos_token_id=own.forced_bos_token_id if kind is Kind.SEQ2SEQ else None,
    )


def check_tokenizer(name: str, kind: Kind, tokenizer: Any) -> None:
    if kind is Kind.MASKED and tokenizer.mask_token_id is None:
        raise UnavailableError(f"{name} is an encoder, but its tokenizer has no mask token")
    if kind in (Kind.TAGGER, Kind.EXTRACTOR) and not tokenizer.is_fast:
        raise UnavailableError(
            f"the tokenizer of {name} does not say which characters a token covers, so no span can be read from it"
        )


def load(name: str, *, precision: str | None = None, trust_remote_code: bool = False) -> Model:
    """trust_remote_code is always passed on: left unsaid, transformers asks on standard input, and waits."""
    # Every file is read at the commit, since a branch can move meanwhile.
    repository, commit = resolve(name)
    source: dict[str, Any] = {"revision": commit, "trust_remote_code": trust_remote_code}
    free = free_gpu_bytes()
    try:
        config = transformers.AutoConfig.from_pretrained(repository, **source)
        kind = kind_of(name, config)
        tokenizer = load_tokenizer(repository, for_words=kind is Kind.TAGGER, **source)
        check_tokenizer(name, kind, tokenizer)
        placement = place(name, kind, config, precision, free, trust_remote_code=trust_remote_code)
        network, report = auto_class_of(kind, config).from_pretrained(
            repository, output_loading_info=True, **asdict(placement), **source
        )
    except (OSError, ValueError, ImportError) as error:
        if "trust_remote_code" in str(error) and not trust_remote_code:
            raise UnavailableError(
                f"{name} comes with Python code of its own, which would run as you. "
                "If you trust it, set trust_remote_code: true for this model in the settings"
            ) from error
        raise UnavailableError(f"cannot load {name}", error) from error
    if report["missing_keys"]:
        raise UnavailableError(
            f"{name} has no trained head, or lacks other weights that a {kind.name.lower()} model needs. "
            f"These would be random: {', '.join(sorted(report['missing_keys'])[:3])}"
        )
    check_placed(name, network, placement, free)
    widen_last_layer(network)
    use_onednn(network)
    if kind in (Kind.CAUSAL, Kind.SEQ2SEQ):
        # It replaces the model's own, from which generate would take every setting that a call leaves out.
        network.generation_config = greedy_settings(kind, network.generation_config, tokenizer)
    # A folder is known by its weights, wherever it lies.
    root, weights = (repository, commit) if commit else ("folder", digest_of(name))
    return Model(name, root, weights, kind, network.eval(), tokenizer, max_length_of(kind, config, tokenizer))
