"""Each function gives, for one simulated study in which nothing is there to find, whether the product claimed it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr, ndtri

from cutline.analyses import catalogue
from cutline.analyses.groups import set_group
from cutline.data.dataset import Choices, Model
from cutline.data.opening import interpret
from cutline.data.read.frames import table_of_frame
from cutline.stats import groups, optimism
from cutline.stats.scores import Scores
from cutline.stats.shares import shares_by
from cutline.study.edits import set_threshold
from cutline.study.evaluation import Evaluation
from cutline.study.expected_cost import cost_finding, expected_cost
from cutline.study.study import Study
from cutline.study.summary import summary
from tests.coverage.worlds import World

_CLAIM = "more than luck"
_MARKERS = 20


def _study(sample, **columns):
    """As the product opens a table. Only the truth, the weights and the people are named to it."""
    cases, named = sample.cases, {"weight": "", "cluster": ""}
    frame = pd.DataFrame({"truth": sample.truth, **columns})
    for role, values in (("weight", cases.weights), ("cluster", cases.clusters)):
        if values is not None:
            frame[role], named[role] = values, role
    scores = tuple(name for name in columns if name != "site")
    return Study.of(interpret(table_of_frame(frame), Choices(truth="truth", positive="1", scores=scores, **named)))


def _with_class_scores(sample):
    """Two models, each with a probability for every class."""
    study = _study(sample._replace(truth=sample.truth % 2), first=sample.first[:, 0], second=sample.second[:, 0])
    named = {"first": sample.first, "second": sample.second}
    models = tuple(Model(name, class_scores=values, is_probability=True) for name, values in named.items())
    classes = tuple("abcde"[: sample.first.shape[1]])
    predictions = replace(study.data.predictions, classes=classes, truth=sample.truth, models=models, positive=None)
    return Study.of(replace(study.data, predictions=predictions))


def _sentences(study, analysis, key):
    part = next(part for part in catalogue.ANALYSES[analysis].parts if part.key == key)
    return part.build(Evaluation(study)).sentences


def equal_models(world, sample):
    if sample.first.ndim == 1:
        study = _study(sample, first=sample.first, second=sample.second)
    else:
        study = _with_class_scores(sample)
    said = _sentences(study, "compare", "compare-tests")
    return {
        f"one model has the higher {words}": any(_CLAIM in sentence and words in sentence for sentence in said)
        for words in ("ROC AUC", "accuracy")
    }


def perfect_probabilities(world, sample):
    if world.spread != 1:
        return {}
    said = _sentences(_study(sample, first=sample.first), "calibration", "reliability")
    return {"the probabilities are off": any(sentence.startswith("The probabilities") for sentence in said)}


def useless_model(world, sample):
    """The class's own part is taken out of the scores, and they flag about as many as are positive."""
    if world.spread != 1 or world.weights == "two-phase":  # there, what is left still tells the classes apart
        return {}
    noise = (logit(sample.first) - logit(world.prevalence)) / world.shift + world.shift * (0.5 - sample.truth)
    said = " ".join(summary(Evaluation(_study(sample, first=expit(noise + ndtri(world.prevalence))))))
    claims = (_CLAIM, "times as likely", "is better than", "is good")
    return {"a useless model beats guessing or chance": any(claim in said for claim in claims)}


def _sites(sample, count):
    people = np.arange(len(sample.truth)) if sample.cases.clusters is None else sample.cases.clusters
    return people % count


def equal_groups(world, sample):
    """Each group is as large as 50 people."""
    study = _study(sample, first=sample.first, site=[f"site {each}" for each in _sites(sample, world.units // 50)])
    said = _sentences(set_group(study, "site"), "groups", "group-gaps")
    return {"some group differs": any(_CLAIM in sentence for sentence in said)}


def group_tests(world, sample):
    """The tests that the verdict on groups is made from, before it allows for trying several measures."""
    count = world.units // 50
    sites, scores = _sites(sample, count), Scores(sample.truth, sample.first, 2, 1, cases=sample.cases)
    shares = shares_by(sites, count, (sample.first >= world.threshold) == sample.truth, sample.cases)
    parts = [(scores.take(sites == site), 1) for site in range(count)]
    return {
        "groups differ in accuracy": groups.shares_differ(shares) < 0.05,
        "groups differ in AUC": groups.aucs_differ(parts) < 0.05,
        "the widest gap in accuracy excludes 0": groups.widest_gap(shares).low > 0,
        "the widest gap in AUC excludes 0": groups.widest_auc_gap(parts).low > 0,
    }


def best_of_noise(world, sample):
    random = np.random.default_rng(int(sample.first[0] * 2**52))
    markers = [(Scores(sample.truth, noise, 2, 1), 1) for noise in random.normal(size=(_MARKERS, len(sample.truth)))]
    best = optimism.best_of(markers)
    apparent = max(scores.areas(1).auc.value for scores, _ in markers)
    return {
        f"the best of {_MARKERS} useless markers excludes 0.5": not best.low <= 0.5 <= best.high,
        "error of the best AUC as found": apparent - 0.5,
        "error of the best AUC corrected": best.value - 0.5,
    }


GROUPED = {
    "Small": [World(f"{count} groups of 50", 50 * count, 0.4, 0.85) for count in (5, 20)],
    "Clusters": [World("10 groups of 50 x 3", 500, 0.4, 0.85, rows_each=3, correlation=0.6)],
    "Weights": [World("10 groups of 50, uneven weights", 500, 0.4, 0.85, weights="uneven")],
}


def breaking_even(world, sample):
    """A miss costs just so much that the model is worth no more than flagging no one."""
    found, alarmed = ndtr(world.shift / 2 / world.spread), ndtr(-world.shift / 2)
    miss = float((1 - world.prevalence) * alarmed / (world.prevalence * found))
    study = set_threshold(_study(sample, first=sample.first), world.threshold, "1")
    evaluation = Evaluation(replace(study, costs=(("1", "0", miss),)))
    (said,) = cost_finding(evaluation, expected_cost(evaluation))
    return {"a model that breaks even saves or loses money": "luck" not in said and "the same" not in said}
