"""Choose the nodes: the commonest content words and terms, or the user's list."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.annotation import Pos
from plsi.corpus.counting.windows import running_text
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.vocabulary import choose_headwords
from plsi.corpus.words.words import Words
from plsi.errors import InputError, PlsiWarning
from plsi.lexicon import fold
from plsi.matrix.rows import Integers
from plsi.network.naming import Naming
from plsi.network.options import NODES, Options
from plsi.network.passages import count_passages

CONTENT_SHARE = 0.6  # of a word's uses; "have" and "do" are verbs less often than that
CANDIDATES = 2  # for each node
STRETCH = 2000  # tokens of one document
MOST_USES = 3  # that a word counts for, for each stretch that has it
INFLECTED_SHARE = 0.05  # of its uses, for a word of two letters to be one: "ad" and "ads", but not "de"
TERM_SHARE = (
    0.05  # of the nodes, at most: more cost title words (benchmarks/network/network_titles.py --choose)
)
_LETTER = re.compile(r"[^\W\d_]")
_FRAGMENT = re.compile(r"\W*(?:\d+[a-z]{1,2}|(?P<first>[^\W\d_])(?P<second>[^\W\d_])?)[.'’]?")


def _is_fragment(spelling: str, inflected_share: float) -> bool:
    """An initial, a ticker's suffix, a title, an ordinal, or a piece of a name: O, Mr, 4th, de. Not TV."""
    found = _FRAGMENT.fullmatch(spelling)
    if not found or spelling.lower() == spelling.upper():  # a script without capitals has short words
        return False
    if not found["second"]:
        return True
    return spelling.isascii() and found["second"].islower() and inflected_share < INFLECTED_SHARE


def _is_content(words: Words, tags: Sequence[str]) -> NDArray[np.bool_]:
    """For each word. What is only guessed to be an adverb is as often a noun or an adjective."""
    has_tag = words.tagged(*(Pos[tag] for tag in tags))
    if words.guessed and not {"NOUN", "ADJ"}.isdisjoint(tags):
        adverbs = np.flatnonzero(words.tagged(Pos.ADV))
        has_tag[adverbs] |= ~words.strings.end_in(words.tokens.form[adverbs], "ly")
    return words.share(has_tag) > CONTENT_SHARE


def _commonest(words: Words, among: NDArray[np.bool_], n: int, *, fragments: bool) -> Integers:
    """The `n` commonest that have a letter and are no address, and any that tie with the last."""
    tokens = words.tokens
    inflected = words.share(tokens.lower[tokens.form] != tokens.word)

    def is_fit(word: int) -> bool:
        spelling = words.spellings[word]
        if len(spelling) > 2 and spelling.isalpha():
            return True
        is_word = bool(_LETTER.search(spelling)) and not is_address(spelling)
        return is_word and (fragments or not _is_fragment(spelling, inflected[word]))

    ranked = np.flatnonzero(among)
    ranked = ranked[np.argsort(-words.counts[ranked], kind="stable")]
    found = list(islice(filter(is_fit, ranked.tolist()), n))
    tied = ranked[np.isin(words.counts[ranked], words.counts[found[-1:]])]
    return np.unique(np.array([*found, *filter(is_fit, tied.tolist())], np.int64))


def _is_term(headwords: Headwords) -> NDArray[np.bool_]:
    return np.bincount(headwords.of_type + 1, minlength=len(headwords) + 1)[1:] == 0


def _widespread(candidates: Headwords, n: int, forced: NDArray[np.bool_], n_threads: int) -> Headwords:
    """The `n` commonest, beside the `forced`. One text that repeats a name does not make it common.

    Nor does a term make its words common, so "Hong Kong" leaves no room for "Kong".
    """
    others = np.flatnonzero(~forced)
    if len(others) <= n:
        return candidates
    stream, _ = running_text(candidates, n_threads)
    stretches = count_passages(stream, len(candidates), STRETCH)
    uses = np.bincount(stretches.counts.indices, stretches.counts.data, len(candidates))
    uses = np.minimum(uses, MOST_USES * stretches.holding)
    ranked = others[np.argsort(-uses[others], kind="stable")]
    is_term = _is_term(candidates)[ranked]
    is_surplus = is_term & (np.cumsum(is_term) > TERM_SHARE * n)
    chosen = np.append(ranked[~is_surplus], ranked[is_surplus])[:n]
    return candidates.take(np.union1d(chosen, np.flatnonzero(forced)))


