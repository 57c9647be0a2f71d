"""Writes the wizard's sample tables to resources/tables. Every row is simulated; none describes anybody real."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "tables"


def drawn(random, log_odds, yes="yes", no="no"):
    return np.where(random.random(len(log_odds)) < expit(log_odds), yes, no)


def with_gaps(random, values, share):
    return pd.Series(values).convert_dtypes().mask(random.random(len(values)) < share)


def job_seekers(random, rows=4830):
    """Steps and an interaction, which suit a tree."""
    age = np.clip(random.normal(41, 12, rows), 18, 64).round().astype(int)
    unemployed = np.clip(random.gamma(1.4, 190, rows), 0, 730).round().astype(int)
    since_job = np.clip(random.gamma(1.1, 260, rows) + 0.3 * unemployed, 1, 2500).round().astype(int)
    log_odds = 0.95 - 0.0006 * unemployed - 1.2 * (age > 52) - 1.3 * (since_job > 330)
    log_odds += 1.3 * (age < 33) * (since_job > 330) * (unemployed < 240) - 1.2 * (unemployed > 400) * (
        since_job <= 330
    )
    outcome = drawn(random, log_odds, "successful", "unsuccessful")
    return {"days_unemployed": unemployed, "age": age, "days_since_last_job": since_job, "outcome": outcome}


def clinic_visits(random, patients=150):
    """Each patient has a lasting risk and telltale measurements, so splitting by rows flatters a flexible model."""
    patient = np.repeat(np.arange(patients), random.integers(3, 8, patients))
    rows = len(patient)

    def lasting(mean, between, within):
        return random.normal(mean, between, patients)[patient] + random.normal(0, within, rows)

    age, weight, pressure, marker = lasting(58, 11, 0), lasting(78, 14, 0.8), lasting(134, 15, 4), lasting(5, 1.3, 0.3)
    smokes = (random.random(patients) < 0.3)[patient]
    log_odds = lasting(-1.3, 2.2, 0) + 1.1 * (marker - 5) + 0.04 * (age - 58) + 0.9 * smokes
    return {
        "patient_id": [f"P{number + 1:03}" for number in patient],
        "age": age.round().astype(int),
        "weight_kg": weight.round(1),
        "blood_pressure": pressure.round().astype(int),
        "marker": with_gaps(random, marker.round(2), 0.06),
        "smoker": np.where(smokes, "yes", "no"),
        "relapse": drawn(random, log_odds),
    }


def loans(random, rows=3000):
    """The channel's effect drifts. One column is an id, one a constant, and one is known only afterwards."""
    day = np.sort(random.integers(0, 3 * 365, rows))
    income, amount = random.lognormal(10.5, 0.4, rows).round(-2), random.lognormal(9, 0.6, rows).round(-2)
    purpose = random.choice(["car", "home", "study", "business", "other"], rows, p=[0.3, 0.25, 0.1, 0.15, 0.2])
    online, late = random.random(rows) < 0.3 + day / 3000, random.poisson(0.5, rows)
    log_odds = -0.7 + np.log(amount / income) * 0.9 + 0.6 * late + 0.8 * (purpose == "business")
    defaulted = drawn(random, log_odds + online * (1.4 - day / 400))
    return {
        "loan_no": np.arange(rows) + 50_001,
        "granted_on": np.datetime64("2021-01-01") + day,
        "amount": amount.astype(int),
        "income": with_gaps(random, income, 0.08),
        "purpose": purpose,
        "channel": np.where(online, "online", "branch"),
        "late_payments": late,
        "currency": "EUR",
        "sent_to_collection": defaulted,
        "defaulted": defaulted,
    }


def seeds(random, rows=240):
    variety = random.integers(3, size=rows)
    length = random.normal(np.array([5.4, 6.1, 5.2])[variety], 0.3)
    return {
        "length_mm": length.round(2),
        "width_mm": random.normal(0.3 * length + np.array([1.65, 1.8, 1.3])[variety], 0.16).round(2),
        "groove_mm": random.normal(0.9 * length + np.array([0.2, 0.45, 0.4])[variety], 0.22).round(2),
        "variety": np.array(["amber", "bold", "slim"])[variety],
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for simulate in (job_seekers, clinic_visits, loans, seeds):
        table = pd.DataFrame(simulate(np.random.default_rng(1)))
        table.to_csv(FOLDER / f"simulated_{simulate.__name__}.csv", index=False, lineterminator="\n")
