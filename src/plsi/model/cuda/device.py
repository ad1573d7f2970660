"""CuPy with a GPU that works, and whether a fit has room on it."""

from plsi.errors import InputError, import_extra
from plsi.runtime.memory import format_bytes

cupy = import_extra("cupy", "cuda")
try:
    cupy.cuda.Device().use()
except cupy.cuda.runtime.CUDARuntimeError as error:
    raise InputError(f"device 'cuda' needs an NVIDIA GPU and its driver, but CUDA says: {error}") from error

MAX_K = 4096  # One warp holds all of an item's classes.
SEGMENT = 128  # This many non-zeros outweigh the cost of reading their item and of writing their sums.


def bytes_needed(shape: tuple[int, int], nnz: int, k: int) -> int:
    """The most that a fit holds on the GPU, which it does when its factors are in float32."""
    rows, columns = shape
    vector = 4 * (k + 32)
    counts = 18 * nnz + 128 * (rows + columns)
    factors = vector * (4 * rows + 3 * columns)
    transposing = 44 * nnz
    iterating = 2 * vector * (max(shape) + nnz // SEGMENT)
    return counts + factors + max(transposing, iterating)


def _free_bytes() -> int:
    pool = cupy.get_default_memory_pool()
    free = cupy.cuda.Device().mem_info[0] + pool.free_bytes()
    return min(free, pool.get_limit() - pool.used_bytes()) if pool.get_limit() else free


def require_room(shape: tuple[int, int], nnz: int, k: int) -> None:
    if k > MAX_K:
        raise InputError(f"k can be at most {MAX_K:,} on a GPU, not {k:,}; lower it, or fit on the CPU")
    needed, free = bytes_needed(shape, nnz, k), _free_bytes()
    if needed > free:
        raise InputError(
            f"a fit of {nnz:,} non-zeros with k={k:,} needs {format_bytes(needed)} on the GPU, but "
            f"{format_bytes(free)} is free; lower k, drop rare rows and columns, or fit on the CPU"
        )
