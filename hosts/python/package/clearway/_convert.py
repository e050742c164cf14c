"""Checks what callers give, and puts it in the one form that the compiled module reads."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .errors import InvalidInput

_KINDS = {"iuf": "numbers", "iu": "integers", "b": "booleans, such as `grid == 0`"}


def _array(given: ArrayLike, name: str, kinds: str = "iuf") -> NDArray[Any]:
    if np.ma.is_masked(given):
        raise InvalidInput(f"{name} has masked values; fill them first")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InvalidInput(f"{name} must have rows of one length") from error
    if array.size and array.dtype.kind not in kinds:
        raise InvalidInput(f"{name} must hold {_KINDS[kinds]}, not {array.dtype.name}")
    return array


def _matrix(array: NDArray[Any], name: str, dtype: DTypeLike, columns: Sequence[int] = ()) -> NDArray[Any]:
    if array.ndim != 2 or (columns and array.shape[1] not in columns):
        wanted = " or ".join(f"(n, {count})" for count in columns) or "(rows, columns)"
        raise InvalidInput(f"{name} must have the shape {wanted}, not {array.shape}")
    # A value too large for the type becomes infinite, which the library reports.
    with np.errstate(over="ignore"):
        return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])


def point(given: ArrayLike) -> list[float]:
    array = _array(given, "a point")
    if array.ndim != 1:
        raise InvalidInput(f"a point is 2 or 3 numbers, not an array of shape {array.shape}")
    return [float(number) for number in array]


def points(given: ArrayLike, name: str) -> NDArray[np.float64]:
    array = _array(given, name)
    if array.ndim == 1:
        array = array[np.newaxis] if array.size else np.empty((0, 2))
    return _matrix(array, name, np.float64, (2, 3))


def radii(given: ArrayLike) -> list[float]:
    array = np.atleast_1d(_array(given, "radius"))
    if array.ndim != 1:
        raise InvalidInput(f"radius must be a number or have the shape (n,), not {array.shape}")
    return [float(radius) for radius in array]


def tracks(frames: ArrayLike) -> NDArray[Any]:
    array = _array(frames, "tracks")
    if array.ndim != 3 or not len(array):
        raise InvalidInput(f"tracks must have the shape (steps, agents, 2 or 3), not {array.shape}")
    return array.swapaxes(0, 1)


def vertices(given: ArrayLike) -> NDArray[np.float64]:
    return _matrix(_array(given, "vertices"), "vertices", np.float64, (3,))


def triangles(given: ArrayLike) -> NDArray[np.uint32]:
    array = _array(given, "triangles", "iu")
    wrong = array[(array < 0) | (array > np.iinfo(np.uint32).max)]
    if wrong.size:
        raise InvalidInput(f"triangles uses vertex {wrong[0]}")
    return _matrix(array, "triangles", np.uint32, (3,))


def flags(given: ArrayLike) -> NDArray[np.uint8]:
    # Numbers are refused because 0 is free in a ROS grid and blocked in an image.
    return _matrix(_array(given, "free", "b"), "free", np.uint8)


def heights(given: ArrayLike) -> NDArray[np.float32]:
    if isinstance(given, np.ma.MaskedArray):
        given = np.where(np.ma.getmaskarray(given), np.nan, _array(given.data, "heights"))
    return _matrix(_array(given, "heights"), "heights", np.float32)


def _plain(value: object, key: str) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        if not math.isfinite(value):
            raise InvalidInput(f"{key} must be finite, not {value}")
        return float(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {str(name): _plain(item, str(name)) for name, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return [_plain(item, key) for item in value]
    raise InvalidInput(f"{key} cannot be of type {type(value).__name__}")


def to_json(value: object) -> str:
    return json.dumps(_plain(value, "an edit"))
