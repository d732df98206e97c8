"""Gives every folder of tests the mark `long`."""

import os

import pytest


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("long") and not os.environ.get("LONG"):
        pytest.skip("`make test-long` runs this")
