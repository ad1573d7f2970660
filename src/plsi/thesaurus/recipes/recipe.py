"""What a recipe is given, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from importlib import import_module
from typing import Any

import numpy as np

from plsi.corpus import Corpus, Counts, Tally, count
from plsi.corpus.contexts import kinds_of
from plsi.corpus.counting.headwords import Headwords
from plsi.errors import InputError, one_of, whole_number
from plsi.matrix.rows import Integers
from plsi.model.fitted import Model
from plsi.model.series import FitSeries
from plsi.similarity.scorer import Scorer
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
class Job:
    """One build: its input, and the settings that no recipe owns."""

    source: Corpus | Counts
    seed: int
    n_threads: int
    progress: bool | None
    fits: FitSeries = field(default_factory=FitSeries)
    chosen: dict[str, Any] = field(default_factory=dict)  # parameters that followed the corpus

    @property
    def encoding(self) -> str | None:
        """Of the corpus's files, and so of any list that goes with them."""
        return None if isinstance(self.source, Counts) else self.source.encoding

    def tally(self, pronouns: bool) -> Tally:
        """Behind the counts that were given."""
        if not (isinstance(self.source, Counts) and self.source.tally):
            raise InputError("counts must come from plsi.corpus.count, or from a Tally")
        if pronouns and not self.source.tally.pronouns:
            raise InputError(
                "the corpus was counted without pronouns; give pronouns=True to plsi.corpus.count"
            )
        return self.source.tally

    def count(self, kinds: Sequence[str], *, terms: bool, pronouns: bool) -> Counts:
        """The nouns' contexts of those `kinds`."""
        if isinstance(self.source, Counts):
            self.tally(pronouns)
            counts = self.source.of_kinds(*kinds)
            counts = counts if terms else counts.take(columns=~counts.is_term)
        else:
            counts = count(self.source, kinds=kinds, terms=terms, pronouns=pronouns)
        self.fits.derive_from(counts.matrix)
        return counts

    def fit(self, matrix: Any, k: int, run: int, **options: Any) -> Model:
        """Every fit of a build. Runs are numbered from 0, and no two builds' seeds share a start."""
        seed = self.seed * MAX_RUNS + run
        return self.fits.fit(
            matrix, k, seed=seed, n_threads=self.n_threads, progress=self.progress, **options
        )


@dataclass(frozen=True)
class Learnt:
    """The `headwords` are in the scorer's order, and are the columns of the `counts` that `explain` shows."""

    headwords: Headwords
    counts: list[Counts]
    scorer: Scorer
    rare: dict[str, int]  # how often each word occurred that is no headword
    model: Model | None = None  # fitted to the shape of the counts; its classes are shown
    pos: Integers | None = None  # of each headword, unless all are nouns
    relations: Relations | None = None

    @classmethod
    def of_nouns(cls, counts: Counts, scorer: Scorer, model: Model | None = None) -> "Learnt":
        occurrences = dict(zip(counts.headwords.spellings, counts.headwords.counts.tolist(), strict=True))
        rare = {word: total and occurrences[word] for word, total in counts.rare.items()}
        return cls(counts.headwords.take(counts.columns), [counts], scorer, rare, model)


@dataclass(frozen=True, kw_only=True)
class Recipe(ABC):
    """A recipe's fields are its options. It checks them in `__post_init__`, before the corpus is read."""

    def parameters(self) -> dict[str, Any]:
        """What a thesaurus records: of an input such as a file, only that there was one."""
        return {
            one.name: all(getattr(self, one.name) is not no for no in (None, False))
            if one.metadata
            else getattr(self, one.name)
            for one in fields(self)
        }

    @abstractmethod
    def learn(self, job: Job) -> Learnt: ...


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
    pronouns: bool = False
    terms: bool = False

    def __post_init__(self) -> None:
        whole_number("threshold", self.threshold, 1)
        if self.context_threshold is not None:
            whole_number("context_threshold", self.context_threshold, 1)
        object.__setattr__(self, "kinds", kinds_of(self.kinds))

    def counts(self, job: Job) -> Counts:
        counts = job.count(self.kinds, pronouns=self.pronouns, terms=self.terms)
        return frequent(counts, self.threshold, self.context_threshold or self.threshold)
