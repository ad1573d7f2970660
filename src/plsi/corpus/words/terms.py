"""Find the terms of a corpus: runs of content words that hold together and are used in many ways.

Tags only rule out what is plainly no noun phrase, so a text whose words are all of one class has terms too.
"""

from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import HEAD_FIRST, stop_words, word_lists
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.runs import Runs, cohesion, frequent_runs, places
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers

MAX_TOKENS = 5
COMPOUND_USES, MAX_COMPOUND = 5, 4  # for the counts of dependencies
# The cohesion that any term needs, and that which one with a verb or an unusual joint needs.
LOOSE, FIRM = 0.15, 0.4
# A term needs no other evidence if its cohesion is FIXED, or less than 1 by its uses' logarithm over OFTEN.
FIXED, OFTEN = 0.9, 12
EVIDENCE = 3.6  # docs/method/words.md explains the sum that must reach this
STRETCH = 5000  # tokens
SOME = 0.1  # of a run's uses

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]


class _Roles:
    """What each type, and each word, can be in a term."""

    def __init__(self, words: Words) -> None:
        tokens, strings, language = words.tokens, words.strings, words.tokens.language
        lists, is_noun = word_lists(language), words.tagged(Pos.NOUN, Pos.PROPN, Pos.X)

        is_code = strings.have(Has.SIGN) & ~strings.have(Has.CAPITAL)  # "os.path module"
        is_code |= strings.have(Has.HYPHEN) & strings.have(Has.LOOSE_END)  # "-x option"
        is_code |= strings.among(ascii_lowercase)  # "object o"
        points = _listed(words, lists.passing)[words.of_type] & ~words.tagged(Pos.PROPN)  # "last year"
        self.part = words.is_content | words.tagged(Pos.ADV) & strings.have(Has.HYPHEN)[tokens.form]
        self.part &= ~is_code[tokens.form] & ~points
        self.head = self.part & is_noun

        # A joint stands between two parts. The usual ones are the linkers, and the hyphens of a parser.
        self.linker = words.written_as(lists.linkers if words.guessed else lists.linkers | {"-"})
        self.joint = words.tagged(Pos.ADP, Pos.PART, Pos.CCONJ) & strings.have(Has.LETTER)[tokens.form]
        self.joint |= words.tagged(Pos.NUM) & (strings.lengths[tokens.form] <= 2)  # "type 2 diabetes"
        self.joint |= self.linker | words.written_as([*lists.articles, "'s", "’s"])

        # The rest is by word.
        self.is_joint = words.share(self.joint) > words.share(self.part)
        self.is_linker = words.share(self.linker) > 0
        self.is_article = (words.share(words.written_as(lists.articles)) > 0) & ~self.is_linker
        self.is_stop_word = _listed(words, stop_words(language)) & ~self.is_joint


def _listed(words: Words, texts: frozenset[str]) -> Mask:
    """Which words are among `texts`, by their spelling or by most of their forms."""
    if words.tokens.language == "de":  # the lemma of "vorliegenden" is a verb
        texts |= {text + ending for text in texts for ending in ("e", "em", "en", "er", "es")}
    is_listed = words.strings.among(texts)[words.strings.lower[words.string]]
    return is_listed | (words.share(words.written_as(texts)) > 0.5)


def _share(words: Words, runs: Runs, of_types: Mask, offset: int) -> Scores:
    """Of each run's occurrences, those that have one of these types at that place."""
    return runs.mean(of_types.take(words.tokens.stream[runs.starts + offset]))


def _head(words: Words, runs: Runs) -> int:
    return 0 if words.tokens.language in HEAD_FIRST else runs.length - 1


def _is_well_joined(roles: _Roles, phrases: Integers) -> Mask:
    """A joint stands alone between other words, but an article follows a linker: "droits de l'homme"."""
    joints, articles = roles.is_joint[phrases], roles.is_article[phrases[:, 1:]]
    is_odd = np.where(articles, ~roles.is_linker[phrases[:, :-1]], joints[:, 1:] & joints[:, :-1])
    is_odd |= phrases[:, 1:] == phrases[:, :1]  # the first word again, as in a row of a table
    return ~joints[:, 0] & ~joints[:, -1] & ~is_odd.any(axis=1)


def _is_noun_phrase(words: Words, roles: _Roles, runs: Runs) -> Mask:
    """In some of its uses."""
    has_head = _share(words, runs, roles.head, _head(words, runs)) > SOME
    as_modifier = _share(words, runs, roles.head | words.tagged(Pos.ADJ), 0)
    begins_well = as_modifier + _share(words, runs, words.tagged(Pos.DET), -1) > SOME  # not "using indexes"
    is_whole = _share(words, runs, roles.head, runs.length) < 1 - SOME  # not "fully qualified domain"
    return has_head & begins_well & is_whole


