"""Cross-validation, against scikit-learn's GridSearchCV doing the same job on the same cores."""

import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd

from cutline.crossval.learners.catalogue import ModelGrid
from cutline.crossval.running import cross_validate
from cutline.crossval.setup.preparing import prepare
from cutline.crossval.setup.request import Request
from cutline.crossval.setup.sample_tables import sample_tables
from cutline.crossval.setup.survey import Survey
from cutline.data.read.document import read_table
from tests.benchmarks.bench_tables import write_wide
from tests.benchmarks.harness import CUTLINE, Row, duration, faster, made, process, seconds

TEXTBOOK = sample_tables()[0].path
# The same five metrics that Cutline gives for every candidate.
PEER = """
import pandas as pd
from sklearn.metrics import cohen_kappa_score, make_scorer, recall_score
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.tree import DecisionTreeClassifier

def search(path, model, grid, repeats, jobs, every_metric=True):
    rows = pd.read_csv(path)
    scoring = {"auc": "roc_auc"}
    if every_metric:
        scoring |= {"sensitivity": "recall", "specificity": make_scorer(recall_score, pos_label=0),
                    "accuracy": "accuracy", "kappa": make_scorer(cohen_kappa_score)}
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=repeats, random_state=1)
    GridSearchCV(model, grid, cv=folds, scoring=scoring, refit="auc", n_jobs=jobs).fit(
        rows.iloc[:, :-1].to_numpy(float), (rows.outcome == "successful").to_numpy(int))

TREE = DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7), {"ccp_alpha": [0.0005, 0.001, 0.005, 0.05]}
"""
SPARSE_PEER = """
import sys, pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

rows = pd.read_csv(sys.argv[1])
model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression(max_iter=300))
grid = {"logisticregression__C": [1e9, 1, 0.1]}
GridSearchCV(model, grid, cv=5, scoring="roc_auc", n_jobs=-1).fit(rows.iloc[:, :-1], rows.outcome)
"""


def ours(path, key, repeats):
    models = (ModelGrid.of(key),)
    request = Request("outcome", scheme="kfold", repeats=repeats, models=models, test_share=0, may_nest=False)
    return cross_validate(prepare(Survey(read_table(path)), request))


def other_models():
    """Each with its peer, the peer's grid, and how much faster it should be."""
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    def scaled(model):
        return Pipeline([("scale", StandardScaler()), ("m", model)])

    network = MLPClassifier(activation="tanh", solver="lbfgs", alpha=1, max_iter=500, tol=1e-3, random_state=1)
    yield "logistic", scaled(LogisticRegression(solver="newton-cholesky")), {"m__C": [np.inf, 1, 0.1]}, 10, 2
    boosting = HistGradientBoostingClassifier(
        max_depth=4, learning_rate=0.15, l2_regularization=1, early_stopping=False
    )
    yield "boosting", boosting, {"max_iter": list(ModelGrid.of("boosting").tried("rounds"))}, 3, 2
    yield "knn", scaled(KNeighborsClassifier()), {"m__n_neighbors": [5, 11, 21, 41]}, 10, 2
    yield "forest", RandomForestClassifier(), {"min_samples_split": [2, 10, 40, 160]}, 1, 2
    yield "svm", scaled(SVC()), {"m__C": [0.25, 1, 4]}, 1, 1
    yield "network", scaled(network), {"m__hidden_layer_sizes": [1, 3, 8]}, 3, 1


def wide_table(bench):
    path, random = bench.folder / "cases-100000x30.csv", np.random.default_rng(1)
    if not path.exists():
        values = random.normal(size=(100_000, 30)).round(4)
        rows = pd.DataFrame(values[:, :25]).add_prefix("x")
        for index in range(25, 30):
            rows[f"x{index}"] = np.array(list("abcdef"))[np.digitize(values[:, index], [-1, -0.5, 0, 0.5, 1])]
        rows["outcome"] = (values[:, ::5].sum(axis=1) + random.logistic(size=len(rows)) > 0).astype(int)
        rows.to_csv(path, index=False)
    return path


def coded_table(bench):
    path, random = bench.folder / "cases-100000x40-categories.csv", np.random.default_rng(1)
    if not path.exists():
        codes, effects = random.integers(60, size=(100_000, 40)), random.normal(0, 0.3, (40, 60))
        rows = pd.DataFrame(codes).add_prefix("c").map(lambda code: f"{chr(97 + code % 26)}{'xyz'[code // 26]}")
        rows["outcome"] = (effects[np.arange(40), codes].sum(axis=1) + random.logistic(size=len(rows)) > 0).astype(int)
        rows.to_csv(path, index=False)
    return path


def run(bench):
    peer = {}
    exec(PEER, peer)

    def best_peer(model, grid, repeats, **more):
        """On all cores, with its workers already started; a short job is also tried in one process."""
        search = partial(peer["search"], TEXTBOOK, model, grid, repeats, **more)
        with warnings.catch_warnings(action="ignore"):
            shared = seconds(partial(search, -1), 1)
            return min(shared, seconds(partial(search, 1), 1)) if shared < 3 else shared

    peer["search"](TEXTBOOK, *peer["TREE"], 1, -1)
    job, time = "Tree, 10 x 10 folds, 4 values of cp, 4,830 x 3", seconds(lambda: ours(TEXTBOOK, "tree", 10))
    yield faster(job, time, "GridSearchCV", best_peer(*peer["TREE"], 10), 3)
    yield faster("The same", time, "GridSearchCV for AUC alone", best_peer(*peer["TREE"], 10, every_metric=False), 3)
    words = ["--target", "outcome", "--model", "tree", "--repeats", "10", "--test-share", "0", "--no-nested"]
    whole = process([*CUTLINE, "cv", TEXTBOOK, *words], 2)[0]
    for name, every in (("GridSearchCV script", True), ("script for AUC alone", False)):
        scripts = (f"{PEER}\nsearch({str(TEXTBOOK)!r}, *TREE, 10, {jobs}, {every})" for jobs in (-1, 1))
        yield faster(
            "The same, whole process", whole, name, min(process([sys.executable, "-c", s])[0] for s in scripts), 2
        )
    for key, model, grid, repeats, times in other_models():
        ModelGrid.of(key).learner.load()
        time = seconds(partial(ours, TEXTBOOK, key, repeats), 1)
        job = f"{ModelGrid.of(key).learner.name}, {repeats} x 10 folds, its usual grid, 4,830 x 3"
        yield faster(job, time, "GridSearchCV", best_peer(model, grid, repeats), times)
    words = ["--target", "outcome", "--model", "logistic", "--folds", "5", "--test-share", "0", "--no-nested"]
    time, memory = process([*CUTLINE, "cv", coded_table(bench), *words])
    script, script_memory = process([sys.executable, "-c", SPARSE_PEER, coded_table(bench)])
    yield faster("Logistic regression, 100,000 x 40 categories of 60 values", time, "sparse pipeline", script, 1)
    beside = f"{script_memory:.0f} MB in its largest process"
    yield Row("Its peak memory", f"{memory:.0f} MB", beside, "within 1.5x", memory <= 1.5 * script_memory)
    genes = made(bench.folder / "wide.csv", lambda path: write_wide(path, 500))
    time = process([*CUTLINE, "cv", genes, "--target", "truth"])[0]
    yield Row("The default models, 500 x 2,000, whole process", duration(time))
    time, memory = process([*CUTLINE, "cv", wide_table(bench), "--target", "outcome"])
    job = "The default models, 100,000 x 30, whole process"
    yield Row(job, f"{duration(time)}, {memory:.0f} MB", "", "under 1 GB", memory < 1000)
