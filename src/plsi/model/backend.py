"""What the training loop asks of a back end, which holds the factors and only computes."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.csr import Csr

Floats = NDArray[np.float32]
Factors = tuple[Floats, Floats]  # P(z|d) as (rows, k), P(w|z) as (k, columns)

MIN_BETA = 0.01  # below it, undoing the tempering would lose too many digits
# log2 of the smallest probability. The product of two stays a normal float32, and nothing is stuck at zero.
FLOOR = -60.0
# The momentum rule is stable while push < 1 + momentum.
MOMENTUM, PUSH = 0.7, 1.55


class Step(NamedTuple):
    """One update. With push 0 it is EM's own."""

    beta: float
    floor: float = FLOOR
    momentum: float = 0.0
    push: float = 0.0


class Backend(Protocol):
    """Each side has current factors and proposed ones. Values that are returned cover all ranks' rows."""

    def use(self, counts: Csr, *, accelerate: bool) -> None:
        """Train on `counts` from now on. `randomise`, `assign`, `temper` or `restore` follows."""

    def randomise(self, seed: int, beta: float) -> None: ...

    def assign(self, factors: Factors, beta: float) -> None: ...

    def temper(self, beta: float) -> None:
        """Keep the factors, and change beta."""

    def propose_rows(self, step: Step) -> float:
        """Returns the tempered objective of the current factors."""

    def propose_columns(self, step: Step) -> None: ...

    def accept_rows(self) -> None: ...

    def accept_columns(self) -> None: ...

    def retreat(self) -> None:
        """Undo the last `accept_rows` and `accept_columns`. Only when accelerating."""

    def trivial_objective(self) -> float:
        """The best objective that identical classes reach."""

    def perplexity(self, counts: Csr) -> float: ...

    def state(self) -> tuple[dict[str, NDArray[Any]], dict[str, NDArray[Any]]]:
        """The arrays that an identical continuation needs: those by row, and the rest."""

    def restore(self, arrays: dict[str, NDArray[Any]], beta: float) -> None: ...

    def finish(self) -> tuple[Floats, Floats, NDArray[np.float64]]:
        """Give up the working memory for P(z|d), P(w|z) and the row totals."""
