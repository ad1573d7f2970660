"""Assemble a thesaurus from what a recipe has learnt, or from fitted models."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from plsi.corpus import Corpus, Counts
from plsi.corpus.corpus import as_corpus
from plsi.errors import InputError, whole_number
from plsi.io.files import StrPath
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr
from plsi.matrix.labelled import as_labels
from plsi.model.backend import backend_for
from plsi.model.fitted import Model
from plsi.model.series import FitSeries
from plsi.runtime.group import Group
from plsi.runtime.threads import resolve_threads
from plsi.similarity.dense import DenseScorer
from plsi.thesaurus.assembly import assemble
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.evidence import Evidence
from plsi.thesaurus.recipes.recipe import BuildJob, Recipe, recipe_named
from plsi.thesaurus.thesaurus import Thesaurus


def build(
    corpus: Any,
    recipe: str = "default",
    *,
    examples: bool = True,
    seed: int = 0,
    n_threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_interval: float | None = None,
    **options: Any,
) -> Thesaurus:
    """Learn a thesaurus from a corpus, a table of triples, or counts from `plsi.corpus.count`.

    Args:
        corpus: Files, folders, a list of texts, or anything else that `plsi.corpus.Corpus` reads.
        recipe: "default", "paper", or a baseline such as "ppmi".
        examples: Whether sentences of the corpus are kept for `explain`, and saved with the thesaurus.
        seed: The same seed gives the same thesaurus at any number of threads.
        n_threads: By default, all the cores that this process may use.
        device: Where the PLSI fits run: "cpu", or "cuda" for an NVIDIA GPU.
        progress: Whether to show progress. By default it is shown on a terminal.
        checkpoint: A folder in which each fit is checkpointed, as `plsi.fit` describes.
        checkpoint_interval: The seconds between checkpoints.
        **options: Any option of `plsi build`, such as `term_list`, `judgements`, `encoder`, `threshold`,
            `lang` or `parser`.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> thesaurus = plsi.Thesaurus.build("corpus", parser="none")
        >>> thesaurus.similar("2FA", n=1)[0][0]
        'two-factor authentication'
    """
    fits = FitSeries(checkpoint, checkpoint_interval)
    with fits.alone():
        return Build.of(corpus, recipe, options, seed, n_threads, progress, fits, device=device).run(examples)


class Build(NamedTuple):
    """A corpus that has been read for a recipe. All ranks of a group make one, and rank 0 runs it."""

    name: str
    recipe: Recipe
    job: BuildJob

    @classmethod
    def of(
        cls,
        corpus: Any,
        name: str,
        options: Mapping[str, Any],
        seed: int,
        n_threads: int | None,
        progress: bool | None,
        fits: FitSeries,
        group: Group | None = None,
        device: str = "cpu",
    ) -> "Build":
        recipe_class = recipe_named(name)
        own = [field.name for field in fields(recipe_class)]
        reading = {key: value for key, value in options.items() if key not in own}
        for key in reading.keys() - signature(Corpus).parameters.keys():
            raise InputError(f"the recipe {name} has no option {key}; it has {', '.join(own)}")
        recipe = recipe_class(**{key: value for key, value in options.items() if key in own})
        seed, n_threads = whole_number("seed", seed, 0), resolve_threads(n_threads)
        backend_for(device, n_threads)  # a device that is missing is reported before the corpus is read
        given = corpus if isinstance(corpus, Counts) else None
        if given and reading:
            raise InputError(f"the corpus is counted already; give {', '.join(reading)} to plsi.corpus.count")
        if not (given or isinstance(corpus, Corpus)):
            reading.setdefault("n_processes", n_threads)
        source = given or as_corpus(corpus, progress=progress, **reading)
        gpu = isinstance(source, Corpus) and source.choice.gpu
        tally = recipe.read(source, group)
        fits.origin.update(recipe=name.lower(), seed=seed, **recipe.parameters())
        return cls(name.lower(), recipe, BuildJob(tally, given, seed, n_threads, progress, fits, gpu, device))

    def run(self, examples: bool) -> Thesaurus:
        n_tokens = self.job.tally.n_tokens
        result = self.recipe.learn(self.job)
        repeated = result.headwords.words.tokens.n_repeated
        meta = {
            "recipe": self.name,
            "parameters": {**self.recipe.parameters(), **self.job.chosen, "seed": self.job.seed},
            "corpus": {**self.job.tally.description, "tokens": n_tokens, "repeated": repeated},
        }
        return assemble(result, meta, examples, self.job.n_threads)


def from_model(
    model: Model | Sequence[Model],
    words: Sequence[str] | None = None,
    *,
    contexts: Sequence[str] | None = None,
    counts: Any = None,
    measure: str = "skew",
    alpha: float = 0.99,
    merge: str = "mean",
    rate: float | None = None,
    seed: int = 0,
) -> Thesaurus:
    """Compare the columns of a fitted model, or of a list of models fitted to the same matrix.

    `words` and `contexts` default to the model's column and row labels. Columns without counts are
    left out. Given `counts`, the matrix that was fitted, `explain` shows contexts as well as classes.

    Example:
        >>> import numpy as np
        >>> model = plsi.fit(np.array([[9, 8, 0], [7, 9, 1], [0, 1, 9]]), 2, beta=1)
        >>> plsi.Thesaurus.from_model(model, ["ship", "boat", "pear"]).similar("ship", n=1)[0][0]
        'boat'
    """
    models = list(model) if isinstance(model, Sequence) else [model]
    scoring: dict[str, Any] = {"measure": measure, "alpha": alpha, "merge": merge, "rate": rate, "seed": seed}
    if not models or not all(isinstance(model, Model) for model in models):
        raise InputError("model must be what plsi.fit returns, or a list of such models")
    first = models[0]
    if any(model.shape[1] != first.shape[1] or model.col_labels != first.col_labels for model in models):
        raise InputError("the models of an ensemble must have the same columns, in the same order")
    words = as_labels(first.col_labels if words is None else words, first.shape[1], "column")
    contexts = as_labels(first.row_labels if contexts is None else contexts, first.shape[0], "row")
    if words is None:
        raise InputError("the model has no column labels: give words, or fit it with col_labels")
    Lexicon(words)  # refuses a word that is listed twice, even if one of the two is about to be dropped

    # A column without counts has P(z|w) = P(z), which would make it a little like every word.
    seen = np.all([model.p_col_given_z.any(axis=0) for model in models], axis=0)
    columns = np.flatnonzero(seen)
    lexicon = Lexicon([words[i] for i in columns], rare={words[i]: 0 for i in np.flatnonzero(~seen)})
    scorer = DenseScorer.of([model.p_z_given_col[columns] for model in models], **scoring)
    classes = LatentClasses.of(replace(first, row_labels=contexts, col_labels=words), columns)
    evidence = None
    if counts is not None:
        if contexts is None:
            raise InputError("counts need labels for their rows: give contexts, or fit with row_labels")
        matrix = as_csr(counts)
        if matrix.shape != first.shape:
            raise InputError(
                f"the counts have shape {matrix.shape}, but the model was fitted to {first.shape}"
            )
        by_word = matrix.transposed(1)
        if (np.diff(by_word.indptr)[~seen] > 0).any():
            raise InputError(
                "the counts are not those that were fitted: they fill a column that the model lacks"
            )
        evidence = Evidence(
            replace(by_word, indptr=np.append(by_word.indptr[columns], [by_word.nnz])), contexts
        )
    meta = {"parameters": {"k": first.k, "beta": first.beta, "runs": len(models), **scoring}}
    return Thesaurus(lexicon, scorer, meta, evidence=evidence, classes=classes)
