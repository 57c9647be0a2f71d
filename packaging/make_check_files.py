"""Writes the same six made-up cases in each format that needs a library, for the self-check to open."""

import gzip
from pathlib import Path

import pandas as pd
import pyreadstat
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "self-check"
TRUTH, SCORE = ["yes", "yes", "no", "yes", "no", "no"], [0.9, 0.8, 0.7, 0.6, 0.3, 0.2]

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    cases = pd.DataFrame({"truth": TRUTH, "score": SCORE})
    european = cases.assign(région="Rhône côté été").to_csv(sep=";", decimal=",", index=False).encode("cp1252")
    (FOLDER / "cases.csv.gz").write_bytes(gzip.compress(european, mtime=0))
    cases.to_json(FOLDER / "cases.json", orient="records")
    cases.to_excel(FOLDER / "cases.xlsx", index=False, engine="xlsxwriter")
    cases.to_stata(FOLDER / "cases.dta", write_index=False)
    pyreadstat.write_sav(cases, FOLDER / "cases.sav")
    columns = {"truth": Array(TRUTH, DataType.string()), "score": Array(SCORE, DataType.float64())}
    write_parquet(Table.from_pydict(columns), FOLDER / "cases.parquet")
