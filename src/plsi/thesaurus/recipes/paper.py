"""The paper's recipe: tempered PLSI on verb-case contexts, several runs, and skew divergence."""

from dataclasses import dataclass
from typing import Any

from plsi.errors import real_number, whole_number
from plsi.model.fitting import MAX_ITER, TOL, check_settings
from plsi.runtime.memory import require_memory
from plsi.similarity.dense import DenseScorer
from plsi.similarity.measures import MERGES, form_of, one_of
from plsi.thesaurus.recipes.recipe import MAX_RUNS, BuildJob, RecipeResult, ThresholdRecipe


@dataclass(frozen=True, kw_only=True)
class Paper(ThresholdRecipe):
    k: int = 100
    beta: float | str = 0.86
    runs: int = 5
    measure: str = "skew"
    alpha: float = 0.99
    merge: str = "mean"
    rate: float | None = None  # lambda; None calibrates it
    max_iter: int = MAX_ITER
    tol: float = TOL
    accelerate: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_settings(self.k, self.beta, 0, self.max_iter, self.tol, self.accelerate)
        whole_number("runs", self.runs, 1, MAX_RUNS)
        form_of(self.measure, self.alpha)
        one_of("merge", self.merge, MERGES)
        if self.rate is not None:
            real_number("rate", self.rate, 1e-6, 1e6)

    def floats_per_word(self) -> int:
        return self.k * (self.runs + 4)

    def learn(self, job: BuildJob) -> RecipeResult:
        counts = self.counts(job)
        size = 4 * self.floats_per_word() * sum(counts.matrix.shape)
        require_memory(size, f"an ensemble of {self.runs} runs with k={self.k:,}", "lower runs or k")
        schedule: dict[str, Any] = {"max_iter": self.max_iter, "tol": self.tol, "accelerate": self.accelerate}
        schedule["init"] = "random"
        model = job.fit(counts.matrix, self.k, 0, beta=self.beta, **schedule)
        runs = [model.p_z_given_col]
        for run in range(1, self.runs):
            runs.append(job.fit(counts.matrix, self.k, run, beta=model.beta, **schedule).p_z_given_col)
        scorer = DenseScorer.of(
            runs, self.measure, alpha=self.alpha, merge=self.merge, rate=self.rate, seed=job.seed
        )
        job.chosen["beta"] = model.beta
        return RecipeResult.of_nouns(counts, scorer, model)
