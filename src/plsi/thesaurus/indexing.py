"""Choose the entries of a thesaurus, find them in the text, and count their contexts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import Counts
from plsi.corpus.annotation import Pos
from plsi.corpus.contexts import REVERSED, links_of
from plsi.corpus.counting.cells import Seen, count_cells
from plsi.corpus.counting.dependencies import ByDependency
from plsi.corpus.counting.positions import ByPosition
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words.abbreviations import Abbreviation, find_abbreviations
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.phrases import Spans
from plsi.corpus.words.vocabulary import choose_headwords, parts_of_speech
from plsi.corpus.words.words import Words
from plsi.errors import InputError
from plsi.matrix.rows import Integers, level
from plsi.thesaurus.concepts import Concepts

MAX_WORDS = 200_000  # The automatic threshold rises to leave no more.
RARE_USES = 3  # A name with so many uses can be a headword, though it is under the automatic threshold.
# A corpus with more frequent words than this has no room for phrases that are not clearly terms.
SMALL_VOCABULARY = 8000
MIN_CONTEXTS = 25_000  # PLSI may have so many contexts, and more only for more words.
# So many occurrences of a word are counted in any case; and more, while the mean stays under the second.
SAMPLED, MEAN_SAMPLED = 500, 100
CONTEXTS_SAMPLED = 8  # So many times as many are counted for the contexts that `explain` shows.
_MAX_WORDS_OF_TERM = 5


@dataclass(frozen=True)
class IndexedText:
    """A text and its entries. An entry is a headword in one part of speech.

    Each word's commonest part of speech comes first, commonest word first, and then the other entries.
    """

    headwords: Headwords
    pos: Integers  # in PARTS_OF_SPEECH
    content_words: Integers  # a row of word ids for each entry, padded with 0
    is_provisional: NDArray[np.bool_]  # It is rare, or not clearly a term, and needs evidence to stay.
    threshold: int
    n_threads: int
    abbreviations: Sequence[Abbreviation] = ()  # that the text defines

    @property
    def n_entries(self) -> int:
        return len(self.pos)

    @property
    def tokens(self) -> Tokens:
        return self.headwords.words.tokens

    @cached_property
    def occurrences(self) -> Spans:
        """A sample, in which rare words keep all of theirs."""
        return self.headwords.sample(self.most_sampled).occurrences(self.n_threads)

    @property
    def most_sampled(self) -> int:
        return max(SAMPLED, level(self.headwords.counts, MEAN_SAMPLED * self.n_entries))

    @cached_property
    def passages(self) -> Any:
        """Passages x entries: the counts of the sample."""
        starts = self.tokens.passages_at(self.occurrences.starts)
        return count_cells(lambda _: Seen(starts, self.occurrences.ids, starts), [0], self.n_entries).matrix

    @cached_property
    def word_of_entry(self) -> Integers:
        """The first entry that has the same spelling."""
        first: dict[str, int] = {}
        return np.fromiter(map(first.setdefault, self.headwords.spellings, range(self.n_entries)), np.int64)

    @cached_property
    def in_text(self) -> NDArray[np.bool_]:
        """False for a word that is known only from a table, or only from the user's list."""
        return np.bincount(self.occurrences.ids, minlength=self.n_entries) > 0

    def take(self, entries: Integers) -> "IndexedText":
        """Only these entries, in this order."""
        return replace(
            self,
            headwords=self.headwords.take(entries),
            pos=self.pos[entries],
            content_words=self.content_words[entries],
            is_provisional=self.is_provisional[entries],
        )

    def pooled(self, concepts: Concepts) -> "IndexedText":
        """With one entry for each concept, which has all its uses and its commonest long spelling."""
        own, is_short = self.headwords, np.zeros(self.n_entries + 1, bool)
        is_short[[own.of_type[at] for one in self.abbreviations for at in one.types]] = True
        leaders = concepts.leaders(np.where(is_short[:-1], -1, own.counts))
        leader_of = np.append(leaders[concepts.of_entry], [-1]).astype(np.int32)
        counts = np.bincount(leader_of[:-1], own.counts, self.n_entries).astype(np.int64)
        merged = replace(own, counts=counts, of_type=leader_of[own.of_type], of_term=leader_of[own.of_term])
        return replace(self, headwords=merged).take(leaders)


def automatic_threshold(words: Words) -> int:
    """It grows with the fourth root of the corpus."""
    totals = np.sort(np.bincount(words.of_type, words.tokens.count * words.is_content))[::-1]
    return max(round(totals.sum() ** 0.25 / 4), int(totals[MAX_WORDS:].max(initial=0)) + 1)


