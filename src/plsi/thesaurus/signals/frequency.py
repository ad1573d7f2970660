"""What the ranker should know of each word: how much evidence it has, and what kind of word it is."""

import numpy as np

from plsi.corpus.annotation import Pos
from plsi.corpus.words.languages import NOUNS_IN_CAPITALS
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.signals.signal import Signal


def measure(indexed: IndexedText) -> Signal:
    headwords, tokens = indexed.headwords, indexed.tokens
    counts, everyone = np.log1p(headwords.counts), np.ones(indexed.n_entries)
    single = headwords.of_type >= 0
    is_name = headwords.words.tagged(Pos.PROPN) & (
        tokens.language not in NOUNS_IN_CAPITALS or not headwords.words.guessed
    )
    is_inflected = tokens.lower[tokens.form] != tokens.word

    def share(of_types: np.ndarray) -> np.ndarray:
        return np.bincount(
            headwords.of_type[single], (tokens.count * of_types)[single], indexed.n_entries
        ) / headwords.counts.clip(1)

    features = {
        "count": counts,
        "size": everyone * np.log(indexed.n_entries),
        "length": np.log([len(word) + 1 for word in headwords.spellings]),
        "term": np.array([" " in word for word in headwords.spellings]),
        "name": share(is_name),
        "inflected": share(is_inflected),
        "modifier": share(headwords.words.tagged(Pos.ADJ, Pos.ADV)),
        "verb": indexed.pos == 1,
        "adjective": indexed.pos == 2,
        "parsed": everyone * (len(tokens.links) > 0),
    }
    return Signal({}, {name: values.astype(np.float32) for name, values in features.items()})
