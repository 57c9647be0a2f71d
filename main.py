"""Runs Cutline from a checkout, and is the frozen program's entry point."""

import multiprocessing
import sys
from pathlib import Path

if not getattr(sys, "frozen", False):
    sys.path.insert(0, str(Path(__file__).resolve().parent / "app"))

if __name__ == "__main__":
    multiprocessing.freeze_support()
    from cutline.cli import run

    run()
