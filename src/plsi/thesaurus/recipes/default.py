"""The default recipe: join variants into concepts, compare those by use, and examine the likeliest pairs."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from plsi.corpus import Counts
from plsi.corpus.stream.repeats import without_repeats
from plsi.corpus.words.words import Words
from plsi.encoder import Encoder
from plsi.errors import InputError, import_extra, whole_number
from plsi.io.files import StrPath
from plsi.io.word_lists import read_words
from plsi.model.fitted import Model
from plsi.model.fitting import check_settings
from plsi.runtime.memory import release_freed, require_memory, resident_memory
from plsi.similarity.judgements import JudgementRows, RatedPair, judgement_rows
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.concepts import Concepts
from plsi.thesaurus.indexing import (
    IndexedText,
    automatic_context_threshold,
    automatic_threshold,
    count_contexts,
    index_text,
)
from plsi.thesaurus.judged import as_synonyms, judged_pairs, lacking_words
from plsi.thesaurus.lists import listed_scorer
from plsi.thesaurus.names import Names
from plsi.thesaurus.outside.encoder import encode_words
from plsi.thesaurus.outside.vectors import read_vectors
from plsi.thesaurus.ranker.ranking import rank
from plsi.thesaurus.recipes.recipe import MAX_RUNS, BuildJob, Estimate, Recipe, RecipeResult
from plsi.thesaurus.relations.cues import by_cues
from plsi.thesaurus.relations.heads import by_heads
from plsi.thesaurus.relations.nouns import Nouns
from plsi.thesaurus.relations.settling import of_entries, settled
from plsi.thesaurus.relations.table import LIKELY, RelatedPairs, Relations
from plsi.thesaurus.signals import classes, contexts, frames, pretrained, topics, windows
from plsi.thesaurus.signals.signal import Space

# Measured by benchmarks/thesaurus/scale.py.
FIXED_BYTES, BYTES_PER_WORD, BYTES_PER_CLASS = 150 << 20, 24_000, 32
ENCODER_BYTES, OUTSIDE_BYTES_PER_WORD = 1200 << 20, 8_000


def _selected(job: BuildJob) -> Counts | None:
    return job.given if job.given and not job.given.is_whole else None


def _relations(names: Names, estimated: list[RelatedPairs], judged: RelatedPairs) -> Relations:
    indexed, nouns = names.indexed, Nouns(names.indexed)
    broader = RelatedPairs.of_rows("broader", [*by_heads(indexed, nouns), *by_cues(indexed, nouns)])
    found = [names.variants, names.stated["called"], broader, *estimated]
    return settled(found, judged, indexed.headwords.spellings, indexed.word_of_entry)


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

    def names(self, job: BuildJob, judgements: list[RatedPair]) -> Names:
        listed = [] if self.term_list is None else read_words(self.term_list, job.tally.encoding)
        tokens = job.tally.tokens
        tokens = tokens if self.repeats or job.given else without_repeats(tokens, job.n_threads)
        words = Words.of(tokens, job.n_threads)
        index = partial(
            index_text,
            words,
            self.threshold or automatic_threshold(words),
            rare_names=self.threshold is None,
            pronouns=self.pronouns,
            terms=self.terms,
            listed=listed,
            selected=_selected(job),
            n_threads=job.n_threads,
        )
        indexed = index(accepted=[])
        if accepted := lacking_words(judgements, indexed):
            indexed = index(accepted=accepted)
        return Names.of(indexed)

    def _memory(self, indexed: IndexedText) -> int:
        """What is still needed once the headwords are chosen."""
        per_word = (
            BYTES_PER_WORD
            + BYTES_PER_CLASS * min(self.k or 0, indexed.n_entries)
            + OUTSIDE_BYTES_PER_WORD * (bool(self.encoder) + bool(self.vectors))
        )
        return FIXED_BYTES + per_word * indexed.n_entries + ENCODER_BYTES * bool(self.encoder)

    def estimate(self, job: BuildJob) -> Estimate:
        indexed = self.names(job, judgement_rows(self.judgements, job.tally.encoding)).indexed
        return Estimate(len(set(indexed.headwords.spellings)), resident_memory() + self._memory(indexed))

    def spaces(
        self, pooled: IndexedText, concepts: Concepts, counted: list[Counts], job: BuildJob
    ) -> tuple[dict[str, Space | None], Model | None]:
        """Those of the corpus itself, and a fit of the classes. Only frequent contexts stay in `counted`."""
        has_text = pooled.in_text.any()
        spaces = {
            "contexts": contexts.space(*contexts.pooled(counted, concepts), job.n_threads),
            "frames": frames.space(pooled) if has_text else None,
            "windows": windows.space(pooled) if has_text else None,
            "classes": None,
        }
        job.fits.derive_from(counted[0].matrix)
        least = self.context_threshold or automatic_context_threshold(pooled, counted)
        counted[:] = [one.take(one.matrix.sum(axis=1) >= least).without_addresses() for one in counted]
        job.chosen.update(threshold=pooled.threshold, context_threshold=least)
        model = None
        if any(one.matrix.nnz for one in counted):
            settings = classes.Settings(self.k, self.beta, self.runs)
            spaces["classes"], model = classes.space(
                *contexts.pooled(counted, concepts), pooled.pos, settings, job
            )
        spaces["topics"] = topics.space(pooled, job) if has_text else None
        return spaces, model

    def outside(self, pooled: IndexedText, job: BuildJob) -> dict[str, Space | None]:
        words, language = pooled.headwords.spellings, pooled.tokens.language
        spaces: dict[str, Space | None] = {"encoder": None, "vectors": None}
        if self.encoder:
            encoder = Encoder(self.encoder, language, gpu=job.gpu)
            vectors = encode_words(encoder, words, pooled.pos.tolist(), language, job.progress)
            spaces["encoder"] = pretrained.space(vectors)
        if self.vectors is not None:
            spaces["vectors"] = pretrained.space(read_vectors(self.vectors, words))
        return spaces

    def learn(self, job: BuildJob) -> RecipeResult:
        judgements = judgement_rows(self.judgements, job.tally.encoding)
        names = self.names(job, judgements)
        release_freed()
        require_memory(
            self._memory(names.indexed),
            f"a thesaurus of {names.indexed.n_entries:,} headwords",
            f"raise the threshold above {names.indexed.threshold} (--threshold, threshold=)",
        )
        graded = judged_pairs(judgements, names.indexed)
        judged = as_synonyms(graded)

        concepts = names.concepts(judged.take(judged.confidence < LIKELY))
        pooled = names.indexed.pooled(concepts)
        outside = self.outside(pooled, job)
        counted = count_contexts(names.indexed, self.kinds, _selected(job))
        spaces, model = self.spaces(pooled, concepts, counted, job)
        stated = {kind: pairs.renumbered(concepts.of_entry) for kind, pairs in names.stated.items()}
        ranked = rank(pooled, spaces | outside, stated, judged.renumbered(concepts.of_entry))
        del spaces, outside

        variants, synonyms, opposites = (of_entries(pairs, concepts) for pairs in ranked.related)
        kept = names.proven(variants.joined(synonyms))
        places, concept_of = names.places_in(kept), concepts.of_entry[kept]
        estimated = [pairs.renumbered(places) for pairs in (variants, synonyms, opposites)]
        names, graded = names.take(kept), graded.renumbered(places)
        relations = _relations(names, estimated, as_synonyms(graded))
        scorer = listed_scorer(ranked.scores, ranked.vectors, concept_of, relations, graded)

        latent = None
        if model is not None:
            labels = [label for one in counted for label in one.contexts]
            model = replace(model, row_labels=labels, col_labels=pooled.headwords.spellings)
            latent = LatentClasses.of(model, concept_of)
        headwords, counted = names.indexed.headwords, [one.take(columns=kept) for one in counted]
        return RecipeResult(
            headwords, counted, scorer, headwords.left_out(), latent, names.indexed.pos, relations
        )
