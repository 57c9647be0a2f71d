"""The tables of cases that ship with the program. packaging/make_tables.py simulates them."""

from pathlib import Path
from typing import NamedTuple

from cutline.assets import resource


class SampleTable(NamedTuple):
    title: str
    about: str
    path: Path
    target: str
    positive: str | None


def sample_tables() -> tuple[SampleTable, ...]:
    return tuple(
        SampleTable(title, about, resource("tables", f"simulated_{name}.csv"), target, positive)
        for title, about, name, target, positive in (
            ("Job seekers", "4,830 simulated people, three predictors: who finds work?", "job_seekers", "outcome", "successful"),
            ("Clinic visits", "Simulated patients who each come several times: rows in groups.", "clinic_visits", "relapse", "yes"),
            ("Loans", "Three simulated years of loans, with dates: predicting the future.", "loans", "defaulted", "yes"),
            ("Seeds", "A small simulated table with three classes.", "seeds", "variety", None),
        )
    )  # fmt: skip
