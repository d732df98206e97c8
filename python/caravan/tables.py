"""Saves DataFrames as the tables that the commands read."""

import json
from pathlib import Path

import numpy as np
import pandas as pd


def save(frame: pd.DataFrame, path: Path) -> Path:
    """An index is a column only if it has a name. A list is written in JSON, and a missing value is empty."""
    frame = frame.reset_index(drop=all(name is None for name in frame.index.names))
    # With gaps in it, a column of whole numbers would be written as 1990.0.
    frame.map(_as_cell).convert_dtypes().to_csv(path, index=False, encoding="utf-8", lineterminator="\r\n")
    return path


def _as_cell(value: object) -> object:
    if isinstance(value, set | frozenset):
        value = sorted(value)
    if isinstance(value, list | tuple | np.ndarray):
        return json.dumps([str(item) for item in value], ensure_ascii=False) if len(value) else None
    return value
