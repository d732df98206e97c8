import pytest
from caravan_models.loading import load


@pytest.fixture(scope="session")
def chat_model():
    return load("HuggingFaceTB/SmolLM2-135M-Instruct")
