"""The one training loop: start, steer beta if that is wanted, then run to convergence on all the counts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from plsi.matrix.csr import Csr
from plsi.model import copies, tuning
from plsi.model.backend import Doubles, Factors
from plsi.model.chunks import ITEM_COST
from plsi.model.em import Em
from plsi.model.run import ANNEALING, CLUSTERED_DEPTH, COLD_DEPTH, WARM_DEPTH, Run, window_for
from plsi.model.settings import Settings
from plsi.model.spectral import first_classes
from plsi.model.start import Start
from plsi.model.state import Saved, State
from plsi.model.tuning import Steering
from plsi.runtime.group import Group

_HASTE = 4.0  # from the default start, a fit at this times `tol` is past where a random one stops at `tol`
# Held-out perplexity, for which beta is chosen, settles sooner. A small problem can wait for its last 0.3%.
_CHOSEN_HASTE, _UNHURRIED_COST = 10.0, 7e6
# Classes founded in place of copies need this long to find their rows, and more beta to stay apart.
# Where most classes are copies, no small rise would part them.
_REFOUNDED_ITERATIONS, _RISE_BY_SHARE = 10, ([0, 0.4, 0.6], [0.005, 0.021, 0.01])
_ANNEALED_SPAN = 0.2  # from further below a given beta, small classes are lost on the way
# Added to a chosen beta at which so many iterations do not beat identical classes.
_ESCAPE, _PATIENCE = 0.03, 8


@dataclass
class Training:
    settings: Settings
    start: Start
    em: Em
    group: Group
    own_rows: slice
    n_threads: int
    after_iteration: Callable[[State, Em], None]
    saved: Saved | None = None  # until its arrays are restored

    def __post_init__(self) -> None:
        self.state = State(self.settings.is_steered(self.start.is_default))
        self._first_row = self.own_rows.start

    def train(self, counts: Csr) -> tuple[Factors, Doubles]:
        """The factors and the totals of this rank's rows."""
        settings, state = self.settings, self.state
        nnz = self.group.total(counts.nnz)
        self._work, self._may_round = nnz * settings.k, settings.may_round(nnz)
        items = self.group.total(counts.shape[0]) + counts.n_columns
        self._cost = self._work + ITEM_COST * items * settings.k
        if state.searching:
            self._search(counts)
            state.searching = False
        if self.saved or (state.steering and self.start.is_default):
            self._go_on(counts)
        else:
            self._start(counts, self.start, self._beta(), self.settings.accelerate)
        if not state.run:
            self._anneal()
            self._begin(self._new_run(self._beta()))
        run = self._converge()
        while self._has_collapsed(run):
            self._escape(counts, run)
            run = self._converge()
        is_ours = settings.beta == "auto" and self.start.is_default
        if is_ours and run.has_converged(settings.tol) and not run.length:
            return self._without_copies(run)
        return self.em.finish()

    def _has_collapsed(self, run: Run) -> bool:
        """Whether a beta that was chosen prefers identical classes, as it may with less noise to split on."""
        if self.settings.beta != "auto" or run.beta == 1 or run.k == 1 or run.length:
            return False
        if not self.start.is_default:  # any other start may lie on the plateau for long, and still leave it
            return run.is_flat and self._has_ended(run)
        return run.on_plateau and (self._has_ended(run) or (run.accelerate and run.iterations >= _PATIENCE))

    def _escape(self, counts: Csr, run: Run) -> None:
        beta = min(1.0, round(run.beta + _ESCAPE, 3))
        if self.start.is_default and not run.is_flat:
            self.em.temper(beta)
        else:
            self.em.reset()
            self._start(counts, self.start, beta, run.accelerate)
        self._begin(self._new_run(beta))

    def _has_ended(self, run: Run) -> bool:
        return run.iterations >= self.settings.max_iter or run.has_converged(self.settings.tol)

    def _beta(self) -> float:
        """Without evidence, plain EM."""
        if isinstance(self.settings.beta, str):
            return self.state.steering.beta if self.state.steering else 1.0
        return self.settings.beta

    def _start(self, counts: Csr, start: Start, beta: float, accelerate: bool) -> None:
        em, seed = self.em, self.settings.seed
        if start.is_default:
            classes = first_classes(
                counts, em.k, start.prior, seed, self.group, self._first_row, self.n_threads
            )
            em.use(counts)
            em.hold(accelerate=accelerate, rounded=accelerate and self._may_round)
            em.classify(classes, seed, beta)
        elif start.random:
            em.use(counts)
            em.hold(accelerate=accelerate, rounded=False)
            em.randomise(seed, beta)
        else:
            factors = start.factors(counts, beta, self.n_threads)
            em.use(counts)
            em.assign(factors, beta)

    def _go_on(self, counts: Csr) -> None:
        """With the factors that there are, or with the checkpoint's."""
        em, run = self.em, self.state.run
        em.use(counts)
        if not self.saved:
            return
        phase = run or self.state.steering
        assert phase
        em.hold(accelerate=not run or run.accelerate, rounded=run.rounded if run else self._may_round)
        with self.saved.reading():
            em.restore(self.saved.arrays, phase.beta)
        self.saved = None

    def _search(self, counts: Csr) -> None:
        """Always from the default start: one that the user gives may have seen the held-out tokens."""
        state = self.state
        parts = tuning.split(counts, self.settings.seed, self.group, self._first_row, self.n_threads)
        if not parts:
            return
        kept, held = parts
        if state.steering:
            self._go_on(kept)
        else:
            self._start(kept, Start(prior=self.start.prior), tuning.FIRST, accelerate=True)
            state.steering = Steering(tuning.FIRST)
            if not isinstance(self.settings.beta, str):
                state.steering.lowest = self.settings.beta - _ANNEALED_SPAN
        while not state.steering.has_settled:
            state.steering.search(self.em, held, state.probes)
            self.after_iteration(state, self.em)

    def _anneal(self) -> None:
        """From the beta that the search found to the one that was given."""
        steering, beta = self.state.steering, self._beta()
        if steering and self.start.is_default:
            while steering.beta < beta:
                steering.rise(self.em, beta)
                self.after_iteration(self.state, self.em)
            if steering.beta != beta:
                self.em.temper(beta)

    def _new_run(self, beta: float) -> Run:
        settings = self.settings
        run = Run(beta, settings.k, settings.accelerate, COLD_DEPTH, window_for(self._work))
        if self.start.random:
            return run
        run.depth, run.rounded = WARM_DEPTH, settings.accelerate and self._may_round
        run.exacting = settings.is_exacting
        if self.start.is_default and settings.accelerate:
            run.haste = _HASTE
            if settings.beta == "auto":
                run.haste = min(max(self._cost / _UNHURRIED_COST, 1.0), _CHOSEN_HASTE)
            run.window = window_for(run.haste * self._work)
            if not self.state.steering:
                run.depth, run.annealing = CLUSTERED_DEPTH, min(ANNEALING, max(0, settings.max_iter - 2))
        return run

    def _begin(self, run: Run) -> None:
        run.begin(self.em)
        self.state.run = run

    def _converge(self) -> Run:
        run = self.state.run
        assert run
        while not (self._has_ended(run) or self._has_collapsed(run)):
            run.iterate(self.em)
            self.after_iteration(self.state, self.em)
        return run

    def _without_copies(self, run: Run) -> tuple[Factors, Doubles]:
        """Tempering rewards copies of a class. Merge them, and let rows found new classes in their place."""
        factors, totals = self.em.finish()
        fixed = self.start.prior.shape[0] if self.start.prior else 0
        originals = copies.originals(factors[1], copies.merging_distance(run.beta), fixed, self.n_threads)
        if not copies.refound(factors, originals, totals, self.settings.seed, self.group, self._first_row):
            return factors, totals
        share = 1 - len(set(originals)) / run.k
        beta = min(1.0, round(run.beta + float(np.interp(share, *_RISE_BY_SHARE)), 3))
        self.em.assign(factors, beta)
        del factors
        self._begin(
            replace(self._new_run(beta), depth=CLUSTERED_DEPTH, annealing=0, length=_REFOUNDED_ITERATIONS)
        )
        self._converge()
        return self.em.finish()
