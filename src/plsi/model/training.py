"""The one training loop: probe betas if asked to, then run to convergence on all the counts."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from numpy.typing import NDArray

from plsi.matrix.csr import Csr
from plsi.model import tuning
from plsi.model.backend import Backend, Factors
from plsi.model.run import Run
from plsi.model.tuning import Probe

_PROBE_TOL, _PROBE_MAX_ITER = 1e-3, 100


@dataclass(frozen=True)
class Settings:
    """Everything but the counts and the start that decides the result."""

    k: int
    beta: float | str
    seed: int
    max_iter: int
    tol: float
    accelerate: bool


@dataclass
class State:
    """How far a fit has come."""

    searching: bool
    probes: list[Probe] = field(default_factory=list)
    run: Run | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "State":
        return cls(saved["searching"], [Probe(*probe) for probe in saved["probes"]], Run(**saved["run"]))


@dataclass
class Training:
    settings: Settings
    backend: Backend
    state: State
    saved: dict[str, NDArray[Any]] | None  # the back end's arrays at `state.run`, when resuming
    after_iteration: Callable[[State], None]

    def _run(self, beta: float, start: Callable[[], None], max_iter: int, tol: float, *, warm: bool) -> Run:
        """Iterate at `beta`, from `start()` or from where the checkpoint was."""
        state, backend = self.state, self.backend
        if state.run and self.saved:
            backend.restore(self.saved, beta)
            self.saved = None
        else:
            start()
            accelerate = state.searching or self.settings.accelerate
            state.run = Run.begin(backend, beta, self.settings.k, accelerate=accelerate, warm=warm)
        while len(state.run.history) < max_iter and not state.run.has_converged(tol):
            state.run.iterate(backend)
            self.after_iteration(state)
        return state.run

    def search(self, kept: Csr, held: Csr) -> None:
        """Probe betas on `kept`. Each probe starts from the last, unless that one's classes were identical."""
        backend, probes = self.backend, self.state.probes
        backend.use(kept)
        while (beta := tuning.next_beta(probes)) is not None:
            warm = bool(probes) and math.isfinite(probes[-1].perplexity)

            def start(beta: float = beta, warm: bool = warm) -> None:
                backend.temper(beta) if warm else backend.randomise(self.settings.seed, beta)

            run = self._run(beta, start, _PROBE_MAX_ITER, _PROBE_TOL, warm=warm)
            probes.append(Probe(beta, math.inf if run.on_plateau else backend.perplexity(held)))

    def finish(self, counts: Csr, init: Factors | None) -> Run:
        settings, backend = self.settings, self.backend
        self.state.searching = False
        beta = tuning.best_beta(self.state.probes) if isinstance(settings.beta, str) else settings.beta
        backend.use(counts)

        def start() -> None:
            backend.assign(init, beta) if init else backend.randomise(settings.seed, beta)

        return self._run(beta, start, settings.max_iter, settings.tol, warm=init is not None)
