"""Choose the headwords: the content words and the terms that are frequent enough, and the user's own."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import UPOS
from plsi.corpus.counting.headwords import Headwords
from plsi.corpus.counting.phrases import Phrase
from plsi.corpus.counting.spelling import Terms
from plsi.corpus.counting.terms import MIN_OCCURRENCES, find_terms
from plsi.corpus.counting.words import Words
from plsi.corpus.parsers.none import forms_of
from plsi.matrix.rows import Integers, commonest

# A tagger scatters a word that it does not know. A second part of speech is believed if it has this share of
# the uses; for a noun, or a verb that is seen inflected, any share will do.
SECOND_SHARE = 0.25
INFLECTED_SHARE = 0.15
CONTENT_SHARE = 0.1  # of its uses: the few of "that" as a noun make no headword of it


def spelt_words(words: Words, text: str) -> Phrase:
    """The words of `text`, with 0 for any that the corpus lacks. A parser may have split at hyphens."""
    found: list[int] = []
    for form in forms_of(text, words.tokens.language):
        parts = [form] if words.find([form])[0] else form.replace("-", " - ").split()
        found += words.find(parts).tolist()
    return tuple(found)


def parts_of_speech(words: Words, least: int) -> Integers:
    """For each type, 0 for a noun, 1 for a verb and 2 for an adjective, or -1 if it is no content word.

    Guessed tags tell only verbs from the rest, which count as nouns.
    """
    tokens, word, n_words = words.tokens, words.of_type, len(words.spellings)
    tags = {"NOUN": 0, "PROPN": 0, "VERB": 1, "ADJ": 2} | ({"ADJ": 0, "ADV": 0} if words.guessed else {})
    own = np.array([tags.get(tag, -1) for tag in UPOS])[tokens.upos]
    is_inflected = tokens.lower[tokens.form] != tokens.word
    uses = np.column_stack([np.bincount(word, tokens.count * (own == pos), n_words) for pos in range(3)])
    believed = uses > SECOND_SHARE * uses.sum(axis=1, keepdims=True)
    believed[:, 0] = True
    believed[:, 1] |= (
        np.bincount(word, tokens.count * (own == 1) * is_inflected, n_words) > INFLECTED_SHARE * uses[:, 1]
    )
    believed &= uses >= least
    is_content = (words.is_content | (own >= 0)) & (uses.sum(axis=1) > 0)[word]
    return np.where(
        is_content, np.where(believed[word, own] & (own >= 0), own, uses.argmax(axis=1)[word]), -1
    )


def choose_headwords(
    words: Words,
    least: int,
    n_threads: int,
    *,
    terms: bool = True,
    listed: Iterable[str] = (),
    pos: NDArray[np.integer] | None = None,
) -> tuple[Headwords, Integers]:
    """Those that occur `least` times, and all that are `listed`, commonest first; and the `pos` of each.

    `pos` is a small number for each type, or -1 to leave it out. A word is a headword for each of its `pos`.
    By default it is 0 for every content word. A term has 0.
    """
    counts = words.tokens.count
    pos = np.where(words.is_content, 0, -1) if pos is None else pos.copy()
    wanted = {spelt_words(words, text): text for text in listed}
    always = [phrase[0] for phrase in wanted if len(phrase) == 1 and phrase[0]]
    left_out = np.bincount(words.of_type, pos >= 0) == 0
    pos[np.isin(words.of_type, always) & left_out[words.of_type]] = 0

    width = int(pos.max(initial=0)) + 1
    groups, group_of_type = np.unique(
        np.where(pos >= 0, words.of_type * width + pos, -1), return_inverse=True
    )
    word, group_pos = np.divmod(groups[1:], width)  # the markers are in group -1
    totals = np.bincount(group_of_type, counts)[1:]
    is_usual = totals * 2 > np.bincount(word, totals)[word]
    is_content = np.bincount(word, totals)[word] > CONTENT_SHARE * words.counts[word]
    kept = ((totals >= least) & is_content) | (is_usual & np.isin(word, always))
    place = np.append(-1, np.where(kept, np.cumsum(kept) - 1, -1))

    found = find_terms(words, max(least, MIN_OCCURRENCES), n_threads) if terms else []
    phrases = list(dict.fromkeys([*found, *(phrase for phrase in wanted if len(phrase) > 1 and all(phrase))]))
    spelt = Terms.of(words, phrases, n_threads)
    spelt.spellings[:] = [
        wanted.get(phrase, spelling) for phrase, spelling in zip(phrases, spelt.spellings, strict=True)
    ]
    unseen = [text for phrase, text in wanted.items() if not all(phrase)]
    spellings = [*(words.spellings[one] for one in word[kept].tolist()), *unseen]
    headwords = Headwords.of(words, place[group_of_type], spellings, spelt)
    order = commonest(headwords.counts + 1, headwords.spellings)
    return headwords.take(order), np.pad(group_pos[kept], (0, len(unseen) + len(phrases)))[order]
