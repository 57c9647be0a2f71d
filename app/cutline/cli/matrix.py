"""Evaluate a confusion matrix given as text or in a sheet."""

import argparse
import sys
from pathlib import Path

from cutline.cli.evaluate import add_prevalence, outcome_of
from cutline.cli.outcome import Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="or - for standard input")
    parser.add_argument(
        "--rows", choices=("actual", "predicted"), help="what the rows are, where the text does not say"
    )
    parser.add_argument("--positive", metavar="CLASS", help="the class that you look for")
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    add_prevalence(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    from cutline.intake.dataset import Choices
    from cutline.intake.matrix_text import parse_matrix
    from cutline.intake.opening import open_matrix
    from cutline.intake.table import ReadOptions
    from cutline.study.edits import set_prevalence
    from cutline.study.study import Study

    choices = Choices(positive=arguments.positive, rows_are=arguments.rows)
    if arguments.file == "-":
        read = parse_matrix(sys.stdin.buffer.read().decode(), choices)
    else:
        read = open_matrix(Path(arguments.file), choices, ReadOptions(sheet=arguments.sheet))
    return outcome_of(set_prevalence(Study.of(read), arguments.prevalence))
