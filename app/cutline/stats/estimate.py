"""A figure with its uncertainty, or the reason that there is none."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None
    method: str = ""  # how the 95% interval was made
    reason: str = ""  # why the value or the interval is missing, or what an average leaves out


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason=reason)
