"""The CUDA back end: an iteration beside PyTorch's sparse kernels, and the whole call beside the CPU.

python -m benchmarks gpu [--sizes 2 20 90]
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import torch
from scipy import sparse

import plsi
from benchmarks.common.tables import print_table
from plsi.matrix.convert import as_csr
from plsi.model.backend import FLOOR, Step, backend_for
from plsi.model.em import Em
from plsi.runtime.group import group_of

K, BETA = 200, 0.86
# By millions of non-zeros: rows, columns and tokens.
SIZES = {
    2: (20_000, 20_000, 4_000_000),
    20: (100_000, 200_000, 45_000_000),
    90: (300_000, 500_000, 215_000_000),
}


def zipf(n_rows: int, n_columns: int, tokens: int, planted: float = 0.0) -> sparse.csr_array:
    """Rows and columns of frequency 1 / rank, in random order.

    The share `planted` of a row's tokens move to a column of about the same rank that belongs to its class.
    """
    torch.manual_seed(0)

    def ranks(n: int) -> torch.Tensor:
        cumulative = (1 / torch.arange(1, n + 1, device="cuda", dtype=torch.float64)).cumsum(0)
        draws = torch.rand(tokens, device="cuda", dtype=torch.float64)
        return torch.searchsorted(cumulative, draws * cumulative[-1])

    rows, columns = ranks(n_rows), ranks(n_columns)
    moves = torch.rand(tokens, device="cuda") < planted
    columns = torch.where(moves, columns - columns % K + rows % K, columns)
    rows = torch.randperm(n_rows, device="cuda")[rows]
    columns = torch.randperm(n_columns, device="cuda")[columns]
    cells, counts = torch.unique(rows * n_columns + columns, return_counts=True)
    indptr = torch.searchsorted(cells, torch.arange(n_rows + 1, device="cuda") * n_columns)
    parts = counts.float(), (cells % n_columns).int(), indptr.int()
    return sparse.csr_array(tuple(part.cpu().numpy() for part in parts), (n_rows, n_columns))


def milliseconds(iterate: Callable[[], object]) -> float:
    """The median of five rounds of ten iterations, after one round to warm up."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        for _ in range(10):
            iterate()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 100 * median(times[1:])


def with_pytorch(counts: sparse.csr_array) -> float:
    """Tempered EM with no objective and no momentum. The transposed pattern is found beforehand."""

    def on_gpu(matrix: sparse.csr_array) -> torch.Tensor:
        return torch.sparse_csr_tensor(
            matrix.indptr, matrix.indices, matrix.data, matrix.shape, device="cuda"
        )

    def refilled(pattern: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        return torch.sparse_csr_tensor(pattern.crow_indices(), pattern.col_indices(), values, pattern.shape)

    places = sparse.csr_array(
        (np.arange(counts.nnz, dtype=np.int32), counts.indices, counts.indptr), counts.shape
    )
    by_row, by_column = on_gpu(counts), on_gpu(places.T.tocsr())
    factors = [torch.rand(size, K, device="cuda") for size in counts.shape]

    def iterate() -> None:
        rows, columns = (factor**BETA for factor in factors)
        ratios = by_row.values() / torch.sparse.sampled_addmm(by_row, rows, columns.T, beta=0).values()
        transposed = refilled(by_column, ratios.index_select(0, by_column.values()))
        rows, columns = rows * (refilled(by_row, ratios) @ columns), columns * (transposed @ rows)
        factors[:] = rows / rows.sum(1, keepdim=True).clamp(min=1e-30), columns / columns.sum(0)

    return milliseconds(iterate)


def with_plsi(counts: sparse.csr_array, rounded: bool) -> float:
    """An accelerated iteration, with its objective."""
    em = Em(K, backend_for("cuda", 1), group_of(None), 0, 1)
    em.use(as_csr(counts))
    em.hold(accelerate=True, rounded=rounded)
    em.randomise(0, BETA)
    return milliseconds(partial(em.advance, Step.extrapolated(BETA, FLOOR)))


def whole_call(counts: sparse.csr_array, beta: float | str, device: str) -> tuple[float, str]:
    start = time.perf_counter()
    model = plsi.fit(counts, K, beta, device=device)
    seconds = time.perf_counter() - start
    return seconds, f"{len(model.history)}, {model.beta:.3f}, {model.history[-1]:.4f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", choices=SIZES, default=list(SIZES))
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    iterations, calls = [], []
    for size in args.sizes:
        counts = zipf(*SIZES[size])
        theirs, ours = with_pytorch(counts), [with_plsi(counts, rounded) for rounded in (True, False)]
        iterations.append(
            [f"{counts.nnz:,}", f"{theirs:.2f}", *(f"{ms:.2f} ({theirs / ms:.1f}x)" for ms in ours)]
        )
        counts = zipf(*SIZES[size], planted=0.5)
        plsi.fit(counts[:2000], K, device="cuda")  # CuPy compiles its own kernels once for each machine.
        for beta in BETA, "auto":
            (cpu, on_cpu), (gpu, on_gpu) = (whole_call(counts, beta, device) for device in ("cpu", "cuda"))
            calls.append(
                [f"{counts.nnz:,}", str(beta), f"{cpu:.2f}", f"{gpu:.2f} ({cpu / gpu:.1f}x)", on_cpu, on_gpu]
            )
    print_table(["non-zeros", "PyTorch, ms", "plsi in bfloat16", "plsi in float32"], iterations)
    print_table(
        ["non-zeros", "beta", "CPU, s", "GPU, s", "CPU: iterations, beta, objective", "GPU: the same"], calls
    )


if __name__ == "__main__":
    main()
