"""The one training loop: probe betas if asked to, then run to convergence on all the counts."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.model import tuning
from plsi.model.backend import Factors
from plsi.model.em import Em
from plsi.model.run import SHORT_WINDOW, Run
from plsi.model.tuning import Probe

_PROBE_TOL, _PROBE_MAX_ITER = 1e-3, 100


@dataclass(frozen=True)
class Settings:
    """Everything but the counts and the start that decides the result. A new one must have a default."""

    k: int
    beta: float | str
    seed: int
    max_iter: int
    tol: float
    accelerate: bool

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults, as a checkpoint of any release records them."""
        values = ((one, getattr(self, one.name)) for one in fields(self))
        return {one.name: value for one, value in values if value != one.default}


@dataclass
class State:
    """How far a fit has come."""

    searching: bool
    probes: list[Probe] = field(default_factory=list)
    run: Run | None = None

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "State":
        run = Run(**saved["run"])
        probes = [Probe(float(beta), float(score), bool(careful)) for beta, score, careful in saved["probes"]]
        numbers = [run.beta, run.depth, run.start, run.best, run.trivial, *run.history]
        if not (
            all(abs(number) < 1e9 for number in numbers)
            and all(0 < beta <= 1 for beta in [run.beta, *(probe.beta for probe in probes)])
            and all(isinstance(count, int) and 0 < count < 2**31 for count in (run.k, run.window))
            and isinstance(run.history, list)
        ):
            raise ValueError("the state of the fit is out of range")
        return cls(saved["searching"], probes, run)


class Saved(NamedTuple):
    """A checkpoint's contents. It stays mapped for as long as they are held."""

    state: State
    arrays: dict[str, NDArray[Any]]
    reading: Callable[[], AbstractContextManager[None]]  # names the file if they prove unusable


@dataclass
class Training:
    settings: Settings
    em: Em
    state: State
    saved: Saved | None  # until its arrays are restored
    after_iteration: Callable[[State, Em], None]

    def _run(
        self,
        beta: float,
        start: Callable[[float], None],
        max_iter: int,
        tol: float,
        window: int,
        *,
        warm: bool,
    ) -> Run:
        """Iterate at `beta`, from `start(beta)` or from where the checkpoint was."""
        state, em = self.state, self.em
        if state.run and self.saved is not None:
            with self.saved.reading():
                em.restore(self.saved.arrays, beta)
            self.saved = None
        else:
            start(beta)
            accelerate = state.searching or self.settings.accelerate
            state.run = Run.begin(em, beta, self.settings.k, window, accelerate=accelerate, warm=warm)
        while len(state.run.history) < max_iter and not state.run.has_converged(tol):
            state.run.iterate(em)
            self.after_iteration(state, em)
        return state.run

    def search(self, kept: Csr, held: Csr) -> None:
        """Probe betas: fit `kept` loosely, and score `held`."""
        em, probes = self.em, self.state.probes
        em.use(kept, accelerate=True)
        while wanted := tuning.next_probe(probes):
            beta, careful = wanted
            warm = bool(probes) and not (careful or probes[-1].collapsed)
            start = em.temper if warm else partial(em.randomise, self.settings.seed)
            run = self._run(beta, start, _PROBE_MAX_ITER, _PROBE_TOL, SHORT_WINDOW, warm=warm)
            probes.append(Probe(beta, math.inf if run.on_plateau else em.perplexity(held), careful))

    def finish(self, counts: Csr, init: Factors | None, window: int) -> None:
        """The run on all the counts. With less noise to split on, a chosen beta may yet collapse there."""
        settings, em, probes = self.settings, self.em, self.state.probes
        self.state.searching = False
        em.use(counts, accelerate=settings.accelerate)
        while True:
            beta = tuning.best_beta(probes) if isinstance(settings.beta, str) else settings.beta
            start = partial(em.assign, init) if init else partial(em.randomise, settings.seed)
            run = self._run(beta, start, settings.max_iter, settings.tol, window, warm=init is not None)
            if not (probes and beta < 1 and run.is_flat):
                return
            probes[:] = [one._replace(perplexity=math.inf) if one.beta <= beta else one for one in probes]
