"""Find the terms of a corpus: runs of words that are frequent, hold together, and are used as nouns are."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus.annotation import Pos
from plsi.corpus.stream import _stream
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import HEAD_FIRST, word_lists
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.usage import FORMS, neighbours, stop_words
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

MIN_OCCURRENCES, MAX_TOKENS, MAX_COMPOUND = 5, 5, 4
# Cohesion is the normalised pointwise mutual information of a term's two halves: 0 if they meet by chance,
# and 1 if they never part. These were chosen on the glossary of Python's manual.
COHESION = 0.2
STRICT_COHESION = 0.4  # for "point of view", and where only compounds are wanted
FIXED_COHESION = 0.55  # for a phrase with a vague word: "large object", but not "large file"
ALONE = 0.15  # of its uses are not within one and the same longer term, as "York Times" is
FREE = 0.15  # of its uses have no noun after them; "Minister John" and "fully qualified domain" have one
NOMINAL = 0.2  # of the uses of a term that begins with a verb follow a determiner
AS_HEAD = 0.25  # of its uses have a noun for head: a tagger finds none in "foreign key" before a noun
NOUN_SHARE = 0.1  # of the uses of a head are guessed to be nouns: "call fails" is no term
VERB_SHARE, BARE = 0.4, 0.01  # of a mere verb's uses are guessed to be verbs; at most follow a determiner
AFTER_NOUN = 0.35  # of the uses of an adjective that follows its noun, where tags are guessed


class _Roles(NamedTuple):
    """What each type can be in a term."""

    head: NDArray[np.bool_]
    part: NDArray[np.bool_]
    hyphen: NDArray[np.bool_]  # where a parser has made it a token
    linker: NDArray[np.bool_]  # "of", or "de" and then "la"

    @classmethod
    def of_compounds(cls, words: Words) -> "_Roles":
        tokens, head = words.tokens, words.tagged(Pos.NOUN, Pos.PROPN) & words.is_content
        in_name = words.tagged(Pos.ADJ) & (tokens.form != tokens.lower[tokens.form])  # the New of New York
        return cls(head, head | in_name, np.zeros_like(head), np.zeros_like(head))

    @classmethod
    def of(cls, words: Words, n_threads: int) -> "_Roles":
        tokens, strings, lists = words.tokens, words.strings, word_lists(words.tokens.language)
        head = words.tagged(Pos.NOUN, Pos.PROPN, Pos.X) & words.is_content
        part = head | words.tagged(Pos.ADJ)
        if words.guessed:
            is_misread = head & _only_verbs(words, n_threads)[words.of_type]
            head &= (words.share(head) > NOUN_SHARE)[words.of_type] & ~is_misread
            part &= ~is_misread
            part |= words.tagged(Pos.ADV, Pos.VERB) & strings.have(Has.HYPHEN)[tokens.form]
        if words.guessed and tokens.language in HEAD_FIRST:
            is_adjective = (share_after(words, head, n_threads) > AFTER_NOUN)[words.of_type]
            part |= words.tagged(Pos.ADV, Pos.VERB) & is_adjective
        has_capital = strings.have(Has.CAPITAL)[tokens.form]
        if tokens.language == "en":  # "prepared statement", but not "error occurred"
            types = np.flatnonzero(tokens.lower[tokens.form] != strings.lower[words.string[words.of_type]])
            verbs = np.flatnonzero(words.tagged(Pos.VERB))
            part[verbs] |= strings.end_in(tokens.form[verbs], "ed", "ing")
            head[types] &= ~strings.end_in(tokens.form[types], "ed")
            head &= has_capital | (strings.lengths[tokens.form] > 1)  # "object o"
        is_code = (strings.have(Has.SIGN) & strings.have(Has.SMALL))[tokens.form]  # "os.path module"
        is_code |= (strings.have(Has.HYPHEN) & strings.have(Has.LOOSE_END))[tokens.form]  # "-x option"
        part &= ~is_code & (~_among(words, lists.passing) | words.tagged(Pos.PROPN) & has_capital)
        hyphen = words.written_as("-") & (not words.guessed)
        return cls(head & part, part, hyphen, words.written_as(lists.linkers | lists.articles))


def _only_verbs(words: Words, n_threads: int) -> NDArray[np.bool_]:
    """Guessed tags take some of their uses for nouns: "officials said", "see Section"."""
    is_determiner = words.tagged(Pos.DET)
    is_common = (np.arange(len(words.counts)) < FORMS) & is_determiner.any()
    is_bare = share_after(words, is_determiner, n_threads) < BARE
    return is_common & is_bare & (words.share(words.tagged(Pos.VERB)) > VERB_SHARE)


def _among(words: Words, texts: frozenset[str]) -> NDArray[np.bool_]:
    """Which types have one of `texts` as their form or their lemma."""
    if words.tokens.language == "de":  # the lemma of "vorliegenden" is a verb
        texts |= {text + ending for text in texts for ending in ("e", "em", "en", "er", "es")}
    is_listed, lower = words.strings.among(texts), words.strings.lower
    return is_listed[lower[words.string]][words.of_type] | is_listed[lower[words.tokens.form]]


def share_after(words: Words, of_types: NDArray[np.bool_], n_threads: int) -> NDArray[np.float64]:
    """The share of each word's uses that follow one of these types; 0 for a rare word."""
    n = min(FORMS, len(words.counts))
    shares = neighbours(words.tokens, words.of_type.clip(max=n), n, ~of_types, 2, n_threads)
    return np.pad(shares[:, 0, 0], (0, len(words.counts) - n))


