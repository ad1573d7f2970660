"""The training loop: start, choose beta, iterate, stop."""

from collections.abc import Callable
from dataclasses import dataclass

from plsi.matrix.csr import Csr
from plsi.matrix.rows import largest
from plsi.model.backend import Doubles, Factors
from plsi.model.copies import find_copies
from plsi.model.em import Em
from plsi.model.run import COLD_DEPTH, WARM_DEPTH, Plan, Run
from plsi.model.search import Search, hold_out
from plsi.model.settings import Settings
from plsi.model.spectral import first_classes
from plsi.model.start import Start
from plsi.model.state import Saved, State
from plsi.runtime.group import Group

# Classes this near, as a share of the distance between far ones, are on their way to being copies.
_MERGING = 0.14
# A short run takes in the held-out tokens, and lets new classes find their rows. In a longer one new classes
# would merge again, and under a beta that has not settled the factors would drift into overfitting.
_SHORT_RUN = 6


@dataclass
class Training:
    settings: Settings
    start: Start
    plan: Plan
    search_plan: Plan
    em: Em
    group: Group
    first_row: int
    n_threads: int
    after_iteration: Callable[[State, Em], None]
    state: State
    saved: Saved | None = None  # A checkpoint, until its arrays have been restored.

    def train(self, counts: Csr) -> tuple[Factors, Doubles, Doubles]:
        """Returns what `Em.finish` does."""
        state = self.state
        if state.searching:
            self._search_for_beta(counts)
        self._take_up(counts)
        if not state.run:
            self._anneal()
            if self._is_search_enough():
                self._replace_copies()
        has_settled = self._iterate()
        if has_settled and self._replace_copies():
            self._iterate()
        return self.em.finish()

    def _search_for_beta(self, counts: Csr) -> None:
        """Always from the default start, because one that is given may have seen the held-out tokens."""
        state, plan = self.state, self.search_plan
        if parts := hold_out(counts, self.settings.seed, self.group, self.first_row, self.n_threads):
            kept, held = parts
            state.search = search = state.search or Search()
            if self.saved:
                self._resume(kept)
            else:
                self._start(kept, Start(prior=self.start.prior), search.beta, plan)
            while not search.has_settled(state.probes, plan):
                search.step(self.em, held, state.probes)
                self.after_iteration(state, self.em)
        state.searching = False

    def _take_up(self, counts: Csr) -> None:
        """Turn to all the counts, with the factors of the checkpoint, of the search or of the start."""
        search, beta = self.state.search, self.settings.beta
        if self.saved:
            self._resume(counts)
        elif search and self.start.is_default:
            self.em.use(counts)
        elif isinstance(beta, str):
            self._start(counts, self.start, search.beta if search else 1.0, self.plan)
        else:
            self._start(counts, self.start, beta, self.plan)

    def _anneal(self) -> None:
        """Go from the beta that the search found to the one that was given."""
        search, beta = self.state.search, self.settings.beta
        if not search or isinstance(beta, str):
            return
        while search.beta < beta:
            search.anneal(self.em, beta)
            self.after_iteration(self.state, self.em)
        if search.beta > beta:
            self.em.temper(beta)

    def _iterate(self) -> bool:
        """Returns whether the factors have settled, and were not merely stopped by `max_iter`."""
        state, plan = self.state, self.plan
        is_spent = self._is_search_enough() and state.search and state.search.is_spent(self.search_plan)
        if is_spent or (state.replaced and plan.tolerance):
            plan = plan._replace(max_iter=min(plan.max_iter, plan.window + 1, _SHORT_RUN))
        state.run = run = state.run or Run.begin(self.em, plan, self._first_depth())
        while not run.has_ended(plan):
            run.iterate(self.em, plan)
            self.after_iteration(state, self.em)
        return run.is_flat or run.has_converged(self.plan) or run.iterations < self.plan.max_iter

    def _first_depth(self) -> float:
        if self.start.columns is not None:
            return WARM_DEPTH
        return self.state.search.depth if self.state.search and self.start.is_default else COLD_DEPTH

    def _replace_copies(self) -> bool:
        """Tempering rewards copies of a class. Unless beta was given, new classes take their place, once.

        Returns whether that was done, in which case a new run must begin.
        """
        em, state = self.em, self.state
        if self.settings.beta != "auto" or em.beta == 1 or state.replaced:
            return False
        seeded = self.start.prior.shape[0] if self.start.prior else 0
        classes = em.classes()
        groups = find_copies(classes, self.n_threads, within=_MERGING)
        spare = [z for group in groups for z in group[1:] if z >= seeded]
        if not spare:
            return False
        founders = largest(classes[spare].sum(axis=0), len(spare))  # These are the copies' likeliest columns.
        em.found(spare[: len(founders)], founders)
        state.run, state.replaced = None, True
        return True

    def _is_search_enough(self) -> bool:
        """Whether the search's factors are those that were asked for, as they are at the default `tol`."""
        is_chosen = self.settings.beta == "auto" and self.start.is_default
        return is_chosen and self.plan.tolerance >= self.search_plan.tolerance

    def _start(self, counts: Csr, start: Start, beta: float, plan: Plan) -> None:
        em, seed = self.em, self.settings.seed
        # The start is worked out before `use`, so that its memory and the transpose's do not add up.
        if start.is_default:
            classes = first_classes(
                counts, em.k, start.prior, seed, self.group, self.first_row, self.n_threads
            )
            em.use(counts)
            em.hold(accelerate=plan.accelerate, rounded=plan.rounded)
            em.classify(classes, seed, beta)
        elif start.random:
            em.use(counts)
            em.hold(accelerate=plan.accelerate, rounded=plan.rounded)
            em.randomise(seed, beta)
        else:
            factors = start.factors(counts, beta, self.n_threads)
            em.use(counts)
            em.assign(factors, beta)

    def _resume(self, counts: Csr) -> None:
        em, run, saved = self.em, self.state.run, self.saved
        phase = run or self.state.search
        assert phase
        assert saved
        em.use(counts)
        if run:
            em.hold(accelerate=self.plan.accelerate, rounded=run.rounded)
        else:
            em.hold(accelerate=True, rounded=self.search_plan.rounded)
        with saved.reading():
            em.restore(saved.arrays, phase.beta)
        self.saved = None
