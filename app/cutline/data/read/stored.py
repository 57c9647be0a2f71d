"""A file's bytes: one pass for its size, checksum and kind, before any of it is parsed."""

import gzip
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, cast

import numpy as np

from cutline.data import limits
from cutline.data.table import ReadOptions, Source
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.progress import Cancelled, Progress

PASTED = "Pasted rows"
KINDS_READ = "Cutline opens CSV and other text, Excel and OpenDocument workbooks, JSON, Parquet, SPSS, Stata and SAS."

_BLOCK = 1 << 21
_SAMPLE = 1 << 16
_GZIP = b"\x1f\x8b"
# No real table packs this tightly once it is this large.
_BOMB_BYTES, _BOMB_RATIO = 200_000_000, 300
_MOST_UNUSUAL_LINES = 1_000
_MOST_LINES_BESIDE_ROWS = 1_000
_PROBE = 1_000  # bytes, in which UTF-16 and binary files have a NUL
_CONTROL_CODE = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]|\x1b\$")
_SIGNS_OF_DAMAGE = re.compile(
    r"unable to (read|seek)|expected (number|length)|unexpected end|\beof\b"
    r"|corrupt|crc|checksum|truncat|fill whole buffer",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Stored:
    name: str
    path: Path | None
    open: Callable[[], IO[bytes]]  # unpacked
    size: int
    lines: int
    checksum: str
    sample: bytes  # the start
    telling_lines: bytes  # what shows the encoding: the start and the first lines beyond ASCII; empty without any
    parts: tuple["Stored", ...] = ()  # of a folder that holds one table

    def source(self, options: ReadOptions, sheets: tuple[str, ...] = ()) -> Source:
        return Source(self.name, self.path, self.checksum, options, sheets)


@contextmanager
def stored_file(path: Path, progress: Progress) -> Iterator[Stored]:
    """The file, watched for failing, vanishing or changing while the block reads it."""
    name = formats.quoted(path.name)
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            raise Problem(f"{name} is not an ordinary file.", "Save the table as a file, and open that.")
        before = _stamp(path)
        try:
            yield _survey_folder(path, progress) if path.is_dir() else _survey(path, progress)
        finally:
            if _stamp(path) != before:
                raise Problem(f"{name} changed while it was being read.", "Wait until it is saved, then open it again.")
    except FileNotFoundError:
        raise Problem(f"{name} was not found.", "It may have been moved, renamed or deleted.") from None
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError):
        raise damaged(path.name, "file") from None
    except OSError as error:
        raise Problem(
            f"{name} could not be read: {error.strerror or error}.",
            "Close it if another program has it open, or copy it to a folder of your own.",
        ) from None
    except MemoryError:
        raise Problem(f"{name} does not fit in this computer’s memory.", "Save fewer rows or columns.") from None


def stored_text(text: str | bytes) -> Stored:
    data = text if isinstance(text, bytes) else text.encode(errors="replace")
    if not text.strip():
        raise Problem("There is no text to read.", "Copy the rows first, with their column names.")
    sample = data[:_SAMPLE]
    telling = _telling_lines(sample, _beyond_ascii(data))
    return Stored(PASTED, None, lambda: io.BytesIO(data), len(data), data.count(b"\n") + 1, "", sample, telling)


@contextmanager
def reader_failures(name: str, kind: str) -> Iterator[None]:
    """For calls into readers that fail in many ways; a panic in Rust is not even an Exception."""
    try:
        yield
    except (Problem, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        if "limit exceeded" in str(error):  # the workbook reader's own guard
            limits.check_cells(name, limits.MOST_SHEET_CELLS + 1, limits.MOST_SHEET_CELLS)
        if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError) or _SIGNS_OF_DAMAGE.search(str(error)):
            raise damaged(name, kind) from None
        raise Problem(
            f"The {kind} {formats.quoted(name)} could not be read: it may be incomplete, "
            "or use something that Cutline does not know.",
            "Save it again from the program that made it, or save it as CSV.",
        ) from None