class _Level(NamedTuple):
    """The frequent runs of one length."""

    phrases: Integers  # (runs, length)
    counts: Integers
    numbers: Counter  # of each run's key: the run that is one word shorter, and the last word
    starts: Integers  # of their occurrences
    which: Integers  # run each of those is


def _longer(words: Words, last: _Level, may_follow: NDArray[np.bool_], least: int) -> _Level:
    n_words = len(words.spellings)
    types = words.tokens.stream[last.starts + last.phrases.shape[1]]
    going = np.flatnonzero(may_follow.take(types))
    keys = last.which[going] * n_words + words.of_type.take(types[going])
    distinct = np.sort(keys)
    counts = _stream.run_lengths(distinct)
    frequent = np.flatnonzero(counts >= least)
    numbers = Counter()
    numbers.number(distinct[frequent])
    which = numbers.find(keys)
    runs, following = np.divmod(distinct[frequent], n_words)
    phrases = np.column_stack([last.phrases[runs], following])
    return _Level(phrases, counts[frequent], numbers, last.starts[going[which >= 0]], which[which >= 0])


def _levels(words: Words, roles: _Roles, least: int, longest: int, n_threads: int) -> list[_Level]:
    """The first is of single words. Only a frequent run can begin a longer frequent one."""
    stream, common = words.tokens.stream, (words.counts >= least)[words.of_type]
    may_begin, may_follow = roles.part & common, (roles.part | roles.hyphen | roles.linker) & common

    def beginnings(chunk: tuple[int, int]) -> Integers:
        types = stream[chunk[0] : chunk[1] + 1]
        return np.flatnonzero(may_begin.take(types[:-1]) & may_follow.take(types[1:])) + chunk[0]

    starts = np.concatenate(
        [np.empty(0, np.int64), *in_parallel(beginnings, words.tokens.chunks(), n_threads)]
    )
    single, which = np.arange(len(words.spellings))[:, None], words.of_type.take(stream[starts])
    levels = [_Level(single, words.counts, Counter(), starts, which.astype(np.int64))]
    while len(levels) < longest:
        levels.append(_longer(words, levels[-1], may_follow, least))
    return levels


def _runs(levels: list[_Level], phrases: Integers) -> Integers:
    """The place of each phrase in its level, or -1."""
    runs = phrases[:, 0]
    for level, following in zip(levels[1:], phrases.T[1:], strict=False):
        runs = level.numbers.find(runs * len(levels[0].counts) + following)
    return runs


