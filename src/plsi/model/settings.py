"""What a fit is asked for, and what follows from that."""

from dataclasses import dataclass, fields
from typing import Any

from plsi.errors import InputError, real_number, whole_number
from plsi.model.backend import MIN_BETA
from plsi.model.fitted import Model

MAX_K = 100_000
_ANNEALED_ABOVE, _ANNEALED_ITERATIONS = 0.9, 100  # a given beta, and the max_iter that leaves time for it
_ROUNDED_K, _ROUNDED_WORK = 33, 4e7  # from this k and non-zeros x k on, 16-bit factors are quicker
_ROUNDED_TOL, _ROUNDED_ITERATIONS = 5e-5, 30  # either ends a fit before their rounding does


@dataclass(frozen=True)
class Settings:
    """Everything but the counts and the start that decides the result. A new one must have a default."""

    k: int  # 0 until it has been chosen
    beta: float | str
    seed: int
    max_iter: int
    tol: float
    accelerate: bool

    def is_steered(self, default_start: bool) -> bool:
        """Whether held-out tokens choose beta, or the beta from which to anneal up to a high one."""
        if isinstance(self.beta, str):
            return True
        has_time = self.tol > 0 and self.max_iter >= _ANNEALED_ITERATIONS
        return default_start and self.accelerate and has_time and self.beta > _ANNEALED_ABOVE

    def may_round(self, nnz: float) -> bool:
        """Whether accelerated iterations are quicker on factors of 16 bits."""
        return self.k >= _ROUNDED_K and nnz * self.k >= _ROUNDED_WORK

    @property
    def is_exacting(self) -> bool:
        """Whether the fit may go on past what such factors can gain."""
        return self.tol < _ROUNDED_TOL and self.max_iter > _ROUNDED_ITERATIONS

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults, as a checkpoint of any release records them."""
        values = ((one, getattr(self, one.name)) for one in fields(self))
        return {one.name: value for one, value in values if value != one.default}


def check_settings(
    k: Any, beta: Any, seed: Any, max_iter: Any, tol: Any, accelerate: bool, init: Any = None
) -> Settings:
    if not isinstance(beta, str):
        beta = real_number("beta", beta, MIN_BETA, 1)
    elif beta != "auto":
        raise InputError(f"beta must be 'auto' or a number from {MIN_BETA} to 1, not {beta!r}")
    elif isinstance(init, Model):
        beta = init.beta
    automatic = isinstance(k, str) and k == "auto"
    if automatic and isinstance(init, tuple | list):
        raise InputError("k must be a number when init is a pair of factors, not 'auto'")
    return Settings(
        (init.k if isinstance(init, Model) else 0) if automatic else whole_number("k", k, 1, MAX_K),
        beta,
        whole_number("seed", seed, 0),
        whole_number("max_iter", max_iter, 1),
        real_number("tol", tol, 0),
        bool(accelerate),
    )
