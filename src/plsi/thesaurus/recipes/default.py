"""The default recipe: cheap signals propose and screen pairs, and all signals rank those that are left."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from plsi.corpus import KINDS, Counts
from plsi.corpus.contexts import kinds_of, links_of
from plsi.corpus.counting.repeats import without_repeats
from plsi.corpus.counting.words import Words
from plsi.corpus.counting.writing import read_tokens
from plsi.errors import InputError, import_extra, whole_number
from plsi.io.files import StrPath
from plsi.io.word_lists import read_words
from plsi.model.fitted import Model
from plsi.model.fitting import check_settings
from plsi.thesaurus.material import Material, automatic_threshold, gather
from plsi.thesaurus.outside import encode, load_encoder, read_vectors
from plsi.thesaurus.ranker.perceptron import Perceptron
from plsi.thesaurus.ranker.ranking import first_signals, rank, screen
from plsi.thesaurus.recipes.recipe import MAX_RUNS, Job, Learnt, Recipe
from plsi.thesaurus.relations.text import with_text_relations
from plsi.thesaurus.signals import classes, contexts, pretrained, spelling
from plsi.thesaurus.signals.signal import Space


@dataclass(frozen=True, kw_only=True)
class Default(Recipe):
    """An option that is None follows the corpus."""

    k: int | None = None
    beta: float | str | None = None
    runs: int = 3
    threshold: int | None = None
    context_threshold: int | None = None
    kinds: Sequence[str] = KINDS
    pronouns: bool = False
    terms: bool = True
    repeats: bool = False  # count a repeated sentence each time
    term_list: StrPath | Iterable[str] | None = field(default=None, metadata={"input": True})
    encoder: StrPath | bool | None = field(
        default=None, metadata={"input": True}
    )  # True is the default model
    vectors: StrPath | None = field(default=None, metadata={"input": True})

    def __post_init__(self) -> None:
        check_settings(1 if self.k is None else self.k, 1 if self.beta is None else self.beta, 0, 1, 0, True)
        whole_number("runs", self.runs, 1, MAX_RUNS)
        for name in ("threshold", "context_threshold"):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)
        object.__setattr__(self, "kinds", kinds_of(self.kinds))
        if self.encoder:
            import_extra("sentence_transformers", "encoder")
        if self.vectors is not None and not os.path.exists(self.vectors):
            raise InputError(f"{self.vectors}: no such file")

    def gather(self, job: Job) -> Material:
        listed = [] if self.term_list is None else read_words(self.term_list, job.encoding)
        if isinstance(job.source, Counts):
            tokens = job.tally(self.pronouns).tokens
        else:
            tokens = read_tokens(job.source, links_of(self.kinds), pronouns=self.pronouns)
            tokens = tokens if self.repeats else without_repeats(tokens, job.n_threads)
        words = Words.of(tokens, job.n_threads)
        return gather(
            words,
            self.threshold or automatic_threshold(words),
            kinds=self.kinds,
            pronouns=self.pronouns,
            terms=self.terms,
            listed=listed,
            selected=job.source if isinstance(job.source, Counts) and not job.source.is_whole else None,
            n_threads=job.n_threads,
        )

    def spaces(self, material: Material, job: Job) -> tuple[dict[str, Space], list[Counts], Model | None]:
        """Those of the corpus itself; and the frequent contexts, with the first PLSI model of them."""
        weighed = contexts.Weighed.of(material)
        spaces = {
            "contexts": contexts.space(weighed, job.n_threads),
            "spelling": spelling.space(material.headwords.spellings),
        }
        least = (
            self.context_threshold
            or min(material.threshold, automatic_threshold(material.headwords.words)) * 3 // 2
        )
        frequent = [
            one.take(one.matrix.sum(axis=1) >= least).without_addresses() for one in material.contexts
        ]
        # PLSI fits log(1 + count), lest a set phrase take a class.
        damped, importance = contexts.Weighed.of(replace(material, contexts=frequent))
        damped.data = np.log1p(damped.data) * importance.repeat(np.diff(damped.indptr))
        if not damped.nnz:
            return spaces, frequent, None
        job.fits.derive_from(weighed.counts)
        del weighed
        # Fewer counts bear fewer classes, and need more tempering.
        k = self.k or int(np.clip(damped.nnz**0.5 // 64 * 16, 8, 256))
        beta = self.beta or round(float(np.clip(0.8 + np.log(damped.nnz / 1e6) / 40, 0.76, 0.82)), 2)
        first = classes.fit_run(damped, spaces["contexts"].scorer, k, beta, job, 0)
        runs = [classes.class_vectors(first, material.pos)]
        for run in range(1, self.runs):
            runs.append(
                classes.class_vectors(
                    classes.fit_run(damped, spaces["contexts"].scorer, k, first.beta, job, run), material.pos
                )
            )
        spaces["classes"] = classes.space(runs, np.bincount(damped.indices, minlength=len(material)) > 0)
        job.chosen.update(context_threshold=least, k=first.k, beta=first.beta)
        return spaces, frequent, first

    def outside(self, material: Material, job: Job) -> dict[str, Space]:
        words, language = material.headwords.spellings, material.tokens.language
        spaces: dict[str, Space] = {}
        if self.encoder:
            model = load_encoder(self.encoder, language)
            spaces |= pretrained.spaces(
                "encoder", encode(model, words, material.pos.tolist(), language, job.progress)
            )
        if self.vectors is not None:
            spaces |= pretrained.spaces("vectors", read_vectors(self.vectors, words))
        return spaces

    def learn(self, job: Job) -> Learnt:
        material = self.gather(job)
        outside = self.outside(material, job)
        spaces, frequent, model = self.spaces(material, job)
        spaces |= outside
        screened = screen(*first_signals(material, spaces), Perceptron.packaged("screen"), job.n_threads)
        scorer, relations = rank(material, screened, spaces.get("classes"), Perceptron.packaged("final"), job)
        relations = with_text_relations(relations, material, scorer)
        job.chosen["threshold"] = material.threshold
        return Learnt(
            material.headwords,
            frequent,
            scorer,
            material.headwords.left_out(),
            model,
            material.pos,
            relations,
        )
