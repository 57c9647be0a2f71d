"""A study as one JSON document and the arrays that it names, wherever those are kept."""

import json
import logging
import zipfile
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import IO, Any

from cutline.crossval.results.sections import sections
from cutline.data import limits
from cutline.project.arrays import Array, Damaged, EncodedTexts, StoredTexts, read_array, require
from cutline.project.checks import check
from cutline.project.migrations import VERSION, migrate
from cutline.project.names import DOCUMENT
from cutline.project.value_codecs import Json, Unpacking, codec_of
from cutline.study.evaluation import Evaluation
from cutline.study.from_crossval import study_of
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.version import __version__
from cutline.work.progress import Progress

FORMAT = "Cutline project"

_log = logging.getLogger(__name__)
_ABOUT = "This project contains the data that it was made from, every choice made about them, and the notes."


class Packer:
    """Names each array once. Used again, it gives the same names to the arrays that are unchanged."""

    def __init__(self, keeps_folders: bool = False) -> None:
        self.keeps_folders = keeps_folders
        self.arrays: dict[str, Array | EncodedTexts] = {}  # those of the last document
        self._numbers = count(1)
        self._known: dict[Hashable, tuple[object, Any]] = {}  # holds each subject, so that its address stays its own
        self._earlier: dict[Hashable, tuple[object, Any]] = {}

    def document(self, study: Study) -> bytes:
        self._earlier, self._known, self.arrays = self._known, {}, {}
        stored = codec_of(Study).write(study, self)
        self._earlier = {}
        head = {"format": FORMAT, "version": VERSION, "written_by": f"Cutline {__version__}", "about": _ABOUT}
        return json.dumps({**head, "study": stored}, indent=1, allow_nan=False).encode()

    def put(self, array: Array) -> str:
        place = (array.__array_interface__["data"][0], array.shape, array.strides, array.dtype.str)
        return self._named(place, array)

    def put_texts(self, texts: Sequence[str]) -> dict[str, str]:
        if isinstance(texts, StoredTexts):
            return {"utf8": self.put(texts.utf8), "ends": self.put(texts.ends)}
        encoded = self._once(id(texts), texts, lambda: EncodedTexts([texts] if isinstance(texts, str) else texts))
        return {"utf8": self._named(id(encoded), encoded), "ends": self.put(encoded.ends)}

    def _named(self, key: Hashable, array: Array | EncodedTexts) -> str:
        name: str = self._once(key, array, lambda: f"{next(self._numbers)}.npy")
        self.arrays[name] = array
        return name

    def _once(self, key: Hashable, subject: object, make: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = self._earlier.get(key) or (subject, make())
        return self._known[key][1]


def counter(progress: Progress, total: int, doing: str) -> Callable[[int], None]:
    """Turns the sizes of blocks into progress."""
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(done / max(total, done, 1), doing)

    return advance


def unpack(
    name: str,
    sizes: dict[str, int],
    open_part: Callable[[str], IO[bytes]],
    progress: Progress,
    keeps_folders: bool = False,
    complete: Callable[[object], object] = lambda record: record,
) -> Study:
    """Call this inside `explaining`. `sizes` lists the parts; `complete` may replace each record."""
    limits.check_room(f"Opening {formats.quoted(name)}", sum(sizes.values()), "open it on a computer with more memory")
    arrays: dict[str, Array] = {}
    advance = counter(progress, sum(sizes.values()), "Reading the project")

    def array(part: str) -> Array:
        if part not in arrays:
            require(part in sizes, "some of its data is missing")
            with open_part(part) as file:
                arrays[part] = read_array(file, sizes[part], advance)
        return arrays[part]

    def build(kind: type, fields: dict[str, object]) -> object:
        try:
            record = kind(**fields)
            check(record)
        except Problem as problem:
            raise Damaged(problem.what[0].lower() + problem.what[1:].rstrip(".")) from problem
        return complete(record)

    document = None
    if DOCUMENT in sizes:
        with open_part(DOCUMENT) as file:
            document = json.loads(file.read(sizes[DOCUMENT]))
    study = codec_of(Study).read(_stored_study(name, document), Unpacking(array, build, keeps_folders), "study")
    assert isinstance(study, Study)
    if study.crossval is not None and not study.has_file and study.typed is None:
        return replace(study_of(study.crossval), notes=study.notes)
    return study


def prepared(name: str, study: Study, progress: Progress) -> Study:
    """Does the work behind the first screen, which also finds contradictions that no single check knows of."""
    progress(None, "Working out the curves")
    with explaining(name):
        Evaluation(study).prepare()
        if study.crossval is not None:
            sections(study.crossval)
    return study


def not_a_project(name: str) -> Problem:
    advice = "If it is a table of predictions, give it back its own ending, such as .csv."
    return Problem(f"{formats.quoted(name)} is not a Cutline project.", advice)


def _stored_study(name: str, document: Json) -> Json:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise not_a_project(name)
    version = document.get("version", 0)
    require(type(version) is int and version >= 1, "it has no version")
    if version > VERSION:
        advice = f"Open it with that version or a later one; this is Cutline {__version__}."
        raise Problem(f"{formats.quoted(name)} was saved by a newer version of Cutline.", advice)
    study = document["study"]
    migrate(study, version)
    return study


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Whatever reading a project trips over becomes one plain message."""
    unreadable = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, OSError)
    contradictory = (ValueError, TypeError, LookupError, ArithmeticError, AssertionError, AttributeError)
    try:
        yield
    except (Damaged, *unreadable, *contradictory) as error:
        _log.info("A project could not be read", exc_info=True)
        fault = "part of it is missing or altered"
        raise Problem(
            f"{formats.quoted(name)} is damaged: {error if isinstance(error, Damaged) else fault}.",
            "Use another copy of it, or open the original data again.",
        ) from error