def _phrases(words: Words, texts: Iterable[str]) -> list[str]:
    """Those of `texts` that the corpus may have as several words."""
    several = [text for text in texts if " " in text or "-" in text]
    return several and sorted(set(several).difference(words.spellings))


def _headwords(
    words: Words, naming: Naming, eligible: Integers, phrases: list[str], terms: bool, n_threads: int
) -> tuple[Headwords, NDArray[np.bool_]]:
    """Those words and phrases, with the terms that are as common; and which are from the user's term list."""
    mapped = _phrases(words, [*naming.mapping, *naming.mapping.values()])
    least = int(words.counts[eligible].min()) if len(eligible) else 1
    pos = np.where(np.isin(words.of_type, eligible), 0, -1)
    listed = [*mapped, *phrases, *naming.terms]
    headwords, _ = choose_headwords(words, least, n_threads, terms=terms, listed=listed, pos=pos)
    headwords = naming.rename_terms(headwords)
    if not naming.terms:
        return headwords, np.zeros(len(headwords), bool)
    names = {fold(naming.node(term)) for term in naming.terms}
    is_named = np.array([fold(spelling) in names for spelling in headwords.spellings], bool)
    is_inflected = np.isin(headwords.word, words.find(naming.terms)) & ~_is_term(headwords)
    return headwords, is_named | is_inflected


def _of_corpus(words: Words, naming: Naming, options: Options, n_threads: int) -> Headwords:
    n, is_content = options.nodes or NODES, _is_content(words, options.pos)
    eligible = _commonest(words, is_content, CANDIDATES * n, fragments=options.follows_paper)
    if not len(eligible):
        tags = ", ".join(options.pos)
        raise InputError(f"the corpus has no word with a content tag ({tags}); give a word list")
    headwords, forced = _headwords(words, naming, eligible, [], bool(options.terms), n_threads)
    # A term goes by its head, so that without PROPN there are no names.
    kept = np.flatnonzero(forced | (is_content[headwords.word] & (headwords.counts > 0)))
    return _widespread(headwords.take(kept), n, forced[kept], n_threads)


def _of_list(words: Words, naming: Naming, listed: list[str], n: int | None, n_threads: int) -> Headwords:
    names = dict.fromkeys([*map(naming.node, listed), *listed])
    eligible = np.flatnonzero([spelling in names for spelling in words.spellings])
    headwords, forced = _headwords(words, naming, eligible, _phrases(words, names), False, n_threads)
    is_found = np.array([spelling in names for spelling in headwords.spellings], bool) & (
        headwords.counts > 0
    )
    if not is_found.any():
        raise InputError("no word of the list is a lemma of the corpus")
    found = set(map(fold, compress(headwords.spellings, is_found)))
    if missing := [word for word in listed if fold(naming.node(word)) not in found]:
        message = f"left out {len(missing):,} listed words that are no lemmas of the corpus"
        warnings.warn(f"{message}: {', '.join(missing[:5])}", PlsiWarning, stacklevel=2)
    kept = np.flatnonzero(forced | is_found)
    return _widespread(headwords.take(kept), n or len(kept), forced[kept], n_threads)


def choose_nodes(words: Words, naming: Naming, options: Options, n_threads: int) -> Headwords:
    """The commonest first."""
    if naming.mapping and not any(words.find(word.split()).all() for word in naming.mapping):
        warnings.warn("no word of the mapping is a lemma of the corpus", PlsiWarning, stacklevel=2)
    words = naming.rename_words(words)
    if naming.words is None:
        return _of_corpus(words, naming, options, n_threads)
    return _of_list(words, naming, naming.words, options.nodes, n_threads)
