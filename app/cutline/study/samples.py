"""The examples that ship with the program."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from cutline.assets import resource


class Sample(NamedTuple):
    title: str
    about: str
    credit: str
    path: Path
    positive: str | None


def samples() -> list[Sample]:
    entries = tomllib.loads(resource("samples", "samples.toml").read_text("utf-8"))["sample"]
    return [
        Sample(
            entry["title"], entry["about"], entry["credit"], resource("samples", entry["file"]), entry.get("positive")
        )
        for entry in entries
    ]
