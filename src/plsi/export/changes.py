"""Which pairs a Solr export gains and loses beside an earlier one."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords

Pair = tuple[str, str]


class Changes(NamedTuple):
    new: list[Pair]
    gone: list[Pair]


def spelt(pairs: WordPairs, words: list[str]) -> list[Pair]:
    both = zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True)
    return [(words[head], words[tail]) for head, tail in both]


def _tokens(word: str) -> str:
    """What a search engine's tokenizer leaves of a spelling."""
    return " ".join(word.lower().replace("-", " ").split())


def pair_key(pair: Pair) -> frozenset[str]:
    """The same for both orders, and for spellings that a search engine takes for one."""
    return frozenset(map(_tokens, pair))


def _by_key(pairs: Iterable[Pair]) -> dict[frozenset[str], Pair]:
    """The first spelling of each pair. Two spellings of one word are no pair to a search engine."""
    first: dict[frozenset[str], Pair] = {}
    for pair in pairs:
        if len(key := pair_key(pair)) == 2:
            first.setdefault(key, pair)
    return first


def changes_since(before: Iterable[Pair], now: Iterable[Pair], source: SimilarWords) -> Changes:
    """Compare pairs of headwords. Those `before` may also be of their forms, as in a file with forms."""
    earlier, current = _by_key(before), _by_key(now)
    forms, headwords = source.forms, set(source.lexicon.words)
    word_of_form = {form: word for word, own in forms.items() for form in own}

    def spellings(word: str) -> list[str]:
        return [word, *forms.get(word, ())]

    def headword(word: str) -> str:
        return word if word in headwords else word_of_form.get(word, word)

    still_written = {
        pair_key(pair)
        for first, second in current.values()
        for left, right in [(first, second), (first, first), (second, second)]
        for pair in product(spellings(left), spellings(right))
    }
    lost = (pair for key, pair in earlier.items() if key not in still_written)
    gone = _by_key((headword(first), headword(second)) for first, second in lost)
    return Changes(
        [pair for key, pair in current.items() if key not in earlier],
        [pair for key, pair in gone.items() if key not in current],
    )
