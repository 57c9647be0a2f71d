"""Whether a file that is being opened is rather one for the open study to decide."""

import numpy as np

from cutline.analyses.applying.new_scores import lacking_columns
from cutline.analyses.top_class import has_confidence
from cutline.data.dataset import Dataset
from cutline.data.read.columns import column_like
from cutline.data.table import Table
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study


def awaits_decisions(study: Study, table: Table, opened_as: Dataset | None) -> bool:
    """It has what the model needs, and no truth. `opened_as` is how it would be read as a file of its own."""
    evaluation = Evaluation(study)
    has_scores = evaluation.scores is not None or has_confidence(evaluation)
    if study.data is None or not has_scores or lacking_columns(evaluation, table):
        return False
    if opened_as is not None and opened_as.tasks is not None:  # each of which has a truth
        return False
    truth = column_like(table, study.crossval.setup.target if study.crossval else study.data.roles.truth)
    if truth is not None:
        return truth.is_empty
    if opened_as is None:
        return True
    # A column that the study has too is no truth here either, unless it repeats the study's truth.
    shared = column_like(study.data.table, opened_as.roles.truth)
    own = column_like(study.data.table, study.data.roles.truth)
    if shared is None or own is None:
        return shared is not None
    return not np.array_equal(shared.values, own.values, equal_nan=True)
