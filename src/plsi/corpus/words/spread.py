"""Tell from the spread of a stop word whether it is a function word: those keep to no subject."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.corpus.words._shapes import Has
from plsi.corpus.words.strings import Strings
from plsi.matrix.rows import Integers
from plsi.scripts import is_short

# The `_focus` of a function word is near 1. A content word exceeds the first if it is much inflected, and the
# second if it has only one form.
FOCUSED = 1.4, 2.0
LEAST_SENTENCES = 4  # for its spread to overrule the list
# Where the stop words cover less than a share of the tokens, in a text of so many distinct words, any word
# in a share of the sentences is taken for a stop word too.
COVERED, VARIED, COMMON = 0.1, 2000, 0.015


def borne_out(
    sentences: Integers,
    types: Integers,
    strings: Strings,
    form: Integers,
    word: Integers,
    is_listed: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Which types are of a listed word, unless it keeps to one subject and is long enough to name one.

    `sentences` and `types` are those of some tokens. The other arrays have an entry for each type.
    """
    distinct, rows = np.unique(sentences, return_inverse=True)
    has_word = sparse.csr_array(
        (np.ones(len(rows)), (rows, word[types])), (len(distinct), len(strings))
    ).sign()
    frequency, uses = has_word.sum(axis=0), np.bincount(types, minlength=len(word))
    is_word = strings.have(Has.LETTER)
    is_hinted = np.bincount(word, (uses + 1e-6) * (is_listed - 0.5), len(strings)) > 0
    if uses @ is_listed < COVERED * uses.sum() and np.count_nonzero(frequency) > VARIED:
        is_hinted |= is_word & (frequency > COMMON * has_word.shape[0])

    tried = np.flatnonzero(is_hinted & (frequency >= LEAST_SENTENCES))
    tried = tried[[not is_short(text) for text in strings.spell(tried)]]
    in_one_form = np.zeros(len(strings))
    np.maximum.at(in_one_form, word, np.bincount(form, uses)[form])
    sameness = in_one_form[tried] / np.bincount(word, uses)[tried]
    is_hinted[tried] = _focus(has_word, tried, is_word & ~is_hinted) < np.interp(sameness, (0.5, 1), FOCUSED)
    return is_hinted[word]


def _focus(has_word: sparse.csr_array, tried: Integers, is_content: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How many times as alike as by chance the sentences of each `tried` word are, in their other words."""
    frequency = has_word.sum(axis=0)
    weights = np.log(has_word.shape[0] / frequency.clip(1)) * (is_content & (frequency > 1))
    vectors = has_word * weights
    vectors = (vectors / np.sqrt((vectors**2).sum(axis=1)).clip(1e-9)[:, None]).tocsr()
    groups, own = has_word[:, tried].T.tocsr(), (vectors**2).sum(axis=1)
    # The square of a sum of vectors holds the products of all pairs, and those of each with itself.
    products = ((groups @ vectors) ** 2).sum(axis=1) - groups @ own
    # A long sentence is more like every other, and function words stand in the long ones.
    usual = (vectors @ vectors.sum(axis=0) - own) / max(len(own) - 1, 1)
    by_chance = ((groups @ usual) ** 2 - groups @ usual**2) / max(usual.mean(), 1e-9)
    return products / by_chance.clip(1e-9)
