"""Times Cutline beside its peers and prints Markdown tables."""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import Bench


def main():
    topics = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=" ".join(topics))
    parser.add_argument("--quick", action="store_true", help="make the largest inputs ten times smaller")
    parser.add_argument("--folder", type=Path, help="keep the generated files here, for the next run")
    options = parser.parse_args()
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.folder or Path(scratch), options.quick)
        bench.folder.mkdir(parents=True, exist_ok=True)
        for topic in options.topics or topics:
            print(f"\n### {topic.capitalize()}\n\n| Job | Cutline | Beside | Target | Met |\n|---|---|---|---|---|")
            for row in importlib.import_module(f"tests.benchmarks.bench_{topic}").run(bench):
                met = "" if row.met is None else "yes" if row.met else "**no**"
                print(f"| {row.job} | {row.measured} | {row.peer} | {row.target} | {met} |", flush=True)


if __name__ == "__main__":
    main()
