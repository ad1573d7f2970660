"""Choose the headwords: the content words and the terms that are frequent enough, and the user's own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.words.abbreviations import Abbreviation
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.hyphens import joined_spellings, spaced_spellings
from plsi.corpus.words.listed import TermMatcher
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.spelling import Terms
from plsi.corpus.words.terms import find_terms
from plsi.corpus.words.words import Words
from plsi.lexicon import fold
from plsi.matrix.rows import Integers, commonest
from plsi.scripts import lower_case

# A tagger scatters a word that it does not know. A second part of speech is believed if it has this share of
# the uses; for a noun, or a verb that is seen inflected, any share will do.
SECOND_SHARE = 0.25
INFLECTED_SHARE = 0.15
LEAST_TERM = 2  # uses; a run that occurs once shows nothing
CONTENT_SHARE = 0.1  # of its uses: the few of "that" as a noun make no headword of it


def parts_of_speech(words: Words, least: int) -> Integers:
    """For each type, 0 for a noun, 1 for a verb and 2 for an adjective, or -1 if it is no content word."""
    tokens, word, n_words = words.tokens, words.of_type, len(words.spellings)
    own = np.select(
        [words.tagged(Pos.NOUN, Pos.PROPN), words.tagged(Pos.VERB), words.tagged(Pos.ADJ)], range(3), -1
    )
    is_inflected = tokens.lower[tokens.form] != tokens.word
    uses = np.column_stack([np.bincount(word, tokens.count * (own == pos), n_words) for pos in range(3)])
    believed = uses > SECOND_SHARE * uses.sum(axis=1, keepdims=True)
    believed[:, 0] = True
    inflected = np.bincount(word, tokens.count * (own == 1) * is_inflected, n_words)
    believed[:, 1] |= inflected > INFLECTED_SHARE * uses[:, 1]
    # Where "planning" is a noun, its other uses make no verb "planning".
    believed[:, 1] &= words.share((own == 1) & is_inflected & words.is_as_shown) == 0
    believed &= uses >= least
    is_content = words.is_content & (uses.sum(axis=1) > 0)[word]
    if words.guessed:
        is_content &= ~words.is_scrap[word]
    pos = np.where(believed[word, own] & (own >= 0), own, uses.argmax(axis=1)[word])
    return np.where(is_content, pos, -1)


def choose_headwords(
    words: Words,
    least: int,
    n_threads: int,
    *,
    terms: bool = True,
    listed: Iterable[str] = (),
    pos: NDArray[np.integer] | None = None,
    abbreviations: Sequence[Abbreviation] = (),
    doubtful: bool = False,
    join: bool = False,
) -> tuple[Headwords, Integers]:
    """Those that occur `least` times, and all that are `listed`, commonest first; and the `pos` of each.

    `pos` is a small number for each type, or -1 to leave it out. A word is a headword for each of its `pos`.
    By default it is 0 for every content word. A term has 0. Both forms of the `abbreviations` are headwords,
    and so are the `doubtful` terms if they are asked for. `join` makes one of "top up", "top-up" and "topup".
    """
    listed = list(dict.fromkeys(listed))
    names = _names(words, listed)
    wanted = [*names, *(one.long for one in abbreviations)]
    of_type, spellings, single_pos = _single_words(
        words,
        least,
        np.where(words.is_content, 0, -1) if pos is None else pos,
        {phrase[0]: names.get(phrase) for phrase in wanted if len(phrase) == 1},
        abbreviations,
    )
    found, others = find_terms(words, max(least, LEAST_TERM), n_threads) if terms else ([], [])
    spaced = spaced_spellings(words, of_type >= 0) if join else {}
    sure = dict.fromkeys([*found, *(phrase for phrase in wanted if len(phrase) > 1), *spaced])
    phrases = list(sure | dict.fromkeys(others if doubtful else ()))
    spelt = Terms.of(words, phrases, n_threads)
    spelt.spellings[:] = map(names.get, phrases, spelt.spellings)
    spelt.is_doubtful[len(sure) :] = True
    spelt = spelt.take(spelt.counts > 0)

    # A listed term that the text lacks is a headword too, unless it only respells another.
    known = {*map(fold, spellings), *map(fold, spelt.spellings)} if listed else set()
    unseen = list({fold(text): text for text in listed[::-1] if fold(text) not in known}.values())
    headwords = Headwords.of(words, of_type, [*spellings, *unseen], spelt)
    tags = np.pad(single_pos, (0, len(headwords) - len(single_pos)))
    # "Topped up" goes by the word that it would spell.
    keys = [*spellings, *unseen, *map(spaced.get, spelt.phrases, spelt.spellings)]
    keys = joined_spellings(keys) if join else keys
    return _merged(headwords, tags, keys)


def _names(words: Words, listed: Sequence[str]) -> dict[Phrase, str]:
    """Which of the user's terms each run of words is. It goes to the one spelt just so, if there is one."""
    if not listed:
        return {}
    matcher, is_content = TermMatcher(words, listed), words.share(words.is_content) > 0
    ways = {text: matcher.phrases(text) for text in listed}
    names: dict[Phrase, str] = {}
    for text, phrases in ways.items():
        if any(len(one) == 1 and is_content[one[0]] for one in phrases):  # "US" is not "us"
            phrases[:] = [one for one in phrases if len(one) > 1 or is_content[one[0]]]
        for phrase in phrases:
            if lower_case(" ".join(words.spellings[word] for word in phrase)) == lower_case(text):
                names.setdefault(phrase, text)
    return {phrase: text for text in listed[::-1] for phrase in ways[text]} | names


