"""Tells from a model's config what it was trained to do."""

from enum import Enum
from typing import Any

import transformers

from .lifetime import UnavailableError


class Kind(Enum):
    CAUSAL = transformers.AutoModelForCausalLM
    SEQ2SEQ = transformers.AutoModelForSeq2SeqLM
    MASKED = transformers.AutoModelForMaskedLM
    TAGGER = transformers.AutoModelForTokenClassification
    EXTRACTOR = transformers.AutoModelForQuestionAnswering


def kind_of(name: str, config: Any) -> Kind:
    """Whether the checkpoint has the head for this kind shows only when its weights are loaded."""
    architecture = (config.architectures or [""])[0]
    if architecture.endswith(("ForSequenceClassification", "ForMultipleChoice")):
        # It would load without a complaint if its family uses the embeddings as the language model's head.
        raise UnavailableError(
            f"{name} is a {architecture}, which labels whole texts and has no trained head for words"
        )
    if architecture.endswith("ForTokenClassification"):
        return Kind.TAGGER
    if architecture.endswith("ForQuestionAnswering"):
        return Kind.EXTRACTOR
    if config.is_encoder_decoder:
        return Kind.SEQ2SEQ
    if architecture.endswith("ForMaskedLM") or is_encoder(config):
        return Kind.MASKED
    return Kind.CAUSAL


def is_encoder(config: Any) -> bool:
    """transformers can load BERT and its relatives as causal models too, but only a flag in the config makes one."""
    if getattr(config, "is_decoder", False) or getattr(config, "causal", False):
        return False
    own_classes = getattr(config, "auto_map", {})
    if Kind.CAUSAL.value.__name__ in own_classes:
        return False
    return Kind.MASKED.value.__name__ in own_classes or type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING


def auto_class_of(kind: Kind, config: Any) -> Any:
    """transformers files some causal models that also take images or sound, such as Magistral, under other classes."""
    family = type(config)
    if kind is Kind.CAUSAL and family not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        if family in transformers.MODEL_FOR_MULTIMODAL_LM_MAPPING:
            return transformers.AutoModelForMultimodalLM
        if family in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING:
            return Kind.SEQ2SEQ.value
    return kind.value
