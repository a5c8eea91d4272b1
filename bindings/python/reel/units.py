"""Times, rates and values, as Python has them. A time is a number of seconds."""

from __future__ import annotations

import os
from fractions import Fraction
from typing import Any, NamedTuple, SupportsFloat, Union, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .c import lib
from .errors import failure

Floats = NDArray[np.float32]
Number = SupportsFloat
Text = Union[str, "os.PathLike[str]"]

TICKS_PER_SECOND: int = lib.reel_ticks_from_seconds(1.0)


class Quat(NamedTuple):
    """A rotation. As a new property's value, it says that the four numbers are one."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0


@overload
def frames(count: float, rate: float | Fraction) -> float:
    ...


@overload
def frames(count: ArrayLike, rate: float | Fraction) -> Any:
    ...


def frames(count: ArrayLike, rate: float | Fraction) -> Any:
    """The time of a frame, or of each of many, at `rate` frames a second."""
    return np.divide(count, float(rate))


def ticks_of(times: ArrayLike) -> NDArray[np.int64]:
    """The nearest ticks, halves up."""
    exact = np.asarray(times, np.float64) * TICKS_PER_SECOND
    if not (np.abs(exact) <= 2**53).all():
        raise failure("argument", "a time is not finite, or is out of range")
    return np.array(np.floor(exact + 0.5), np.int64, order="C")


def floats_of(numbers: ArrayLike) -> Floats:
    return np.ascontiguousarray(numbers, np.float32)
