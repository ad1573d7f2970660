"""What a fit is asked for, and what follows from that."""

from dataclasses import dataclass, fields, replace
from typing import Any

from plsi.errors import InputError, real_number, whole_number
from plsi.model.backend import MIN_BETA
from plsi.model.chunks import ITEM_COST
from plsi.model.fitted import Model
from plsi.model.run import Plan
from plsi.runtime.memory import LANES

MAX_K, MAX_ITER, TOL = 100_000, 1000, 1e-4
# Up to this beta annealing gains less than it costs, and it needs about this many iterations.
_ANNEALED_ABOVE, _ANNEALED_ITERATIONS = 0.9, 100
# The cost of an iteration, in non-zeros times classes, up to which a problem counts as small.
_SMALL = 1.2e6
# A small problem's saddles look like an optimum for many iterations, and it has the time to wait them out.
_SHORT_WINDOW, _LONG_WINDOW = 3, 25
# Up to this cost the factors fit the cache anyway, and rounding them to 16 bits saves no time.
_ROUNDED_COST = 4e7


@dataclass(frozen=True)
class Settings:
    """Everything but the counts and the start that decides the result. A new one must have a default."""

    k: int  # 0 until it has been chosen
    beta: float | str
    seed: int
    max_iter: int
    tol: float
    accelerate: bool

    def has_search(self, init: Any) -> bool:
        """Whether held-out tokens choose beta, or the beta from which to anneal up to a high one."""
        if isinstance(self.beta, str):
            return True
        has_time = self.tol > 0 and self.max_iter >= _ANNEALED_ITERATIONS
        return init is None and self.accelerate and has_time and self.beta > _ANNEALED_ABOVE

    def plan(self, shape: tuple[int, int], nnz: int, init: Any) -> Plan:
        """The plan for counts of this size, over all ranks."""
        cost = (nnz + ITEM_COST * sum(shape)) * self.k
        size = min(max(cost / _SMALL, 1), _LONG_WINDOW / _SHORT_WINDOW)
        window, tolerance = round(_LONG_WINDOW / size), self.tol
        if init is None and self.accelerate:
            # From the default start the last iterations of a large problem predict no better.
            tolerance *= 1.5 * size - 0.5  # From 1 to 12.
        # A random start has to cross the plateau, where rounding would hide its gains.
        may_round = self.accelerate and not isinstance(init, str)
        rounded = may_round and self.k > 2 * LANES and cost >= _ROUNDED_COST
        return Plan(
            cost=cost,
            accelerate=self.accelerate,
            max_iter=self.max_iter,
            window=window,
            plateau_window=_LONG_WINDOW if self.k > 1 else 1,  # A single class has no plateau to leave.
            tolerance=tolerance,
            rounded=rounded,
            may_widen=self.tol < TOL,
        )

    def search_plan(self, shape: tuple[int, int], nnz: int) -> Plan:
        """The search goes the same way whatever was asked of the last run."""
        return replace(self, tol=TOL, accelerate=True).plan(shape, nnz, None)

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults, as a checkpoint of any release records them."""
        values = ((one, getattr(self, one.name)) for one in fields(self))
        return {one.name: value for one, value in values if value != one.default}


def check_k(k: Any) -> int | str:
    return k if isinstance(k, str) and k == "auto" else whole_number("k", k, 1, MAX_K)


def check_settings(
    k: Any, beta: Any, seed: Any, max_iter: Any, tol: Any, accelerate: bool, init: Any = None
) -> Settings:
    if not isinstance(beta, str):
        beta = real_number("beta", beta, MIN_BETA, 1)
    elif beta != "auto":
        raise InputError(f"beta must be 'auto' or a number from {MIN_BETA} to 1, not {beta!r}")
    elif isinstance(init, Model):
        beta = init.beta
    if (k := check_k(k)) == "auto" and isinstance(init, tuple | list):
        raise InputError("k must be a number when init is a pair of factors, not 'auto'")
    if k == "auto":
        k = init.k if isinstance(init, Model) else 0
    return Settings(
        k,
        beta,
        whole_number("seed", seed, 0),
        whole_number("max_iter", max_iter, 1),
        real_number("tol", tol, 0),
        bool(accelerate),
    )
