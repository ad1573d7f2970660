"""What the ranker should know of each word: how much evidence it has, and what kind of word it is."""

import re

import numpy as np

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.words.languages import NOUNS_IN_CAPITALS
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.signals.signal import Signal

_IDENTIFIER = re.compile(r"[\d_]|\w\.\w|[a-z][A-Z]|[A-Z]{2}[a-z]")  # max_age, os.path, useState, SQLite
LEAST_VOCABULARY = 2000  # The weights were fitted to no smaller one, and would guess wildly below it.


def measure(indexed: IndexedText) -> Signal:
    headwords, tokens, spellings = indexed.headwords, indexed.tokens, indexed.headwords.spellings
    single, look_up = headwords.of_type >= 0, dictionary(tokens.language)
    is_name = headwords.words.tagged(Pos.PROPN) & (
        tokens.language not in NOUNS_IN_CAPITALS or not headwords.words.guessed
    )

    def share(of_types: np.ndarray) -> np.ndarray:
        uses = np.bincount(headwords.of_type[single], (tokens.count * of_types)[single], indexed.n_entries)
        return uses / headwords.counts.clip(1)

    features = {
        "count": np.log1p(headwords.counts),
        "vocabulary": np.full(indexed.n_entries, np.log(max(indexed.n_entries, LEAST_VOCABULARY))),
        "parsed": np.full(indexed.n_entries, len(tokens.links) > 0),
        "length": np.log([len(word) + 1 for word in spellings]),
        "term": [" " in word for word in spellings],
        "capitals": [word.isupper() for word in spellings],
        "identifier": [bool(_IDENTIFIER.search(word)) for word in spellings],
        "ordinary": [bool(look_up(word)) for word in spellings],
        "name": share(is_name),
        "inflected": share(tokens.lower[tokens.form] != tokens.word),
        "verb": indexed.pos == 1,
        "adjective": indexed.pos == 2,
    }
    return Signal({}, {name: np.asarray(values, np.float32) for name, values in features.items()})
