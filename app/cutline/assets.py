"""Finds the files that ship with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Wheels and frozen builds carry the folders inside the package; a checkout has them at the top.
_TOP = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]


def resource(*parts: str) -> Path:
    return _TOP.joinpath("resources", *parts)


def manual(*parts: str) -> Path:
    return _TOP.joinpath("docs", *parts)
