"""Choose the nodes: the commonest content words and terms, or the user's list."""

import warnings
from collections.abc import Iterable
from itertools import compress, islice
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.annotation import Pos
from plsi.corpus.counting.windows import running_text
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.headwords import Headwords
from plsi.corpus.words.vocabulary import choose_headwords
from plsi.corpus.words.words import Words
from plsi.errors import InputError, PlsiWarning
from plsi.lexicon import fold
from plsi.matrix.rows import Integers
from plsi.network.naming import Naming
from plsi.network.options import NODES, Options
from plsi.network.passages import count_passages

PAPER_SHARE = 0.6  # of a node's uses have a content tag; "have" and "do" are verbs less often than that
CANDIDATES = 2  # for each node
STRETCH = 2000  # tokens of one document
MOST_USES = 3  # that a word counts for, for each stretch that has it
# Of the nodes, at most. More cost title words (benchmarks/network/network_titles.py --choose).
TERM_SHARE = 0.05


def _commonest(words: Words, among: NDArray[np.bool_], n: int) -> Integers:
    """The `n` commonest that have a letter and are no address, and any that tie with the last."""

    def is_fit(word: int) -> bool:
        return not is_address(words.spellings[word])

    ranked = np.flatnonzero(among & words.strings.have(Has.LETTER)[words.string])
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
    headwords, _ = choose_headwords(words, least, n_threads, terms=terms, listed=listed, pos=pos, join=terms)
    headwords = naming.rename_terms(headwords)
    if not naming.terms:
        return headwords, np.zeros(len(headwords), bool)
    names = {fold(naming.node(term)) for term in naming.terms}
    is_named = np.array([fold(spelling) in names for spelling in headwords.spellings], bool)
    is_inflected = np.isin(headwords.word, words.find(naming.terms)) & ~_is_term(headwords)
    return headwords, is_named | is_inflected


def _of_corpus(words: Words, naming: Naming, options: Options, n_threads: int) -> Headwords:
    n, tags = options.nodes or NODES, [Pos[tag] for tag in options.pos]
    if options.follows_paper:
        is_content = words.share(words.tagged(*tags)) > PAPER_SHARE
    else:
        # A single letter would be found in every code and initial of a new text.
        is_content = words.content_words(*tags) & ~words.strings.among(ascii_uppercase)[words.string]
    eligible = _commonest(words, is_content, CANDIDATES * n)
    if not len(eligible):
        names = ", ".join(options.pos)
        raise InputError(f"the corpus has no word with a content tag ({names}); give a word list")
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
