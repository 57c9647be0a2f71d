import io
import json
import random
import zipfile
from contextlib import suppress
from functools import cache

import numpy as np
import pytest

from cutline.project.file import open_project
from cutline.project.migrations import VERSION
from cutline.report.as_json import evaluation_json
from cutline.study.evaluation import Evaluation
from cutline.text.problems import Problem
from tests.project import samples
from tests.project.likeness import plain

CURRENT = samples.CASES / f"version-{VERSION}"
GONE = object()


@cache
def parts_of(name):
    with zipfile.ZipFile(CURRENT / f"{name}.cutline") as archive:
        return {part: archive.read(part) for part in archive.namelist()}


def altered(folder, name, place, value):
    """The sample, zipped again with one value changed. Bytes or a function stand for the array named there."""
    parts = dict(parts_of(name))
    holder = document = json.loads(parts["project.json"])
    *way, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in way:
        holder = holder[key]
    if callable(value):
        content = io.BytesIO()
        np.save(content, value(np.load(io.BytesIO(parts[holder[last]]))))
        value = content.getvalue()
    if isinstance(value, bytes):
        parts[holder[last]] = value
    elif value is GONE:
        del holder[last]
    else:
        holder[last] = value
    with zipfile.ZipFile(folder / "edited.cutline", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part, content in {**parts, "project.json": json.dumps(document)}.items():
            archive.writestr(part, content)
    return folder / "edited.cutline"


def header(shape):
    content = io.BytesIO()
    np.lib.format.write_array_header_1_0(content, {"descr": "<i8", "fortran_order": False, "shape": shape})
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "place", "value", "words"),
    [
        ("typed", "version", VERSION + 1, "newer version of Cutline"),
        ("typed", "version", "1", "no version"),
        ("typed", "format", "other", "not a Cutline project"),
        ("typed", "study.bta", 1, "“bta” is not a known part"),
        ("typed", "study.typed.classes", GONE, "has no “classes”"),
        ("typed", "study.typed.classes", ["a", "a"], "distinct"),
        ("typed", "study.typed", None, "neither data nor counts"),
        ("typed", "study.typed.counts", "../elsewhere.npy", "data is missing"),
        ("typed", "study.typed.counts", lambda counts: -counts, "impossible count"),
        ("typed", "study.typed.counts", lambda counts: counts / 2, "wrong kind"),
        ("typed", "study.typed.counts", lambda counts: counts[:1], "does not fit"),
        ("typed", "study.typed.counts", lambda counts: counts.astype(object), "other than numbers"),
        ("typed", "study.typed.counts", header((10**7, 10**7)), "wrong length"),
        ("typed", "study.prevalence", 2, "prevalence"),
        ("typed", "study.beta", "2", "wrong kind"),
        ("choices", "study.model", -1, "does not exist"),
        ("choices", "study.positive", "Yes", "positive class"),
        ("choices", "study.cutoffs.1.threshold", "nan", "not a number"),
        ("choices", "study.cutoffs.0.rule.key", "luck", "no rule called"),
        ("choices", "study.settings.roc.partial.floor", 7, "partial AUC"),
        ("choices", "study.data.predictions.truth", lambda truth: truth - 1, "out of range"),
        ("choices", "study.data.predictions.truth", lambda truth: truth[1:], "not fit"),
        ("choices", "study.data.predictions.models.0.score", lambda score: score * np.nan, "missing or infinite"),
        ("choices", "study.data.predictions.models.0.points_to", 2, "no class"),
        ("choices", "study.data.table.columns.0.levels", ["one"], "out of range"),
        ("choices", "study.settings.added.models.0.content.predictions.rows", lambda rows: rows + 9, "out of range"),
        ("validation", "study.validation.outcome.winner", 3, "do not fit"),
        ("validation", "study.validation.outcome.models.1.explanation.tree.0.yes", 0, "branches"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_edited_project_gets_a_plain_message(tmp_path, name, place, value, words):
    with pytest.raises(Problem, match=f"“edited.cutline”.*{words}"):
        open_project(altered(tmp_path, name, place, value))


def test_a_missing_field_takes_its_default(tmp_path):
    assert open_project(altered(tmp_path, "choices", "study.beta", GONE)).beta == 2


def test_arrays_from_another_byte_order(tmp_path):
    path = altered(tmp_path, "typed", "study.typed.counts", lambda counts: counts.astype(">i8"))
    assert open_project(path).typed.counts.tolist() == samples.JOB_SEEKERS


def test_a_small_file_cannot_unpack_to_a_huge_one(tmp_path):
    with pytest.raises(Problem, match="far more data"):
        open_project(altered(tmp_path, "typed", "study.typed.counts", header((15_000_000,)) + bytes(120_000_000)))


@pytest.mark.parametrize(("content", "words"), [(b"", "is empty"), (b"truth,score\n1,0.5\n", "not a Cutline project")])
def test_other_files(tmp_path, content, words):
    (tmp_path / "other.cutline").write_bytes(content)
    with pytest.raises(Problem, match=words):
        open_project(tmp_path / "other.cutline")
    with pytest.raises(Problem, match="could not be opened"):
        open_project(tmp_path / "absent.cutline")


def test_a_flipped_bit_or_a_cut_never_changes_the_study(tmp_path):
    whole, path, chance = (CURRENT / "typed.cutline").read_bytes(), tmp_path / "hurt.cutline", random.Random(1)
    expected, refused = plain(open_project(CURRENT / "typed.cutline")), 0
    for trial in range(600):
        content, place = bytearray(whole), chance.randrange(len(whole))
        content[place] ^= 1 << chance.randrange(8)
        path.write_bytes(content if trial % 5 else whole[:place])
        try:
            assert plain(open_project(path)) == expected
        except Problem:
            refused += 1
    assert refused > 400


def places(value, way="study"):
    yield way
    for key, inner in (
        value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    ):
        yield from places(inner, f"{way}.{key}")


@pytest.mark.parametrize("name", ["choices", "validation"])
def test_whatever_opens_can_be_evaluated(tmp_path, name):
    every = list(places(json.loads(parts_of(name)["project.json"])["study"]))
    chance, opened, evaluated = random.Random(2), 0, []
    for place in chance.sample(every, 80):
        with suppress(Problem):
            study = open_project(altered(tmp_path, name, place, chance.choice([GONE, None, -1, 99, "x", [], "1.npy"])))
            if (content := plain(study)) not in evaluated:  # many changes leave the study as it was
                assert evaluation_json(Evaluation(study))
                evaluated.append(content)
            opened += 1
    assert 0 < opened < 80
