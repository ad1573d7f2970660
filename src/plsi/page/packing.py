"""Pack named values into text that the page can hold. assets/parts.js undoes it.

A part is base64 of a zlib stream of: the length of a JSON header, the header, and the bytes of each array.
Base64 has no "<", so no word can end the element that holds it.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Part = dict[str, Any]  # values are flat arrays, or whatever JSON takes


def narrow(counts: ArrayLike) -> NDArray[Any]:
    """Whole numbers of 0 or more, in the smallest type that holds them."""
    counts = np.asarray(counts).astype(np.int64)
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def sparse_rows(name: str, rows: NDArray[Any], columns: NDArray[Any], n_rows: int) -> Part:
    """The places of entries that are sorted by row and column. Gaps between columns compress far better."""
    gaps = np.diff(columns, prepend=0)
    starts = np.diff(rows, prepend=-1) > 0
    gaps[starts] = columns[starts]
    return {f"{name}Lengths": narrow(np.bincount(rows, minlength=n_rows)), f"{name}Gaps": narrow(gaps)}


def rounded(values: ArrayLike, bits: int) -> NDArray[np.float32]:
    """To so many bits of mantissa, so that the rest compresses away. Whole numbers up to 2^bits are kept."""
    raw = np.ascontiguousarray(values, np.float32).view(np.uint32)
    step = 1 << (23 - bits)  # the last place that is kept
    return ((raw + step // 2) // step * step).view(np.float32)


def packed(part: Mapping[str, Any]) -> str:
    arrays = {name: value.ravel() for name, value in part.items() if isinstance(value, np.ndarray)}
    header = {
        "values": {name: value for name, value in part.items() if name not in arrays},
        "arrays": [(name, array.dtype.name, len(array)) for name, array in arrays.items()],
    }
    text = json.dumps(header, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    head = text.encode(errors="replace")
    # All first bytes, then all second bytes: high bytes are alike, and compress well together.
    planes = [
        array.astype(array.dtype.newbyteorder("<")).view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
        for array in arrays.values()
    ]
    return base64.b64encode(
        zlib.compress(b"".join([len(head).to_bytes(4, "little"), head, *planes]), 4)
    ).decode()


def unpacked_values(text: bytes) -> Part:
    """The values of a packed part that are no arrays."""
    data = zlib.decompress(base64.b64decode(text))
    return json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])["values"]
