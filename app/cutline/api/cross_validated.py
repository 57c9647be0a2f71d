"""The result of a cross-validation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cutline.analyses import applying
from cutline.api import frames
from cutline.api.result import Result
from cutline.charts.json_values import estimate_json
from cutline.charts.section import Section
from cutline.crossval.predictions import predictions_table
from cutline.crossval.results.as_json import crossval_json
from cutline.crossval.results.result import CrossValidation
from cutline.crossval.results.sections import sections
from cutline.data.writing import frame_of
from cutline.study.study import Study

if TYPE_CHECKING:
    import pandas as pd


class CrossValidated(Result):
    """`metrics` and `models` hold the honest estimates. `matrix` and the rest describe the held-out predictions."""

    def __init__(self, crossval: CrossValidation, study: Study) -> None:
        super().__init__(study)
        self._crossval = crossval

    @property
    def metrics(self) -> pd.DataFrame:
        """The winning model's figures to quote."""
        quoted = zip(self._crossval.outcome.metrics, self._crossval.estimates, strict=True)
        return frames.estimates({key: estimate_json(estimate) for key, estimate in quoted})

    @property
    def models(self) -> pd.DataFrame:
        pairs = zip(self._crossval.outcome.models, self._json["models"], strict=True)
        return frames.values({model.name: plain["estimate"]["metrics"] for model, plain in pairs}, "model")

    @property
    def predictions(self) -> pd.DataFrame:
        """Every model's held-out predictions. `row` is counted from 1."""
        return frame_of(predictions_table(self._crossval))

    @cached_property
    def _json(self) -> dict[str, Any]:
        return crossval_json(self._crossval) | applying.applied_json(self._evaluation)

    def _sections(self) -> Iterator[Section]:
        yield from sections(self._crossval)
        if applying.ANALYSIS.made(self._evaluation):
            yield from applying.ANALYSIS.sections(self._evaluation)
