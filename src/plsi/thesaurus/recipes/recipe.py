"""What a recipe is given, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

import numpy as np

from plsi.corpus import KINDS, Corpus, Counts, Tally
from plsi.corpus.contexts import kinds_of
from plsi.corpus.words.headwords import Headwords
from plsi.errors import InputError, one_of, whole_number
from plsi.matrix.rows import Integers
from plsi.model.fitted import Model
from plsi.model.series import FitSeries
from plsi.runtime.group import Group
from plsi.runtime.memory import resident_memory
from plsi.similarity.scorer import Scorer
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.relations.table import Relations

# Name: (module in this package, class).
RECIPES = {
    "default": ("default", "Default"),
    "paper": ("paper", "Paper"),
    "tf": ("baselines", "Tf"),
    "tf-idf": ("baselines", "TfIdf"),
    "tf-lsi": ("baselines", "TfLsi"),
    "tf-idf-lsi": ("baselines", "TfIdfLsi"),
    "hindle": ("baselines", "Hindle"),
    "ppmi": ("baselines", "Ppmi"),
}
MAX_RUNS = 1000


@dataclass(frozen=True)
class BuildJob:
    """One build: its input, and the settings that no recipe owns."""

    tally: Tally
    given: Counts | None  # if the user brought counts of that tally
    seed: int
    n_threads: int
    progress: bool | None
    fits: FitSeries = field(default_factory=FitSeries)
    gpu: bool = False  # for the encoder
    device: str = "cpu"  # for the fits
    chosen: dict[str, Any] = field(default_factory=dict)  # parameters that followed the corpus

    def fit(self, matrix: Any, k: int, run: int, **options: Any) -> Model:
        """Every fit of a build. Runs are numbered from 0, and no two builds' seeds share a start."""
        seed = self.seed * MAX_RUNS + run
        return self.fits.fit(
            matrix,
            k,
            seed=seed,
            n_threads=self.n_threads,
            progress=self.progress,
            device=self.device,
            **options,
        )


@dataclass(frozen=True)
class RecipeResult:
    """The `headwords` are in the scorer's order, and are the columns of the `counts` that `explain` shows."""

    headwords: Headwords
    counts: list[Counts]
    scorer: Scorer
    rare: dict[str, int]  # how often each word occurred that is no headword
    classes: LatentClasses | None = None
    pos: Integers | None = None  # of each headword, unless all are nouns
    relations: Relations | None = None

    @classmethod
    def of_nouns(cls, counts: Counts, scorer: Scorer, model: Model | None = None) -> "RecipeResult":
        occurrences = dict(zip(counts.headwords.spellings, counts.headwords.counts.tolist(), strict=True))
        rare = {word: total and occurrences[word] for word, total in counts.rare.items()}
        named = model and replace(model, row_labels=counts.contexts, col_labels=counts.words)
        classes = LatentClasses.of(named, np.arange(len(counts.words))) if named else None
        return cls(counts.headwords.take(counts.columns), [counts], scorer, rare, classes)


class Estimate(NamedTuple):
    words: int
    memory_bytes: int  # at the build's peak, with what the process holds already


@dataclass(frozen=True, kw_only=True)
class Recipe(ABC):
    """A recipe's fields are its options. It checks them in `__post_init__`, before the corpus is read."""

    kinds: Sequence[str] = KINDS
    pronouns: bool = False
    terms: bool = True
    needs_trees: ClassVar[bool] = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "kinds", kinds_of(self.kinds))

    def read(self, corpus: Corpus | Counts, group: Group | None = None) -> Tally:
        if isinstance(corpus, Corpus):
            return Tally(
                corpus,
                kinds=self.kinds,
                terms=self.terms,
                pronouns=self.pronouns,
                need_trees=self.needs_trees,
                group=group,
            )
        if corpus.tally is None or (self.pronouns and not corpus.tally.pronouns):
            raise InputError(
                "the corpus was counted without pronouns; give pronouns=True to plsi.corpus.count"
            )
        return corpus.tally

    @abstractmethod
    def estimate(self, job: BuildJob) -> Estimate: ...

    def parameters(self) -> dict[str, Any]:
        """What a thesaurus records: of an input such as a file, only that there was one."""
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        inputs = [one.name for one in fields(self) if one.metadata]
        return values | {name: values[name] is not None and values[name] is not False for name in inputs}

    @abstractmethod
    def learn(self, job: BuildJob) -> RecipeResult: ...


def recipe_named(name: str) -> type[Recipe]:
    module, class_name = RECIPES[one_of("recipe", name, RECIPES)]
    return getattr(import_module(f"plsi.thesaurus.recipes.{module}"), class_name)


def frequent(counts: Counts, threshold: int, context_threshold: int) -> Counts:
    """Drop rare nouns and contexts. If no two nouns are left, say what there was and what to change."""
    kept = counts.threshold(threshold, context_threshold).without_addresses()
    if len(kept.words) >= 2:
        return kept
    words, contexts = counts.matrix.sum(axis=0), counts.matrix.sum(axis=1)
    n_words = np.count_nonzero(words)
    if n_words < 2:
        raise InputError(
            f"the corpus has {'only one' if n_words else 'no'} noun in a counted context, and a thesaurus "
            "needs two: give more text, and check that it is parsed, and in the language that was named"
        )
    # A noun survives a threshold up to the smaller of its own total and that of its commonest context.
    entries, survives = counts.matrix.tocoo(), np.zeros_like(words)
    np.maximum.at(survives, entries.col, np.minimum(words[entries.col], contexts[entries.row]))
    raise InputError(
        f"the corpus is too small for a threshold of {max(threshold, context_threshold)}, which leaves "
        f"{len(kept.words)} of its {n_words:,} nouns: they occur {words.sum():,} times in all, the commonest "
        f"({counts.words[words.argmax()]!r}) {words.max():,} and the commonest context {contexts.max():,}; "
        f"give more text, or lower the threshold to {np.sort(survives)[-2]} or less (--threshold, threshold=)"
    )


@dataclass(frozen=True, kw_only=True)
class ThresholdRecipe(Recipe):
    """Starts from the paper's counts: nouns by verb-case contexts, without the rare ones."""

    threshold: int = 15
    context_threshold: int | None = None  # the same as `threshold`
    kinds: Sequence[str] = ("verb",)
    terms: bool = False

    def __post_init__(self) -> None:
        whole_number("threshold", self.threshold, 1)
        if self.context_threshold is not None:
            whole_number("context_threshold", self.context_threshold, 1)
        super().__post_init__()

    def counts(self, job: BuildJob) -> Counts:
        if job.given is None:
            counts = Counts(job.tally, job.n_threads)
        else:
            counts = job.given.of_kinds(*self.kinds)
            counts = counts if self.terms else counts.take(columns=~counts.is_term)
        job.fits.derive_from(counts.matrix)
        return frequent(counts, self.threshold, self.context_threshold or self.threshold)

    def floats_per_word(self) -> int:
        return 0

    def estimate(self, job: BuildJob) -> Estimate:
        matrix = self.counts(job).matrix
        return Estimate(
            matrix.shape[1],
            resident_memory() + 100 * matrix.nnz + 4 * self.floats_per_word() * sum(matrix.shape),
        )