def _single_words(
    words: Words,
    least: int,
    pos: NDArray[np.integer],
    always: Mapping[int, str | None],
    abbreviations: Sequence[Abbreviation],
) -> tuple[Integers, list[str], Integers]:
    """The headword of each type, or -1; and the spelling and the `pos` of each headword.

    `always` are words that need not be frequent, each with the user's spelling if there is one.
    """
    word, pos, n_words = words.of_type.astype(np.int64), pos.astype(np.int64), len(words.counts)
    spellings, is_forced = words.spellings.copy(), np.zeros(n_words + len(abbreviations), bool)
    for short, types in {one.short: list(one.types) for one in abbreviations}.items():
        own = int(word[types[np.argmax(words.tokens.count[types])]])
        lemma = dictionary(words.tokens.language)(short.lower()) or ""
        is_ordinary = lemma.islower() and len(types) < np.count_nonzero(word == own)
        if is_ordinary and own not in always:  # the CAP is no cap
            spellings[own] = short.lower() if spellings[own] == short else spellings[own]
            own = len(spellings)
            spellings.append(short)
        elif spellings[own] == f"{short}s":
            spellings[own] = short
        word[types], pos[types], is_forced[own] = own, 0, True
    for own, text in always.items():
        spellings[own], is_forced[own] = text or spellings[own], True
    is_name = np.zeros(len(is_forced), bool)
    is_name[[own for own, text in always.items() if text and " " in text]] = True
    is_name[[one.long[0] for one in abbreviations if len(one.long) == 1]] = True
    is_left_out = np.bincount(word, pos >= 0) == 0
    pos[is_forced[word] & is_left_out[word] | is_name[word]] = 0

    width, counted = int(pos.max(initial=0)) + 1, np.flatnonzero(pos >= 0)
    groups = word * width + pos
    totals = np.bincount(groups[counted], words.tokens.count[counted], len(spellings) * width)
    totals = totals.reshape(-1, width)
    is_content = totals.sum(axis=1) > CONTENT_SHARE * np.bincount(word, words.tokens.count, len(spellings))
    kept = (totals >= least) & is_content[:, None]
    forced = np.flatnonzero(is_forced)
    kept[forced, totals[forced].argmax(axis=1)] = True
    place = np.where(kept.ravel(), np.cumsum(kept) - 1, -1)
    kept_word, kept_pos = np.nonzero(kept)
    return np.where(pos >= 0, place[groups], -1), [spellings[one] for one in kept_word.tolist()], kept_pos


def _merged(headwords: Headwords, pos: Integers, keys: Sequence[str]) -> tuple[Headwords, Integers]:
    """Make one headword of those that have one key and one `pos`, and put the commonest first."""
    groups, first = list(zip(keys, pos.tolist(), strict=True)), dict[tuple[str, int], int]()
    for at in np.argsort(-headwords.counts, kind="stable").tolist():
        first.setdefault(groups[at], at)
    into = np.array([*map(first.__getitem__, groups), -1], np.int32)
    counts = np.bincount(into[:-1], headwords.counts, len(pos)).astype(np.int64)
    merged = replace(
        headwords, counts=counts, of_type=into[headwords.of_type], of_term=into[headwords.of_term]
    )
    order = commonest((counts + 1) * (into[:-1] == np.arange(len(pos))), headwords.spellings)
    return merged.take(order), pos[order]
