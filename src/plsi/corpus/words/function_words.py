"""Tell the function words of a corpus, in each of its languages.

Some languages have a list of their closed classes. For the others there are lists of stop words, which also
hold such words as "money" and "water". Those are only a hint, which the spread of a word must bear out.
"""

from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.corpus.annotation import Pos
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import function_word_hints, languages_with_stop_words, stop_words, word_lists
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagging import follows_determiners
from plsi.matrix.rows import Integers, offsets, ranges
from plsi.scripts import is_short, without_accents

SAMPLED = 10_000  # sentences
_ACCENTED = 500  # commonest forms
# The `_focus` of a function word is near 1. A content word exceeds the first if it is much inflected, and the
# second if it has only one form.
FOCUSED = 1.6, 2.2
LEAST_SENTENCES = 4  # for its spread to overrule the hint
# Where the stop words cover less than a share of the tokens, in a text of so many distinct words, any word
# in a share of the sentences is taken for a stop word too.
COVERED, VARIED, COMMON = 0.1, 2000, 0.015
LEAST_HINTS = 5  # distinct stop words show that the corpus has another language


def function_types(
    tokens: Tokens, strings: Strings, word: Integers, guessed: bool
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which types are function words; and which others count as nouns, whatever their tags.

    Those are the words of other languages, and some that look like function words. `word` has the lemmas.
    """
    lists, form = word_lists(tokens.language), strings.lower[tokens.form]

    def among(texts: frozenset[str]) -> NDArray[np.bool_]:
        is_listed = strings.among(texts)
        return is_listed[form] | is_listed[word]

    is_noun = np.zeros(len(form), bool)
    if not guessed:
        as_noun = np.bincount(form, tokens.count * tokens.tagged(Pos.NOUN, Pos.PROPN))
        return among(lists.closed) & (2 * as_noun <= np.bincount(form, tokens.count))[form], is_noun

    is_function = among(lists.closed or _with_accents(stop_words(tokens.language), tokens, strings))
    if lists.ambiguous:
        is_ambiguous, is_nominal = among(lists.ambiguous), follows_determiners(tokens, strings)
        is_tagged_noun = tokens.tagged(Pos.NOUN, Pos.PROPN) & (tokens.language == "en")
        is_function |= is_ambiguous & ~is_nominal & ~is_tagged_noun
        is_noun = is_ambiguous & is_nominal & tokens.tagged(Pos.AUX, Pos.PART, Pos.ADV)  # "the well"
    sentences = _sample(tokens)
    others = _other_languages(sentences, tokens, strings, is_function)
    if not lists.closed:
        rest = np.setdiff1d(np.arange(sentences.shape[0]), [row for _, own in others for row in own])
        is_function = _borne_out(sentences[rest], strings, form, word, is_function)
    for language, own in others:
        is_listed = strings.among(stop_words(language))[form]
        is_listed = _borne_out(sentences[own], strings, form, form, is_listed)
        is_listed |= strings.among(word_lists(language).closed)[form]
        # "Die" is an English word if most of its uses are in the English sentences.
        uses, own_uses = (np.bincount(form, rows.sum(axis=0)) for rows in (sentences, sentences[own]))
        is_own = (2 * own_uses > uses)[form]
        is_function |= is_own & is_listed
        is_noun |= is_own
    return is_function, is_noun


def _with_accents(listed: frozenset[str], tokens: Tokens, strings: Strings) -> frozenset[str]:
    """And the common forms that are listed without their accents, as most Greek stop words are."""
    forms = strings.commonest(np.bincount(strings.lower[tokens.form], tokens.count), _ACCENTED)
    return listed | {form for form in strings.spell(forms) if without_accents(form) in listed}


def _sample(tokens: Tokens) -> sparse.csr_array:
    """An even sample of the sentences, by the types that they have."""
    bounds, step = tokens.sentence_starts, 1 + len(tokens.sentence_starts) // SAMPLED
    starts, lengths = bounds[:-1:step], bounds[1::step] - bounds[:-1:step]
    types = tokens.stream[ranges(starts, lengths)]
    return sparse.csr_array((np.ones(len(types)), types, offsets(lengths)), (len(starts), len(tokens.form)))


def _other_languages(
    sentences: sparse.csr_array, tokens: Tokens, strings: Strings, is_function: NDArray[np.bool_]
) -> list[tuple[str, Integers]]:
    """Each with its sentences: those that have more of its stop words than function words of the corpus."""
    languages = [language for language in languages_with_stop_words() if language != tokens.language]
    may_hint = tokens.tagged(Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ, Pos.ADV) & ~is_function & ~tokens.is_name
    types = np.flatnonzero(may_hint & (sentences.sum(axis=0) > 0))
    types = types[np.argsort(tokens.count[types], kind="stable")]  # a form's commonest type stands for it
    forms = strings.spell(strings.lower[tokens.form[types]])
    type_of = dict(zip(forms, types.tolist(), strict=True))
    hints = [[type_of[hint] for hint in type_of.keys() & function_word_hints(one)] for one in languages]
    entries = np.fromiter(chain.from_iterable(hints), np.int64)
    arrays = np.ones(len(entries)), entries, offsets(list(map(len, hints)))
    votes = (sentences @ sparse.csc_array(arrays, (len(tokens.form), len(hints)))).toarray()
    foreign = np.flatnonzero(votes.max(axis=1, initial=0) > np.maximum(1, sentences @ is_function))
    # Close languages share stop words. A tie goes to the one that more of the sentences are in.
    winner = (votes[foreign] + votes[foreign].sum(axis=0) / (1 + votes[foreign].sum())).argmax(axis=1)
    found = [(at, foreign[winner == at]) for at in np.unique(winner).tolist()]
    return [
        (languages[at], own)
        for at, own in found
        if np.count_nonzero(np.isin(hints[at], sentences[own].indices)) >= LEAST_HINTS
    ]


def _borne_out(
    sentences: sparse.csr_array,
    strings: Strings,
    form: Integers,
    word: Integers,
    is_listed: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Which types are of a listed word, unless it keeps to one subject and is long enough to name one."""
    by_word = sparse.csr_array((np.ones(len(word)), (np.arange(len(word)), word)), (len(word), len(strings)))
    uses = sentences.sum(axis=0)
    is_hinted = np.bincount(word, (uses + 1e-6) * (is_listed - 0.5), len(strings)) > 0
    has_word = (sentences @ by_word).sign()
    frequency = has_word.sum(axis=0)
    is_word = strings.have(Has.LETTER)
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
    """How many times as alike two sentences are in their other words if both have a `tried` word."""
    frequency = has_word.sum(axis=0)
    weights = np.log(has_word.shape[0] / frequency.clip(1)) * (is_content & (frequency > 1))
    vectors = has_word * weights
    vectors = (vectors / np.sqrt((vectors**2).sum(axis=1)).clip(1e-9)[:, None]).tocsr()
    groups = sparse.vstack([has_word[:, tried].T, sparse.csr_array(np.ones((1, has_word.shape[0])))], "csr")
    sizes = groups.sum(axis=1)
    # The square of a sum of vectors holds the products of all pairs, and those of each with itself.
    products = ((groups @ vectors) ** 2).sum(axis=1) - groups @ (vectors**2).sum(axis=1)
    cosines = products / (sizes * (sizes - 1)).clip(1)
    return cosines[:-1] / max(cosines[-1], 1e-9)
