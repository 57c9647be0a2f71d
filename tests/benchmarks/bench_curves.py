"""ROC, PR, AUC and AP from scores in memory."""

from cutline.stats.areas import areas
from cutline.stats.sweep import Sweep
from tests.benchmarks.harness import faster, seconds, simulated

KINDS = {"continuous": {"digits": 15}, "heavy ties": {"digits": 2}, "rare positives": {"prevalence": 0.001}}


def ours(truth, score):
    sweep = Sweep.of(score, truth == 1)
    return areas(sweep), sweep.thinned_cuts()


def with_scikit_learn(truth, score):
    from sklearn import metrics

    jobs = metrics.roc_curve, metrics.precision_recall_curve, metrics.roc_auc_score, metrics.average_precision_score
    return [job(truth, score) for job in jobs]


def compare(name, truth, score):
    import rapidstats.metrics as rapid
    import scors

    labels = truth.astype("uint8")
    rust = {
        "rapidstats": seconds(
            lambda: (rapid.roc_auc(truth == 1, score), rapid.average_precision(truth == 1, score)), 1
        ),
        "scors": seconds(lambda: (scors.roc_auc(labels, score), scors.average_precision(labels, score)), 1),
    }
    job, time = f"ROC, PR, AUC and AP, {len(truth):,} scores, {name}", seconds(lambda: ours(truth, score))
    best = min(rust, key=rust.get)
    yield faster(job, time, best, rust[best], 4)
    yield faster("The same", time, "scikit-learn", seconds(lambda: with_scikit_learn(truth, score), 1), 25)


def run(bench):
    for name, kind in KINDS.items():
        yield from compare(name, *simulated(bench.large, **kind))
