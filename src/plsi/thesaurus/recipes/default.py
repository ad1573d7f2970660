"""The default recipe: cheap signals propose and screen pairs, and all signals rank those that are left."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from plsi.corpus import Counts
from plsi.corpus.stream.repeats import without_repeats
from plsi.corpus.words.words import Words
from plsi.encoder import Encoder
from plsi.errors import InputError, import_extra, whole_number
from plsi.io.files import StrPath
from plsi.io.word_lists import read_words
from plsi.model.fitting import check_settings
from plsi.runtime.memory import release_freed, require_memory, resident_memory
from plsi.similarity.judgements import JudgementRows
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.indexing import (
    IndexedText,
    automatic_context_threshold,
    automatic_threshold,
    count_contexts,
    index_text,
)
from plsi.thesaurus.outside.encoder import encode_words
from plsi.thesaurus.outside.vectors import read_vectors
from plsi.thesaurus.ranker.adapting import judged_pairs
from plsi.thesaurus.ranker.perceptron import Perceptron
from plsi.thesaurus.ranker.ranking import first_signals, rank, screen
from plsi.thesaurus.recipes.recipe import MAX_RUNS, BuildJob, Estimate, Recipe, RecipeResult
from plsi.thesaurus.relations.text import with_text_relations
from plsi.thesaurus.signals import classes, contexts, pretrained, spelling
from plsi.thesaurus.signals.signal import Space

# Measured by benchmarks/thesaurus/scale.py.
FIXED_BYTES, BYTES_PER_WORD, BYTES_PER_CLASS = 150 << 20, 14_000, 32
ENCODER_BYTES, OUTSIDE_BYTES_PER_WORD = 1200 << 20, 8_000


def _selected(job: BuildJob) -> Counts | None:
    return job.given if job.given and not job.given.is_whole else None


@dataclass(frozen=True, kw_only=True)
class Default(Recipe):
    """An option that is None follows the corpus."""

    k: int | None = None
    beta: float | str | None = None
    runs: int = 2
    threshold: int | None = None
    context_threshold: int | None = None
    repeats: bool = False  # count a repeated sentence each time
    term_list: StrPath | Iterable[str] | None = field(default=None, metadata={"input": True})
    encoder: StrPath | bool | None = field(default=None, metadata={"input": True})  # True: the default model
    vectors: StrPath | None = field(default=None, metadata={"input": True})
    judgements: JudgementRows | None = field(default=None, metadata={"input": True})
    needs_trees = False

    def __post_init__(self) -> None:
        check_settings(1 if self.k is None else self.k, 1 if self.beta is None else self.beta, 0, 1, 0, True)
        whole_number("runs", self.runs, 1, MAX_RUNS)
        for name in ("threshold", "context_threshold"):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)
        super().__post_init__()
        if self.encoder:
            import_extra("sentence_transformers", "encoder")
        if self.vectors is not None and not os.path.exists(self.vectors):
            raise InputError(f"{self.vectors}: no such file")

    def index(self, job: BuildJob) -> IndexedText:
        listed = [] if self.term_list is None else read_words(self.term_list, job.tally.encoding)
        tokens = job.tally.tokens
        words = Words.of(
            tokens if self.repeats or job.given else without_repeats(tokens, job.n_threads), job.n_threads
        )
        return index_text(
            words,
            self.threshold or automatic_threshold(words),
            pronouns=self.pronouns,
            terms=self.terms,
            listed=listed,
            selected=_selected(job),
            n_threads=job.n_threads,
        )

    def _memory(self, indexed: IndexedText) -> int:
        """What is still needed once the headwords are chosen."""
        per_word = (
            BYTES_PER_WORD
            + BYTES_PER_CLASS * min(self.k or 0, indexed.n_entries)
            + OUTSIDE_BYTES_PER_WORD * (bool(self.encoder) + bool(self.vectors))
        )
        return FIXED_BYTES + per_word * indexed.n_entries + ENCODER_BYTES * bool(self.encoder)

    def estimate(self, job: BuildJob) -> Estimate:
        indexed = self.index(job)
        return Estimate(len(set(indexed.headwords.spellings)), resident_memory() + self._memory(indexed))

    def spaces(
        self, indexed: IndexedText, counted: list[Counts], job: BuildJob
    ) -> tuple[dict[str, Space], LatentClasses | None]:
        """Those of the corpus itself, and the latent classes. Only frequent contexts stay in `counted`."""
        spaces = {
            "contexts": contexts.space(counted, job.n_threads),
            "spelling": spelling.space(indexed.headwords.spellings),
        }
        job.fits.derive_from(counted[0].matrix)
        least = self.context_threshold or automatic_context_threshold(indexed, counted)
        counted[:] = [one.take(one.matrix.sum(axis=1) >= least).without_addresses() for one in counted]
        job.chosen.update(threshold=indexed.threshold, context_threshold=least)
        release_freed()
        if not any(one.matrix.nnz for one in counted):
            return spaces, None
        settings = classes.Settings(self.k, self.beta, self.runs)
        spaces["classes"], latent = classes.space(counted, indexed.pos, settings, job)
        return spaces, latent

    def outside(self, indexed: IndexedText, job: BuildJob) -> dict[str, Space]:
        words, language = indexed.headwords.spellings, indexed.tokens.language
        spaces: dict[str, Space] = {}
        if self.encoder:
            encoder = Encoder(self.encoder, language, gpu=job.gpu)
            vectors = encode_words(encoder, words, indexed.pos.tolist(), language, job.progress)
            spaces |= pretrained.spaces("encoder", vectors)
        if self.vectors is not None:
            spaces |= pretrained.spaces("vectors", read_vectors(self.vectors, words))
        return spaces

    def learn(self, job: BuildJob) -> RecipeResult:
        indexed = self.index(job)
        release_freed()
        require_memory(
            self._memory(indexed),
            f"a thesaurus of {indexed.n_entries:,} headwords",
            f"raise the threshold above {indexed.threshold} (--threshold, threshold=)",
        )
        judged = (
            None if self.judgements is None else judged_pairs(self.judgements, indexed, job.tally.encoding)
        )
        outside = self.outside(indexed, job)
        counted = count_contexts(indexed, self.kinds, _selected(job))
        spaces, latent = self.spaces(indexed, counted, job)
        pairs, signals = first_signals(indexed, spaces | outside, judged)
        by_class = spaces.get("classes")
        del spaces, outside
        release_freed()
        screened = screen(pairs, signals, by_class, Perceptron.packaged("screen"), job.n_threads, judged)
        del pairs, signals, by_class
        scorer, relations = rank(indexed, screened, Perceptron.packaged("final"), job, judged)
        relations, headwords = with_text_relations(relations, indexed, scorer), indexed.headwords
        return RecipeResult(headwords, counted, scorer, headwords.left_out(), latent, indexed.pos, relations)
