"""These tests run the package from the checkout, on the program that `make test` builds."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session", autouse=True)
def program_on_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(ROOT / ".tools"), prepend=os.pathsep)
        yield
