"""Compares studies without the project's own code."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass

import numpy as np


def plain(value):
    """Everything in the value but its paths, with types and every bit of every number."""
    if value is None or type(value) in (str, int, float, bool):
        return repr(value)
    if is_dataclass(value):
        return type(value), {
            each.name: plain(getattr(value, each.name)) for each in fields(value) if each.name != "path"
        }
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [plain(item) for item in value]
    return repr(value.item() if isinstance(value, np.generic) else value)