def _cohesion(levels: list[_Level], level: _Level, is_joint: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Wherever each run is split. A joint belongs to neither half."""
    phrases, length = level.phrases, level.phrases.shape[1]

    def counts_of(halves: Integers) -> Integers:
        runs = _runs(levels, halves)
        return np.where(runs >= 0, np.append(levels[halves.shape[1] - 1].counts, 0)[runs], level.counts)

    chance, left = np.ones(len(phrases)), counts_of(phrases[:, :1]).astype(np.float64)
    for cut in range(1, length):
        left = np.where(is_joint[phrases[:, cut - 1]], left, counts_of(phrases[:, :cut]))
        chance = np.maximum(chance, left * counts_of(phrases[:, cut:]) * ~is_joint[phrases[:, cut]])
    n_tokens = float(levels[0].counts.sum())
    return np.log(level.counts * n_tokens / chance) / np.log(n_tokens / level.counts)


def _share(words: Words, level: _Level, of_types: NDArray[np.bool_], offset: int) -> NDArray[Any]:
    """Of each run's occurrences, those that have one of these types at that place."""
    hits = of_types.take(words.tokens.stream[level.starts + offset])
    return np.bincount(level.which, hits, len(level.counts)) / level.counts


def _has_noun_phrase_form(words: Words, roles: _Roles, level: _Level, as_head: float) -> NDArray[np.bool_]:
    last = level.phrases.shape[1] - 1
    head = 0 if words.tokens.language in HEAD_FIRST else last
    is_repeated = level.phrases[:, 0] == level.phrases[:, 1]
    return (
        (_share(words, level, roles.head, head) > as_head)
        & (_share(words, level, roles.part, last) > 0.5)
        & ~is_repeated
    )


def _stands_as_noun(words: Words, roles: _Roles, level: _Level) -> NDArray[np.bool_]:
    def share(of_types: NDArray[np.bool_], offset: int) -> NDArray[Any]:
        return _share(words, level, of_types, offset)

    # "using indexes" has an object, and "the prepared statement" a modifier.
    fit = (share(words.tagged(Pos.VERB), 0) <= 0.5) | (share(words.tagged(Pos.DET, Pos.ADJ), -1) > NOMINAL)
    fit &= share(roles.head, level.phrases.shape[1]) < 1 - FREE
    in_name = roles.part & words.strings.have(Has.CAPITAL)[words.tokens.form]
    fit &= share(in_name, -1) < 1 - FREE
    # An article needs its linker: "droits de l'homme", but not "fois la question".
    articles = words.written_as(word_lists(words.tokens.language).articles)
    for at in range(1, level.phrases.shape[1] if articles.any() else 0):
        fit &= (share(articles, at) < 0.5) | (share(roles.linker, at - 1) > 0.5)
    return fit


def _vague_words(words: Words) -> NDArray[np.bool_]:
    """Without a list of them, the stop words that are no nouns."""
    listed = word_lists(words.tokens.language).vague
    if listed:
        return words.share(_among(words, listed)) > 0.5
    return (words.share(_among(words, stop_words(words.tokens.language))) > 0.5) & (
        words.share(words.tagged(Pos.NOUN, Pos.PROPN)) < 0.4
    )


def _is_also_one_word(words: Words, phrases: Integers, least: int) -> NDArray[np.bool_]:
    """As "time zone" is, in a text that often has "timezone" or "time-zone"."""
    halves = [words.strings.spell(words.string[half]) for half in phrases.T]
    found = (words.find(map(joint.join, zip(*halves, strict=True))) for joint in ("", "-"))
    return np.add(*(words.counts[one] for one in found)) >= least


def _without_fragments(levels: list[_Level], kept: list[NDArray[np.bool_]]) -> list[Phrase]:
    within = [np.zeros(len(level.counts) + 1, np.int64) for level in levels]
    for level, is_term in zip(levels[2:], kept[1:], strict=True):
        phrases, counts = level.phrases[is_term], level.counts[is_term]
        for part in (phrases[:, 1:], phrases[:, 2:], phrases[:, :-1], phrases[:, :-2]):
            np.maximum.at(within[part.shape[1] - 1], _runs(levels, part), counts)
    return sorted(
        tuple(phrase)
        for level, is_term, most in zip(levels[1:], kept, within[1:], strict=True)
        for phrase in level.phrases[is_term & (most[:-1] <= (1 - ALONE) * level.counts)].tolist()
    )


def find_compounds(words: Words, least: int, n_threads: int) -> list[Phrase]:
    """The noun compounds and the names that occur `least` times or more."""
    roles = _Roles.of_compounds(words)
    levels = _levels(words, roles, least, MAX_COMPOUND, n_threads)
    no_joints = np.zeros(len(words.counts), bool)
    kept = [
        _has_noun_phrase_form(words, roles, level, 0.5)
        & (_cohesion(levels, level, no_joints) >= STRICT_COHESION)
        for level in levels[1:]
    ]
    return _without_fragments(levels, kept)


def find_terms(words: Words, least: int, n_threads: int) -> list[Phrase]:
    """The terms that occur `least` times or more."""
    roles = _Roles.of(words, n_threads)
    levels, is_vague, kept = _levels(words, roles, least, MAX_TOKENS, n_threads), _vague_words(words), []
    is_linker, is_hyphen = (np.bincount(words.of_type, role) > 0 for role in (roles.linker, roles.hyphen))
    for level in levels[1:]:
        phrases, is_name = level.phrases, _share(words, level, words.tagged(Pos.PROPN), 0) > 0.5
        needed = np.where(is_linker[phrases].any(axis=1), STRICT_COHESION, COHESION)
        needed[is_vague[phrases].any(axis=1) & ~is_name] = FIXED_COHESION
        fit = _has_noun_phrase_form(words, roles, level, AS_HEAD) & _stands_as_noun(words, roles, level)
        holds = _cohesion(levels, level, is_linker | is_hyphen) >= needed
        if phrases.shape[1] == 2:
            holds[fit & ~holds] = _is_also_one_word(words, phrases[fit & ~holds], least)
        kept.append(fit & holds)
    return _without_fragments(levels, kept)
