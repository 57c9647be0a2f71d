"""What an evaluation or a cross-validation gives back. Each part is worked out when it is asked for."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cutline.analyses import catalogue
from cutline.api import frames
from cutline.charts.section import Section
from cutline.report.as_json import evaluation_json
from cutline.report.as_text import sections_text
from cutline.report.provenance import columns_used
from cutline.study.evaluation import Evaluation
from cutline.study.measures import metrics_json
from cutline.study.overview import overview
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.options import as_parts, as_path
from cutline.text.problems import Problem

if TYPE_CHECKING:
    import pandas as pd

FileName = str | os.PathLike[str]


class Result:
    """Where there are several models, `metrics`, `matrix` and `per_class` are the first one's; see `model`."""

    def __init__(self, study: Study, shown: Sequence[str] = ()) -> None:
        self.study = study
        self._shown = tuple(shown)  # further analyses, by key

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for each metric's key, with its value and the low and high ends of its 95% interval."""
        return frames.estimates(metrics_json(self._evaluation))

    @property
    def corrected(self) -> pd.DataFrame:
        """Like `metrics`, as expected on new cases. It is empty unless a rule chose the cut-off on these cases."""
        return frames.estimates(self._model_json.get("corrected", {}))

    @property
    def matrix(self) -> pd.DataFrame:
        """The real counts, with actual classes in rows and predicted ones in columns."""
        return frames.counts(self._evaluation.matrix.classes, self._evaluation.matrix.counts)

    @property
    def weighted_matrix(self) -> pd.DataFrame:
        """The counts that the metrics follow. Without weights, they are `matrix`."""
        return frames.counts(self._evaluation.matrix.classes, self._evaluation.matrix.cells)

    @property
    def per_class(self) -> pd.DataFrame:
        """A row for each class, set against the rest, and a column for each metric."""
        return frames.values(self._model_json["per_class"], "class")

    @property
    def models(self) -> pd.DataFrame:
        """A row for each model, and a column for each metric."""
        return frames.values({model["name"]: model["metrics"] for model in self._evaluated["models"]}, "model")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the printed summary, by its title."""
        return frames.tables(self._sections())

    @property
    def threshold(self) -> float | None:
        """The cut-off; None where no score decides, or nobody is flagged."""
        threshold: float | None = self._model_json["threshold"]
        return threshold

    @property
    def notes(self) -> list[str]:
        """Every caution, conversion and assumption."""
        return list(self._json["notes"])

    def model(self, name: str) -> Result:
        """The same result, about another of its models."""
        names = [model.name for model in self._evaluation.models]
        if name not in names:
            raise Problem(f"There is no model {formats.quoted(name)}.", f"The models are {formats.listed(names, 15)}.")
        return Result(replace(self.study, model=names.index(name)), self._shown)

    def to_dict(self) -> dict[str, Any]:
        """What the command line's `--json` prints."""
        plain: dict[str, Any] = json.loads(self.to_json())
        return plain

    def to_json(self) -> str:
        """Strict JSON, in ASCII so that any console or pipe carries it."""
        return json.dumps(self._json, allow_nan=False)

    def apply(self, new: object, path: FileName | None = None) -> pd.DataFrame:
        """New cases, a DataFrame or a file, with a decision in every row. `path` also gets them, as .csv or .xlsx."""
        from cutline.api import applying

        return applying.decided_frame(self._evaluation, new, None if path is None else as_path(path))

    def report(self, path: FileName, sections: str | Sequence[str] = ()) -> None:
        """Writes a .pdf, .html, .docx or .xlsx. `sections` is "brief", "standard", "full", or sections by name."""
        from cutline.api import apart, reports

        reports.write_report(self.study, as_path(path), as_parts(sections), apart.draw)

    def save(self, path: FileName) -> None:
        """Writes a .cutline project, which contains the data."""
        from cutline.api import projects

        projects.save(self.study, as_path(path))

    def show(self) -> None:
        """Opens the window on this result, as a program of its own, and returns once it is open."""
        from cutline.api import apart

        apart.show(self.study)

    def __repr__(self) -> str:
        return sections_text(self._sections())

    def _repr_html_(self) -> str | None:
        return self._html

    @cached_property
    def _html(self) -> str | None:
        from cutline.api import apart, reports

        return reports.notebook_html(self._evaluation, apart.draw)

    @cached_property
    def _evaluation(self) -> Evaluation:
        return Evaluation(self.study)

    @cached_property
    def _evaluated(self) -> dict[str, Any]:
        return evaluation_json(self._evaluation, self._shown)

    @cached_property
    def _json(self) -> dict[str, Any]:
        return self._evaluated

    @property
    def _model_json(self) -> dict[str, Any]:
        model: dict[str, Any] = self._evaluated["models"][self.study.model]
        return model

    def _sections(self) -> Iterator[Section]:
        evaluation = self._evaluation
        if self.study.crossval is not None:
            from cutline.crossval.results.sections import sections

            yield from sections(self.study.crossval)
        for model in evaluation.models:
            first, *rest = overview(model)
            columns = f"Columns used: {columns_used(model)}." if self.study.data else ""
            yield from (replace(first, sentences=(*first.sentences, columns)), *rest)
        for section in catalogue.sections(evaluation, [*catalogue.made_keys(evaluation), *self._shown]):
            if section.grids or not section.charts:
                yield section
