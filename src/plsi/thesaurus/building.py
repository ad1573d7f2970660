"""Assemble a thesaurus from what a recipe has learnt, or from fitted models."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from inspect import signature
from typing import Any

import numpy as np

from plsi.corpus import Corpus, Counts
from plsi.errors import InputError, whole_number
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr, as_labels
from plsi.model.fitted import Model
from plsi.model.series import FitSeries
from plsi.runtime.threads import resolve_threads
from plsi.similarity.dense import DenseScorer
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.evidence import Evidence, Examples
from plsi.thesaurus.recipes.recipe import Job, Learnt, recipe_named
from plsi.thesaurus.thesaurus import Thesaurus


def build(
    corpus: Any,
    name: str,
    options: Mapping[str, Any],
    *,
    examples: bool,
    seed: int,
    n_threads: int | None,
    progress: bool | None,
    fits: FitSeries,
) -> Thesaurus:
    recipe_class = recipe_named(name)
    own = [field.name for field in fields(recipe_class)]
    reading = {key: value for key, value in options.items() if key not in own}
    for key in reading.keys() - signature(Corpus).parameters.keys():
        raise InputError(f"the recipe {name} has no option {key}; it has {', '.join(own)}")
    recipe = recipe_class(**{key: value for key, value in options.items() if key in own})
    seed, n_threads = whole_number("seed", seed, 0), resolve_threads(n_threads)
    source = corpus if isinstance(corpus, Counts) else Corpus(corpus, progress=progress, **reading)

    fits.origin.update(recipe=name.lower(), seed=seed, **asdict(recipe))
    with fits.alone():
        learnt = recipe.learn(Job(source, seed, n_threads, progress, fits))
    meta = {
        "recipe": name.lower(),
        "parameters": {**asdict(recipe), **learnt.chosen, "seed": seed},
        "corpus": {**learnt.counts.description, "tokens": learnt.counts.n_tokens},
    }
    return _assemble(learnt, meta, examples)


def _assemble(learnt: Learnt, meta: Mapping[str, Any], examples: bool) -> Thesaurus:
    counts, words = learnt.counts, learnt.counts.words
    by_word = as_csr(counts.matrix.T)
    evidence = Evidence(by_word, counts.contexts)
    if examples:
        evidence.examples = Examples.of(counts.examples(by_word.indices, evidence.word_of_entry()))
    forms = counts.forms()
    # A form of two words, such as "leaves", goes to the commoner.
    aliases = {form: words[i] for i in np.argsort(evidence.frequencies) for form in forms.get(words[i], ())}
    classes = None
    if learnt.model:
        labelled = replace(learnt.model, row_labels=counts.contexts, col_labels=words)
        classes = LatentClasses.of(labelled, np.arange(len(words)))
    lexicon = Lexicon(words, rare=counts.rare, aliases=aliases)
    return Thesaurus(lexicon, learnt.scorer, meta, evidence=evidence, classes=classes, forms=forms)


def from_models(
    models: Sequence[Model],
    words: Sequence[str] | None,
    contexts: Sequence[str] | None,
    counts: Any,
    scoring: Mapping[str, Any],
) -> Thesaurus:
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
            replace(by_word, indptr=np.append(by_word.indptr[columns], by_word.nnz)), contexts
        )
    meta = {"parameters": {"k": first.k, "beta": first.beta, "runs": len(models), **scoring}}
    return Thesaurus(lexicon, scorer, meta, evidence=evidence, classes=classes)
