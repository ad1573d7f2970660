"""Read a corpus once, choose the headwords, and count their contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import Counts
from plsi.corpus.annotation import Pos
from plsi.corpus.contexts import REVERSED, links_of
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

MAX_WORDS = 200_000  # under the automatic threshold
MIN_CONTEXTS = 25_000  # that PLSI may have; more only for more words
# So many occurrences of a word are counted in any case; and more, while the mean stays under the second.
SAMPLED, MEAN_SAMPLED = 500, 100
CONTEXTS_SAMPLED = 8  # times as many, for the contexts that `explain` shows


@dataclass(frozen=True)
class IndexedText:
    """What the signals measure. Each word's commonest part of speech comes first, then the others."""

    headwords: Headwords
    pos: Integers  # in PARTS_OF_SPEECH
    sampled: int  # occurrences of each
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
        return self.headwords.occurrences(self.n_threads)

    @cached_property
    def in_text(self) -> NDArray[np.bool_]:
        """False for a word that is known only from a table, or only from the user's list."""
        return np.bincount(self.occurrences.ids, minlength=self.n_entries) > 0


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


def index_text(
    words: Words,
    threshold: int,
    *,
    pronouns: bool,
    terms: bool,
    listed: Sequence[str],
    selected: Counts | None,
    n_threads: int,
) -> IndexedText:
    """`selected` are counts from which the user has dropped words, which then stay out."""
    pos_of_type = parts_of_speech(words, threshold)
    pos_of_type[words.tagged(Pos.PRON) & pronouns] = 0
    defined = find_abbreviations(words, n_threads) if terms else []
    headwords, pos = choose_headwords(
        words, threshold, n_threads, terms=terms, listed=listed, pos=pos_of_type, abbreviations=defined
    )
    if selected is not None:
        wanted = {word.lower() for word in [*selected.words, *listed]}
        kept = np.flatnonzero([word.lower() in wanted for word in headwords.spellings] & (pos == 0))
        headwords, pos = headwords.take(kept), pos[kept]
    if np.bincount(pos).max(initial=0) < 2:
        raise InputError(_too_few(words, threshold))
    order = _usual_first(headwords, pos)
    headwords, pos = headwords.take(order), pos[order]

    most = max(SAMPLED, level(headwords.counts, MEAN_SAMPLED * len(headwords)))
    return IndexedText(headwords.sample(most), pos, most, threshold, n_threads, defined)


def count_contexts(indexed: IndexedText, kinds: Sequence[str], selected: Counts | None) -> list[Counts]:
    """By dependency, by position, or both. Those that the user has dropped from `selected` stay out."""
    tokens, pos, n_threads = indexed.tokens, indexed.pos, indexed.n_threads
    counted, contexts = indexed.headwords.sample(CONTEXTS_SAMPLED * indexed.sampled), []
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
