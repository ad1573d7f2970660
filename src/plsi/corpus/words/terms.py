"""Find the terms of a corpus: runs of content words that hold together and are used in many ways.

Tags only rule out what is plainly no noun phrase, so a text whose words are all of one class has terms too.
"""

from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import HEAD_FIRST, stop_words, word_lists
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.runs import Runs, cohesion, frequent_runs, places
from plsi.corpus.words.tagger import is_common_english
from plsi.corpus.words.words import Words

MAX_TOKENS = 5
COMPOUND_USES, MAX_COMPOUND = 5, 4  # for the counts of dependencies
# The cohesion that any term needs; one with a vague word, a verb or an unusual joint; and one that needs no
# other evidence.
LOOSE, FIRM, FIXED = 0.15, 0.4, 0.9
EVIDENCE = 3.6  # see `_evidence`
OFTEN = 12
STRETCH = 5000  # tokens
SOME = 0.1  # of a run's uses, for "some of them"

Mask = NDArray[np.bool_]


class _Roles(NamedTuple):
    """What each type can be in a term."""

    part: Mask
    head: Mask
    joint: Mask  # it can stand between two parts

    @classmethod
    def of(cls, words: Words) -> "_Roles":
        tokens, strings, lists = words.tokens, words.strings, word_lists(words.tokens.language)
        is_code = strings.have(Has.SIGN) & ~strings.have(Has.CAPITAL)  # "os.path module"
        is_code |= strings.have(Has.HYPHEN) & strings.have(Has.LOOSE_END)  # "-x option"
        is_code |= strings.among(ascii_lowercase)  # "object o"
        points = _listed(words, lists.passing)[words.of_type] & ~words.tagged(Pos.PROPN)  # "last year"
        part = words.is_content | words.tagged(Pos.ADV) & strings.have(Has.HYPHEN)[tokens.form]
        part &= ~is_code[tokens.form] & ~points
        head = words.tagged(Pos.NOUN, Pos.PROPN, Pos.X)
        joint = words.tagged(Pos.ADP, Pos.PART, Pos.CCONJ) & strings.have(Has.LETTER)[tokens.form]
        joint |= words.tagged(Pos.NUM) & (strings.lengths[tokens.form] <= 2)  # "type 2 diabetes"
        joint |= words.written_as([*lists.linkers, *lists.articles, "'s", "’s"])
        joint |= words.written_as("-") & (not words.guessed)
        return cls(part, head & part, joint & ~part)


def _listed(words: Words, texts: frozenset[str]) -> Mask:
    """Which words are among `texts`, by their spelling or by most of their forms."""
    if words.tokens.language == "de":  # the lemma of "vorliegenden" is a verb
        texts |= {text + ending for text in texts for ending in ("e", "em", "en", "er", "es")}
    return words.strings.among(texts)[words.strings.lower[words.string]] | (
        words.share(words.written_as(texts)) > 0.5
    )


def _share(words: Words, runs: Runs, of_types: Mask, offset: int) -> NDArray[np.float64]:
    """Of each run's occurrences, those that have one of these types at that place."""
    return runs.mean(of_types.take(words.tokens.stream[runs.starts + offset]))


def _head(words: Words, runs: Runs) -> int:
    return 0 if words.tokens.language in HEAD_FIRST else runs.length - 1


def _is_noun_phrase(words: Words, roles: _Roles, runs: Runs) -> Mask:
    def share(of_types: Mask, offset: int) -> NDArray[np.float64]:
        return _share(words, runs, of_types, offset)

    fits = share(roles.head, _head(words, runs)) > SOME
    fits &= share(roles.head, 0) + share(words.tagged(Pos.ADJ), 0) + share(words.tagged(Pos.DET), -1) > SOME
    # "Fully qualified domain" is always cut short.
    return fits & (share(roles.head, runs.length) < 1 - SOME)


