"""Finds the files that ship with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Wheels and frozen builds carry the folder inside the package; a checkout has it at the top.
_RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1] / "resources"


def resource(*parts: str) -> Path:
    return _RESOURCES.joinpath(*parts)
