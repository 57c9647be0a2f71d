"""How each type of value becomes JSON and back. `stored_names` says what is stored; a file names no class."""

import inspect
import math
import types
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from cutline.project import stored_names
from cutline.project.arrays import Array, StoredTexts, require
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text.findings import KINDS, Finding, Value

Json = Any  # whatever a file holds, until it has been checked

_MOST_LISTED_TEXTS = 2_000
_MOST_LISTED_LETTERS = 100_000
_NOT_FINITE = ("inf", "-inf", "nan")


class Shelf(Protocol):
    """Where the values go that are too large for JSON."""

    keeps_folders: bool

    def put(self, array: Array) -> str: ...

    def put_texts(self, texts: Sequence[str]) -> dict[str, str]: ...


class Unpacking(NamedTuple):
    array: Callable[[str], Array]
    build: Callable[[type, dict[str, object]], object]  # makes a record from its attributes
    keeps_folders: bool


class Codec(ABC):
    kind: type | tuple[type, ...]  # what isinstance knows such a value by

    def fits(self, stored: Json) -> bool:
        """Whether, of several alternatives, this is the one that was written."""
        return isinstance(stored, self.kind)

    @abstractmethod
    def write(self, value: Any, shelf: Shelf) -> Json: ...

    @abstractmethod
    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object: ...


def _expect(holds: object, name: str) -> None:
    require(holds, f"“{name}” holds the wrong kind of value")


def _expect_known(stored: dict[str, Json], known: typing.Container[str], name: str) -> None:
    """Skipping an unknown part could drop a choice, and so change a number."""
    for key in stored:
        require(key in known, f"“{key[:40]}” is not a known part of “{name}”")


def _unpacked(stored: dict[str, Json], unpacking: Unpacking, name: str) -> StoredTexts:
    _expect(stored.keys() == {"utf8", "ends"}, name)
    packed = StoredTexts(unpacking.array(stored["utf8"]), unpacking.array(stored["ends"]))
    packed.check()
    return packed


class _Plain(Codec):
    def __init__(self, plain: type, alike: type | None = None, allowed: tuple[str, ...] = ()) -> None:
        self._plain, self._allowed = plain, allowed
        self.kind = (plain, alike or plain)

    def write(self, value: Any, shelf: Shelf) -> Json:
        return self._plain(value)

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        _expect(type(stored) is self._plain and (not self._allowed or stored in self._allowed), name)
        return stored


class _Text(_Plain):
    """A long text, such as pasted rows, stays out of the document, which autosave writes again and again."""

    def write(self, value: str, shelf: Shelf) -> Json:
        text = str(value)
        return text if len(text) <= _MOST_LISTED_LETTERS else shelf.put_texts(text)

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        if isinstance(stored, dict):
            return "".join(_unpacked(stored, unpacking, name))
        return super().read(stored, unpacking, name)


class _Number(Codec):
    """A whole number stays whole. JSON has no word for infinity, so that is text."""

    kind = (int, float, np.number)

    def write(self, value: float, shelf: Shelf) -> Json:
        if isinstance(value, int | np.integer):
            return int(value)
        return float(value) if math.isfinite(value) else str(float(value))

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        if stored in _NOT_FINITE:
            return float(stored)
        _expect(type(stored) in (int, float) and math.isfinite(stored), name)
        return stored


class _LocalPath(Codec):
    """A file's path, which stays on this computer."""

    kind = Path

    def write(self, value: Path, shelf: Shelf) -> Json:
        return str(value.absolute()) if shelf.keeps_folders else None

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        return Path(stored) if unpacking.keeps_folders else None


class _Array(Codec):
    kind = np.ndarray

    def __init__(self, element: Any) -> None:
        element = typing.get_origin(element) or element
        self._element: type[np.generic] = element if element is not Any and isinstance(element, type) else np.generic

    def write(self, value: Array, shelf: Shelf) -> Json:
        if not np.issubdtype(value.dtype, self._element):
            value = value.astype(np.int64 if issubclass(self._element, np.integer) else self._element)
        return shelf.put(value)

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        _expect(isinstance(stored, str), name)
        array = unpacking.array(stored)
        _expect(np.issubdtype(array.dtype, self._element) and array.ndim, name)
        return array


class _Tuple(Codec):
    kind: type | tuple[type, ...] = (tuple, list)

    def __init__(self, items: tuple[Any, ...]) -> None:
        self._any_length = items[-1] is ...
        self._items = [codec_of(item) for item in items if item is not ...]

    def _codecs(self, length: int) -> list[Codec]:
        return self._items * length if self._any_length else self._items

    def write(self, value: Sequence[Any], shelf: Shelf) -> Json:
        return [codec.write(item, shelf) for codec, item in zip(self._codecs(len(value)), value, strict=True)]

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        _expect(isinstance(stored, list) and len(stored) == len(self._codecs(len(stored))), name)
        pairs = zip(self._codecs(len(stored)), stored, strict=True)
        return tuple(codec.read(item, unpacking, name) for codec, item in pairs)


