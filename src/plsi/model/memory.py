"""How much memory a fit takes."""

from typing import Any

from plsi.matrix.entries import READING_BYTES
from plsi.model.layout import stride_for
from plsi.model.settings import Settings

_PYTHON_BYTES = 100 << 20


def memory_for(
    shape: tuple[int, int], nnz: int, mapped: bool, settings: Settings, init: Any, ranks: int
) -> int:
    """The most bytes that a rank's fit takes beyond its counts."""
    (rows, columns), k = shape, settings.k
    has_search = settings.has_search(init)
    plan = settings.plan((rows * ranks, columns), nnz * ranks, init)
    if not (plan.accelerate or has_search):
        vectors = 2.0 * (rows + columns)
    elif plan.rounded and not plan.may_widen:
        vectors = 2.2 * (rows + columns)
    else:
        vectors = 4.0 * rows + 3 * columns
    vectors += 2 * columns * (settings.beta == "auto")  # The classes, while copies are looked for.
    vectors += min(rows + columns, nnz / 128)  # long items' sums
    vectors += columns * (ranks > 1) + (rows + columns) * (init is not None and not isinstance(init, str))
    per_entry = 0 if mapped else 15 if has_search else 9  # the transpose, and the split
    return int(4 * stride_for(k) * vectors) + 64 * (rows + columns) + per_entry * nnz


def needs_of_a_job(
    shape: tuple[int, int], nnz: int, packed: bool, settings: Settings, init: Any, ranks: int
) -> tuple[int, int]:
    """The bytes of memory and of temporary files with which each rank reads, fits and saves."""
    rows, columns = shape
    held = 0 if packed else nnz // ranks
    fitting = memory_for((-(-rows // ranks), columns), nnz // ranks, packed, settings, init, ranks)
    if ranks > 1:  # rank 0 takes in one rank's rows at a time for a checkpoint, and all of them for the model
        factor = 4 * rows * settings.k
        fitting = max(fitting + factor // ranks, factor + 2 * factor // ranks + 4 * columns * settings.k)
    scratch = (14 if settings.has_search(init) else 8) * (nnz // ranks) if packed else 0
    return _PYTHON_BYTES + max(READING_BYTES * held, 8 * held + fitting), scratch
