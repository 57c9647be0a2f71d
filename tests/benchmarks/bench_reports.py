"""The time and size of each kind of report, against the same report on 1,000 rows."""

import time

from tests.benchmarks.harness import Row, duration, within

SUFFIXES = (".pdf", ".html", ".docx", ".xlsx")
# The usual report on a small file also has calibration, which would favour the large one.
SECTIONS = ("finding", "matrix", "metrics", "curves", "cautions", "methods", "repeat", "all-metrics")


def first_report(path, target):
    """On a file that was just opened, as the window has it: only the first screen has been worked out."""
    from cutline.cli.reporting import write_report
    from cutline.intake.dataset import Choices
    from cutline.intake.opening import open_files
    from cutline.study.evaluation import Evaluation
    from cutline.study.study import Study

    study = Evaluation(Study.of(open_files([path], Choices()))).prepare().study
    start = time.perf_counter()
    write_report(study, target, (*SECTIONS, "cutoffs") if target.suffix == ".xlsx" else SECTIONS)
    first = time.perf_counter()
    write_report(study, target, (*SECTIONS, "cutoffs") if target.suffix == ".xlsx" else SECTIONS)
    return first - start, time.perf_counter() - first, target.stat().st_size


def run(bench):
    for suffix in SUFFIXES:
        target = bench.folder / f"report{suffix}"
        first_report(bench.csv(1_000), target)  # imports and fonts
        small, large = (first_report(bench.csv(rows), target) for rows in (1_000, bench.large))
        job = f"Report as {suffix}, {bench.large:,} rows"
        yield within(job, large[1], "1,000 rows", small[1], 1.5)
        yield Row(
            "The same, with Brier score and log loss still to work out",
            duration(large[0]),
            f"1,000 rows {duration(small[0])}",
        )
        peer = f"1,000 rows {small[2] / 1000:.0f} kB ({large[2] / small[2]:.2f}x)"
        yield Row("Its size", f"{large[2] / 1000:.0f} kB", peer, "within 1.5x", large[2] <= 1.5 * small[2])
