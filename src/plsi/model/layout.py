"""Arrays as the CPU kernels take them. `_factor.pxi` has the format."""

import numpy as np
from numpy.typing import NDArray

from plsi.model.backend import Floats
from plsi.runtime import kernels
from plsi.runtime.memory import LANES, aligned_zeros

_SLACK = 1.15  # alignment may add this much to a factor


def stride_for(k: int, rounded: bool = False) -> int:
    """The words that an item takes."""
    if rounded and k > LANES:
        return -(-k // (2 * kernels.em.VECTOR)) * kernels.em.VECTOR
    strides = (-(-k // unit) * unit for unit in (LANES, 8, 4, 1))
    return next(stride for stride in strides if stride <= _SLACK * k)


def factor_zeros(items: int, stride: int) -> Floats:
    return aligned_zeros(items * stride + LANES)[:-LANES].reshape(items, stride)


def factor_of(values: NDArray[np.floating]) -> Floats:
    """A copy of (items, k) values."""
    factor = factor_zeros(len(values), stride_for(values.shape[1]))
    factor[:, : values.shape[1]] = values
    return factor


def scale_of(values: NDArray[np.floating]) -> Floats:
    scale = aligned_zeros(len(values) + 2 * LANES)
    scale[: len(values)] = values
    return scale
