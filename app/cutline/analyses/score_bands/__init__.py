"""The cases in bands of their score: how many of each band are positive, and what landing in it says."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutline.analyses.analysis import IN_PRACTICE, Analysis, Fact, Part
from cutline.analyses.needs import is_scored, sweep_of
from cutline.analyses.score_bands.figures import BandFigures, Banding, band_figures, edges_of, set_edges, set_even_bands
from cutline.analyses.score_bands.sections import bands_section
from cutline.analyses.what_if import on_file
from cutline.charts.json_values import Json, estimate_json
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import score_text
from cutline.study.study import Study
from cutline.text.options import Given, Option, as_parts, as_text
from cutline.text.problems import Problem

_WIDTHS = "widths="


class _Asked(NamedTuple):
    bands: int | None  # None where edges are given
    equal_widths: bool = False
    edges: tuple[str, ...] = ()


def _as_banding(value: object) -> _Asked:
    """A lone whole number is a number of bands. In a list, or before a comma, it is an edge."""
    if isinstance(value, str | int | np.integer):
        text = as_text(value).strip().lower()
        if (digits := text.removeprefix(_WIDTHS)).isdecimal():
            return _Asked(int(digits), text != digits)
    return _Asked(None, edges=as_parts(value))


SCORE_BANDS = Option(
    "score_bands",
    "N|EDGE,EDGE",
    f"a table of N bands of equal size, of {_WIDTHS}N, or from your own edges",
    _as_banding,
)


def _apply(study: Study, given: Given) -> Study:
    asked = given.get(SCORE_BANDS)
    if asked is None:
        return study
    sweep_of(Evaluation(study))
    if asked.bands is None:
        return set_edges(study, asked.edges)
    try:
        return set_even_bands(study, asked.bands, asked.equal_widths)
    except Problem as problem:
        raise Problem(problem.what, "For a single edge, put a comma after it.", SCORE_BANDS.usage) from None


def _is_banded(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Banding) is not None and is_scored(evaluation)


def _json(evaluation: Evaluation) -> Json:
    if not _is_banded(evaluation):
        return {}

    def band_json(each: BandFigures) -> Json:
        positives, negatives = each.band.matrix.counts[:, 0].tolist()
        return {
            "from": each.band.low,
            "under": each.band.high,
            "rows": positives + negatives,
            "positives": positives,
            "rate": estimate_json(each.rate),
            "capture": each.capture,
            "lift": each.lift,
            "likelihood_ratio": estimate_json(each.likelihood_ratio),
            "probability_after": estimate_json(each.probability),
            "reversal": each.is_reversal,
        }

    evaluation = on_file(evaluation)
    bands = list(map(band_json, band_figures(evaluation)))
    return {"score_bands": bands if sweep_of(evaluation).low_is_positive else bands[::-1]}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if _is_banded(evaluation):
        yield (
            "Edges of the score bands",
            "; ".join(score_text(evaluation.levels, edge) for edge in edges_of(evaluation)),
        )


ANALYSIS = Analysis(
    key="gain",
    title="Score bands",
    page=IN_PRACTICE,
    parts=(Part("gain", "Score bands, gain and lift", bands_section, is_open=_is_banded),),
    is_supported=is_scored,
    made=_is_banded,
    optional=True,
    settings=(Banding,),
    score_options=(SCORE_BANDS,),
    apply=_apply,
    model_json=_json,
    facts=_facts,
)