class _Texts(_Tuple):
    """A column's distinct texts, of which there may be millions."""

    kind = Sequence

    def write(self, value: Sequence[str], shelf: Shelf) -> Json:
        return super().write(value, shelf) if len(value) <= _MOST_LISTED_TEXTS else shelf.put_texts(value)

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        if isinstance(stored, dict):
            return _unpacked(stored, unpacking, name)
        return super().read(stored, unpacking, name)


class _Either(Codec):
    """The first of the alternatives that fits."""

    def __init__(self, members: tuple[Any, ...]) -> None:
        self._optional = types.NoneType in members
        self._codecs = [codec_of(member) for member in members if member is not types.NoneType]

    def write(self, value: Any, shelf: Shelf) -> Json:
        if value is None and self._optional:
            return None
        fitting = (codec for codec in self._codecs if isinstance(value, codec.kind))
        return next(fitting, self._codecs[0]).write(value, shelf)

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        if stored is None and self._optional:
            return None
        fitting = (codec for codec in self._codecs if codec.fits(stored))
        return next(fitting, self._codecs[0]).read(stored, unpacking, name)


class _Record(Codec):
    """A dataclass or NamedTuple. A field that the file lacks takes its default."""

    kind: type

    def __init__(self, kind: type) -> None:
        self.kind, self._names = kind, stored_names.RECORDS[kind]
        self._parameters = inspect.signature(kind).parameters

    @cached_property
    def _codecs(self) -> dict[str, Codec]:
        hints = typing.get_type_hints(self.kind)
        return {key: codec_of(hints[attribute]) for key, attribute in self._names.attributes.items()}

    def fits(self, stored: Json) -> bool:
        return isinstance(stored, dict) and stored.keys() <= self._codecs.keys()

    def write(self, value: Any, shelf: Shelf) -> Json:
        attributes = self._names.attributes
        return {key: codec.write(getattr(value, attributes[key]), shelf) for key, codec in self._codecs.items()}

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        _expect(isinstance(stored, dict), name)
        _expect_known(stored, self._codecs, name)
        values = {}
        for key, attribute in self._names.attributes.items():
            if key in stored:
                values[attribute] = self._codecs[key].read(stored[key], unpacking, key)
            else:
                require(self._parameters[attribute].default is not inspect.Parameter.empty, f"“{name}” has no “{key}”")
        return unpacking.build(self.kind, values)


class _Settings(Codec):
    """The analyses' settings, each under its stored name."""

    kind = tuple

    def write(self, value: Sequence[object], shelf: Shelf) -> Json:
        kinds = stored_names.SETTINGS
        keys = {kind: key for key, kind in kinds.items()}
        named = {keys[type(each)]: each for each in value}
        return {key: codec_of(kinds[key]).write(each, shelf) for key, each in named.items()}

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        _expect(isinstance(stored, dict), name)
        _expect_known(stored, stored_names.SETTINGS, name)
        study = Study()
        for key, each in stored.items():
            setting = codec_of(stored_names.SETTINGS[key]).read(each, unpacking, key)
            study = study.with_setting(typing.cast(Settings, setting))
        return study.settings


class _Finding(Codec):
    kind = Finding

    def fits(self, stored: Json) -> bool:
        return isinstance(stored, dict) and "kind" in stored

    def write(self, value: Finding, shelf: Shelf) -> Json:
        return {"kind": value.kind, "figures": {name: self._written(figure) for name, figure in value.figures}}

    def read(self, stored: Json, unpacking: Unpacking, name: str) -> object:
        _expect(isinstance(stored, dict) and stored.keys() == {"kind", "figures"}, name)
        require(stored["kind"] in KINDS, "a note is of an unknown kind")
        figures = tuple((key, self._value(figure)) for key, figure in stored["figures"].items())
        return unpacking.build(Finding, {"kind": stored["kind"], "figures": figures})

    def _written(self, figure: Value) -> Json:
        if isinstance(figure, tuple):
            return [self._written(each) for each in figure]
        plain = figure.item() if isinstance(figure, np.generic) else figure
        return {"number": str(plain)} if isinstance(plain, float) and not math.isfinite(plain) else plain

    def _value(self, stored: Json) -> Value:
        if isinstance(stored, list):
            return tuple(self._value(each) for each in stored)
        return float(stored["number"]) if isinstance(stored, dict) else typing.cast(Value, stored)


_CODECS: dict[object, Codec] = {
    str: _Text(str),
    bool: _Plain(bool, np.bool_),
    int: _Plain(int, np.integer),
    float: _Number(),
    Path: _LocalPath(),
    Finding: _Finding(),
    stored_names.ALL_SETTINGS: _Settings(),
}


@cache
def codec_of(annotation: Any) -> Codec:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation in _CODECS:
        return _CODECS[annotation]
    if annotation in stored_names.RECORDS:
        return _Record(annotation)
    if origin in (types.UnionType, typing.Union):
        return _Either(parts)
    if origin is tuple:
        return _Tuple(parts)
    if origin is Literal:
        return _Plain(str, allowed=parts)
    if origin is Sequence and parts == (str,):
        return _Texts((str, ...))
    if origin is np.ndarray:
        return _Array(typing.get_args(parts[1])[0])
    if alias := getattr(origin, "__value__", None):  # as NDArray is in newer NumPy
        return codec_of(alias[parts])
    raise TypeError(f"A project cannot hold {annotation}. Declare its stored names.")