def _evidence(words: Words, runs: Runs) -> NDArray[np.float64]:
    """A term stands beside many different words, all over the text; a piece of a set sentence does not."""
    tokens = words.tokens
    before = words.of_type.take(tokens.stream[runs.starts - 1])
    after = words.of_type.take(tokens.stream[runs.starts + runs.length])
    both = before.astype(np.int64) * len(words.counts) + after
    evidence = np.log(runs.variety(both))
    evidence += np.log(runs.variety(before) * runs.variety(after) * runs.variety(runs.starts // STRETCH)) / 2
    return evidence + _share(words, runs, words.tagged(Pos.PROPN), _head(words, runs)) / 2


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


def _is_also_one_word(words: Words, pairs: NDArray[np.int64], least: int) -> Mask:
    """As "time zone" is, in a text that often has "timezone" or "time-zone"."""
    strings = words.strings
    uses = np.bincount(strings.lower[words.string], words.counts, len(strings))
    uses[0] = 0
    halves = [strings.spell(strings.lower[words.string[half]]) for half in pairs.T]
    solid, hyphenated = (strings.find(map(joint.join, zip(*halves, strict=True))) for joint in ("", "-"))
    return uses[solid] + uses[hyphenated] >= least


def find_terms(words: Words, least: int, n_threads: int) -> tuple[list[Phrase], list[Phrase]]:
    """The terms that occur `least` times or more; and the doubtful, which lack only the evidence of use."""
    roles, language = _Roles.of(words), words.tokens.language
    levels = frequent_runs(words, roles.part, roles.part | roles.joint, least, MAX_TOKENS, n_threads)
    is_joint, lists = words.share(roles.joint) > words.share(roles.part), word_lists(language)
    is_linker = words.share(words.written_as(lists.linkers | {"-"})) > 0
    is_article = (words.share(words.written_as(lists.articles)) > 0) & ~is_linker
    is_stop_word = _listed(words, stop_words(language)) & ~is_joint
    is_vague = is_stop_word & (words.share(words.tagged(Pos.NOUN, Pos.PROPN)) < 0.5)
    is_technical = ~is_common_english(words.strings)[words.strings.lower[words.string]] & (language == "en")

    possible, sure = [], []
    for level in levels[1:]:
        phrases, holds = level.phrases, cohesion(levels, level, is_joint)
        joints = is_joint[phrases]
        # Two joints meet only as in "droits de l'homme", and an article is no joint without its linker.
        after_linker = is_article[phrases[:, 1:]] & is_linker[phrases[:, :-1]]
        is_odd = (joints[:, 1:] & joints[:, :-1] | is_article[phrases[:, 1:]]) & ~after_linker
        fits = ~joints[:, 0] & ~joints[:, -1] & ~is_odd.any(axis=1) & (phrases[:, 0] != phrases[:, 1])
        if level.length == 2:
            pairs = np.flatnonzero(fits)
            holds[pairs[_is_also_one_word(words, phrases[pairs], least)]] = 1

        runs = level.only(fits & (holds >= LOOSE))
        verbs = [_share(words, runs, words.tagged(Pos.VERB), at) for at in range(runs.length)]
        is_clause = (is_joint & ~is_linker & ~is_article)[phrases].any(axis=1)
        is_clause |= np.max(verbs[1:], axis=0) > 0.5
        needed = np.where(is_clause | is_vague[phrases].any(axis=1), FIRM, LOOSE)
        fits = _is_noun_phrase(words, roles, runs) & (holds >= needed)

        signs = (
            is_technical[phrases].any(axis=1) * 1.0 - joints.any(axis=1) - is_stop_word[phrases].any(axis=1)
        )
        evidence = _evidence(words, runs.only(fits)) + holds + (signs - np.sum(verbs, axis=0)) / 2
        possible.append(fits)
        is_fixed = holds >= np.minimum(FIXED, 1 - np.log(level.counts) / OFTEN).clip(FIRM)
        is_fixed &= ~is_clause | (_share(words, runs, words.tagged(Pos.PROPN), 0) > 0.5)
        sure.append(fits & ((evidence >= EVIDENCE) | is_fixed))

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
