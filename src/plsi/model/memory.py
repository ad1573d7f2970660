"""How much memory a fit takes."""

from plsi.matrix.entries import READING_BYTES
from plsi.model.training import Settings
from plsi.runtime.memory import padded

_PYTHON_BYTES = 100 << 20


def memory_for(shape: tuple[int, int], nnz: int, settings: Settings) -> int:
    """The most bytes that a fit takes beyond its counts, of which `nnz` are in memory."""
    (rows, columns), searching = shape, settings.beta == "auto"
    vectors = 4 * rows + 3 * columns if settings.accelerate or searching else 2 * (rows + columns)
    per_entry = 15 if searching else 9  # the transpose, and the split
    return 4 * padded(settings.k) * vectors + 64 * (rows + columns) + per_entry * nnz


def needs_of_a_job(
    shape: tuple[int, int], nnz: int, packed: bool, settings: Settings, ranks: int
) -> tuple[int, int]:
    """The bytes of memory and of temporary files with which each rank reads, fits and saves."""
    rows, columns = shape
    held = 0 if packed else nnz // ranks
    fitting = memory_for((-(-rows // ranks), columns), held, settings)
    if ranks > 1:  # rank 0 takes in one rank's rows at a time for a checkpoint, and all of them for the model
        factor = 4 * rows * padded(settings.k)
        fitting = max(fitting + factor // ranks, factor + 2 * factor // ranks + 4 * columns * settings.k)
    scratch = (14 if settings.beta == "auto" else 8) * (nnz // ranks) if packed else 0
    return _PYTHON_BYTES + max(READING_BYTES * held, 8 * held + fitting), scratch
