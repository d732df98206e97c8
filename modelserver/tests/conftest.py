import logging

import pytest
import transformers
from caravan_models.loading import load


@pytest.fixture(scope="session")
def chat_model():
    return load("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(autouse=True)
def no_logged_deprecation():
    """pyproject.toml makes deprecation warnings errors, but transformers writes some to its log instead."""
    messages = []
    handler = logging.Handler()
    handler.emit = lambda record: messages.append(record.getMessage())
    transformers.logging.add_handler(handler)
    yield
    transformers.logging.get_logger().removeHandler(handler)
    assert [message for message in messages if "deprecated" in message.lower()] == []
