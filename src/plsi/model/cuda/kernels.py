"""Compile the kernels for a number of classes and a precision, and launch them."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from plsi.model.backend import FLOOR, Doubles
from plsi.model.cuda.device import cupy

Array = Any  # CuPy has no type stubs.

WARP = 32
SPARE = (
    8  # A row of expected counts has this many floats more than a factor's, and the first is the objective.
)
_SOURCES = "factor.cu", "e_step.cu", "m_step.cu"
_WARPS_IN_BLOCK = 4
_SUMMING_BLOCKS = 1024  # They fill a large GPU. Their number is fixed, so that the order of the sums is too.
_PACK_BYTES = 16  # A lane fetches this much at once.
_SECTOR_BYTES = 32  # The cache serves this much at once.
_VALUES_IN_LANE = 16  # With more, the registers leave room for too few warps to hide the wait for memory.


@cache
def _module(**constants: int) -> Any:
    """CuPy keeps what it has compiled on disk."""
    source = "\n".join(files("plsi.model.cuda").joinpath(name).read_text("utf-8") for name in _SOURCES)
    defined = {
        **constants,
        "WARP": WARP,
        "BLOCK": WARP * _WARPS_IN_BLOCK,
        "SPARE": SPARE,
        "FLOOR": f"{FLOOR}f",
    }
    return cupy.RawModule(code=source, options=tuple(f"-D{name}={value}" for name, value in defined.items()))


class Kernels:
    """The kernels for factors of `k` classes, which are in bfloat16 if they are `rounded`."""

    def __init__(self, k: int, rounded: bool) -> None:
        self.k, self.rounded = k, rounded
        self._dtype = np.dtype(np.uint16 if rounded else np.float32)
        self.stride = k + -k % (_SECTOR_BYTES // self._dtype.itemsize)
        per_pack = _PACK_BYTES // self._dtype.itemsize
        team = next((lanes for lanes in (2, 4, 8, 16) if k <= lanes * _VALUES_IN_LANE), WARP)
        packs = -(-k // (team * per_pack))
        self.width = team * packs * per_pack  # A team reads this many values of the scale.
        self._module = _module(ROUNDED=int(rounded), CLASSES=-(-k // WARP), TEAM=team, PACKS=packs)

    def _launch(self, name: str, blocks: int, arguments: tuple[Any, ...], items: int) -> None:
        sizes = np.int64(items), np.int32(self.k), np.int32(self.stride)
        self._module.get_function(name)((blocks,), (WARP * _WARPS_IN_BLOCK,), (*arguments, *sizes))

    def run(self, name: str, *arguments: Any, items: int) -> None:
        """Give each of `items` a warp."""
        self._launch(name, 1 + items // _WARPS_IN_BLOCK, arguments, items)

    def run_summing(self, name: str, *arguments: Any, items: int) -> Doubles:
        """Share `items` between the warps. Returns the class totals, and then the objective."""
        blocks = min(_SUMMING_BLOCKS, 1 + items // _WARPS_IN_BLOCK)
        sums = cupy.empty((self.k + 1, blocks))
        self._launch(name, blocks, (*arguments, sums), items)
        return sums.sum(axis=1).get()

    def zeros(self, items: int) -> Array:
        return cupy.zeros((items, self.stride), self._dtype)

    def encode(self, values: Array, factor: Array) -> None:
        """Store (items, k) floats in a factor."""
        self.run("encode", values, factor, items=len(factor))

    def decode(self, factor: Array) -> Array:
        values = cupy.empty((len(factor), self.k), np.float32)
        self.run("decode", factor, values, items=len(factor))
        return values