def _variety(words: Words, runs: Runs) -> Scores:
    """A term stands beside many different words, all over the text; a piece of a set sentence does not."""
    before = words.of_type.take(words.tokens.stream[runs.starts - 1])
    after = words.of_type.take(words.tokens.stream[runs.starts + runs.length])
    pairs = runs.variety(before.astype(np.int64) * len(words.counts) + after)
    apart = runs.variety(before) * runs.variety(after) * runs.variety(runs.starts // STRETCH)
    return np.log(pairs) + np.log(apart) / 2


def _judged(words: Words, roles: _Roles, runs: Runs, holds: Scores) -> tuple[Mask, Mask]:
    """Which of the runs, with that cohesion, may be terms; and which are."""
    phrases = runs.phrases
    runs = runs.only(_is_well_joined(roles, phrases) & (holds >= LOOSE))
    verbs = [_share(words, runs, words.tagged(Pos.VERB), at) for at in range(runs.length)]
    is_unusual_joint = roles.is_joint & ~roles.is_linker & ~roles.is_article
    is_like_clause = is_unusual_joint[phrases].any(axis=1) | (np.max(verbs[1:], axis=0) > 0.5)
    needed = np.where(is_like_clause, FIRM, LOOSE)
    is_possible = _is_noun_phrase(words, roles, runs) & (holds >= needed)

    runs = runs.only(is_possible)
    as_name = _share(words, runs, words.tagged(Pos.PROPN), _head(words, runs))
    signs = as_name + words.is_technical[phrases].any(axis=1) - np.sum(verbs, axis=0)
    signs -= roles.is_joint[phrases].any(axis=1)
    signs -= roles.is_stop_word[phrases].any(axis=1)
    cut_short = _share(words, runs, roles.linker, runs.length)
    evidence = _variety(words, runs) + holds - cut_short + signs / 2

    is_fixed = holds >= (1 - np.log(runs.counts) / OFTEN).clip(FIRM, FIXED)
    is_fixed &= ~is_like_clause | (_share(words, runs, words.tagged(Pos.PROPN), 0) * as_name > 0.5)
    return is_possible, is_possible & ((evidence >= EVIDENCE) | is_fixed)


def _without_fragments(levels: list[Runs], kept: list[Mask]) -> list[Mask]:
    """Drop what hardly ever stands outside one and the same longer term, as "York Times"."""
    within = [np.zeros(len(level.counts) + 1, np.int64) for level in levels]
    for level, is_term in zip(levels[2:], kept[1:], strict=True):
        phrases, counts = level.phrases[is_term], level.counts[is_term]
        for part in (phrases[:, 1:], phrases[:, 2:], phrases[:, :-1], phrases[:, :-2]):
            np.maximum.at(within[part.shape[1] - 1], places(levels, part), counts)
    return [
        is_term & (most[:-1] <= (1 - SOME) * level.counts)
        for level, is_term, most in zip(levels[1:], kept, within[1:], strict=True)
    ]


def _phrases(levels: list[Runs], kept: list[Mask]) -> list[Phrase]:
    tables = (level.phrases[is_term] for level, is_term in zip(levels[1:], kept, strict=True))
    return sorted(tuple(phrase) for table in tables for phrase in table.tolist())


def _is_also_one_word(words: Words, pairs: Integers, least: int) -> Mask:
    """As "time zone" is, in a text that often has "timezone" or "time-zone"."""
    strings = words.strings
    uses = np.bincount(strings.lower[words.string], words.counts, len(strings))
    uses[0] = 0
    halves = [strings.spell(strings.lower[words.string[half]]) for half in pairs.T]
    solid, hyphenated = (strings.find(map(joint.join, zip(*halves, strict=True))) for joint in ("", "-"))
    return uses[solid] + uses[hyphenated] >= least


def find_terms(words: Words, least: int, n_threads: int) -> tuple[list[Phrase], list[Phrase]]:
    """The terms that occur `least` times or more; and the doubtful, which lack only the evidence of use."""
    roles = _Roles(words)
    levels = frequent_runs(words, roles.part, roles.part | roles.joint, least, MAX_TOKENS, n_threads)
    cohesions = [cohesion(levels, runs, roles.is_joint) for runs in levels[1:]]
    pairs = np.flatnonzero(~roles.is_joint[levels[1].phrases[:, 1]])
    cohesions[0][pairs[_is_also_one_word(words, levels[1].phrases[pairs], least)]] = 1
    judged = [_judged(words, roles, runs, holds) for runs, holds in zip(levels[1:], cohesions, strict=True)]
    possible, sure = map(list, zip(*judged, strict=True))
    sure = _without_fragments(levels, sure)
    doubtful = [one & ~other for one, other in zip(_without_fragments(levels, possible), sure, strict=True)]
    return _phrases(levels, sure), _phrases(levels, doubtful)


def find_compounds(words: Words, n_threads: int) -> list[Phrase]:
    """The noun compounds and the names of a parsed text."""
    tokens, is_noun = words.tokens, words.tagged(Pos.NOUN, Pos.PROPN)
    part = is_noun | words.tagged(Pos.ADJ) & (tokens.form != tokens.lower[tokens.form])  # the New of New York
    levels = frequent_runs(words, part, part, COMPOUND_USES, MAX_COMPOUND, n_threads)
    no_joints = np.zeros(len(words.counts), bool)
    kept = [
        (_share(words, runs, is_noun, _head(words, runs)) > 0.5)
        & (runs.phrases[:, 0] != runs.phrases[:, 1])
        & (cohesion(levels, runs, no_joints) >= FIRM)
        for runs in levels[1:]
    ]
    return _phrases(levels, _without_fragments(levels, kept))
