"""Arrow arrays into column builders."""

import numpy as np
from arro3.core import Array, DataType, dictionary_dictionary, dictionary_indices
from numpy.typing import NDArray

from cutline.data.read.column_builder import ColumnBuilder
from cutline.data.read.number_columns import Floats

TEXT = DataType.dictionary(DataType.int32(), DataType.string())
NAMES = DataType.string()  # for texts that seldom repeat
NUMBER = DataType.float64()
_BYTES = (DataType.is_binary, DataType.is_large_binary, DataType.is_fixed_size_binary, DataType.is_binary_view)


def floats(array: Array) -> Floats:
    return np.array(array.to_pylist(), dtype=np.float64) if array.null_count else array.to_numpy()


def coded(array: Array) -> tuple[list[str], NDArray[np.integer]]:
    if array.type == NAMES:
        return _texts(array), np.arange(len(array), dtype=np.int32)
    return _texts(dictionary_dictionary(array)), _places(dictionary_indices(array))


def _texts(array: Array) -> list[str]:
    return [text or "" for text in array.to_pylist()] if array.null_count else list(array.to_numpy().tolist())


def add_array(builder: ColumnBuilder, array: Array) -> bool:
    """False if the array is of a type that neither Arrow nor Python can make text of."""
    for add in (_add_by_type, _add_as_objects):
        try:
            add(builder, array)
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException:  # a panic in Rust is not even an Exception
            continue
        return True
    return False


def _add_by_type(builder: ColumnBuilder, array: Array) -> None:
    kind = array.type
    if DataType.is_integer(kind) and array.null_count:
        _add_as_objects(builder, array)
    elif DataType.is_integer(kind):
        builder.add_array(array.to_numpy())
    elif DataType.is_float32(kind):
        builder.add_array(floats(array).astype(np.float32, copy=False))
    elif DataType.is_numeric(kind):
        builder.add_array(floats(array.cast(NUMBER)))
    elif DataType.is_boolean(kind):
        builder.add_coded(("FALSE", "TRUE"), _places(array.cast(DataType.int8())))
    elif DataType.is_null(kind):
        builder.add_array(np.full(len(array), np.nan))
    elif DataType.is_nested(kind) and kind.value_type is not None and DataType.is_numeric(kind.value_type):
        # Probabilities or an embedding, which Python would take ten times as long to spell.
        builder.add_coded(*coded(array.cast(DataType.list(kind.value_type)).cast(NAMES)))
    elif DataType.is_nested(kind) or any(is_bytes(kind) for is_bytes in _BYTES):
        _add_as_objects(builder, array)
    else:
        builder.add_coded(*coded(array.cast(DataType.string()).cast(TEXT)))


def _add_as_objects(builder: ColumnBuilder, array: Array) -> None:
    builder.add_cells(list(array.to_pylist()))


def _places(indices: Array) -> NDArray[np.integer]:
    """-1 where null."""
    return np.nan_to_num(floats(indices), nan=-1).astype(np.int32) if indices.null_count else indices.to_numpy()