def automatic_context_threshold(indexed: IndexedText, contexts: list[Counts]) -> int:
    """Half as high again as that for words; higher if that would leave too many contexts for the words."""
    totals = np.sort(np.concatenate([one.matrix.sum(axis=1) for one in contexts]))[::-1]
    most = max(MIN_CONTEXTS, indexed.n_entries // 2)
    usual = min(indexed.threshold, automatic_threshold(indexed.headwords.words)) * 3 // 2
    return max(usual, int(totals[most:].max(initial=0)) + 1)


def _usual_first(headwords: Headwords, pos: Integers) -> Integers:
    """An order of the headwords, which come commonest first."""
    number = {spelling: at for at, spelling in reversed(list(enumerate(headwords.spellings)))}
    usual = np.array([number[spelling] for spelling in headwords.spellings], np.int64)
    is_usual, totals = usual == np.arange(len(usual)), np.bincount(usual, headwords.counts, len(usual))
    # Two terms can come to be spelt alike; the rarer is dropped.
    is_distinct = np.isin(np.arange(len(usual)), np.unique(usual * 3 + pos, return_index=True)[1])
    first = np.flatnonzero(is_usual)
    return np.append(
        first[np.argsort(-totals[first], kind="stable")], np.flatnonzero(~is_usual & is_distinct)
    )


def _content_words(headwords: Headwords) -> Integers:
    table = np.zeros((len(headwords), _MAX_WORDS_OF_TERM), np.int64)
    table[:, 0] = headwords.word
    is_content = headwords.words.is_content_word.tolist()
    for entry, phrase in zip(headwords.of_term.tolist(), headwords.terms.phrases, strict=True):
        kept = [word for word in phrase if is_content[word]]
        # In "vitamin A" or "type 2", the word that is no content word tells the term from others.
        if not is_content[phrase[-1]]:
            kept.append(phrase[-1])
        kept = kept[-_MAX_WORDS_OF_TERM:]
        table[entry, : len(kept)] = kept
    return table


def index_text(
    words: Words,
    threshold: int,
    *,
    rare_names: bool,
    pronouns: bool,
    terms: bool,
    listed: Sequence[str],
    accepted: Sequence[str],
    selected: Counts | None,
    n_threads: int,
) -> IndexedText:
    """The `listed` words are entries in any case, and the `accepted` ones if the text has them.

    With `rare_names` there are provisional entries too. `selected` are counts from which the user has dropped
    words, which then stay out.
    """
    # In a huge corpus the phrases of three uses would not fit in memory.
    least = min(threshold, max(RARE_USES, threshold // 4)) if rare_names else threshold
    pos_of_type = parts_of_speech(words, threshold)
    pos_of_type[words.tagged(Pos.PRON) & pronouns] = 0
    defined = find_abbreviations(words, n_threads) if terms else []
    is_small = np.count_nonzero(words.is_content_word & (words.counts >= threshold)) <= SMALL_VOCABULARY
    headwords, pos = choose_headwords(
        words,
        least,
        n_threads,
        terms=terms,
        listed=[*listed, *accepted],
        pos=pos_of_type,
        abbreviations=defined,
        doubtful=bool(rare_names and is_small),
    )
    if selected is not None:
        wanted = {word.lower() for word in [*selected.words, *listed]}
        kept = np.flatnonzero([word.lower() in wanted for word in headwords.spellings] & (pos == 0))
        headwords, pos = headwords.take(kept), pos[kept]
    order = _usual_first(headwords, pos)
    headwords, pos = headwords.take(order), pos[order]

    def spelt_as(texts: Sequence[str]) -> NDArray[np.bool_]:
        wanted = set(texts)
        return np.array([word in wanted for word in headwords.spellings], bool)

    is_provisional = headwords.counts < threshold
    is_provisional[headwords.of_term[headwords.terms.is_doubtful]] = True
    is_provisional &= ~(spelt_as(listed) | spelt_as(accepted) & (headwords.counts > 0))
    if np.bincount(pos[~is_provisional | (len(defined) > 0)]).max(initial=0) < 2:
        raise InputError(_too_few(words, threshold))
    return IndexedText(
        headwords, pos, _content_words(headwords), is_provisional, threshold, n_threads, defined
    )


def count_contexts(indexed: IndexedText, kinds: Sequence[str], selected: Counts | None) -> list[Counts]:
    """By dependency, by position, or both. Those that the user has dropped from `selected` stay out."""
    tokens, pos, n_threads = indexed.tokens, indexed.pos, indexed.n_threads
    counted, contexts = indexed.headwords.sample(CONTEXTS_SAMPLED * indexed.most_sampled), []
    if len(tokens.links):
        counts = Counts(ByDependency(counted, pos > 0), n_threads)
        rows = np.isin(counts.rows.relation % REVERSED, links_of(kinds))
        rows &= True if selected is None else np.isin(counts.contexts, selected.contexts)
        contexts.append(counts if rows.all() else counts.take(rows))
    if 2 * tokens.n_trees < len(tokens.sentence_codes) or not contexts:
        contexts.append(Counts(ByPosition(counted), n_threads))
    return contexts


def _too_few(words: Words, threshold: int) -> str:
    pos = parts_of_speech(words, 1)
    seconds = [
        np.sort(np.bincount(words.of_type, words.tokens.count * (pos == one), 2))[-2] for one in range(3)
    ]
    if not max(seconds):
        return (
            "the corpus has no two nouns, verbs or adjectives to compare: give more text, "
            "and check that it is in the language that was named"
        )
    return (
        f"the corpus is too small for a threshold of {threshold}, which leaves no two words to compare; "
        f"give more text, or lower the threshold to {max(seconds):.0f} or less (--threshold, threshold=)"
    )