def damaged(name: str, kind: str) -> Problem:
    return Problem(f"The {kind} {formats.quoted(name)} is damaged or incomplete.", "Save or download it again.")


def locked(name: str) -> Problem:
    return Problem(f"{formats.quoted(name)} has a password.", "Save a copy without one.")


def empty_file(name: str) -> Problem:
    return Problem(f"{formats.quoted(name)} is empty.", "Save or download it again, with one row for each case.")


def no_rows(name: str) -> Problem:
    return Problem(f"{formats.quoted(name)} has no rows.", "Save it again with one row for each case.")


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _survey_folder(folder: Path, progress: Progress) -> Stored:
    name = formats.quoted(folder.name)
    if (folder / "_delta_log").exists():
        raise Problem(f"{name} is a Delta table, whose folder holds old rows too.", "Save it as Parquet or CSV.")
    paths = _parquet_parts(folder)
    if not paths:
        raise Problem(f"{name} is a folder.", "Open one of the files in it.")
    limits.check_size(folder.name, sum(path.stat().st_size for path in paths))
    parts = tuple(_survey(path, progress) for path in paths)
    checksum = hashlib.sha256("".join(part.checksum for part in parts).encode()).hexdigest()
    return replace(parts[0], name=folder.name, path=folder, checksum=checksum, parts=parts)


def _parquet_parts(folder: Path) -> list[Path]:
    """None if the folder holds anything but numbered parts, also in folders such as label=yes, and bookkeeping."""
    parts = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(("_", ".")) and "=" not in path.name:
            continue
        if path.is_dir() and "=" in path.name:
            parts += _parquet_parts(path)
        elif path.is_file() and path.suffix in (".parquet", ".parq", ".pq") and re.search(r"\d", path.stem):
            parts.append(path)
        else:
            return []
    return parts


def _survey(path: Path, progress: Progress) -> Stored:
    limits.check_size(path.name, path.stat().st_size)
    with path.open("rb") as raw:
        is_packed = raw.read(2) == _GZIP

    def open_unpacked() -> IO[bytes]:
        return cast(IO[bytes], gzip.open(path)) if is_packed else path.open("rb")

    digest, size, lines = hashlib.sha256(), 0, 0
    sample = unusual = b""
    with path.open("rb") as raw, ThreadPoolExecutor(1) as hasher:
        file: io.BufferedIOBase = gzip.GzipFile(fileobj=raw) if is_packed else raw
        hashing = hasher.submit(digest.update, b"")
        while block := file.read(_BLOCK) + file.readline(_SAMPLE):
            progress(None, "Looking through the file")
            if not is_packed:
                hashing.result()
                hashing = hasher.submit(digest.update, block)
            sample = sample or block[:_SAMPLE]
            if len(unusual) < _SAMPLE:
                unusual += _beyond_ascii(block)
            size, lines = size + len(block), lines + count_lines(block)
            most = max(_BOMB_BYTES, _BOMB_RATIO * raw.tell())
            limits.check_size(path.name, size, min(most, limits.MOST_BYTES))
            if b"\0" not in sample[:_PROBE]:
                limits.check_shape(path.name, lines - _MOST_LINES_BESIDE_ROWS, 0)
    if is_packed:
        with path.open("rb") as raw:
            digest = hashlib.file_digest(raw, "sha256")
    if not size:
        raise empty_file(path.name)
    telling = _telling_lines(sample, unusual)
    return Stored(path.name, path, open_unpacked, size, lines + 1, digest.hexdigest(), sample, telling)


def _beyond_ascii(block: bytes) -> bytes:
    """The first such lines. In a long table they may come late."""
    lines = () if block.isascii() else (line for line in io.BytesIO(block) if not line.isascii())
    return b"".join(islice(lines, _MOST_UNUSUAL_LINES))


def _telling_lines(start: bytes, unusual: bytes) -> bytes:
    if _CONTROL_CODE.search(start[:_PROBE]):  # UTF-16, say, or no text at all
        return start
    first = start[: start.find(b"\n") + 1]
    return first + unusual if unusual and first.isascii() else unusual
